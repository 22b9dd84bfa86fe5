package record

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
)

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

// expectedName hashes key, which comes from the other program and may hold anything.
func (j Journal) expectedName(key string) string {
	return filepath.Join(j.expected(), fmt.Sprintf("%x", sha256.Sum256([]byte(key))))
}

// expectedRefs lists all that Expect has saved.
func (j Journal) expectedRefs() (refs []Ref) {
	entries, _ := os.ReadDir(j.expected()) // there is none without the Codex hook
	for _, entry := range entries {
		refs = append(refs, Ref{Open: true, journal: j, name: filepath.Join(j.expected(), entry.Name())})
	}
	return refs
}
