package gitfs_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"git-codex-patch/gitfs"
	"git-codex-patch/gitfs/gittest"
	"git-codex-patch/patch"
)

// Few names, some inside others, so that hunks and dirty states run into each other.
var names = []string{"a", "b", "c d", "d/a", "d/b", "d.x", "e/f/g", "e/f", "a/x", "é", "out.log", "d/.gitignore", ":(top)*"}

const mine = "the user's own"

// scenario is a generated repository with the user's work in it, and a patch.
type scenario struct {
	*gittest.Repo
	random *rand.Rand
	hunks  []string
}

func (s *scenario) name() string { return names[s.random.IntN(len(names))] }

func (s *scenario) text() string {
	var text strings.Builder
	for range 12 {
		fmt.Fprintln(&text, "line", s.random.Int())
	}
	return text.String()
}

func (s *scenario) tryWrite(name, content string) {
	_ = os.MkdirAll(s.Path(name+"/.."), 0o755)
	_ = os.WriteFile(s.Path(name), []byte(content), 0o644) // a folder may be in the way
}

func (s *scenario) tryGit(args ...string) {
	_ = s.Command("git", append([]string{"--literal-pathspecs"}, args...)...).Run()
}

// newScenario takes config as keys and values in turn.
func newScenario(t *testing.T, seed int, config ...string) *scenario {
	s := &scenario{Repo: gittest.Folder(t), random: rand.New(rand.NewPCG(uint64(seed), 2))}
	s.Git("init", "-q")
	for ; len(config) > 0; config = config[2:] {
		s.Git("config", config[0], config[1])
	}
	s.Write(files{".gitignore": "*.log\n"})
	for range 12 {
		s.tryWrite(s.name(), s.text())
	}
	_ = os.Chmod(s.Path(s.name()), 0o750)
	_ = os.Symlink("b", s.Path(s.name()))
	s.CommitAll()
	for range s.random.IntN(6) {
		s.dirty(s.name())
	}
	s.writePatch()
	return s
}

// oneIn is true once in so many calls.
func (s *scenario) oneIn(calls int) bool { return s.random.IntN(calls) == 0 }

// dirty leaves some work of the user's at name.
func (s *scenario) dirty(name string) {
	switch s.random.IntN(9) {
	case 0:
		s.editByHand(name)
		s.tryGit("add", name)
	case 1, 2, 3:
		s.editByHand(name)
	case 4:
		s.tryWrite(name, mine+"\n"+s.text())
	case 5:
		_ = os.Remove(s.Path(name))
	case 6:
		s.tryGit("rm", "--cached", name)
		s.tryGit("add", "-N", name)
	case 7:
		flags := []string{"--assume-unchanged", "--skip-worktree"}
		s.tryGit("update-index", flags[s.random.IntN(len(flags))], name)
	default:
		_ = os.Chmod(s.Path(name), 0o755)
	}
}

// editByHand changes one line of a file, or makes the file.
func (s *scenario) editByHand(name string) {
	content, _ := os.ReadFile(s.Path(name))
	lines := gittest.Lines(string(content))
	if len(lines) == 0 {
		s.tryWrite(name, mine+"\n"+s.text())
		return
	}
	lines[s.random.IntN(len(lines))] = fmt.Sprintln(mine, s.random.Int())
	s.tryWrite(name, strings.Join(lines, ""))
}

// writePatch generates a few hunks, each for the files as those before it leave them.
func (s *scenario) writePatch() {
	contents := files{}
	for _, name := range names {
		if content, err := os.ReadFile(s.Path(name)); err == nil {
			contents[name] = string(content)
		}
	}
	for range 1 + s.random.IntN(5) {
		s.hunks = append(s.hunks, s.nextHunk(contents))
	}
}

// nextHunk also makes its change in contents.
func (s *scenario) nextHunk(contents files) string {
	const add, remove, rename, moveAndEdit, kinds = 0, 1, 2, 3, 6 // the other two edit in place
	name := s.name()
	lines := gittest.Lines(contents[name])
	kind := s.random.IntN(kinds)
	if len(lines) == 0 || kind == add {
		contents[name] = s.text()
		if s.oneIn(2) {
			contents[name] += "a\n" // as a .gitignore, it then hides some of the names
		}
		return gittest.Add(name, contents[name])
	}
	if kind == remove {
		delete(contents, name)
		return gittest.Delete(name)
	}

	chunks := ""
	if kind != rename {
		edits := []gittest.Edit{{Start: s.random.IntN(len(lines)), Count: 1, Lines: []string{fmt.Sprintln("patched", s.random.Int())}}}
		chunks = gittest.Chunks(lines, edits)
		contents[name] = gittest.Edited(lines, edits)
	}
	if kind != rename && kind != moveAndEdit {
		return gittest.Update(name, "", chunks)
	}
	to := s.name()
	moved := contents[name]
	delete(contents, name)
	contents[to] = moved
	return gittest.Update(name, to, chunks)
}

func (s *scenario) options() (opts gitfs.ApplyOptions) {
	opts.Force = s.oneIn(2)
	opts.WholeFiles = s.oneIn(6)
	opts.IncludeIgnored = s.oneIn(6)
	switch s.random.IntN(6) {
	case 0:
		opts.NoStage = true
	case 1, 2:
		opts.Commit = &gitfs.CommitOptions{SplitMoves: s.oneIn(2)}
	}
	return opts
}

// apply returns the outcome as text, to compare with another. Only git and the disk must not fail.
func (s *scenario) apply(opts gitfs.ApplyOptions, hunks ...string) string {
	result, err := open(s.Repo).Apply(s.Context(), gittest.Parse(s, gittest.Envelope(hunks...)), opts)
	outcome := fmt.Sprint(result.Pending, result.Unstaged)
	for _, c := range result.Changes {
		outcome += fmt.Sprint(" ", c.Op, " ", c.From, " ", c.Path, ",")
	}
	for _, failure := range gitfs.Failures(err) {
		outcome += " " + string(failure.Code)
		if failure.Code == gitfs.CodeGit || failure.Code == patch.CodeIO {
			s.Fatal(err)
		}
	}
	return outcome
}

// undo reports whether there was anything to undo.
func (s *scenario) undo(id int) bool {
	_, err := open(s.Repo).Undo(s.Context(), gitfs.UndoOptions{ID: id})
	if err != nil && gitfs.Failures(err)[0].Code != gitfs.CodeNothingToUndo {
		s.Fatal(err)
	}
	return err == nil
}

// usersLines returns the user's own lines in a commit, or in the index for --cached.
func (s *scenario) usersLines(where string) string {
	const noMatch = 1
	grep := s.Command("git", "grep", "-h", "-e", mine, where)
	found, err := grep.Output()
	if grep.ProcessState.ExitCode() != noMatch {
		gittest.Must(s, err)
	}
	return string(found)
}

func TestTheUsersLinesAreFoundWhereTheyAre(t *testing.T) {
	s := &scenario{Repo: gittest.New(t, files{"a": mine + " committed\n"})}
	s.Write(files{"a": mine + " staged\n"})
	s.Git("add", "a")
	gittest.Equal(t, "the lines", s.usersLines("HEAD")+s.usersLines("--cached"), mine+" committed\n"+mine+" staged\n")
}
