package index

import "strings"

// sortedPaths is the paths of an index, in its order.
type sortedPaths interface {
	count() int
	path(i int) string
	// search returns the position of the first path that does not sort before name.
	search(name string) int
}

// namesIn lists the files and folders that lie directly in dir, which is empty for the top.
func namesIn(paths sortedPaths, dir string) []string {
	prefix := ""
	if dir != "" {
		prefix = dir + "/"
	}
	var names []string
	for i := paths.search(prefix); i < paths.count(); {
		rest, inside := strings.CutPrefix(paths.path(i), prefix)
		if !inside {
			break
		}
		name, _, isFolder := strings.Cut(rest, "/")
		names = append(names, name)
		i++
		if isFolder {
			// '0' follows '/', so "src0" sorts just after all that lies in "src/".
			i = max(i, paths.search(prefix+name+"0"))
		}
	}
	return names
}
