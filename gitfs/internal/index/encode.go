package index

import (
	"bytes"
	"encoding/binary"
	"errors"

	"github.com/go-git/go-git/v5/plumbing"

	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/patch/unixstat"
)

import gogitindex "github.com/go-git/go-git/v5/plumbing/format/index"

// encodeEntries returns the entry of each of the sorted updates, or nil for a removal.
// It has go-git encode an index of these entries alone, and cuts them out of that.
func encodeEntries(sorted []git.Update) ([]rawEntry, error) {
	small := gogitindex.Index{Version: formatExtendedFlags}
	for _, update := range sorted {
		if update.Entry != nil {
			small.Entries = append(small.Entries, goGitEntry(update))
		}
	}
	var file bytes.Buffer
	if err := gogitindex.NewEncoder(&file).Encode(&small); err != nil {
		return nil, err
	}

	rest := file.Bytes()[headerSize:]
	encoded := make([]rawEntry, len(sorted))
	for i, update := range sorted {
		if update.Entry == nil {
			continue
		}
		entry, ok := cutEntry(rest)
		if !ok {
			return nil, errors.New("a path is too long for the index")
		}
		if update.Entry.AssumeUnchanged { // go-git has no field for this flag
			binary.BigEndian.PutUint16(entry[flagsOffset:], entry.flags()|assumeValidFlag)
		}
		encoded[i] = entry
		rest = rest[len(entry):]
	}
	return encoded, nil
}

func goGitEntry(update git.Update) *gogitindex.Entry {
	entry := &gogitindex.Entry{
		Name:         update.Path,
		Hash:         plumbing.NewHash(update.Entry.ID),
		Mode:         update.Entry.Mode,
		IntentToAdd:  update.Entry.IntentToAdd,
		SkipWorktree: update.Entry.SkipWorktree,
	}
	if update.Stat == nil {
		return entry
	}
	stat := git.StatOf(update.Stat)
	system, _ := unixstat.Of(update.Stat)
	entry.Dev = uint32(system.Device)
	entry.CreatedAt = stat.Changed.Time()
	entry.ModifiedAt = stat.Modified.Time()
	entry.Inode = stat.Inode
	entry.UID = stat.UID
	entry.GID = stat.GID
	entry.Size = stat.Size
	return entry
}
