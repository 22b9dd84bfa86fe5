package gitfs_test

import (
	"fmt"
	"io/fs"
	"os"
	"strings"
	"testing"

	"github.com/go-git/go-billy/v5"
	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-billy/v5/util"

	"git-codex-patch/gitfs/gittest"
	"git-codex-patch/patch"
)

func TestFilesystemIsConfined(t *testing.T) {
	r := gittest.New(t, files{"d/f": "F", "../outside": "O"})
	r.Shell("ln -s .. up; ln -s .git meta; ln -s d/f link; ln -s $PWD/d absolute")
	fsys := open(r).Filesystem()
	for _, name := range []string{"../outside", "up/outside", r.Path("../outside"), ".git/config", "meta/config", "d/../.GIT/config"} {
		_, openErr := fsys.Open(name)
		for action, err := range map[string]error{
			"open": openErr, "write": util.WriteFile(fsys, name, nil, 0o644), "remove": fsys.Remove(name), "rename onto": fsys.Rename("d/f", name),
		} {
			if err == nil {
				t.Errorf("could %s %s", action, name)
			}
		}
	}
	gittest.Equal(t, "the file outside", r.Read("../outside"), "O")

	gittest.Must(t, fsys.Remove("link"))
	gittest.Must(t, util.WriteFile(fsys, "absolute/new/g", []byte("G"), 0o644))
	inner, err := fsys.Chroot("d")
	gittest.Must(t, err)
	content, err := util.ReadFile(inner, "f")
	gittest.Must(t, err)
	gittest.Equal(t, "the link's target", string(content), "F")
	gittest.Equal(t, "the file written through a link", r.Read("d/new/g"), "G")
	_, err = fsys.Lstat("link")
	gittest.Equal(t, "whether the link is gone", os.IsNotExist(err), true)
}

func TestFilesystemDoesWhatBillysOwnDoes(t *testing.T) {
	r := gittest.New(t, nil)
	var walks []string
	for _, fsys := range []billy.Filesystem{open(r).Filesystem(), osfs.New(t.TempDir())} {
		gittest.Must(t, util.WriteFile(fsys, "/top", []byte("T"), 0o644))
		gittest.Must(t, util.WriteFile(fsys, "/written/f", []byte("F"), 0o644))
		gittest.Must(t, fsys.Rename("written/f", "renamed/deep/f"))
		gittest.Must(t, fsys.Symlink("../top", "linked/l"))
		gittest.Equal(t, "whether a missing source is reported", os.IsNotExist(fsys.Rename("absent", "unmade/f")), true)
		_ = fsys.Remove("unmade") // billy's own makes it first
		var walk strings.Builder
		gittest.Must(t, util.Walk(fsys, "/", func(name string, info fs.FileInfo, err error) error {
			if err != nil || info.IsDir() {
				fmt.Fprint(&walk, name, " ")
				return err
			}
			content, err := util.ReadFile(fsys, name)
			fmt.Fprint(&walk, name, "=", string(content), " ")
			return err
		}))
		walks = append(walks, walk.String())
	}
	gittest.Equal(t, "the walk", walks[0], walks[1])
	gittest.Equal(t, "the walk", walks[0], "/ /linked /linked/l=T /renamed /renamed/deep /renamed/deep/f=F /top=T /written ")
}

func TestFilesystemRefusesWithACode(t *testing.T) {
	fsys := open(gittest.New(t, nil)).Filesystem()
	for name, want := range map[string]patch.Code{"../outside": patch.CodeOutside, ".git/config": patch.CodeProtected} {
		_, err := fsys.Open(name)
		gittest.Equal(t, "the code for "+name, firstCode(err), want)
	}
}
