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
	// Path is the file that holds the hook, or would hold it.
	Path string `json:"path"`
	// Changed is false if all was already as asked.
	Changed bool `json:"changed"`
}

// The modes of what is made, before the umask.
const (
	folderMode   fs.FileMode = 0o777
	scriptMode   fs.FileMode = 0o777
	settingsMode fs.FileMode = 0o666
)

// currentHooksDir goes by core.hooksPath as it is now. It fails outside a repository.
func currentHooksDir(repo *gitfs.Repository) (string, error) {
	repo, err := repo.Reload(context.Background())
	if err != nil {
		return "", err
	}
	if err := repo.RequireGit("a hook"); err != nil {
		return "", err
	}
	return repo.HooksDir(), nil
}

// replaceFile writes the whole file or nothing, through a link if path is one.
// A file that is there keeps its mode, and a new one gets newMode.
func replaceFile(path string, content []byte, newMode fs.FileMode) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	temp := path + ".codex-patch-new"
	defer func() { _ = os.Remove(temp) }() // it is gone already unless a step failed
	if err := os.WriteFile(temp, content, newMode); err != nil {
		return err
	}
	if old, err := os.Stat(path); err == nil {
		if err := os.Chmod(temp, old.Mode()); err != nil {
			return err
		}
	}
	return os.Rename(temp, path)
}
