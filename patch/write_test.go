package patch_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/go-git/go-billy/v5"
	"github.com/go-git/go-billy/v5/osfs"

	"git-codex-patch/gitfs/gittest"
	"git-codex-patch/patch"
)

var errInjected = errors.New("injected failure")

// faulty fails the filesystem calls that fails picks by their number.
type faulty struct {
	billy.Filesystem
	calls atomic.Int64
	fails func(call int, name string) bool
	// late makes a failing call have its effect all the same.
	late bool
}

func (f *faulty) do(name string, call func() error) error {
	if !f.fails(int(f.calls.Add(1)), name) {
		return call()
	}
	if f.late {
		_ = call()
	}
	return errInjected
}

func try[T any](f *faulty, name string, call func(string) (T, error)) (result T, err error) {
	err = f.do(name, func() error {
		result, err = call(name)
		return err
	})
	return result, err
}

func (f *faulty) Lstat(name string) (fs.FileInfo, error) { return try(f, name, f.Filesystem.Lstat) }
func (f *faulty) ReadDir(name string) ([]fs.FileInfo, error) {
	return try(f, name, f.Filesystem.ReadDir)
}
func (f *faulty) Readlink(name string) (string, error) { return try(f, name, f.Filesystem.Readlink) }
func (f *faulty) Open(name string) (billy.File, error) { return f.OpenFile(name, 0, 0) }

func (f *faulty) OpenFile(name string, flag int, perm fs.FileMode) (billy.File, error) {
	file, err := try(f, name, func(name string) (billy.File, error) { return f.Filesystem.OpenFile(name, flag, perm) })
	return faultyFile{file, f}, err
}

func (f *faulty) Remove(name string) error {
	return f.do("remove "+name, func() error { return f.Filesystem.Remove(name) })
}

func (f *faulty) Rename(from, to string) error {
	return f.do("rename "+to, func() error { return f.Filesystem.Rename(from, to) })
}

func (f *faulty) MkdirAll(name string, perm fs.FileMode) error {
	return f.do(name, func() error { return f.Filesystem.MkdirAll(name, perm) })
}

func (f *faulty) Symlink(target, name string) error {
	return f.do(name, func() error { return f.Filesystem.Symlink(target, name) })
}

type faultyFile struct {
	billy.File
	fs *faulty
}

func (f faultyFile) Close() error { return f.fs.do("close", f.File.Close) }

func (f faultyFile) ReadAt(data []byte, offset int64) (int, error) {
	n, err := try(f.fs, "read", func(string) (int, error) { return f.File.ReadAt(data, offset) })
	if errors.Is(err, errInjected) {
		n = 0
	}
	return n, err
}

// Write fails as a careless filesystem does: short, and without an error.
func (f faultyFile) Write(data []byte) (int, error) {
	if f.fs.do("write", func() error { return nil }) != nil {
		data = data[:len(data)/2]
	}
	return f.File.Write(data)
}

// replay returns what the delta claims has become of before, and checks its old contents on the way.
func replay(t *testing.T, before files, delta *patch.Delta) files {
	after := maps.Clone(before)
	for _, c := range delta.Changes {
		if c.Op == patch.Move {
			gittest.Equal(t, "the old content of "+c.From, textOf(t, c.Old), before[c.From])
			delete(after, c.From)
		} else if c.Old != nil {
			gittest.Equal(t, "the old content of "+c.Path, textOf(t, c.Old), before[c.Path])
			delete(after, c.Path)
		}
		if c.Overwritten != nil {
			gittest.Equal(t, "the overwritten content of "+c.Path, textOf(t, c.Overwritten), before[c.Path])
		}
	}
	for _, c := range delta.Changes {
		if c.New != nil {
			after[c.Path] = textOf(t, c.New)
		}
	}
	return after
}

