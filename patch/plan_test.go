package patch_test

import (
	"fmt"
	"io/fs"
	"strings"
	"testing"

	"github.com/go-git/go-billy/v5"

	"git-codex-patch/gitfs/gittest"
	"git-codex-patch/patch"
)

var (
	add     = gittest.Add
	remove  = gittest.Delete
	replace = gittest.Replace
)

func move(from, to string) string { return gittest.Update(from, to, "") }

func TestHunks(t *testing.T) {
	ab := files{"a": "A\n", "b": "B\n"}
	linked := files{"d/f": "F\n", "file": linkTo + "d/f", "dir": linkTo + "d", "out": linkTo + "../x", "git": linkTo + ".git", "loop": linkTo + "loop"}
	with := func(base files, name, content string) files {
		changed := files{name: content}
		for other, content := range base {
			if other != name {
				changed[other] = content
			}
		}
		return changed
	}
	for _, c := range []struct {
		name   string
		before files
		hunks  string
		opts   patch.Options
		after  files // nil for no change
		delta  string
		code   patch.Code
	}{
		{name: "each kind", before: ab, hunks: add("d/n", "N\n") + gittest.Update("a", "c", "-A\n+C\n") + remove("b"), after: files{"d/n": "N\n", "c": "C\n"}, delta: "add d/n, move a c, delete b"},
		{name: "a hunk sees the last", hunks: add("n", "1\n") + replace("n", "1", "2") + move("n", "m"), after: files{"m": "2\n"}, delta: "add m"},
		{name: "a rewrite", before: ab, hunks: remove("a") + add("a", "N\n"), after: with(ab, "a", "N\n"), delta: "update a"},
		{name: "there and back", before: ab, hunks: move("a", "c") + move("c", "a") + add("n", "") + remove("n")},
		{name: "onto itself", before: ab, hunks: gittest.Update("a", "./a", "-A\n+N\n"), after: with(ab, "a", "N\n"), delta: "update a"},
		{name: "a swap", before: ab, hunks: move("a", "t") + move("b", "a") + move("t", "b"), after: files{"a": "B\n", "b": "A\n"}, delta: "move b a, move a b"},
		{name: "moved and made again", before: ab, hunks: move("a", "c") + add("a", "N\n"), after: files{"a": "N\n", "b": "B\n", "c": "A\n"}, delta: "move a c, add a"},
		{name: "a name that starts another", before: files{"x": "X\n", "x.tmp": "T\n"}, hunks: move("x", "y"), after: files{"y": "X\n", "x.tmp": "T\n"}, delta: "move x y"},
		{name: "a file becomes a folder", before: files{"a": "A\n"}, hunks: move("a", "a/b/c"), after: files{"a/b/c": "A\n"}, delta: "move a a/b/c"},
		{name: "a folder becomes a file", before: files{"d/e/f": "F\n", "d/g": ""}, hunks: remove("d/g") + move("d/e/f", "d"), after: files{"d": "F\n"}, delta: "delete d/g, move d/e/f d"},
		{name: "a folder in the way", before: files{"d/f": ""}, hunks: add("d", ""), code: patch.CodeNotAFile},
		{name: "a file in the way", before: ab, hunks: add("a/n", ""), code: patch.CodeNotAFile},
		{name: "deleting a folder", before: files{"d/f": ""}, hunks: remove("d"), code: patch.CodeNotAFile},
		{name: "an overwrite", before: ab, hunks: move("a", "b"), code: patch.CodeExists},
		{name: "a forced overwrite", before: ab, hunks: move("a", "b"), opts: patch.Options{Force: true}, after: files{"b": "A\n"}, delta: "move a b!"},
		{name: "added text that is not UTF-8", hunks: add("n", "\xe9\n"), code: patch.CodeEncoding},

		{name: "a later failure", before: ab, hunks: remove("a") + remove("gone") + remove("b"), after: files{"b": "B\n"}, delta: "delete a", code: patch.CodeMissingFile},
		{name: "a later failure, atomic", before: ab, hunks: remove("a") + remove("gone"), opts: patch.Options{Atomic: true}, code: patch.CodeMissingFile},
		{name: "a later escape stops all", before: ab, hunks: remove("a") + add("d/../../x", ""), opts: patch.Options{Force: true}, code: patch.CodeOutside},

		{name: "from a folder", before: ab, hunks: remove("../a") + add("n", ""), opts: patch.Options{Dir: "d"}, after: files{"b": "B\n", "d/n": ""}, delta: "delete a, add d/n"},
		{name: "a POSIX prefix", before: ab, hunks: remove("/app/a"), opts: patch.Options{Dir: "d", StripPrefix: "/app/"}, after: files{"b": "B\n"}, delta: "delete a"},
		{name: "a Windows prefix", hunks: add(`c:\App\d\n`, ""), opts: patch.Options{StripPrefix: `C:\app`}, after: files{"d/n": ""}, delta: "add d/n"},
		{name: "a prefix is whole folders", hunks: add("C:/apple/n", ""), opts: patch.Options{StripPrefix: "C:/app"}, code: patch.CodeOutside},
		{name: "no escape after a prefix", hunks: add("/app/../n", ""), opts: patch.Options{StripPrefix: "/app"}, code: patch.CodeOutside},
		{name: "quotes", hunks: add(`'n'`, ""), code: patch.CodeBadPath},
		{name: "backslashes", hunks: add(`d\n`, ""), code: patch.CodeBadPath},
		{name: "a tilde", hunks: add("~/n", ""), code: patch.CodeBadPath},
		{name: "odd names that exist", before: files{`"q"`: "", "*": "", "k": ""}, hunks: remove(`"q"`) + remove("*"), after: files{"k": ""}, delta: `delete "q", delete *`},
		{name: "a protected folder", hunks: add("meta/config", ""), opts: patch.Options{Protected: []string{"meta"}}, code: patch.CodeProtected},

		{name: "edit through a link", before: linked, hunks: replace("file", "F", "G"), after: with(linked, "d/f", "G\n"), delta: "update d/f"},
		{name: "add through a linked folder", before: linked, hunks: add("dir/n", ""), after: with(linked, "d/n", ""), delta: "add d/n"},
		{name: "rename a link", before: files{"l": linkTo + "gone"}, hunks: move("l", "m"), after: files{"m": linkTo + "gone"}, delta: "move l m"},
		{name: "move a link with edits", before: linked, hunks: gittest.Update("file", "m", "-F\n"), code: patch.CodeNotAFile},
		{name: "add onto a link", before: linked, hunks: add("file", ""), opts: patch.Options{Force: true}, code: patch.CodeNotAFile},
		{name: "out through a link", before: linked, hunks: add("out/n", ""), code: patch.CodeOutside},
		{name: "out through a link just moved", before: files{"d/l": linkTo + ".."}, hunks: move("d/l", "l") + add("l/n", ""), code: patch.CodeOutside},
		{name: "into .git through a link", before: linked, hunks: add("git/n", ""), code: patch.CodeProtected},
		{name: "a link as .gitmodules", before: linked, hunks: move("file", ".gitmodules"), code: patch.CodeProtected},
		{name: "a loop of links", before: linked, hunks: replace("loop", "a", "b"), code: patch.CodeBadPath},
	} {
		t.Run(c.name, func(t *testing.T) {
			fsys := newFS(t, c.before)
			before := contentsOf(t, fsys)
			delta, err := patch.Apply(t.Context(), fsys, gittest.Parse(t, gittest.Envelope(c.hunks)), c.opts)
			if firstError(t, err).Code != c.code {
				t.Fatalf("got %v, want code %q", err, c.code)
			}
			if c.after == nil {
				c.after = before
			}
			gittest.Same(t, "the files", contentsOf(t, fsys), c.after)
			gittest.Equal(t, "the delta", summary(delta), c.delta)
		})
	}
}

