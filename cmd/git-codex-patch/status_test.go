package main

import (
	"bufio"
	"fmt"
	"strings"
	"testing"

	"git-codex-patch/gitfs"
	"git-codex-patch/gitfs/gittest"
	"git-codex-patch/gitfs/quote"
	"git-codex-patch/hooks"
	"git-codex-patch/patch"
)

const testWidth = 80

func renderStatus(t *testing.T, pending *gitfs.Status) string {
	var text strings.Builder
	screen := statusScreen{stream: &stream{buffer: bufio.NewWriter(&text)}, width: testWidth, here: topFolder}
	screen.print(pending, hooks.CodexState{})
	gittest.Must(t, screen.buffer.Flush())
	return text.String()
}

// addWork adds an application that changed one line in a file of its own, and returns that file.
func addWork(pending *gitfs.Status, origin gitfs.Application) *gitfs.FileStatus {
	origin.ID = len(pending.Applications) + 1
	origin.State = gitfs.Uncommitted
	path := fmt.Sprintf("src/file%03d.go", origin.ID)
	pending.Applications = append(pending.Applications,
		gitfs.PendingApplication{Application: origin, Paths: []string{path}, Added: 1, Removed: 1})
	pending.Files = append(pending.Files,
		gitfs.FileStatus{Op: patch.Update, Path: path, Applications: []int{origin.ID}, Added: 1, Removed: 1, Staged: gitfs.All})
	return &pending.Files[len(pending.Files)-1]
}

func TestStatusGroupsByTurnAndLabel(t *testing.T) {
	pending := &gitfs.Status{}
	addWork(pending, gitfs.Application{Turn: 1, Label: "login", Model: "small"})
	addWork(pending, gitfs.Application{Turn: 1, Label: "login", Model: "large"}).OwnLines = true
	addWork(pending, gitfs.Application{})
	addWork(pending, gitfs.Application{Turn: 2, Label: strings.Repeat("long", 30), Model: "large"})
	gittest.Equal(t, "the screen", renderStatus(t, pending), `Not committed: 4 applications in 4 files, +4 -4

Turn 1, label login, model small and large
  1            +1 -1  src/file001.go
  2            +1 -1  src/file002.go
Application 3  +1 -1  src/file003.go
Turn 2, label longlonglonglonglonglonglonglonglonglonglonglonglo..., model large
  4            +1 -1  src/file004.go

Files
  M src/file001.go  +1 -1  staged
  M src/file002.go  +1 -1  staged, also your lines
  M src/file003.go  +1 -1  staged
  M src/file004.go  +1 -1  staged

Next
  review:              git codex-patch show
  review turn 2:       git codex-patch show --turn 2
  commit it all:       git codex-patch commit
  commit turn 1:       git codex-patch commit --turn 1
  choose edit by edit: git codex-patch commit -p
  undo turn 2:         git codex-patch undo 4
`)
}

func TestStatusStaysShortWithMuchWork(t *testing.T) {
	const applications, mostLines = 300, 80
	for name, originOf := range map[string]func(i int) gitfs.Application{
		"no turns":    func(int) gitfs.Application { return gitfs.Application{} },
		"one label":   func(int) gitfs.Application { return gitfs.Application{Label: "all"} },
		"two labels":  func(i int) gitfs.Application { return gitfs.Application{Label: fmt.Sprint("agent", i%2)} },
		"short turns": func(i int) gitfs.Application { return gitfs.Application{Turn: 1 + i/7, Model: "large"} },
	} {
		pending := &gitfs.Status{}
		for i := range applications {
			file := addWork(pending, originOf(i))
			file.OwnLines = i == applications-2
			if i%10 == 0 {
				file.Rewritten = []gitfs.Edit{{Application: i + 1, Line: 1, Added: strings.Repeat("wide ", 50), Now: "a\nb\nc\n"}}
			}
			pending.Others = append(pending.Others, fmt.Sprint("other", i))
		}

		screen := renderStatus(t, pending)
		lines := strings.Split(screen, "\n")
		gittest.Equal(t, name+": whether it is short:\n"+screen, len(lines) <= mostLines, true)
		for _, line := range lines {
			gittest.Equal(t, name+": whether this fits: "+line, widthOf(line) <= testWidth, true)
		}
		for _, wanted := range []string{"30 decisions to make", "src/file299.go  +1 -1  staged, also your lines", "src/file300.go"} {
			gittest.Equal(t, name+": whether it says "+wanted, strings.Contains(screen, wanted), true)
		}
	}
}

func TestStatusShortensLongPathsButNotInCommands(t *testing.T) {
	path := strings.Repeat("folder/", 12) + "name.go"
	pending := &gitfs.Status{Others: []string{path, path}}
	file := addWork(pending, gitfs.Application{})
	file.Path = path
	file.Reason = gitfs.Overlap
	pending.Applications[0].Paths = []string{path}

	screen := renderStatus(t, pending)
	gittest.Equal(t, "the shortened names in:\n"+screen, strings.Count(screen, ellipsis), 3)
	gittest.Equal(t, "the whole ones in commands", strings.Count(screen, " -- "+path+"\n"), 2)
}

func TestStatusEscapesWhatItIsGiven(t *testing.T) {
	const hostile = "\x1b[2J\n\u202e"
	pending := &gitfs.Status{Others: []string{hostile}}
	file := addWork(pending, gitfs.Application{Label: hostile, Model: hostile})
	file.Path = hostile
	file.Rewritten = []gitfs.Edit{{Application: 1, Added: hostile, Now: hostile}}
	addWork(pending, gitfs.Application{}).Problem = hostile
	screen := renderStatus(t, pending)
	gittest.Equal(t, "whether any is left in:\n"+screen, strings.ContainsAny(screen, "\x1b\u202e"), false)
}

func TestAQuotedWordComesBackFromTheShell(t *testing.T) {
	r := gittest.Folder(t)
	for _, word := range []string{"", "plain", "a b", "it's", "$HOME `x` !!", "~", "a\nb\t'\\", "\xff\x1b1", "é"} {
		quoted := quote.Word(word)
		gittest.Equal(t, "as shown", quote.Text(quoted), quoted)
		gittest.Equal(t, quoted, r.Run(r.Command("bash", "-c", "printf %s "+quoted)), word)
	}
}
