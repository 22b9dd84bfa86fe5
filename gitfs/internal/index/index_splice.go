package index

import (
	"bytes"
	"encoding/binary"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/format/index"

	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/patch/fsfile"
	"git-codex-patch/patch/unixstat"
)

// header is that of the index with the updates made.
func (x *splicedIndex) header(updates []git.Update) []byte {
	version, count := x.version, x.count()
	for _, update := range updates {
		from, to := x.stagesOf(update.Path)
		if count -= to - from; update.Entry != nil {
			if count++; update.Entry.IntentToAdd || update.Entry.SkipWorktree {
				version = 3
			}
		}
	}
	return binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32([]byte("DIRC"), version), uint32(count))
}

// stagesOf returns the entries of one path, or where they would be.
func (x *splicedIndex) stagesOf(path string) (from, to int) {
	from = x.search(path)
	for to = from; to < x.count() && string(x.entry(to).name()) == path; {
		to++
	}
	return from, to
}

// splice returns the pieces of the new index, less its checksum.
func (x *splicedIndex) splice(updates []git.Update) ([][]byte, error) {
	updates = slices.SortedFunc(slices.Values(updates), func(a, b git.Update) int { return strings.Compare(a.Path, b.Path) })
	encoded, err := encodeEntries(updates)
	if err != nil {
		return nil, err
	}
	pieces := [][]byte{x.header(updates)}
	next, racy := 0, x.racy
	copyUpTo := func(end int) {
		for ; len(racy) > 0 && racy[0] < end; racy = racy[1:] {
			if i := racy[0]; i >= next && x.hidesChange(x.entry(i)) {
				smudged := slices.Clone(x.entry(i))
				binary.BigEndian.PutUint32(smudged[sizeOffset:], 0)
				pieces, next = append(pieces, x.entries[x.offsets[next]:x.offsets[i]], smudged), i+1
			}
		}
		pieces, next = append(pieces, x.entries[x.offsets[next]:x.offsets[end]]), end
	}
	paths := make([]string, len(updates))
	for i, update := range updates {
		paths[i] = update.Path
		from, to := x.stagesOf(update.Path)
		copyUpTo(max(next, from))
		if next = max(next, to); update.Entry != nil {
			pieces = append(pieces, encoded[i])
		}
	}
	copyUpTo(x.count())
	return append(pieces, invalidateFolders(x.cacheTree, paths)...), nil
}

// encodeEntries has go-git encode the entries of sorted updates.
func encodeEntries(updates []git.Update) ([]rawEntry, error) {
	small := index.Index{Version: 3}
	for _, update := range updates {
		if update.Entry == nil {
			continue
		}
		entry := &index.Entry{
			Name: update.Path, Hash: plumbing.NewHash(update.Entry.ID), Mode: update.Entry.Mode,
			IntentToAdd: update.Entry.IntentToAdd, SkipWorktree: update.Entry.SkipWorktree,
		}
		if update.Stat != nil {
			stat := git.StatOf(update.Stat)
			system, _ := unixstat.Of(update.Stat)
			entry.Dev = uint32(system.Device)
			entry.CreatedAt, entry.ModifiedAt = stat.Changed.Time(), stat.Modified.Time()
			entry.Inode, entry.UID, entry.GID, entry.Size = stat.Inode, stat.UID, stat.GID, stat.Size
		}
		small.Entries = append(small.Entries, entry)
	}
	var buffer bytes.Buffer
	if err := index.NewEncoder(&buffer).Encode(&small); err != nil {
		return nil, err
	}
	rest := buffer.Bytes()[indexHeaderSize:]
	encoded := make([]rawEntry, len(updates))
	for i, update := range updates {
		if update.Entry == nil {
			continue
		}
		entry, ok := cutEntry(rest)
		if !ok {
			return nil, errors.New("a path is too long for the index")
		}
		if update.Entry.AssumeUnchanged {
			binary.BigEndian.PutUint16(entry[flagsOffset:], entry.flags()|assumeValidFlag)
		}
		encoded[i], rest = entry, rest[len(entry):]
	}
	return encoded, nil
}

// hidesChange reports whether a racily clean entry's stat data could pass for
// that of a file with other content. Under a newer index, git would trust it.
func (x *splicedIndex) hidesChange(raw rawEntry) bool {
	recorded := raw.stat()
	if recorded.Size == 0 || filemode.FileMode(raw.word(modeOffset)) == filemode.Submodule {
		return false
	}
	name := filepath.Join(x.Location.Top, string(raw.name()))
	info, err := os.Lstat(name)
	if err != nil {
		return false
	}
	switch now := git.StatOf(info); {
	case now.Size != recorded.Size || now.Modified.Seconds != recorded.Modified.Seconds:
		return false // git sees the change, even if it compares whole seconds
	case now == recorded && info.ModTime().Before(x.info.ModTime()):
		return false // by a finer clock it is not racy
	case !info.Mode().IsRegular():
		target, _ := os.Readlink(name)
		id, _ := x.Location.Format.BlobID(fsfile.New(0, []byte(target)))
		return id != raw.decode().ID
	}
	file, err := os.Open(name)
	if err != nil {
		return true
	}
	defer func() { _ = file.Close() }()
	id, err := x.Location.Format.BlobID(fsfile.NewAt(0, file, info.Size()))
	return err != nil || id != raw.decode().ID
}