func TestDeltaMatchesDiskWhateverFails(t *testing.T) {
	before := files{"a": "A\n", "b": "B\n", "c": "C\n", "d/e": "E\n", "f": "F\n", "g": "G\n", "h": "H\n", "i": "I\n", "j/k": "K\n", "l": linkTo + "a", "r": "R\n"}
	p := gittest.Parse(t, gittest.Envelope(
		replace("a", "A", "A2"), add("new/deep/n", "N\n"), gittest.Update("b", "moved/b", "-B\n+B2\n"), remove("d/e"), move("c", "f"),
		move("g", "t"), move("h", "g"), move("t", "h"), move("i", "i/i"), move("j/k", "j"), move("l", "m"), remove("r"), add("r", "R2\n")))
	for _, mode := range allFailureModes() {
		for failing := 1; ; failing++ {
			disk := fill(t, osfs.New(t.TempDir()), before)
			fails := func(call int, _ string) bool { return call == failing || mode.persistent && call > failing }
			fsys := &faulty{Filesystem: disk, late: mode.late, fails: fails}
			delta, err := patch.Apply(t.Context(), fsys, p, patch.Options{Force: true, Atomic: mode.atomic})

			what := fmt.Sprintf("%+v, call %d, %s, %v", mode, failing, summary(delta), err)
			got := contentsOf(t, disk)
			if delta.Exact {
				gittest.Same(t, what, got, replay(t, before, delta))
			}
			if !mode.persistent {
				checkNothingLost(t, what, got)
			}
			couldRollBack := err != nil && !mode.persistent && !strings.Contains(err.Error(), "roll back")
			if mode.atomic && couldRollBack {
				gittest.Same(t, what, got, before)
			}
			if int(fsys.calls.Load()) < failing { // every call has had its turn to fail
				gittest.Must(t, err)
				break
			}
		}
	}
}

type failureMode struct {
	atomic     bool
	late       bool // a failing call has its effect all the same
	persistent bool // every call after the first that fails does too
}

func allFailureModes() (modes []failureMode) {
	for bits := range 8 {
		modes = append(modes, failureMode{atomic: bits&1 != 0, late: bits&2 != 0, persistent: bits&4 != 0})
	}
	return modes
}

// checkNothingLost looks for each content that the patch keeps, under any name.
func checkNothingLost(t *testing.T, what string, got files) {
	all := fmt.Sprint(got)
	for _, content := range []string{"A", "B", "C", "G", "H", "I", "K", "R"} {
		if !strings.Contains(all, ":"+content) {
			t.Fatalf("%s: lost %s: %q", what, content, got)
		}
	}
}

func TestMoveThatCannotRemoveItsSource(t *testing.T) {
	disk := newFS(t, files{"a": "A\n"})
	fsys := &faulty{Filesystem: disk, fails: func(_ int, name string) bool { return name == "remove a" }}
	delta, err := patch.Apply(t.Context(), fsys, gittest.Parse(t, gittest.Envelope(move("a", "b"), add("n", ""))), patch.Options{})
	gittest.Equal(t, "the error", errors.Is(err, errInjected), true)
	gittest.Equal(t, "the delta", fmt.Sprint(summary(delta), delta.Exact, delta.Pending), "add btrue [1 2]")
	gittest.Same(t, "the files", contentsOf(t, disk), files{"a": "A\n", "b": "A\n"})
}

func TestUnreadableOverwrittenContentIsInexact(t *testing.T) {
	fsys := &faulty{Filesystem: newFS(t, files{"a": "A\n"}), fails: func(_ int, name string) bool { return name == "read" }}
	delta, err := patch.Apply(t.Context(), fsys, gittest.Parse(t, gittest.Envelope(add("a", "N\n"))), patch.Options{Force: true})
	gittest.Must(t, err)
	gittest.Equal(t, "exact", delta.Exact, false)
}

func TestParallelWritesStopAtTheFailure(t *testing.T) {
	folder := gittest.Folder(t)
	var hunks, want []string
	for i := range 60 {
		hunks, want = append(hunks, add(fmt.Sprint("f", i), "")), append(want, fmt.Sprint("add f", i))
	}
	fsys := &faulty{Filesystem: osfs.New(folder.Dir), fails: func(_ int, name string) bool { return name == "rename f20" }}
	delta, _ := patch.Apply(t.Context(), fsys, gittest.Parse(t, gittest.Envelope(hunks...)), patch.Options{Workers: 4})
	gittest.Equal(t, "the delta", summary(delta), strings.Join(want[:20], ", "))
	gittest.Equal(t, "the number of files", len(folder.Tree()), 20)
}

