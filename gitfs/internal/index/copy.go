package index

import (
	"os"

	"git-codex-patch/gitfs/internal/osfile"
)

// Copy makes an index that can be changed without touching the original. If that is
// missing, it makes nothing. It keeps the modification time, by which git knows the racily clean entries.
func Copy(from, to string) error {
	source, err := osfile.OpenSnapshot(from)
	if err != nil {
		return err
	}
	defer source.Close()
	info := source.Info()
	if info == nil {
		return nil
	}
	if err := os.WriteFile(to, source.Data(), info.Mode()); err != nil {
		return err
	}
	return os.Chtimes(to, info.ModTime(), info.ModTime())
}