func TestGitIsProtectedHoweverSpelled(t *testing.T) {
	for _, name := range []string{".git", ".GIT/x", "d/.git/x", "d/../.git/x", ".git./x", ".git /x", "GIT~1/x", ".g\u200cit/x", ".git::$INDEX_ALLOCATION/x", `d\.git\x`} {
		_, err := patch.Apply(t.Context(), newFS(t, nil), gittest.Parse(t, gittest.Envelope(add(name, ""))), patch.Options{Force: true, Compat: true})
		gittest.Equal(t, name, firstError(t, err).Code, patch.CodeProtected)
	}
}

func TestEveryFailingHunkIsReported(t *testing.T) {
	hunks := remove("a") + gittest.Update("b", "c", "-x\n") + replace("c", "B", "C") + add("n", "") + remove("gone")
	plan := patch.NewPlan(newFS(t, files{"a": "", "b": "B\n"}), gittest.Parse(t, gittest.Envelope(hunks)), patch.Options{})
	var failures []string
	for _, err := range plan.Errors {
		failures = append(failures, fmt.Sprint(err.Hunk, ":", err.PatchLine, ":", err.Code))
	}
	gittest.Equal(t, "the failures", strings.Join(failures, " "), "2:5:not-found 5:11:missing-file")
	gittest.Equal(t, "the pending hunks", fmt.Sprint(plan.Pending), "[2 3 4 5]")
}

