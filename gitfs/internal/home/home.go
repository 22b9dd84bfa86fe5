// Package home finds and makes a user's private folder in a git directory that
// other users may work in too: colleagues who share it, or root in a container.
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
	"time"

	"git-codex-patch/patch/unixstat"
)

const (
	usualName = "codex-patch"
	root      = 0
)

// Find returns this user's folder in gitDir, which need not exist yet.
func Find(gitDir string) string {
	usual := filepath.Join(gitDir, usualName)
	personal := usual + "-" + strconv.Itoa(os.Geteuid())
	if _, err := os.Lstat(personal); err == nil {
		return personal
	}
	if info, err := os.Stat(usual); err == nil {
		if isAnothers(usual, info) || isClosed(filepath.Join(usual, "records")) {
			return personal
		}
		return usual
	}
	owner, known := ownerOf(gitDir)
	if known && owner.UID != os.Geteuid() && os.Geteuid() != root {
		return personal
	}
	return usual
}

// isAnothers reports whether dir belongs to another user, even if a chmod -R has opened it to this one.
func isAnothers(dir string, info fs.FileInfo) bool {
	owner, known := unixstat.Of(info)
	if !known || owner.UID == os.Geteuid() || os.Geteuid() == root {
		return false
	}
	// Some mounts show one owner for every file, whoever made it. Only the real one may set the mode.
	return errors.Is(os.Chmod(dir, info.Mode()), fs.ErrPermission)
}

// isClosed reports whether this user is kept out of dir, or of the folder that it is in.
func isClosed(dir string) bool {
	handle, err := os.Open(dir)
	if err == nil {
		_ = handle.Close()
	}
	return errors.Is(err, fs.ErrPermission)
}

func ownerOf(name string) (unixstat.Stat, bool) {
	info, err := os.Stat(name)
	if err != nil {
		return unixstat.Stat{}, false
	}
	return unixstat.Of(info)
}

// hostOf returns the owner of dir, if this process is root and that owner is not.
func hostOf(dir string) (host unixstat.Stat, isGuest bool) {
	if os.Geteuid() != root {
		return host, false
	}
	host, known := ownerOf(dir)
	return host, known && host.UID != root
}

// IsGuestIn reports whether this process is root, working in another user's folder.
func IsGuestIn(dir string) bool {
	_, isGuest := hostOf(dir)
	return isGuest
}

// give hands what root has just made to the owner of the folder that it is in.
func give(name string) {
	if host, isGuest := hostOf(filepath.Dir(name)); isGuest {
		_ = os.Lchown(name, host.UID, host.GID) // a network filesystem may not let even root
	}
}

// MkdirAll makes a private folder, and any that is missing above it.
func MkdirAll(dir string) error {
	err := os.Mkdir(dir, 0o700)
	if errors.Is(err, fs.ErrNotExist) && MkdirAll(filepath.Dir(dir)) == nil {
		err = os.Mkdir(dir, 0o700)
	}
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	if err == nil {
		give(dir)
	}
	return err
}

// Create opens a private file, and makes it if it is missing.
func Create(name string, flag int) (*os.File, error) {
	file, err := os.OpenFile(name, flag|os.O_CREATE, 0o600)
	if err == nil {
		give(name)
	}
	return file, err
}

// HandBack gives the owner of gitDir whatever root has made in it since a time,
// itself or through git: objects and their folders, the index, refs and logs.
// The owner could otherwise not add to them. It does nothing for any other user.
func HandBack(gitDir string, since time.Time) {
	host, isGuest := hostOf(gitDir)
	if !isGuest {
		return
	}
	const coarsestClock = 2 * time.Second
	handBack(gitDir, host, since.Add(-coarsestClock))
}

func handBack(dir string, host unixstat.Stat, since time.Time) {
	info, err := os.Lstat(dir)
	if err != nil {
		return
	}
	gainedEntries := !info.ModTime().Before(since)
	entries, _ := os.ReadDir(dir) // what cannot be listed cannot be handed back
	for _, entry := range entries {
		name := filepath.Join(dir, entry.Name())
		if gainedEntries && isRootsSince(entry, since) {
			_ = os.Lchown(name, host.UID, host.GID)
		}
		// Submodules are repositories of their own, which a run leaves alone.
		if entry.IsDir() && entry.Name() != "modules" {
			handBack(name, host, since)
		}
	}
}

func isRootsSince(entry fs.DirEntry, since time.Time) bool {
	info, err := entry.Info()
	if err != nil {
		return false
	}
	stat, _ := unixstat.Of(info)
	// A file with a second name may be one of root's own, from anywhere on the disk.
	hasOneName := entry.IsDir() || stat.Links == 1
	return stat.UID == root && hasOneName && !stat.Changed.Before(since)
}
