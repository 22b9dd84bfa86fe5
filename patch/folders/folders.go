// Package folders walks up slash-separated paths. It serves this module and is not part of the public API.
package folders

import (
	"iter"
	"strings"
)

// Above yields the folders that hold name, nearest first, without the root.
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
