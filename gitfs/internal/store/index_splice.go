package store

import (
	"bufio"
	"bytes"
	"context"
	"crypto/sha1"
	"encoding/binary"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/format/index"

	"git-codex-patch/patch"
)

func (x *splicedIndex) Write(_ context.Context, draft string, updates []Update) error {
	pieces, err := x.splice(updates)
	if err != nil {
		return err
	}
	// The checksum is computed beside the write. It guards against damage, not
	// attack, so it needs no collision detection.
	checksum := make(chan []byte, 1)
	go func() {
		hash := sha1.New()
		for _, piece := range pieces {
			hash.Write(piece)
		}
		checksum <- hash.Sum(nil)
		close(checksum)
	}()
	defer func() { <-checksum }() // the pieces must not be unmapped while in use
	return createFile(draft, 0o666, func(file *os.File) error {
		out := bufio.NewWriterSize(file, 32<<10)
		for _, piece := range pieces {
			_, _ = out.Write(piece) // Flush reports it
		}
		_, _ = out.Write(<-checksum)
		return out.Flush()
	})
}

// splice returns the pieces of the new index, less its checksum.
func (x *splicedIndex) splice(updates []Update) ([][]byte, error) {
	updates = slices.SortedFunc(slices.Values(updates), func(a, b Update) int { return strings.Compare(a.Path, b.Path) })
	encoded, err := encodeEntries(updates)
	if err != nil {
		return nil, err
	}
	header := make([]byte, indexHeaderSize)
	pieces := [][]byte{header}
	version, count, next, racy := x.version, x.count(), 0, x.racy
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
		copyUpTo(max(next, x.search(update.Path)))
		for ; next < x.count() && string(x.entry(next).name()) == update.Path; next++ {
			count--
		}
		if update.Entry != nil {
			if pieces, count = append(pieces, encoded[i]), count+1; encoded[i].flags()&extendedFlag != 0 {
				version = 3
			}
		}
	}
	copyUpTo(x.count())
	copy(header, "DIRC")
	binary.BigEndian.PutUint32(header[4:], version)
	binary.BigEndian.PutUint32(header[8:], uint32(count))

	// The cache tree is only a cache, so one that cannot be read is dropped.
	tree := cacheTreeEditor{rest: x.cacheTree, changed: withAncestors(paths)}
	if len(x.cacheTree) > 0 && tree.node("", true, 0) && len(tree.rest) == 0 {
		pieces = append(pieces, binary.BigEndian.AppendUint32([]byte("TREE"), uint32(len(tree.out))), tree.out)
	}
	return pieces, nil
}

// encodeEntries has go-git encode the entries of sorted updates.
func encodeEntries(updates []Update) ([]rawEntry, error) {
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
			stat := statOf(update.Stat)
			_, entry.Dev = systemStat(update.Stat)
			entry.CreatedAt, entry.ModifiedAt = stat.changed.time(), stat.modified.time()
			entry.Inode, entry.UID, entry.GID, entry.Size = stat.inode, stat.uid, stat.gid, stat.size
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
	if recorded.size == 0 || filemode.FileMode(raw.word(modeOffset)) == filemode.Submodule {
		return false
	}
	name := filepath.Join(x.Worktree, string(raw.name()))
	info, err := os.Lstat(name)
	if err != nil {
		return false
	}
	switch now := statOf(info); {
	case now.size != recorded.size || now.modified.seconds != recorded.modified.seconds:
		return false // git sees the change, even if it compares whole seconds
	case now == recorded && info.ModTime().Before(x.info.ModTime()):
		return false // by a finer clock it is not racy
	case !info.Mode().IsRegular():
		target, _ := os.Readlink(name)
		id, _ := x.BlobID(patch.NewFile(0, []byte(target)))
		return id != raw.decode().ID
	}
	file, err := os.Open(name)
	if err != nil {
		return true
	}
	defer func() { _ = file.Close() }()
	id, err := x.BlobID(patch.NewFileAt(0, file, info.Size()))
	return err != nil || id != raw.decode().ID
}

// cacheTreeEditor copies the TREE extension, invalidating the changed folders.
type cacheTreeEditor struct {
	rest, out []byte
	changed   map[string]bool
}

const maxTreeDepth = 2048

// node copies one folder and those in it. It reports whether they were well formed.
func (e *cacheTreeEditor) node(parent string, parentChanged bool, depth int) bool {
	name, rest, _ := bytes.Cut(e.rest, []byte{0})
	entries, rest, _ := bytes.Cut(rest, []byte{' '})
	children, rest, complete := bytes.Cut(rest, []byte{'\n'})
	count, err := strconv.Atoi(string(children))
	valid := !bytes.HasPrefix(entries, []byte{'-'})
	if !complete || err != nil || depth > maxTreeDepth || valid && len(rest) < hashSize {
		return false
	}
	if valid {
		rest = rest[hashSize:]
	}
	path, changed := "", depth == 0
	if parentChanged && depth > 0 {
		_, changed = e.changed[parent+string(name)]
		path = parent + string(name) + "/"
	}
	if changed {
		e.out = append(e.out, string(name)+"\x00-1 "+string(children)+"\n"...)
	} else {
		e.out = append(e.out, e.rest[:len(e.rest)-len(rest)]...)
	}
	e.rest = rest
	for range count {
		if !e.node(path, changed, depth+1) {
			return false
		}
	}
	return true
}
