package index

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"slices"

	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/patch/unixstat"

	gogitindex "github.com/go-git/go-git/v5/plumbing/format/index"
)

// encodeHeads returns the head of the entry of each of the sorted updates, or an empty one for a removal.
// It has go-git encode an index of these entries alone, and cuts them out of that.
func encodeHeads(sorted []git.Update) ([]entryHead, error) {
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
	heads := make([]entryHead, len(sorted))
	for i, update := range sorted {
		if update.Entry == nil {
			continue
		}
		head, nameLength, ok := cutHead(rest, git.SHA1.IDSize())
		if !ok {
			return nil, errors.New("a path is too long for the index")
		}
		rest = rest[paddedSize(len(head.data)+nameLength):]

		// go-git has no field for this flag, and no room for an id of SHA-256.
		if update.Entry.AssumeUnchanged {
			binary.BigEndian.PutUint16(head.data[head.flagsOffset():], head.flags()|assumeValidFlag)
		}
		id, err := hex.DecodeString(update.Entry.ID)
		if err != nil {
			return nil, err
		}
		heads[i] = entryHead{data: slices.Concat(head.data[:idOffset], id, head.data[head.flagsOffset():]), idSize: len(id)}
	}
	return heads, nil
}

func goGitEntry(update git.Update) *gogitindex.Entry {
	entry := &gogitindex.Entry{
		Name:         update.Path,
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
