// Package folders answers questions about the folders on a path. It serves this module and is not part of the public API.
package folders

import (
	"io/fs"
	"iter"
	"strings"
)

// Above yields the folders that hold the slash-separated name, nearest first, without the root.
func Above(name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for i := strings.LastIndexByte(name, '/'); i > 0 && yield(name[:i]); {
			i = strings.LastIndexByte(name[:i], '/')
		}
	}
}

// Holding returns the set of folders above any of names.
func Holding(names []string) map[string]bool {
	all := map[string]bool{}
	for _, name := range names {
		for dir := range Above(name) {
			if all[dir] {
				break
			}
			all[dir] = true
		}
	}
	return all
}

// Exists reports whether lstat finds a folder at name, and not a link to one.
func Exists(lstat func(name string) (fs.FileInfo, error), name string) bool {
	info, err := lstat(name)
	return err == nil && info.IsDir()
}
