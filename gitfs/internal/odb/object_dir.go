package odb

import (
	"fmt"
	"hash/crc32"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"time"

	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/gitfs/internal/osfile"
)

const (
	// Git makes objects and packs read-only.
	objectPermissions = 0o444
	// The most that is buffered on the way to one of their files.
	writeBufferSize = 256 << 10
)

// objectDir is a repository's objects folder. A new file is written there under
// a temporary name and then renamed, so that git never sees half of one.
type objectDir struct {
	path string
	// tempPrefix tells this worktree's temporary files from those of the repository's
	// other worktrees. Git gc clears any that stay, as it does its own.
	tempPrefix string
}

func objectDirOf(location git.Location) objectDir {
	return objectDir{
		path:       location.ObjectDir,
		tempPrefix: fmt.Sprintf("tmp_codex_patch_%08x_", crc32.ChecksumIEEE([]byte(location.Top))),
	}
}

// ClearTemporaryObjects removes what killed runs left. It needs the worktree's lock.
func ClearTemporaryObjects(location git.Location) {
	dir := objectDirOf(location)
	entries, _ := os.ReadDir(dir.path)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), dir.tempPrefix) {
			_ = os.Remove(filepath.Join(dir.path, entry.Name()))
		}
	}
}

func (d objectDir) packFolder() string { return filepath.Join(d.path, "pack") }

func (d objectDir) newTempName() string {
	return filepath.Join(d.path, fmt.Sprintf("%s%016x", d.tempPrefix, rand.Uint64()))
}

// install moves temp to name. A file that is there already has the same content. It
// is kept, and its time is renewed so that a running git gc keeps it too.
func install(temp, name string) error {
	now := time.Now()
	if err := os.Chtimes(name, now, now); err == nil {
		return os.Remove(temp)
	}
	_ = os.Mkdir(filepath.Dir(name), fs.ModePerm) // if it matters, the rename fails
	if err := osfile.Rename(temp, name); err != nil {
		_ = os.Remove(temp)
		return err
	}
	return nil
}
