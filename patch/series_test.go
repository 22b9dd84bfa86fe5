package patch_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"git-codex-patch/gitfs/gittest"
	"git-codex-patch/patch"
)

// randomHunk is written for the file f as it now is. It may be loose, ambiguous, numbered or marked, and lie at either end.
func randomHunk(random *rand.Rand, content string, newLine func() string) string {
	lines := strings.Split(strings.TrimSuffix(strings.ReplaceAll(content, "\r\n", "\n"), "\n"), "\n")
	var chunks string
	at := random.IntN(len(lines))
	for range 1 + random.IntN(2) {
		header := pick(random, "@@", "@@", "@@", fmt.Sprintf("@@ -%d +1 @@", at+1))
		if at > 0 && random.IntN(4) == 0 {
			header = "@@ " + lines[at-1]
		}
		chunks += header + "\n"
		for range 2 + random.IntN(5) {
			sign := pick(random, " ", " ", "-", "+")
			if sign == "+" || at == len(lines) {
				chunks += "+" + newLine() + "\n"
				continue
			}
			chunks += sign + pick(random, lines[at], lines[at], strings.TrimSpace(lines[at])) + "\n"
			at++
		}
		if at == len(lines) {
			return gittest.Update("f", "", chunks+pick(random, "", "*** End of File\n", "+last\n\\ No newline at end of file\n"))
		}
		at += random.IntN(len(lines) - at)
	}
	return gittest.Update("f", "", chunks)
}

func TestPropertyManyHunksDoWhatEachWouldAlone(t *testing.T) {
	for seed := range gittest.Rounds("ROUNDS", 300) {
		random := rand.New(rand.NewPCG(uint64(seed), 6))
		oddLine := pick(random, "}", "}", "é", "\xe9", "a\rb", "\x00")
		newLine := func() string {
			if random.IntN(40) == 0 {
				return oddLine
			}
			return pick(random, "", "}", fmt.Sprint("  deeper ", random.IntN(50)), fmt.Sprint("line ", random.IntN(200)))
		}
		endings := pick(random, []string{"\n"}, []string{"\r\n"}, []string{"\n", "\r\n"})
		start := pick(random, "", "", "\uFEFF")
		for range 5 + random.IntN(60) {
			start += newLine() + pick(random, endings...)
		}
		start += pick(random, "", "", "unterminated")
		opts := fuzzOptions(pick[byte](random, 0, 0, 0, fuzzCompat, fuzzForce, fuzzLF))

		// Hunks that fail are left out, but for a last one.
		alone := newFS(t, files{"f": start})
		var hunks []string
		var notes []patch.Note
		var lastError *patch.Error
		for round := range 30 {
			hunk := randomHunk(random, contentsOf(t, alone)["f"], newLine)
			if round == 15 && seed%3 == 0 {
				hunk = gittest.Update("f", "g", "") + gittest.Update("g", "f", "")
			}
			parsed, err := patch.Parse([]byte(gittest.Envelope(hunk)))
			if err != nil {
				continue
			}
			plan := patch.NewPlan(alone, parsed, opts)
			_, err = patch.Apply(t.Context(), alone, parsed, opts)
			if err == nil || round == 29 {
				hunks = append(hunks, hunk)
				notes = append(notes, plan.Notes...)
				lastError = firstError(t, err)
			}
		}
		if len(hunks) == 0 || slices.ContainsFunc(notes, isRepair) {
			continue // a repair applies to the whole patch
		}

		together := newFS(t, files{"f": start})
		parsed := gittest.Parse(t, gittest.Envelope(hunks...))
		about := fmt.Sprintf("seed %d, %q on %q", seed, hunks, start)
		gittest.Equal(t, "the notes of "+about, fmt.Sprint(patch.NewPlan(together, parsed, opts).Notes), fmt.Sprint(notes))
		delta, err := patch.Apply(t.Context(), together, parsed, opts)
		gittest.Same(t, about, contentsOf(t, together), contentsOf(t, alone))
		gittest.Equal(t, "the error of "+about, gist(firstError(t, err)), gist(lastError))
		checkLineCounts(t, delta)
	}
}

func isRepair(note patch.Note) bool { return strings.HasSuffix(note.Message, "in the added lines too") }

func gist(err *patch.Error) string {
	return fmt.Sprint(err.Code, err.Message, err.NearestLine, err.Excerpts)
}

// checkLineCounts checks that the lines which the changes say that they add and remove account for the files' lengths.
func checkLineCounts(t *testing.T, delta *patch.Delta) {
	for _, change := range delta.Changes {
		added, removed, isBinary := change.LineCounts()
		growth := len(gittest.Lines(textOf(t, change.New))) - len(gittest.Lines(textOf(t, change.Old)))
		gittest.Equal(t, "whether the counts add up", isBinary || added-removed == growth, true)
	}
}

func TestAFileThatKeepsFailingIsGivenUp(t *testing.T) {
	parsed := gittest.Parse(t, gittest.Envelope(strings.Repeat(gittest.Update("f", "", "-absent\n"), 100), gittest.Delete("gone")))
	plan := patch.NewPlan(newFS(t, files{"f": "a\n"}), parsed, patch.Options{})
	gittest.Equal(t, "the number of errors", len(plan.Errors), 21)
	gittest.Equal(t, "the last of them", plan.Errors[20].Path, "gone")
}

func TestASeriesWhoseFirstHunkFailsConvertsNothing(t *testing.T) {
	fsys := newFS(t, files{"old": "a\r\n"})
	hunks := gittest.Update("old", "f", "") + strings.Repeat(gittest.Update("f", "", "-absent\n"), 10)
	_, err := patch.Apply(t.Context(), fsys, gittest.Parse(t, gittest.Envelope(hunks)), patch.Options{EOL: patch.LF})
	gittest.Equal(t, "the error", firstError(t, err).Code, patch.CodeNotFound)
	gittest.Same(t, "the files", contentsOf(t, fsys), files{"f": "a\r\n"})
}
