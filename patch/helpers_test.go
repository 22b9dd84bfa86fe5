package patch_test

import (
	"errors"
	"io/fs"
	"strings"
	"testing"

	"github.com/go-git/go-billy/v5"
	"github.com/go-git/go-billy/v5/memfs"
	"github.com/go-git/go-billy/v5/util"

	"git-codex-patch/gitfs/gittest"
	"git-codex-patch/patch"
)

type files = gittest.Files

// linkTo starts the content of a symbolic link in a table of files.
const linkTo = "-> "

func newFS(t testing.TB, contents files) billy.Filesystem {
	return fill(t, memfs.New(), contents)
}

func fill(t testing.TB, fsys billy.Filesystem, contents files) billy.Filesystem {
	for name, content := range contents {
		if target, isLink := strings.CutPrefix(content, linkTo); isLink {
			gittest.Must(t, fsys.Symlink(target, name))
		} else {
			gittest.Must(t, util.WriteFile(fsys, name, []byte(content), 0o644))
		}
	}
	return fsys
}

func contentsOf(t testing.TB, fsys billy.Filesystem) files {
	found := files{}
	err := util.Walk(fsys, "/", func(name string, info fs.FileInfo, err error) error {
		if err != nil || info.IsDir() {
			return err
		}
		if info.Mode()&fs.ModeSymlink != 0 {
			target, err := fsys.Readlink(name)
			found[name[1:]] = linkTo + target
			return err
		}
		content, err := util.ReadFile(fsys, name)
		found[name[1:]] = string(content)
		return err
	})
	if !errors.Is(err, fs.ErrNotExist) {
		gittest.Must(t, err)
	}
	return found
}

// firstError returns an empty error for nil, so that its code can be compared.
func firstError(t testing.TB, err error) *patch.Error {
	t.Helper()
	typed := &patch.Error{}
	if err != nil && !errors.As(err, &typed) {
		t.Fatalf("untyped error: %v", err)
	}
	return typed
}

func textOf(t testing.TB, file *patch.File) string {
	data, err := file.Bytes()
	gittest.Must(t, err)
	if file.IsLink() {
		return linkTo + string(data)
	}
	return string(data)
}

func summary(delta *patch.Delta) string {
	var lines []string
	for _, c := range delta.Changes {
		line := strings.Join(strings.Fields(string(c.Op)+" "+c.From+" "+c.Path), " ")
		if c.Overwritten != nil {
			line += "!"
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, ", ")
}
