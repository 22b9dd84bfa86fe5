package git

import (
	"strings"

	"git-codex-patch/patch/folders"
)

// Git tries every pathspec on every entry, so past this many it is cheaper to list them all.
const maxPathspecs = 64

// selection is what a query of the index is about.
type selection struct {
	paths map[string]bool // wanted with all that lies under them
	above map[string]bool // the other folders above those, wanted only if the index has a file by that name
}

func newSelection(paths []string) selection {
	s := selection{paths: make(map[string]bool, len(paths)), above: folders.Holding(paths)}
	for _, name := range paths {
		s.paths[name] = true
		delete(s.above, name)
	}
	return s
}

// includes reports whether the entry called name is wanted.
func (s selection) includes(name string) bool {
	if s.paths[name] || s.above[name] {
		return true
	}
	for dir := range folders.Above(name) {
		if s.paths[dir] {
			return true
		}
	}
	return false
}

// pathspecs match at least the selection. For a large one there are none, which matches everything.
func (s selection) pathspecs() []string {
	if len(s.paths)+len(s.above) > maxPathspecs {
		return nil
	}
	var pathspecs []string
	for name := range s.paths {
		pathspecs = append(pathspecs, pathspecWithChildren(name))
	}
	for name := range s.above {
		pathspecs = append(pathspecs, pathspecWithoutChildren(name))
	}
	return pathspecs
}

// pathspecWithChildren matches name and all that lies under it.
func pathspecWithChildren(name string) string { return ":(top,literal)" + name }

// pathspecWithoutChildren matches name alone. A pattern with an escape in it
// matches no children, so the last byte is escaped even if it need not be.
func pathspecWithoutChildren(name string) string {
	pattern := []byte(":(top,glob)")
	for i := range len(name) {
		isLast := i == len(name)-1
		if isLast || strings.IndexByte(`*?[\`, name[i]) >= 0 {
			pattern = append(pattern, '\\')
		}
		pattern = append(pattern, name[i])
	}
	return string(pattern)
}
