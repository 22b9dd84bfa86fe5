package hooks

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"git-codex-patch/gitfs"
)

// owner is whoever has the say over a repository's pre-commit hook.
type owner struct {
	name  string
	file  string // where the guard has to be added
	lines string // what to add there
}

// The framework has taken the stage's name as "commit" in every release, and as "pre-commit" only since 3.2.
// With no stage, it would also run the guard before a push.
const frameworkLines = `  - repo: local
    hooks:
      - id: codex-patch-guard
        name: no half-applied patch
        entry: ` + guardCommand + `
        language: system
        stages: [commit]
        pass_filenames: false
        always_run: true`

// findOwner returns false if the hook at path is free. A manager is known by what
// its scripts say, not by its bare name, which any folder in a path may have too.
func findOwner(repo *gitfs.Repository, path string) (owner, bool) {
	if dir, found := huskyFolder(repo.Root(), path); found {
		return owner{"husky", filepath.Join(dir, "pre-commit"), guardCommand}, true
	}
	if _, err := os.Lstat(path); os.IsNotExist(err) {
		return owner{}, false
	}
	script, _ := os.ReadFile(path) // a hook that cannot be read is simply someone else's
	says := func(pattern string) bool { return regexp.MustCompile(pattern).Match(script) }
	switch {
	case says(`https://pre-commit\.com`):
		return owner{"pre-commit", filepath.Join(repo.Root(), ".pre-commit-config.yaml"), frameworkLines}, true
	case says(`lefthook(\.exe)?"? run\b`):
		return lefthook(repo.Root()), true
	case says(`(?m)^# husky$|/husky\.sh\b`):
		return owner{"husky", filepath.Join(repo.Root(), ".husky", "pre-commit"), guardCommand}, true
	}
	return owner{"someone else", path, guardCommand + " || exit 1"}, true
}

// huskyFolder returns the folder .husky, anywhere in the worktree, if the hook is in it or in husky's own folder there.
func huskyFolder(root, hook string) (dir string, found bool) {
	dir = filepath.Dir(hook)
	if filepath.Base(dir) == "_" {
		dir = filepath.Dir(dir)
	}
	return dir, filepath.Base(dir) == ".husky" && strings.HasPrefix(dir, root+string(filepath.Separator))
}

// lefthook reads only the first configuration file that it finds, so a new one could hide the user's.
func lefthook(root string) owner {
	const (
		yaml = "pre-commit:\n  commands:\n    codex-patch-guard:\n      run: " + guardCommand
		toml = "[pre-commit.commands.codex-patch-guard]\nrun = \"" + guardCommand + "\""
		json = `"pre-commit": {"commands": {"codex-patch-guard": {"run": "` + guardCommand + `"}}}`
	)
	formats := []struct{ extension, lines string }{{".yml", yaml}, {".yaml", yaml}, {".json", json}, {".jsonc", json}, {".toml", toml}}
	for _, suffix := range []string{"", "-local"} {
		for _, format := range formats {
			for _, name := range []string{"lefthook", ".lefthook", ".config/lefthook"} {
				file := filepath.Join(root, name+suffix+format.extension)
				if _, err := os.Stat(file); err == nil {
					return owner{"lefthook", file, format.lines}
				}
			}
		}
	}
	return owner{"lefthook", filepath.Join(root, "lefthook.yml"), yaml}
}

// callsGuard reports whether a script, or a manager's configuration, runs the guard.
func callsGuard(file string) bool {
	content, _ := os.ReadFile(file)
	return strings.Contains(string(content), "codex-patch hook pre-commit") || strings.Contains(string(content), "id: codex-patch-guard")
}
