// Package home keeps a user's private folder in a git directory that other users
// may work in too: colleagues who share it, or root in a container.
//
// A record can hold files that only its maker may read, so colleagues each have a
// folder of their own. Root works in the owner's, and gives all that it makes to the owner.
package home

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"git-codex-patch/patch/unixstat"
)

const (
	usualName = "codex-patch"

	privateFolder = 0o700
	privateFile   = 0o600
)

// Find returns this user's folder in gitDir, which need not exist yet.
// That is codex-patch, unless it is another user's, and then codex-patch-UID.
func Find(gitDir string) string {
	usual := filepath.Join(gitDir, usualName)
	personal := usual + "-" + strconv.Itoa(os.Geteuid())
	if _, err := os.Lstat(personal); err == nil {
		return personal
	}
	if mayUse(usual) {
		return usual
	}
	return personal
}

// mayUse reports whether the usual folder is for this user. Until it is made, it is kept for the git directory's owner.
func mayUse(usual string) bool {
	if info, err := os.Stat(usual); err == nil {
		return !isAnothers(usual, info) && !isClosed(filepath.Join(usual, "records"))
	}
	gitDir, err := os.Stat(filepath.Dir(usual))
	return err != nil || !showsOtherOwner(gitDir)
}

// showsOtherOwner reports whether a file seems to be someone else's. It is never so for root.
func showsOtherOwner(info fs.FileInfo) bool {
	owner, known := unixstat.Of(info)
	return known && owner.UID != os.Geteuid() && os.Geteuid() != rootUID
}

// isAnothers reports whether dir belongs to another user, even if a chmod -R has opened it to this one.
func isAnothers(dir string, info fs.FileInfo) bool {
	if !showsOtherOwner(info) {
		return false
	}
	// Some mounts show one owner for every file, whoever made it. Only the real one may set the mode.
	return errors.Is(os.Chmod(dir, info.Mode()), fs.ErrPermission)
}

// isClosed reports whether this user is kept out of dir, or of the folder that it is in.
func isClosed(dir string) bool {
	handle, err := os.Open(dir)
	if err != nil {
		return errors.Is(err, fs.ErrPermission)
	}
	_ = handle.Close()
	return false
}

// MkdirAll makes a private folder, and any that is missing above it.
func MkdirAll(dir string) error {
	err := mkdir(dir)
	if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if MkdirAll(filepath.Dir(dir)) != nil {
		return err // which names the folder that was asked for
	}
	return mkdir(dir)
}

// mkdir is content with a folder that is there already.
func mkdir(dir string) error {
	err := os.Mkdir(dir, privateFolder)
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	if err != nil {
		return err
	}
	giveToHost(dir)
	return nil
}

// Create opens a private file, and makes it if it is missing.
func Create(name string, flag int) (*os.File, error) {
	file, err := os.OpenFile(name, flag|os.O_CREATE, privateFile)
	if err != nil {
		return nil, err
	}
	giveToHost(name)
	return file, nil
}
