package index

import (
	"bytes"
	"fmt"
	"strconv"
)

// The TREE extension caches the tree id of each folder, so that git commit need not hash
// them all. It lists the folders depth first, from the top, each as its name, a NUL,
// "ENTRIES SUBFOLDERS\n" and the id. A folder that has changed has -1 entries and no id.

// Folders are read recursively, and a damaged extension could nest them without end.
const maxTreeDepth = 2048

// invalidateFolders returns the extension with the folders of paths marked as changed, or nil if it cannot be read.
func invalidateFolders(cacheTree []byte, paths []string, idSize int) pieces {
	editor := cacheTreeEditor{old: cacheTree, changed: withFoldersAbove(paths), idSize: idSize}
	top, ok := editor.readFolder()
	if !ok || !editor.invalidate(top, "", 0) || editor.read < len(cacheTree) {
		return nil
	}
	return append(editor.pieces, cacheTree[editor.copied:])
}

// cacheTreeEditor builds a new extension while it reads once through the old. Its
// methods report whether what they read was well formed.
type cacheTreeEditor struct {
	old     []byte
	changed map[string]bool // by path
	idSize  int

	read   int // how much of old has been read
	copied int // how much of old is accounted for in pieces
	pieces pieces
}

// cachedFolder is one folder in the extension.
type cachedFolder struct {
	start      int // its offset
	name       []byte
	subfolders int
}

// readFolder reads the next folder, without those in it.
func (e *cacheTreeEditor) readFolder() (folder cachedFolder, ok bool) {
	name, rest, _ := bytes.Cut(e.old[e.read:], []byte{0})
	entriesText, rest, _ := bytes.Cut(rest, []byte{' '})
	subfoldersText, rest, complete := bytes.Cut(rest, []byte{'\n'})
	subfolders, err := strconv.Atoi(string(subfoldersText))
	if !complete || err != nil {
		return cachedFolder{}, false
	}
	hasID := !bytes.HasPrefix(entriesText, []byte{'-'})
	if hasID {
		if len(rest) < e.idSize {
			return cachedFolder{}, false
		}
		rest = rest[e.idSize:]
	}
	folder = cachedFolder{start: e.read, name: name, subfolders: subfolders}
	e.read = len(e.old) - len(rest)
	return folder, true
}

// invalidate marks the folder that has just been read as changed, and goes on to those in it.
// prefix is its path with a slash at the end, or empty for the top.
func (e *cacheTreeEditor) invalidate(folder cachedFolder, prefix string, depth int) bool {
	if depth > maxTreeDepth {
		return false
	}
	invalid := fmt.Appendf(nil, "%s\x00-1 %d\n", folder.name, folder.subfolders)
	e.pieces = append(e.pieces, e.old[e.copied:folder.start], invalid)
	e.copied = e.read

	for range folder.subfolders {
		subfolder, ok := e.readFolder()
		if !ok {
			return false
		}
		path := prefix + string(subfolder.name)
		if e.changed[path] {
			ok = e.invalidate(subfolder, path+"/", depth+1)
		} else {
			ok = e.keep(subfolder, depth+1)
		}
		if !ok {
			return false
		}
	}
	return true
}

// keep reads past all that lies in the folder that has just been read, which leaves it as it is.
func (e *cacheTreeEditor) keep(folder cachedFolder, depth int) bool {
	if depth > maxTreeDepth {
		return false
	}
	for range folder.subfolders {
		subfolder, ok := e.readFolder()
		if !ok || !e.keep(subfolder, depth+1) {
			return false
		}
	}
	return true
}
