package record

import (
	"errors"
	"os"
	"path/filepath"
)

// Flush waits until r, the records that it builds on, and the folders that lead to them are on the disk.
func (j Journal) Flush(r *Record) error {
	holders := r.bases()
	holders[thisRecord] = true
	gitDir := filepath.Dir(string(j))
	folders := map[string]bool{}
	for id := range holders {
		file, err := r.openHolder(id, os.O_WRONLY) // Windows flushes only what is open for writing
		if err != nil {
			return err
		}
		if err := errors.Join(file.Sync(), file.Close()); err != nil {
			return err
		}
		for name := file.Name(); len(name) > len(gitDir); name = filepath.Dir(name) {
			folders[filepath.Dir(name)] = true
		}
	}
	for dir := range folders {
		flushFolder(dir)
	}
	return nil
}

// flushFolder reports nothing: Windows and some network filesystems cannot flush a folder, and need not.
func flushFolder(dir string) {
	folder, err := os.Open(dir)
	if err != nil {
		return
	}
	_ = folder.Sync()
	_ = folder.Close()
}
