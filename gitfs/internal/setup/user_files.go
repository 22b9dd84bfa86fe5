package setup

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"syscall"
)

// UserFile is the place of one of the user's own files for git, such as "attributes".
func UserFile(name string) string {
	configHome := cmp.Or(os.Getenv("XDG_CONFIG_HOME"), os.Getenv("HOME")+"/.config")
	return configHome + "/git/" + name
}

// ReadOptional reads a file that git takes for empty when it is missing.
// If the file is there but cannot be read, ok is false.
func ReadOptional(name string) (content []byte, ok bool) {
	content, err := os.ReadFile(name)
	missing := errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
	return content, err == nil || missing
}