func TestEditSavedAfterPlanningIsKept(t *testing.T) {
	const keepingTheTime = "touch -r a ../time; printf X | dd of=a conv=notrunc 2>/dev/null; touch -r ../time a"
	for name, c := range map[string]struct{ setUp, hunk, edit string }{
		"a longer file":           {"", replace("a", "A", "B"), "echo mine >>a"},
		"the same size and time":  {"", replace("a", "A", "B"), keepingTheTime},
		"the same in an old file": {"sleep 0.2", replace("a", "A", "B"), keepingTheTime},
		"a file too big to load":  {"head -c 17000000 /dev/zero >>a", remove("a"), "sleep 0.02; " + keepingTheTime},
		"a chmod":                 {"", move("a", "a/b"), "chmod 600 a"},
	} {
		folder := gittest.Folder(t)
		folder.Write(files{"a": "A\n"})
		folder.Shell(c.setUp)
		plan := patch.NewPlan(osfs.New(folder.Dir), gittest.Parse(t, gittest.Envelope(c.hunk)), patch.Options{})
		folder.Shell(c.edit)
		edited := folder.Tree()
		_, err := plan.Write(t.Context())
		gittest.Equal(t, "the code after "+name, firstError(t, err).Code, patch.CodeChanged)
		gittest.Same(t, name, folder.Tree(), edited)
	}
}

func TestEditIsKeptWhereThereAreNoTimes(t *testing.T) {
	fsys := newFS(t, files{"a": "A\n"})
	plan := patch.NewPlan(fsys, gittest.Parse(t, gittest.Envelope(replace("a", "A", "B"))), patch.Options{})
	fill(t, fsys, files{"a": "X\n"})
	_, err := plan.Write(t.Context())
	gittest.Equal(t, "the code", firstError(t, err).Code, patch.CodeChanged)
	gittest.Same(t, "the files", contentsOf(t, fsys), files{"a": "X\n"})
}

func TestHardLinksToOneFileCanBothBePatched(t *testing.T) {
	folder := gittest.Folder(t)
	folder.Shell("echo A >a; ln a b; sleep 0.02")
	_, err := patch.Apply(t.Context(), osfs.New(folder.Dir), gittest.Parse(t, gittest.Envelope(replace("a", "A", "1"), replace("b", "A", "2"))), patch.Options{})
	gittest.Must(t, err)
	gittest.Equal(t, "the files", folder.Shell("cat a b"), "1\n2\n")
}

func TestAPlanCanBeWrittenAgainAfterARollback(t *testing.T) {
	before := files{"a": "A\n", "b": "B\n", "c": "C\n"}
	after := files{"a": "1\n", "d/b": "B\n", "n": "N\n"}
	disk := fill(t, osfs.New(t.TempDir()), before)
	broken := true
	fsys := &faulty{Filesystem: disk, fails: func(_ int, name string) bool { return broken && name == "remove c" }}
	hunks := replace("a", "A", "1") + move("b", "d/b") + remove("c") + add("n", "N\n")
	plan := patch.NewPlan(fsys, gittest.Parse(t, gittest.Envelope(hunks)), patch.Options{})

	delta, err := plan.Write(t.Context())
	gittest.Equal(t, "whether the first write failed", errors.Is(err, errInjected), true)
	gittest.Equal(t, "whether it went as planned", delta.Receipt.AsPlanned, false)
	broken = false
	for _, since := range []string{"a failure", "a whole write"} {
		left, err := delta.Receipt.Rollback()
		gittest.Must(t, err)
		gittest.Same(t, "rolled back after "+since, contentsOf(t, disk), before)
		gittest.Equal(t, "what is left after "+since, fmt.Sprint(summary(left), left.RolledBack, left.Pending), "true [1 2 3 4]")

		delta, err = plan.Write(t.Context())
		gittest.Must(t, err)
		gittest.Equal(t, "whether it went as planned", delta.Receipt.AsPlanned, true)
		gittest.Same(t, "written after "+since, contentsOf(t, disk), after)
		gittest.Same(t, "the delta after "+since, replay(t, before, delta), after)
	}

	again, err := plan.Write(t.Context())
	gittest.Equal(t, "the code of a write on top of the last", firstError(t, err).Code, patch.CodeChanged)
	gittest.Equal(t, "its delta", summary(again), "")
	gittest.Same(t, "the files", contentsOf(t, disk), after)
}

