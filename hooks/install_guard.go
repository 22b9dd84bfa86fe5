package hooks

import (
	"os"
	"path/filepath"
	"strings"

	"git-codex-patch/gitfs"
	"git-codex-patch/patch"
)

const (
	guardHookName = "pre-commit"
	guardCommand  = "git codex-patch hook pre-commit"
	guardScript   = "#!/bin/sh\n" +
		"# Blocks a commit that holds half a patch. Remove with: git codex-patch hook uninstall\n" +
		"exec " + guardCommand + "\n"
)

// The pre-commit framework adds this to the name of a hook that it finds, and goes on running it.
const movedAsideSuffix = ".legacy"

// InstallGuard makes the guard the repository's pre-commit hook. If that hook is
// someone else's, the error's hint holds the lines to add.
func InstallGuard(repo *gitfs.Repository) (Installation, error) {
	dir, err := currentHooksDir(repo)
	if err != nil {
		return Installation{}, err
	}
	hook := filepath.Join(dir, guardHookName)

	owner, taken := findOwner(repo.Root(), hook)
	if !taken {
		if err := os.MkdirAll(dir, folderMode); err != nil {
			return Installation{}, err
		}
		err := replaceFile(hook, []byte(guardScript), scriptMode)
		return Installation{Path: hook, Changed: true}, err
	}

	if callsGuard(owner.file) {
		return Installation{Path: owner.file}, nil
	}
	movedAside := hook + movedAsideSuffix
	if owner.name == frameworkName && callsGuard(movedAside) {
		return Installation{Path: movedAside}, nil
	}
	return Installation{Path: owner.file}, &patch.Error{
		Code:    CodeForeignHook,
		Message: "the pre-commit hook belongs to " + owner.name + ", so it was left alone",
		Hint:    "add this to " + owner.file + ":\n\n" + owner.lines,
	}
}

// UninstallGuard removes the hook only if it is exactly what InstallGuard wrote.
func UninstallGuard(repo *gitfs.Repository) (Installation, error) {
	dir, err := currentHooksDir(repo)
	if err != nil {
		return Installation{}, err
	}
	hook := filepath.Join(dir, guardHookName)

	places := []string{hook, hook + movedAsideSuffix}
	if owner, taken := findOwner(repo.Root(), hook); taken {
		places = append(places, owner.file)
	}
	for _, file := range places {
		if contentOf(file) == guardScript {
			return Installation{Path: file, Changed: true}, os.Remove(file)
		}
		if callsGuard(file) {
			return Installation{Path: file}, &patch.Error{
				Code:    CodeForeignHook,
				Path:    file,
				Message: "the file has other lines in it, so it was left alone",
				Hint:    "remove the guard's own, which name codex-patch",
			}
		}
	}
	return Installation{Path: hook}, nil
}

// callsGuard reports whether a script, or a manager's configuration, runs the guard:
// by its command, or by the id that .pre-commit-hooks.yaml gives it.
func callsGuard(file string) bool {
	content := contentOf(file)
	return strings.Contains(content, "codex-patch hook pre-commit") ||
		strings.Contains(content, "id: codex-patch-guard")
}

// contentOf is empty for a file that is missing or cannot be read. Neither is the guard's, or a known manager's.
func contentOf(file string) string {
	content, _ := os.ReadFile(file)
	return string(content)
}
