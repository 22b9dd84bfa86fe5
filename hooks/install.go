package hooks

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"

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

// The pre-commit framework moves a hook that it finds to this name, and goes on running it.
const movedAside = ".legacy"

// guardPath goes by core.hooksPath as it is now.
func guardPath(repo *gitfs.Repository) (string, error) {
	repo, err := repo.Reload(context.Background())
	if err != nil {
		return "", err
	}
	return filepath.Join(repo.HooksDir(), "pre-commit"), repo.RequireGit("a hook")
}

// InstallGuard makes the guard the repository's pre-commit hook. If that hook is
// someone else's, the error's hint holds the lines to add.
func InstallGuard(repo *gitfs.Repository) (Installation, error) {
	path, err := guardPath(repo)
	if err != nil {
		return Installation{}, err
	}
	owner, taken := findOwner(repo, path)
	if !taken {
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return Installation{}, err
		}
		return Installation{path, true}, replaceFile(path, []byte(guardScript), 0o777)
	}
	if callsGuard(owner.file) {
		return Installation{Path: owner.file}, nil
	}
	if owner.name == "pre-commit" && callsGuard(path+movedAside) {
		return Installation{Path: path + movedAside}, nil
	}
	return Installation{Path: owner.file}, &patch.Error{
		Code:    CodeForeignHook,
		Message: "the pre-commit hook belongs to " + owner.name + ", so it was left alone",
		Hint:    "add this to " + owner.file + ":\n\n" + owner.lines,
	}
}

// UninstallGuard removes the hook only if it is exactly what InstallGuard wrote.
func UninstallGuard(repo *gitfs.Repository) (Installation, error) {
	path, err := guardPath(repo)
	if err != nil {
		return Installation{}, err
	}
	places := []string{path, path + movedAside}
	if owner, taken := findOwner(repo, path); taken {
		places = append(places, owner.file)
	}
	for _, file := range places {
		if script, _ := os.ReadFile(file); string(script) == guardScript {
			return Installation{file, true}, os.Remove(file)
		}
		if callsGuard(file) {
			return Installation{Path: file}, &patch.Error{
				Code: CodeForeignHook, Path: file, Message: "the file has other lines in it, so it was left alone",
				Hint: "remove the guard's own, which name codex-patch",
			}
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
