package osfile

import (
	"io/fs"
	"os"

	"git-codex-patch/patch/fsfile"
)

// Save writes content to a new private file.
func Save(name string, content *fsfile.File) error {
	return Create(name, 0o600, func(file *os.File) error {
		_, err := content.WriteTo(file)
		return err
	})
}

func Create(name string, mode fs.FileMode, write func(*os.File) error) error {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	err = write(file)
	if closeErr := file.Close(); err == nil {
		err = closeErr
	}
	if err != nil {
		_ = os.Remove(name)
	}
	return err
}
