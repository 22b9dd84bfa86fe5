package index

import (
	"os"

	"git-codex-patch/gitfs/internal/osfile"
)

// Copy makes an index that can be changed without touching the original.
// It keeps the modification time, by which git knows the racily clean entries.
func Copy(from, to string) error {
	source, err := osfile.OpenSnapshot(from)
	if err != nil || source.Info() == nil {
		return err
	}
	defer source.Close()
	if err := os.WriteFile(to, source.Data(), source.Info().Mode()); err != nil {
		return err
	}
	return os.Chtimes(to, source.Info().ModTime(), source.Info().ModTime())
}
