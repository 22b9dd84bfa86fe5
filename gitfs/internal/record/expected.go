package record

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

// Call is an agent's tool call whose patch is expected.
type Call struct {
	// TurnKey is the agent's own name for its turn, which gets a number only once it has changed something.
	TurnKey Path `json:"turnKey,omitempty"`
	// Follows is the id of the newest record when the call was made.
	Follows int `json:"follows,omitempty"`
	// Reports is set if the agent will say so when the patch has been applied.
	Reports bool `json:"reports,omitempty"`
	// Overdue is set if the agent has gone on without saying so, and the files did not have the patch then.
	Overdue bool `json:"overdue,omitempty"`
}

// NameFor turns a key into the name of a file. The key comes from another program, and may hold anything.
func NameFor(key string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(key))) }

// Expect saves r under key, outside the history, for a change that another program is about to make.
func (j Journal) Expect(key string, r *Record) error {
	name := j.expectedName(key)
	RemoveAbandoned(filepath.Dir(name))
	_ = os.Remove(name) // an earlier record with this key
	r.journal = j
	return r.saveOrDiscard(name)
}

// Expected returns what Expect saved under key, or nil.
func (j Journal) Expected(key string) (*Record, error) {
	return Ref{Open: true, journal: j, name: j.expectedName(key)}.Read()
}

// Expects reports whether what Expect has saved under key is still there.
func (j Journal) Expects(key string) bool {
	_, err := os.Lstat(j.expectedName(key))
	return err == nil
}

// ExpectsAny reports whether anything that Expect has saved is still there.
func (j Journal) ExpectsAny() bool { return len(j.expectedRefs()) > 0 }

// ExpectedCalls returns the expected records that have a [Call], oldest first. It passes over those that cannot be read.
func (j Journal) ExpectedCalls() (calls []*Record) {
	for _, ref := range j.expectedRefs() {
		if read, _ := ref.Read(); read != nil && read.Call != nil {
			calls = append(calls, read)
		}
	}
	slices.SortFunc(calls, func(a, b *Record) int { return a.Time.Compare(b.Time) })
	return calls
}

// IsExpectedAs reports whether Expect has saved r under key.
func (r *Record) IsExpectedAs(key string) bool { return r.name == r.journal.expectedName(key) }

func (j Journal) expectedName(key string) string { return filepath.Join(j.expected(), NameFor(key)) }

// expectedRefs lists all that Expect has saved.
func (j Journal) expectedRefs() (refs []Ref) {
	entries, _ := os.ReadDir(j.expected()) // there is none without the Codex hook
	for _, entry := range entries {
		refs = append(refs, Ref{Open: true, journal: j, name: filepath.Join(j.expected(), entry.Name())})
	}
	return refs
}