func TestFilesTooLargeToLoadCanBeWrittenAgainAfterARollback(t *testing.T) {
	folder := gittest.Folder(t)
	folder.Shell("head -c 17000000 /dev/zero >moved; cp moved deleted")
	plan := patch.NewPlan(osfs.New(folder.Dir), gittest.Parse(t, gittest.Envelope(move("moved", "arrived"), remove("deleted"))), patch.Options{})
	for range 2 {
		delta, err := plan.Write(t.Context())
		gittest.Must(t, err)
		gittest.Equal(t, "the files", folder.Shell("ls"), "arrived\n")
		_, err = delta.Receipt.Rollback()
		gittest.Must(t, err)
		gittest.Equal(t, "the bytes after the rollback", strings.TrimSpace(folder.Shell("cat moved deleted | wc -c")), "34000000")
	}
}

func TestWritingLeavesThePlanAsItWas(t *testing.T) {
	disk := fill(t, osfs.New(t.TempDir()), files{"a": "A\n", "b": "B\n"})
	hunks := replace("a", "A", "1") + move("b", "c") + add("n", "N\n") + remove("absent")
	plan := patch.NewPlan(disk, gittest.Parse(t, gittest.Envelope(hunks)), patch.Options{})
	describe := func() string {
		text := fmt.Sprintf("%+v", *plan)
		for _, change := range plan.Changes {
			text += fmt.Sprintf("%+v %+v", change.Old, change.New)
		}
		return text
	}
	planned := describe()

	delta, _ := plan.Write(t.Context())
	gittest.Equal(t, "the delta", summary(delta), "update a, move b c, add n")
	gittest.Equal(t, "the plan after writing", describe(), planned)
	_, err := delta.Receipt.Rollback()
	gittest.Must(t, err)
	gittest.Equal(t, "the plan after the rollback", describe(), planned)
}

func TestRollbackKeepsALaterEdit(t *testing.T) {
	disk := fill(t, osfs.New(t.TempDir()), files{"a": "A\n", "b": "B\n"})
	hunks := replace("a", "A", "1") + replace("b", "B", "2")
	delta, err := patch.Apply(t.Context(), disk, gittest.Parse(t, gittest.Envelope(hunks)), patch.Options{})
	gittest.Must(t, err)
	fill(t, disk, files{"b": "mine\n"})

	left, err := delta.Receipt.Rollback()
	gittest.Equal(t, "the code", firstError(t, err).Code, patch.CodeChanged)
	gittest.Equal(t, "what is left", summary(left), "update b")
	gittest.Same(t, "the files", contentsOf(t, disk), files{"a": "A\n", "b": "mine\n"})
}

func TestCancelledWriteChangesNothing(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	disk := newFS(t, files{"a": "A\n"})
	fsys := &faulty{Filesystem: disk, fails: func(_ int, name string) bool {
		if name == "write" {
			cancel()
		}
		return false
	}}
	_, err := patch.Apply(ctx, fsys, gittest.Parse(t, gittest.Envelope(replace("a", "A", "B"), add("n", "N\n"))), patch.Options{})
	gittest.Equal(t, "the code", firstError(t, err).Code, patch.CodeInterrupted)
	gittest.Same(t, "the files", contentsOf(t, disk), files{"a": "A\n"})
}

// Billy's own filesystems each have a way with links.
func TestLinksOnBillysFilesystems(t *testing.T) {
	for name, options := range map[string][]osfs.Option{"bound": {osfs.WithBoundOS()}, "default": nil} {
		t.Run(name, func(t *testing.T) {
			folder := gittest.Folder(t)
			folder.Shell("echo T >target; for l in deleted moved rewritten; do ln -s target $l; done; ln -s $PWD/.. up; ln -s $PWD/target absolute")
			fsys := osfs.New(folder.Dir, options...)
			_, err := patch.Apply(t.Context(), fsys, gittest.Parse(t, gittest.Envelope(add("up/escaped", ""))), patch.Options{})
			gittest.Equal(t, "the code", firstError(t, err).Code, patch.CodeOutside)
			hunks := remove("deleted") + move("moved", "arrived") + remove("rewritten") + add("rewritten", "R\n")
			_, err = patch.Apply(t.Context(), fsys, gittest.Parse(t, gittest.Envelope(hunks)), patch.Options{})
			if name == "bound" {
				gittest.Equal(t, "the code", firstError(t, err).Code, patch.CodeNotAFile)
				gittest.Equal(t, "the link's target", folder.Read("deleted"), "T\n")
				return
			}
			gittest.Must(t, err)
			gittest.Equal(t, "the files", folder.Shell("ls; cat target rewritten; readlink arrived"), "absolute\narrived\nrewritten\ntarget\nup\nT\nR\ntarget\n")
		})
	}
}
