package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"git-codex-patch/gitfs/quote"
)

// toolCommandLine is a command line of this program, ready to paste. words are quoted already.
func toolCommandLine(words []string, pathspecs ...string) string {
	line := slices.Concat([]string{"git", "codex-patch"}, words)
	if len(pathspecs) > 0 {
		line = append(line, endOfOptions)
	}
	for _, pathspec := range pathspecs {
		line = append(line, quote.Word(pathspec))
	}
	return strings.Join(line, " ")
}

// folder is where the user is, as a path from the top of the worktree.
type folder string

const topFolder folder = "."

// currentFolder is the top for a user who is outside the worktree, since git starts pathspecs there too.
func currentFolder(root string) folder {
	dir, err := os.Getwd()
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err == nil {
		dir, err = filepath.Rel(root, dir)
	}
	if err != nil || !filepath.IsLocal(dir) {
		return topFolder
	}
	return folder(dir)
}

// relative turns a path from the top of the worktree into one from the folder.
func (f folder) relative(path string) string {
	relative := quote.Relative(string(f), path)
	if strings.HasSuffix(path, "/") { // as git status marks an untracked folder
		relative += "/"
	}
	return relative
}

// name is a path for reading.
func (f folder) name(path string) string { return quote.Path(f.relative(path)) }

func (f folder) names(paths []string) []string {
	names := make([]string, len(paths))
	for i, path := range paths {
		names[i] = f.name(path)
	}
	return names
}

// pathspec matches path and no other, even if it is called [id].tsx or :memo.
func (f folder) pathspec(path string) string { return quote.Pathspec(string(f), path) }

// excluding is a pathspec that leaves out path and no other.
func (f folder) excluding(path string) string {
	relative := f.relative(path)
	if f.pathspec(path) == relative && !strings.ContainsAny(relative[:1], "!^") {
		return ":!" + relative
	}
	return ":(exclude,literal)" + relative
}
