package index

import (
	"encoding/binary"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/patch/fsfile"
)

// A file that is edited in the second in which it was staged can keep its size and its
// time. Git calls an entry "racy" if it is no older than the index, and reads such a file
// instead of trusting the stat data. Under a newer index it would trust them, and the edit
// would be invisible. So whoever writes an index must "smudge" these entries.

// smudged returns a copy of entry whose size is zero, which makes git read the file.
func smudged(entry rawEntry) rawEntry {
	marked := slices.Clone(entry)
	binary.BigEndian.PutUint32(marked[sizeOffset:], 0)
	return marked
}

// hidesChange reports whether the stat data of a racy entry fit its file, although that has other content.
func hidesChange(entry rawEntry, indexWritten time.Time, worktree string) bool {
	recorded := entry.stat()
	if recorded.Size == 0 || entry.mode() == filemode.Submodule {
		return false
	}
	name := filepath.Join(worktree, string(entry.name()))
	info, err := os.Lstat(name)
	if err != nil {
		return false
	}
	present := git.StatOf(info)
	if present.Size != recorded.Size || present.Modified.Seconds != recorded.Modified.Seconds {
		return false // git sees the change, even if it compares whole seconds
	}
	if present == recorded && info.ModTime().Before(indexWritten) {
		return false // by a finer clock it is not racy
	}
	id, err := blobIDOnDisk(name, info)
	return err != nil || id != entry.id()
}

// blobIDOnDisk hashes a file, or the target of a link, with no conversion. A file
// that git would convert thus counts as changed, which only makes git read it again.
func blobIDOnDisk(name string, info fs.FileInfo) (string, error) {
	if !info.Mode().IsRegular() {
		target, _ := os.Readlink(name) // whatever is no link counts as empty
		return git.SHA1.BlobID(fsfile.New(0, []byte(target)))
	}
	file, err := os.Open(name)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	return git.SHA1.BlobID(fsfile.NewAt(0, file, info.Size()))
}
