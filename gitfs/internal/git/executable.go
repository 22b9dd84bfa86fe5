package git

import (
	"os/exec"
	"path/filepath"
	"sync"
)

// Path is where the git executable is. PATH is searched once.
var Path = sync.OnceValues(func() (string, error) { return exec.LookPath("git") })

// RealPath is Path with its links followed, or "" if there is no git.
var RealPath = sync.OnceValue(func() string {
	program, err := Path()
	if err != nil {
		return program
	}
	resolved, _ := filepath.EvalSymlinks(program)
	return resolved
})
