package differential

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/go-git/go-billy/v5/osfs"

	"git-codex-patch/gitfs/gittest"
	"git-codex-patch/hooks"
	"git-codex-patch/hooks/codextest"
	"git-codex-patch/patch"
)

// guardedCase is a generated patch, for files in a folder of their own.
type guardedCase struct {
	dir, patch string
	files      gittest.Files
	want       gittest.Files // by our rules; the same as files if those refuse it
	isRefused  bool
}

func newGuardedCase(t *testing.T, seed int) guardedCase {
	files, text := newGenerator(seed).generate()
	c := guardedCase{dir: fmt.Sprint("case", seed), patch: text, files: files}
	twin := gittest.Folder(t)
	twin.Write(files)
	// An overwrite is always allowed, since it can be undone. Forcing only that takes a first plan without it.
	parsed := gittest.Parse(t, text)
	failures := patch.NewPlan(osfs.New(twin.Dir), parsed, patch.Options{Recoverable: everyFile}).Errors
	onlyOverwrites := !slices.ContainsFunc(failures, func(failure *patch.Error) bool { return failure.Code != patch.CodeExists })
	_, err := patch.Apply(context.Background(), osfs.New(twin.Dir), parsed, patch.Options{Atomic: true, Force: onlyOverwrites})
	c.isRefused = err != nil
	c.want = linesIn(twin)
	return c
}

func everyFile(map[string]*patch.File) (map[string]bool, error) {
	return map[string]bool{"a": true, "n": true, "e/n": true}, nil
}

// linesIn reads the files that the generator can name, with LF at the end of each line.
func linesIn(r *gittest.Repo) gittest.Files {
	files := gittest.Files{}
	for _, name := range []string{"a", "b", "d/c", "n", "e/n"} {
		if content, err := os.ReadFile(r.Path(name)); err == nil {
			text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(content))
			files[name] = strings.TrimSuffix(text, "\n")
		}
	}
	return files
}

func (c guardedCase) heredoc() string {
	return "cd " + c.dir + " && apply_patch <<'EOF'\n" + strings.TrimSpace(c.patch) + "\nEOF\n"
}

// forTool has the case's folder in each path, since the tool takes none.
func (c guardedCase) forTool() string {
	return strings.NewReplacer("File: ", "File: "+c.dir+"/", "Move to: ", "Move to: "+c.dir+"/").Replace(c.patch)
}

// With the hook, Codex must leave the files as our rules do, or untouched if those refuse the patch. Under make live
// the real Codex applies the patches as an agent; otherwise --compat does, which TestCompatAgainstCodex compares with it.
func TestPropertyInsideCodexAPatchGivesOurResult(t *testing.T) {
	const perTurn = 100
	gittest.Install(t)
	executable := codextest.Executable(t)
	rounds := gittest.Rounds("ROUNDS", 200)
	if executable != "" {
		rounds = gittest.Rounds("ROUNDS", 3000)
	}
	verdicts := map[string]int{}
	for first := 0; first < rounds; first += perTurn {
		r := gittest.New(t, nil)
		var cases []guardedCase
		for seed := first; seed < min(first+perTurn, rounds); seed++ {
			c := newGuardedCase(t, seed)
			(&gittest.Repo{TB: t, Dir: r.Path(c.dir)}).Write(c.files)
			cases = append(cases, c)
		}
		answers := make([]hooks.CodexAnswer, len(cases))
		for i, c := range cases {
			event := codextest.Event{Name: "PreToolUse", Dir: r.Dir, Tool: "apply_patch", Input: codextest.Input{Command: c.forTool()}}
			answers[i] = hooks.AnswerCodex(t.Context(), strings.NewReader(event.JSON()))
		}
		r.Shell("rm -rf .git/codex-patch")

		if executable == "" {
			applyLikeCodex(r, cases, answers)
		} else {
			applyInCodex(r, executable, cases)
		}
		for i, c := range cases {
			verdicts[c.check(r, answers[i])]++
		}
	}
	t.Log(verdicts)
	for _, verdict := range []string{"agreed", "rewritten", "denied"} {
		gittest.Equal(t, "whether a twentieth of the patches were "+verdict, verdicts[verdict] >= rounds/20, true)
	}
	gittest.Equal(t, "whether at most a hundredth were left to Codex", verdicts["left to Codex"] <= rounds/100, true)
}

// check returns the verdict.
func (c guardedCase) check(r *gittest.Repo, answer hooks.CodexAnswer) string {
	got := linesIn(&gittest.Repo{TB: r, Dir: r.Path(c.dir)})
	verdict := "agreed"
	switch {
	case answer.ForModel != nil && answer.ForModel.Input != nil:
		verdict = "rewritten"
	case answer.ForModel != nil:
		verdict = "denied"
	case answer.SystemMessage != "":
		return "left to Codex"
	case !maps.Equal(got, c.want) && c.isUntouchedIn(r):
		return "left to Codex" // which has failed
	}
	shown, _ := json.Marshal(answer)
	what := fmt.Sprintf("%s: %q on %q, answered with %s", c.dir, c.patch, c.files, shown)
	gittest.Equal(r, "whether it was denied, in "+what, verdict == "denied", c.isRefused)
	gittest.Same(r, what, got, c.want)
	return verdict
}

func (c guardedCase) isUntouchedIn(r *gittest.Repo) bool {
	for name, content := range c.files {
		if now, err := os.ReadFile(r.Path(c.dir + "/" + name)); err != nil || string(now) != content {
			return false
		}
	}
	return true
}

func applyLikeCodex(r *gittest.Repo, cases []guardedCase, answers []hooks.CodexAnswer) {
	for i, c := range cases {
		text := c.forTool()
		if decision := answers[i].ForModel; decision != nil {
			if decision.Input == nil {
				continue
			}
			text = decision.Input.Command
		}
		if parsed, err := patch.ParseStrict([]byte(text)); err == nil {
			_, _ = patch.Apply(context.Background(), osfs.New(r.Dir), parsed, patch.Options{Compat: true, Atomic: true}) // the files tell
		}
	}
}

// applyInCodex sends every other patch as a heredoc.
func applyInCodex(r *gittest.Repo, executable string, cases []guardedCase) {
	r.Git("codex-patch", "hook", "install", "codex")
	turn := codextest.Turn{Prompt: "Go"}
	for i, c := range cases {
		step := codextest.Step{Patch: c.forTool()}
		if i%2 == 1 {
			step = codextest.Step{Shell: c.heredoc()}
		}
		turn.Steps = append(turn.Steps, step)
	}
	codex := codextest.Codex{Executable: executable, Dir: r.Dir, Home: codextest.Scratch(r), Env: []string{"PATH=" + os.Getenv("PATH")}}
	transcript, err := codex.Run(turn)
	gittest.Must(r, err)
	gittest.Equal(r, "how many calls Codex has answered", len(transcript.Outputs), len(cases))
}
