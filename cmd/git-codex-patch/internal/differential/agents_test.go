package differential

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/go-git/go-billy/v5/memfs"
	"github.com/go-git/go-billy/v5/util"

	"git-codex-patch/gitfs/gittest"
	"git-codex-patch/patch"
)

// operation is that of an apply_patch_call, with the file that it meets.
type operation struct {
	Type string `json:"type"`
	Path string `json:"path"`
	Diff string `json:"diff"`
	Old  string `json:"old"`
}

// applyWithSDK runs in a folder from which Node.js finds the package. It answers null for an operation that is refused.
const applyWithSDK = `
import { json } from "node:stream/consumers";
import { applyDiff } from "@openai/agents-core";
const attempt = ({ type, old, diff }) => {
	try {
		return applyDiff(old, diff, type === "create_file" ? "create" : "default");
	} catch {
		return null;
	}
};
console.log(JSON.stringify((await json(process.stdin)).map(attempt)));
`

func sdkResults(t *testing.T, project string, operations []operation) (results []*string) {
	input, err := json.Marshal(operations)
	gittest.Must(t, err)
	node := exec.CommandContext(t.Context(), "node", "--input-type=module", "--eval", applyWithSDK)
	node.Dir = project
	node.Stdin = bytes.NewReader(input)
	node.Stderr = os.Stderr
	output, err := node.Output()
	gittest.Must(t, err)
	gittest.Must(t, json.Unmarshal(output, &results))
	return results
}

func ourResult(t *testing.T, op operation) (string, error) {
	call, err := json.Marshal(map[string]operation{"operation": op})
	gittest.Must(t, err)
	parsed, err := patch.Parse(call)
	if err != nil {
		return "", err
	}
	fsys := memfs.New()
	if op.Type == "update_file" {
		gittest.Must(t, util.WriteFile(fsys, op.Path, []byte(op.Old), 0o644))
	}
	if _, err := patch.Apply(t.Context(), fsys, parsed, patch.Options{}); err != nil {
		return "", err
	}
	content, err := util.ReadFile(fsys, op.Path)
	return string(content), err
}

var repeatedLines = []string{"again", "}"}

// operation copies its old lines faithfully, from a file with one kind of line ending. The SDK knows nothing else.
func (g generator) operation() operation {
	lines := make([]string, 1+g.below(16))
	for i := range lines {
		lines[i] = g.pick(fmt.Sprint("line ", i), fmt.Sprint("line ", i), fmt.Sprint("    deeper ", i), g.pick(repeatedLines...), g.pick(repeatedLines...), "")
	}
	closing := g.pick("", "\n", "\n*** End Patch", "\n*** End Patch\n")
	if g.oneIn(8) {
		return operation{Type: "create_file", Path: "f", Diff: "+" + strings.Join(lines, "\n+") + closing}
	}
	newline := g.pick("\n", "\n", "\r\n")
	old := strings.Join(lines, newline)
	if lines[len(lines)-1] == "" || !g.oneIn(4) {
		old += newline
	}
	return operation{Type: "update_file", Path: "f", Old: old, Diff: strings.Join(g.faithfulChunks(lines), "\n") + closing}
}

func (g generator) faithfulChunks(lines []string) (diff []string) {
	next := 0
	for range 1 + g.below(3) {
		next += g.below(3)
		header := "@@"
		if next < len(lines) && lines[next] != "" && g.oneIn(4) {
			header += " " + lines[next]
			next++
		}
		diff = append(diff, header)
		for range 1 + g.below(4) {
			if prefix := g.pick("+", " ", "-"); prefix == "+" || next >= len(lines) {
				diff = append(diff, fmt.Sprint("+new ", len(diff)))
			} else {
				diff = append(diff, prefix+lines[next])
				next++
			}
		}
		if next >= len(lines) {
			return append(diff, g.pick("*** End of File", "+last"))
		}
	}
	return diff
}

var blankChunk = regexp.MustCompile(`@@\n( \n)+@@`)

// differenceFromSDK names the row of docs/input.md that explains two outcomes, or is empty if none does.
func differenceFromSDK(op operation, ours string, err error, theirs *string) string {
	refusal, isRefused := errors.AsType[*patch.Error](err)
	switch {
	case isRefused && theirs == nil, !isRefused && theirs != nil && ours == *theirs:
		return "none"
	case isRefused && refusal.Code == patch.CodeAmbiguous:
		return "an unclear place is refused"
	case !isRefused && hasRepeatedAnchor(op):
		return "an anchor is sought below the cursor"
	case !isRefused && blankChunk.MatchString(op.Diff):
		return "a chunk of only blank lines is ignored"
	}
	return ""
}

func hasRepeatedAnchor(op operation) bool {
	return slices.ContainsFunc(repeatedLines, func(line string) bool {
		return strings.Contains(op.Diff, "@@ "+line+"\n") && strings.Count(op.Old, line) > 1
	})
}

func TestOperationsAgainstAgentsSDK(t *testing.T) {
	project := os.Getenv("AGENTS")
	if project == "" {
		t.Skip("set AGENTS to a folder in which @openai/agents-core is installed")
	}
	operations := make([]operation, gittest.Rounds("ROUNDS", 20000))
	for seed := range operations {
		operations[seed] = newGenerator(seed).operation()
	}
	counts := map[string]int{}
	for seed, theirs := range sdkResults(t, project, operations) {
		op := operations[seed]
		ours, err := ourResult(t, op)
		difference := differenceFromSDK(op, ours, err, theirs)
		counts[difference]++
		if difference == "" {
			shown, _ := json.Marshal(theirs)
			t.Errorf("seed %d: %q on %q gives\n%q, %v, and in the SDK\n%s", seed, op.Diff, op.Old, ours, err, shown)
		}
	}
	gittest.Equal(t, "whether most agree", counts["none"] > len(operations)/2, true)
	t.Logf("differences in %d operations: %v", len(operations), counts)
}
