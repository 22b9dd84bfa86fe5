package record

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"

	"git-codex-patch/gitfs/internal/home"
)

// Seen is what the last look at all applications has found. It spares the next look the records that are done
// with, and tells an edit that was once gone from one that has been rewritten. Losing it only costs time and questions.
type Seen struct {
	// Head is HEAD's commit at that time.
	Head string `json:"head"`
	// Newest is the id of the newest finished record then. Stamp tells that from a later one with the same id.
	Newest int    `json:"newest"`
	Stamp  string `json:"stamp"`
	// Live lists the records up to Newest that had an edit which was not committed. The others were done with.
	Live []int `json:"live"`
	// Committed are edits of live records that were in a commit of the branch.
	Committed []Part `json:"committed"`
	// Gone are those that were absent.
	Gone []Part `json:"gone"`
}

// Stamp is a text that no other record with the same id is likely to have.
func (r *Record) Stamp() string { return strconv.FormatInt(r.Time.Unix(), 10) + r.TempPrefix }

func (j Journal) seenName() string { return filepath.Join(string(j), "seen") }

// Seen returns the zero value if nothing usable was saved.
func (j Journal) Seen() Seen {
	var seen Seen
	data, err := os.ReadFile(j.seenName())
	if err != nil || json.Unmarshal(data, &seen) != nil || !isIDOrEmpty(seen.Head) {
		return Seen{}
	}
	// Ids start again if someone removes the newest records.
	if newest, _ := j.Find(seen.Newest); newest == nil || newest.Stamp() != seen.Stamp {
		return Seen{}
	}
	return seen
}

// SaveSeen needs no lock: of two runs that save at once, one wins whole, and either's findings were true.
func (j Journal) SaveSeen(seen Seen) error { return home.SaveJSON(j.seenName(), seen) }
