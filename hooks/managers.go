package hooks

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// hookOwner is whoever has the say over a repository's pre-commit hook.
type hookOwner struct {
	name  string
	file  string // where the guard has to be added
	lines string // what to add there
}

// frameworkName is the manager from pre-commit.com, which has the same name as the hook.
const frameworkName = "pre-commit"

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

// A manager is known by what its scripts say, not by its bare name, which any folder in a path may have too.
// The patterns are compiled only when needed, since every run of the program would pay for it otherwise.
const (
	frameworkPattern = `https://pre-commit\.com`
	lefthookPattern  = `lefthook(\.exe)?"? run\b`
	huskyPattern     = `(?m)^# husky$|/husky\.sh\b`
)

// findOwner says whose the hook is, in the worktree at root. It returns false if the hook is free.
func findOwner(root, hook string) (owner hookOwner, taken bool) {
	if dir, found := huskyFolder(root, hook); found {
		return husky(dir), true
	}
	if _, err := os.Lstat(hook); os.IsNotExist(err) {
		return hookOwner{}, false
	}
	script := contentOf(hook)
	says := func(pattern string) bool { return regexp.MustCompile(pattern).MatchString(script) }
	switch {
	case says(frameworkPattern):
		return framework(root), true
	case says(lefthookPattern):
		return lefthook(root), true
	case says(huskyPattern):
		return husky(filepath.Join(root, ".husky")), true
	default:
		return hookOwner{name: "someone else", file: hook, lines: guardCommand + " || exit 1"}, true
	}
}

func framework(root string) hookOwner {
	return hookOwner{name: frameworkName, file: filepath.Join(root, ".pre-commit-config.yaml"), lines: frameworkLines}
}

func husky(dir string) hookOwner {
	return hookOwner{name: "husky", file: filepath.Join(dir, guardHookName), lines: guardCommand}
}

// huskyFolder returns the folder .husky, anywhere in the worktree, if the hook is in it or in its generated folder _.
func huskyFolder(root, hook string) (dir string, found bool) {
	dir = filepath.Dir(hook)
	if filepath.Base(dir) == "_" {
		dir = filepath.Dir(dir)
	}
	inWorktree := strings.HasPrefix(dir, root+string(filepath.Separator))
	return dir, inWorktree && filepath.Base(dir) == ".husky"
}

// The guard in each format of lefthook's configuration.
const (
	lefthookYAML = "pre-commit:\n  commands:\n    codex-patch-guard:\n      run: " + guardCommand
	lefthookTOML = "[pre-commit.commands.codex-patch-guard]\nrun = \"" + guardCommand + "\""
	lefthookJSON = `"pre-commit": {"commands": {"codex-patch-guard": {"run": "` + guardCommand + `"}}}`
)

// lefthookFormats are in the order in which lefthook tries them.
var lefthookFormats = []struct{ extension, lines string }{
	{".yml", lefthookYAML},
	{".yaml", lefthookYAML},
	{".json", lefthookJSON},
	{".jsonc", lefthookJSON},
	{".toml", lefthookTOML},
}

// lefthook names the configuration file that is in use. Lefthook reads only
// the first that it finds, so advising a new one could hide the user's.
func lefthook(root string) hookOwner {
	for _, suffix := range []string{"", "-local"} {
		for _, format := range lefthookFormats {
			for _, name := range []string{"lefthook", ".lefthook", ".config/lefthook"} {
				file := filepath.Join(root, name+suffix+format.extension)
				if _, err := os.Stat(file); err == nil {
					return hookOwner{name: "lefthook", file: file, lines: format.lines}
				}
			}
		}
	}
	return hookOwner{name: "lefthook", file: filepath.Join(root, "lefthook.yml"), lines: lefthookYAML}
}
