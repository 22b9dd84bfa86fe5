// Package osfile handles the files of a git directory safely: it creates them whole or not at
// all, reads those that git replaces as snapshots, and renames them even while Windows holds them.
package osfile

import (
	"cmp"
	"io/fs"
	"os"

	"git-codex-patch/patch/fsfile"
)

// Create makes a new file and has write fill it. If that fails, no file is left.
func Create(name string, mode fs.FileMode, write func(*os.File) error) error {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	writeErr := write(file)
	closeErr := file.Close()
	if err := cmp.Or(writeErr, closeErr); err != nil {
		_ = os.Remove(name)
		return err
	}
	return nil
}

// Save writes content to a new private file.
func Save(name string, content *fsfile.File) error {
	return Create(name, 0o600, func(file *os.File) error {
		_, err := content.WriteTo(file)
		return err
	})
}
