package rootfs

import (
	"os"
	"testing"

	"github.com/go-git/go-billy/v5/util"

	"git-codex-patch/gitfs/gittest"
)

func TestRemovingATreeSparesTheGitDirectory(t *testing.T) {
	folder := gittest.Folder(t)
	folder.Write(gittest.Files{".git/config": "kept", "d/e/f": "removed"})
	root, err := os.OpenRoot(folder.Dir)
	gittest.Must(t, err)
	worktree := New(root, []string{folder.Path(".git")})
	defer func() { gittest.Must(t, worktree.Close()) }()

	gittest.Equal(t, "whether .git was refused", util.RemoveAll(worktree.Checked(), ".git") != nil, true)
	gittest.Equal(t, "its content", folder.Read(".git/config"), "kept")
	gittest.Must(t, util.RemoveAll(worktree.Checked(), "d"))
	gittest.Equal(t, "whether d is left", exists(root.Lstat, "d"), false)
}
