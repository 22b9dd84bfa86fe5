package model

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"git-codex-patch/gitfs"
	"git-codex-patch/gitfs/gittest"
)

// action is something that the tool or the user does. It does nothing if the repository offers no occasion.
type action struct {
	do func(*history)
	// How often it comes in an ordinary history, and in a calm one, where nothing may be refused.
	weight, calmWeight int
}

var actions = []action{
	{(*history).apply, 24, 20},
	{(*history).resume, 3, 0},
	{(*history).stage, 4, 3},
	{(*history).commit, 8, 4},
	{(*history).undo, 8, 5},
	{(*history).redo, 3, 3},
	{(*history).forget, 2, 0},
	{(*history).look, 3, 2},
	{(*history).editByHand, 16, 5},
	{(*history).createByHand, 1, 0},
	{(*history).deleteByHand, 1, 0},
	{(*history).stageByHand, 4, 0},
	{(*history).stagePart, 3, 0},
	{(*history).commitByHand, 4, 0},
	{(*history).stash, 3, 0},
	{(*history).popStash, 3, 0},
	{(*history).checkOutFile, 2, 0},
	{(*history).switchBranch, 2, 0},
	{(*history).reset, 3, 0},
	{(*history).commitElsewhere, 2, 1},
	{(*history).rebaseOrMerge, 3, 0},
	{(*history).moveByHand, 2, 0},
	{(*history).collectGarbage, 1, 1},
}

// step is an action at its place in a history. Its choices follow from the seed and its number.
type step struct {
	number int
	do     func(*history)
}

func isCalm(seed int) bool {
	const calmEvery = 10
	return seed%calmEvery == 0
}

// plan returns the steps of a seed. The last ones look at everything, and commit it.
func plan(seed int) []step {
	const leastSteps, mostSteps = 8, 28
	var pool []action
	for _, a := range actions {
		weight := a.weight
		if isCalm(seed) {
			weight = a.calmWeight
		}
		pool = append(pool, slices.Repeat([]action{a}, weight)...)
	}
	d := newDice(seed, 0)
	steps := []step{{number: 1, do: (*history).apply}}
	add := func(do func(*history)) { steps = append(steps, step{number: len(steps) + 1, do: do}) }
	for range d.between(leastSteps, mostSteps) {
		add(pool[d.IntN(len(pool))].do)
	}
	add((*history).look)
	add((*history).commitEverything)
	return steps
}

// fault is a broken promise.
type fault struct {
	kind, detail string
	step         int
	script       string // for a shell, up to the command that broke it
}

// history is a repository, the tool in it, and what the model knows of both.
type history struct {
	*reader
	ledger
	tool   *gitfs.Repository
	calm   bool
	events *tally
	script []string
	now    snapshot

	// Of the current step.
	dice
	number  int
	written int // how many new lines it has made up
}

// play runs steps in a new repository, and returns the first fault or nil.
func play(t *testing.T, seed int, steps []step, events *tally) (found *fault) {
	h := &history{reader: newReader(gittest.Folder(t)), ledger: newLedger(), calm: isCalm(seed), events: events}
	h.setUp()
	defer func() {
		gittest.Must(t, h.tool.Close())
		switch stopped := recover().(type) {
		case nil:
		case *fault:
			found = stopped
		default:
			t.Errorf("SEED=%d ROUNDS=1 panics after\n%s", seed, text(h.script))
			panic(stopped)
		}
	}()
	for _, s := range steps {
		h.dice, h.number, h.written = newDice(seed, s.number), s.number, 0
		commands := len(h.script)
		s.do(h)
		if slices.ContainsFunc([]version{h.now.worktree, h.now.index, h.now.head.version}, version.repeats) {
			events.add("histories cut short, since git made a line occur twice")
			break
		}
		if len(h.script) > commands {
			h.observe(h.now)
			h.checkLog()
		}
	}
	return nil
}

// The two branches of every history.
var otherBranch = map[string]string{"main": "side", "side": "main"}

// The files that are there from the start and that git does not have.
const (
	untrackedFile = "untracked.txt"
	ignoredFile   = "secret.log"
	usersFile     = "c.txt" // tracked; in a calm history only the user edits it
)