func TestPermissionsSurvive(t *testing.T) {
	fsys := newFS(t, files{"edited": "A\n", "moved": "", "rewritten": ""})
	for _, name := range []string{"edited", "moved", "rewritten"} {
		gittest.Must(t, fsys.(billy.Chmod).Chmod(name, 0o750))
	}
	hunks := replace("edited", "A", "B") + move("moved", "arrived") + remove("rewritten") + add("rewritten", "N\n")
	_, err := patch.Apply(t.Context(), fsys, gittest.Parse(t, gittest.Envelope(hunks)), patch.Options{})
	gittest.Must(t, err)
	for _, name := range []string{"edited", "arrived", "rewritten"} {
		info, err := fsys.Stat(name)
		gittest.Must(t, err)
		gittest.Equal(t, name, info.Mode(), 0o750)
	}
}

// caseBlind is a filesystem that, like those of macOS and Windows, keeps the case of names but ignores it.
type caseBlind struct{ billy.Filesystem }

func (c caseBlind) spelled(name string) string {
	entries, _ := c.ReadDir("/")
	for _, entry := range entries {
		if strings.EqualFold(entry.Name(), name) {
			return entry.Name()
		}
	}
	return name
}

func (c caseBlind) Lstat(name string) (fs.FileInfo, error) {
	return c.Filesystem.Lstat(c.spelled(name))
}
func (c caseBlind) Open(name string) (billy.File, error) { return c.Filesystem.Open(c.spelled(name)) }
func (c caseBlind) Remove(name string) error             { return c.Filesystem.Remove(c.spelled(name)) }
func (c caseBlind) Rename(from, to string) error         { return c.Filesystem.Rename(from, c.spelled(to)) }

func TestFilesystemThatIgnoresCase(t *testing.T) {
	for _, c := range []struct {
		hunks string
		after files
		delta string
	}{
		{move("read", "READ"), files{"READ": "R\n"}, "move read READ"},
		{remove("read") + add("Read", "N\n"), files{"Read": "N\n"}, "delete read, add Read"},
		{replace("READ", "R", "S"), files{"read": "S\n"}, "update read"},
		{add("READ", "N\n"), files{"read": "R\n"}, ""},
	} {
		fsys := newFS(t, files{"read": "R\n"})
		delta, _ := patch.Apply(t.Context(), caseBlind{fsys}, gittest.Parse(t, gittest.Envelope(c.hunks)), patch.Options{})
		gittest.Same(t, c.hunks, contentsOf(t, fsys), c.after)
		gittest.Equal(t, c.hunks, summary(delta), c.delta)
	}
}
