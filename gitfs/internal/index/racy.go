package index

import (
	"encoding/binary"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/patch/fsfile"
)

// A file that is edited in the second in which it was staged can keep its size and its
// time. Git calls an entry "racy" if it is no older than the index, and reads such a file
// instead of trusting the stat data. Under a newer index it would trust them, and the edit
// would be invisible. So whoever writes an index must "smudge" these entries.

// smudged returns a copy of head whose size is zero, which makes git read the file.
func smudged(head entryHead) entryHead {
	head.data = slices.Clone(head.data)
	binary.BigEndian.PutUint32(head.data[sizeOffset:], 0)
	return head
}

// hidesChange reports whether the stat data of a racy entry fit its file, although that has other content.
func (t *table) hidesChange(i int, worktree string) bool {
	entry := t.head(i)
	recorded := entry.stat()
	if recorded.Size == 0 || entry.mode() == filemode.Submodule {
		return false
	}
	name := filepath.Join(worktree, t.path(i))
	info, err := os.Lstat(name)
	if err != nil {
		return false
	}
	present := git.StatOf(info)
	if present.Size != recorded.Size || present.Modified.Seconds != recorded.Modified.Seconds {
		return false // git sees the change, even if it compares whole seconds
	}
	if present == recorded && info.ModTime().Before(t.written) {
		return false // by a finer clock it is not racy
	}
	id, err := blobIDOnDisk(name, info, t.objects)
	return err != nil || id != entry.id()
}

// blobIDOnDisk hashes a file, or the target of a link, with no conversion. A file
// that git would convert thus counts as changed, which only makes git read it again.
func blobIDOnDisk(name string, info fs.FileInfo, objects git.ObjectFormat) (string, error) {
	if !info.Mode().IsRegular() {
		target, _ := os.Readlink(name) // whatever is no link counts as empty
		return objects.BlobID(fsfile.New(0, []byte(target)))
	}
	file, err := os.Open(name)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	return objects.BlobID(fsfile.NewAt(0, file, info.Size()))
}