func (h *history) setUp() {
	h.say(`cd "$(mktemp -d)"`)
	h.git("init -q -b main --template=")
	h.say("mkdir .git/info; echo '*.log' >.git/info/exclude")
	h.Write(gittest.Files{".git/info/exclude": "*.log\n"})
	fill := func(path string, count int) {
		var lines []string
		for i := range count {
			lines = append(lines, fmt.Sprint(family(path), i+1))
		}
		h.write(path, lines)
	}
	fill("a.txt", 9)
	fill("b.txt", 6)
	fill(usersFile, 4)
	h.git("add .")
	h.git("commit -qm base")
	h.git("branch side")
	fill(untrackedFile, 4)
	fill(ignoredFile, 4)

	var err error
	h.tool, err = gitfs.Open(h.Context(), h.Dir)
	gittest.Must(h, err)
	h.tool.Freeze()
	h.now = h.snapshot()
	h.observe(h.now)
}

// say adds a command to the script.
func (h *history) say(format string, args ...any) {
	h.script = append(h.script, fmt.Sprintf(format, args...))
}

// fail ends the history. Faults of one kind are likely to have one cause.
func (h *history) fail(kind, format string, args ...any) {
	panic(&fault{kind: kind, detail: fmt.Sprintf(format, args...), step: h.number, script: text(h.script)})
}

// forbid fails if there are any such lines.
func (h *history) forbid(kind string, lines []string) {
	if len(lines) > 0 {
		h.fail(kind, "%v", lines)
	}
}

// git runs a command whose words are as for a shell, and reports whether it succeeded.
// Git may decline, as it would for a user, for instance to switch branches over uncommitted work.
func (h *history) git(format string, args ...any) bool {
	command := fmt.Sprintf(format, args...)
	h.say("git %s", command)
	return h.Command("git", strings.Fields(strings.ReplaceAll(command, "'", ""))...).Run() == nil
}

// gitWithInput runs a command that must succeed.
func (h *history) gitWithInput(input string, args ...string) string {
	cmd := h.Command("git", args...)
	cmd.Stdin = strings.NewReader(input)
	return strings.TrimSpace(h.Run(cmd))
}

func printLines(lines []string) string { return `printf '%s\n' ` + strings.Join(lines, " ") }

func (h *history) write(path string, lines []string) {
	h.say("%s >%s", printLines(lines), path)
	h.Write(gittest.Files{path: text(lines)})
}

func (h *history) remove(path string) {
	h.say("rm %s", path)
	gittest.Must(h, os.Remove(h.Path(path)))
}

// newLines makes up lines that no other step has.
func (h *history) newLines(author string, count int) []string {
	lines := make([]string, count)
	for i := range lines {
		lines[i] = fmt.Sprintf("%s%d%c", author, h.number, 'a'+h.written)
		h.written++
	}
	return lines
}

// randomRun inserts, replaces or removes a few of the lines, of which there must be some. It leaves at least one.
// Half the time it is at or beside a line that is new since the first commit, since that is where owners meet.
func (h *history) randomRun(author string, lines []string) run {
	const mostLines = 3
	places := filter(lines, func(line string) bool { return strings.HasPrefix(line, byPatch) || strings.HasPrefix(line, byUser) })
	if h.oneIn(2) || len(places) == 0 {
		places = lines
	}
	start := slices.Index(lines, pick(h.dice, places)) + h.IntN(2)
	removed := min(h.IntN(mostLines), len(lines)-start, len(lines)-1)
	added := h.between(1, mostLines)
	if h.oneIn(3) && removed > 0 {
		added = 0
	}
	return run{start: start, removed: lines[start : start+removed], added: h.newLines(author, added)}
}

// withLines returns the paths of the files that are not empty.
func withLines(v version) []string {
	return filter(v.paths(), func(path string) bool { return len(v.files[path]) > 0 })
}

// newName is where this step moves a file to.
func (h *history) newName(path string) string {
	return fmt.Sprintf("%s.moved%d.txt", family(path), h.number)
}
