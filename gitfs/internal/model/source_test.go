package model

import (
	"fmt"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"git-codex-patch/gitfs"
	"git-codex-patch/gitfs/gittest"
)

// TestGoSource patches real Go, where lines such as } repeat, with gofmt running in between.
func TestGoSource(t *testing.T) { testSource(t, goLanguage(t), 20) }

// TestScriptSource is the same for JavaScript or TypeScript, and prettier.
func TestScriptSource(t *testing.T) { testSource(t, scriptLanguage(t), 2) }

func testSource(t *testing.T, l language, quick int) {
	events := newTally()
	eachSeed(t, quick, func(t *testing.T, seed int) {
		s := newSession(t, l, seed, events)
		for range s.between(1, 3) {
			s.work()
			s.commit()
		}
	})
	t.Log("commits, by the least tidy patch in each:", events)
}

// session is patches, a user and a formatter at work on one file.
type session struct {
	*gittest.Repo
	language
	dice
	tool     *gitfs.Repository
	events   *tally
	seed     int
	path     string
	isSloppy bool // whether some patches are badly formatted
	step     int

	// Since the last commit.
	committed string
	handEdits []handEdit
	leastTidy tidiness
	told      []string
}

func newSession(t *testing.T, l language, seed int, events *tally) *session {
	s := &session{language: l, dice: newDice(seed, 0), events: events, seed: seed, isSloppy: seed%3 == 1}
	s.path, s.committed = l.randomSource(t, s.dice)
	s.Repo = gittest.New(t, gittest.Files{s.path: s.committed})
	var err error
	s.tool, err = gitfs.Open(t.Context(), s.Dir)
	gittest.Must(t, err)
	t.Cleanup(func() { gittest.Must(t, s.tool.Close()) })
	return s
}

func (s *session) tell(format string, args ...any) {
	s.told = append(s.told, fmt.Sprintf(format, args...))
}

func (s *session) story() string { return fmt.Sprintf("SEED=%d ROUNDS=1:\n%s", s.seed, text(s.told)) }

func (s *session) fail(kind, detail string) {
	s.events.add("FAULT: " + kind)
	s.Fatalf("%s\n%s\n%s", kind, detail, s.story())
}

// work applies a few patches. The formatter runs after the last, and perhaps before.
func (s *session) work() {
	for left := s.between(1, 4); left > 0; left-- {
		for range s.IntN(3) {
			s.step++
			s.editByHand()
		}
		s.step++
		s.apply()
		if s.oneIn(2) {
			s.step++
			s.editByHand()
		}
		if s.oneIn(3) || left == 1 {
			s.runFormatter()
		}
	}
}

func (s *session) apply() {
	at := s.sites()
	edit, tidy := s.patchEdit(at)
	edits := []gittest.Edit{edit}
	envelope := gittest.Envelope(gittest.Update(s.path, "", gittest.Chunks(at.lines, edits)))
	opts := gitfs.ApplyOptions{NoStage: !s.oneIn(3)}
	s.tell("apply %s at line %d:\n%s", flag("--no-stage", opts.NoStage), edit.Start+1, envelope)
	if _, err := s.tool.Apply(s.Context(), gittest.Parse(s, envelope), opts); err != nil {
		s.fail("apply fails", err.Error())
	}
	s.leastTidy = max(s.leastTidy, tidy)
	gittest.Equal(s, "the patched text", s.Read(s.path), gittest.Edited(at.lines, edits))
}

func (s *session) runFormatter() {
	before := s.Read(s.path)
	formatted, err := s.format(s.path, before)
	if err != nil {
		// Statements are found by how their lines look, and one in a comment or an interface looks the same.
		s.events.add("sessions cut short, since an edit was no valid code")
		s.Skip(err)
	}
	s.tell("%s runs:\n%s", s.formatter, udiff.Unified("before", "after", before, formatted))
	s.Write(gittest.Files{s.path: formatted})
}

// commit is mostly the tool's. Where that has to ask, the user commits everything with git.
func (s *session) commit() {
	if s.oneIn(5) || !s.commitByTool() {
		s.tell("git commit -a")
		s.CommitAll()
		s.handEdits = nil
	}
	s.committed = s.Git("show", "HEAD:"+s.path)
	s.leastTidy = wellFormatted
}

func (s *session) commitByTool() bool {
	worktree := s.Read(s.path)
	_, err := s.tool.Commit(s.Context(), gitfs.ReviewOptions{})
	s.tell("commit: %s", outcome(err))
	s.events.add(fmt.Sprintf("%s, %s: %s", s.formatter, s.leastTidy, outcome(err)))
	gittest.Equal(s, "the worktree", s.Read(s.path), worktree)
	switch code := outcome(err); code {
	case "done":
		s.checkCommit(s.Git("show", "HEAD:"+s.path), s.withoutHandEdits(worktree))
	case string(gitfs.CodeRewritten), string(gitfs.CodeUncommittable):
		s.Log(err, "\n", s.story())
	default:
		s.fail("commit fails as "+code, err.Error())
	}
	return err == nil
}

// checkCommit compares a commit with the twin: the text that only the patches have edited.
func (s *session) checkCommit(got, twin string) {
	change := udiff.Unified("parent", "commit", s.committed, got)
	for _, edit := range s.handEdits {
		if strings.Contains(got, edit.mark) {
			s.fail("the commit holds a line of the user's", change)
		}
	}
	if got == twin {
		return
	}
	got, err := s.format(s.path, got)
	if err != nil {
		s.fail("the commit does not parse", fmt.Sprint(err, "\n", change))
	}
	twin, err = s.format(s.path, twin)
	gittest.Must(s, err)
	if got == twin {
		return
	}
	kind := "the commit differs from the twin"
	if strings.Join(strings.Fields(got), "") == strings.Join(strings.Fields(twin), "") {
		kind += " in blank lines"
	}
	s.fail(kind, udiff.Unified("twin", "commit", twin, got))
}
