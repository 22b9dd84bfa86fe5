package index

import (
	"bytes"
	"encoding/binary"
	"strconv"
)

// invalidateFolders returns the pieces of the TREE extension with the folders of paths marked as changed.
// It is only a cache, so one that cannot be read is dropped.
func invalidateFolders(cacheTree []byte, paths []string) [][]byte {
	e := cacheTreeEditor{tree: cacheTree, changed: withAncestors(paths)}
	if len(cacheTree) == 0 || !e.node("", true, 0) || e.at < len(cacheTree) {
		return nil
	}
	e.pieces = append(e.pieces, cacheTree[e.copied:])
	header := binary.BigEndian.AppendUint32([]byte("TREE"), uint32(totalSize(e.pieces)))
	return append([][]byte{header}, e.pieces...)
}

type cacheTreeEditor struct {
	tree       []byte
	at, copied int // how much of tree has been read, and how much of it is in pieces
	pieces     [][]byte
	changed    map[string]bool
}

const maxTreeDepth = 2048

// node reads one folder and those in it. It reports whether they were well formed.
func (e *cacheTreeEditor) node(parent string, parentChanged bool, depth int) bool {
	name, rest, _ := bytes.Cut(e.tree[e.at:], []byte{0})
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
		path = parent + string(name) + "/"
		_, changed = e.changed[path[:len(path)-1]]
	}
	start := e.at
	if e.at = len(e.tree) - len(rest); changed {
		e.pieces = append(e.pieces, e.tree[e.copied:start], []byte(string(name)+"\x00-1 "+string(children)+"\n"))
		e.copied = e.at
	}
	for range count {
		if !e.node(path, changed, depth+1) {
			return false
		}
	}
	return true
}
