package home

import (
	"encoding/json"
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"

	"git-codex-patch/gitfs/internal/osfile"
)

// Replace makes a private file, and its folder, whole or not at all. Of two runs that do so at once, one wins.
func Replace(name string, write func(io.Writer) error) error {
	if err := MkdirAll(filepath.Dir(name)); err != nil {
		return err
	}
	draft := name + "." + strconv.FormatUint(rand.Uint64(), 36)
	file, err := Create(draft, os.O_WRONLY|os.O_EXCL)
	if err != nil {
		return err
	}
	err = errors.Join(write(file), file.Close())
	if err == nil {
		err = osfile.Rename(draft, name)
	}
	if err != nil {
		_ = os.Remove(draft)
	}
	return err
}

// SaveJSON is [Replace] for a value that is kept as JSON.
func SaveJSON[T any](name string, value T) error {
	return Replace(name, func(file io.Writer) error { return json.NewEncoder(file).Encode(value) })
}
