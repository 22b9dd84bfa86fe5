package hooks

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"git-codex-patch/gitfs"
	"git-codex-patch/patch"
)

// CodeForeignHook means that a hook or setting belongs to someone else, and was left alone.
const CodeForeignHook patch.Code = "foreign-hook"

// Installation is what installing or uninstalling did.
type Installation struct {
	Path    string `json:"path"`
	Changed bool   `json:"changed"`
}

const (
	guardCommand = "git codex-patch hook pre-commit"
	guardScript  = "#!/bin/sh\n# Blocks a commit that holds half a patch. Remove with: git codex-patch hook uninstall\nexec " + guardCommand + "\n"
)

// manager is a program that owns a repository's hooks.
type manager struct {
	name    string
	configs []string // from the top of the worktree; the first is the usual one
	lines   string
}

var managers = []manager{
	{"pre-commit.com", []string{".pre-commit-config.yaml"}, "  - repo: local\n    hooks:\n      - id: codex-patch-guard\n" +
		"        name: no half-applied patch\n        entry: " + guardCommand + "\n        language: system\n" +
		"        pass_filenames: false\n        always_run: true"},
	{"husky", []string{".husky/pre-commit"}, guardCommand},
	{"lefthook", []string{"lefthook.yml", ".lefthook.yml", "lefthook.yaml", ".lefthook.yaml"},
		"pre-commit:\n  commands:\n    codex-patch-guard:\n      run: " + guardCommand},
}

func guardPath(repo *gitfs.Repository) (string, error) {
	if !repo.IsGit() {
		return "", &patch.Error{Code: gitfs.CodeNoRepository, Message: "hooks need a git repository, and there is none here"}
	}
	return filepath.Join(repo.HooksDir(), "pre-commit"), nil
}

// InstallGuard makes the guard the repository's pre-commit hook. If that hook is
// someone else's, the error's hint holds the lines to add.
func InstallGuard(repo *gitfs.Repository) (Installation, error) {
	path, err := guardPath(repo)
	if err != nil {
		return Installation{}, err
	}
	script, _ := os.ReadFile(path)
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) && !strings.Contains(path, ".husky") {
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return Installation{}, err
		}
		return Installation{path, true}, replaceFile(path, []byte(guardScript), 0o777)
	}
	owner, lines := "someone else", guardCommand+" || exit 1"
	for _, m := range managers {
		if strings.Contains(string(script), m.name) || strings.Contains(path, "."+m.name) {
			owner, lines, path = strings.TrimSuffix(m.name, ".com"), m.lines, m.config(repo.Root())
			script, _ = os.ReadFile(path)
			break
		}
	}
	if strings.Contains(string(script), "codex-patch hook pre-commit") || strings.Contains(string(script), "id: codex-patch-guard") {
		return Installation{Path: path}, nil
	}
	return Installation{Path: path}, &patch.Error{
		Code:    CodeForeignHook,
		Message: "the pre-commit hook belongs to " + owner + ", so it was left alone",
		Hint:    "add this to " + path + ":\n\n" + lines,
	}
}

func (m manager) config(root string) string {
	for _, name := range m.configs {
		if _, err := os.Stat(filepath.Join(root, name)); err == nil {
			return filepath.Join(root, name)
		}
	}
	return filepath.Join(root, m.configs[0])
}

// UninstallGuard removes the hook only if it is exactly what InstallGuard wrote.
func UninstallGuard(repo *gitfs.Repository) (Installation, error) {
	path, err := guardPath(repo)
	if err != nil {
		return Installation{}, err
	}
	switch script, _ := os.ReadFile(path); {
	case string(script) == guardScript:
		return Installation{path, true}, os.Remove(path)
	case strings.Contains(string(script), guardCommand):
		return Installation{Path: path}, &patch.Error{
			Code: CodeForeignHook, Path: path, Message: "the hook has other lines in it, so it was left alone",
			Hint: "remove the line with '" + guardCommand + "'",
		}
	}
	return Installation{Path: path}, nil
}

// replaceFile writes the whole file or nothing, through a link if path is one.
func replaceFile(path string, content []byte, newMode fs.FileMode) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	temp := path + ".codex-patch-new"
	err := os.WriteFile(temp, content, newMode)
	if old, statErr := os.Stat(path); err == nil && statErr == nil {
		err = os.Chmod(temp, old.Mode())
	}
	if err == nil {
		err = os.Rename(temp, path)
	}
	if err != nil {
		_ = os.Remove(temp)
	}
	return err
}
