package odb

import (
	"bufio"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"

	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/gitfs/internal/osfile"
	"git-codex-patch/patch/fsfile"
)

// tempPrefix tells this worktree's temporary objects from those of the repository's
// other worktrees. Git gc clears any that stay, as it does its own.
func tempPrefix(location git.Location) string {
	return fmt.Sprintf("tmp_codex_patch_%08x_", crc32.ChecksumIEEE([]byte(location.Top)))
}

func (o *goGitObjects) tempName() string {
	return filepath.Join(o.dir, fmt.Sprintf("%s%016x", tempPrefix(o.git.Location), rand.Uint64()))
}

// ClearTemporaryObjects removes what killed runs left. It needs the worktree's lock.
func ClearTemporaryObjects(location git.Location) {
	entries, _ := os.ReadDir(location.ObjectDir)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), tempPrefix(location)) {
			_ = os.Remove(filepath.Join(location.ObjectDir, entry.Name()))
		}
	}
}

func (o *goGitObjects) writeLoose(kind plumbing.ObjectType, content *fsfile.File) (string, error) {
	hasher := plumbing.NewHasher(kind, content.Size())
	temp := o.tempName()
	err := osfile.Create(temp, 0o444, func(file *os.File) error {
		out := bufio.NewWriterSize(file, int(min(content.Size()+64, 256<<10)))
		if err := compress(out, fmt.Sprintf("%s %d\x00", kind, content.Size()), content, hasher); err != nil {
			return err
		}
		return out.Flush()
	})
	if err != nil {
		return "", err
	}
	hash := hasher.Sum()
	return hash.String(), install(temp, o.loosePath(hash))
}

// install moves temp to name. An object that is there already is kept, and
// freshened so that a running git gc keeps it too.
func install(temp, name string) error {
	if now := time.Now(); os.Chtimes(name, now, now) == nil {
		return os.Remove(temp)
	}
	_ = os.Mkdir(filepath.Dir(name), 0o777) // if it matters, the rename fails
	err := osfile.Rename(temp, name)
	if err != nil {
		_ = os.Remove(temp)
	}
	return err
}
