package home

import (
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"git-codex-patch/patch/unixstat"
)

// Root is a guest in a folder that belongs to another user, who is its host.

const (
	rootUID = 0
	// FAT keeps times in steps of two seconds, so a new file may seem that much older.
	coarsestClock = 2 * time.Second
)

// hostOf returns the owner of dir, if this process is root and that owner is not.
func hostOf(dir string) (host unixstat.Stat, isGuest bool) {
	if os.Geteuid() != rootUID {
		return unixstat.Stat{}, false
	}
	info, err := os.Stat(dir)
	if err != nil {
		return unixstat.Stat{}, false
	}
	host, known := unixstat.Of(info)
	return host, known && host.UID != rootUID
}

// IsGuestIn reports whether this process is root, working in another user's folder.
func IsGuestIn(dir string) bool {
	_, isGuest := hostOf(dir)
	return isGuest
}

// giveToHost hands what root has just made to the owner of the folder that it is in.
func giveToHost(name string) {
	if host, isGuest := hostOf(filepath.Dir(name)); isGuest {
		_ = os.Lchown(name, host.UID, host.GID) // a network filesystem may not let even root
	}
}

// HandBack gives the owner of gitDir whatever root has made in it since a time,
// itself or through git: objects and their folders, the index, refs and logs.
// The owner could otherwise not add to them. It does nothing for any other user.
func HandBack(gitDir string, since time.Time) {
	if host, isGuest := hostOf(gitDir); isGuest {
		handBackIn(gitDir, host, since.Add(-coarsestClock))
	}
}

func handBackIn(dir string, host unixstat.Stat, since time.Time) {
	info, err := os.Lstat(dir)
	if err != nil {
		return
	}
	// Looking only at the files of folders that have changed spares a stat of every loose object.
	gainedEntries := !info.ModTime().Before(since)
	entries, _ := os.ReadDir(dir) // what cannot be listed cannot be handed back
	for _, entry := range entries {
		name := filepath.Join(dir, entry.Name())
		if gainedEntries && wasMadeByRoot(entry, since) {
			_ = os.Lchown(name, host.UID, host.GID)
		}
		// Submodules are repositories of their own, which a run leaves alone.
		if entry.IsDir() && entry.Name() != "modules" {
			handBackIn(name, host, since)
		}
	}
}

func wasMadeByRoot(entry fs.DirEntry, since time.Time) bool {
	info, err := entry.Info()
	if err != nil {
		return false
	}
	stat, _ := unixstat.Of(info)
	// A file with a second name may be one of root's own, from anywhere on the disk.
	hasOneName := entry.IsDir() || stat.Links == 1
	return stat.UID == rootUID && hasOneName && !stat.Changed.Before(since)
}
