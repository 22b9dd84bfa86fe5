package verdict

import (
	"slices"
	"strings"
	"unicode/utf8"

	"git-codex-patch/patch"
)

// Codex as an agent takes less than its program apply_patch does, which is what patch.Options.Compat
// follows. It first checks every hunk against the files as they are, and applies all or none.

// asCodex returns what Codex will do with text, or nil if it will fail or lose a file.
func (w Worktree) asCodex(text string) *patch.Plan {
	parsed, err := patch.ParseStrict([]byte(withoutHeredocLines(text)))
	if err != nil || slices.ContainsFunc(parsed.Hunks, isBeyondCodex) {
		return nil
	}
	plan := w.Plan(parsed, patch.Options{Dir: w.Dir, Compat: true, Atomic: true})
	if len(plan.Errors) > 0 || slices.ContainsFunc(plan.Changes, readsNoUTF8) {
		return nil
	}
	if buildsOnItself(plan) || moveOntoItself(parsed, plan) != nil {
		return nil
	}
	return plan
}

// withoutHeredocLines drops the "<<EOF" and "EOF" that Codex allows around a patch.
func withoutHeredocLines(text string) string {
	first, rest, _ := strings.Cut(strings.TrimSpace(text), "\n")
	body, isClosed := strings.CutSuffix(rest, "\nEOF")
	if isClosed && slices.Contains([]string{"<<EOF", "<<'EOF'", `<<"EOF"`}, strings.TrimSpace(first)) {
		return body
	}
	return text
}

// isBeyondCodex reports whether Codex's grammar lacks something that hunk has.
func isBeyondCodex(hunk patch.Hunk) bool {
	if hunk.Op != patch.Update {
		return false
	}
	stacksAnchors := slices.ContainsFunc(hunk.Chunks, func(chunk patch.Chunk) bool { return len(chunk.Anchors) > 1 })
	return len(hunk.Chunks) == 0 || stacksAnchors
}

// moveOntoItself refuses the first hunk that has one, since Codex then deletes the file. plan is that of parsed.
func moveOntoItself(parsed *patch.Patch, plan *patch.Plan) *patch.Error {
	for i, hunk := range parsed.Hunks {
		if hunk.MoveTo != "" && len(plan.Footprint.Paths[i]) == 1 {
			return &patch.Error{
				Code: patch.CodeBadPath, Path: hunk.Path, Hunk: i + 1, PatchLine: hunk.Line,
				Message: "the file is moved onto itself, which would delete it",
				Hint:    "leave out the line '*** Move to:'",
			}
		}
	}
	return nil
}

// buildsOnItself reports whether two hunks name one file, or one needs the file that an earlier one has moved to its path.
func buildsOnItself(plan *patch.Plan) bool {
	isTaken := map[string]bool{}
	for _, paths := range plan.Footprint.Paths {
		if isTaken[paths[0]] {
			return true
		}
		for _, name := range paths {
			isTaken[name] = true
		}
	}
	return false
}

// readsNoUTF8 reports whether Codex would have to read a file that it cannot. It reads even one that it is to delete.
func readsNoUTF8(change patch.Change) bool {
	if change.Old == nil {
		return false
	}
	content, err := change.Old.Bytes()
	return err != nil || !utf8.Valid(content)
}

// differences lists the paths that two deltas leave with different text, apart from line endings and the final newline.
func differences(one, other patch.Delta) (paths []string) {
	results := map[string]*[2]*patch.File{}
	for side, delta := range [...]patch.Delta{one, other} {
		for _, t := range delta.Transitions {
			if results[t.Path] == nil {
				results[t.Path] = &[2]*patch.File{t.Before, t.Before}
			}
			results[t.Path][side] = t.After
		}
	}
	for name, files := range results {
		if !haveSameLines(files[0], files[1]) {
			paths = append(paths, name)
		}
	}
	slices.Sort(paths)
	return paths
}

func haveSameLines(one, other *patch.File) bool {
	if one.Equal(other) {
		return true
	}
	return one != nil && other != nil && textOf(one) == textOf(other)
}

// textOf returns file with each line ending in LF. As for Codex, a lone CR ends a line too.
func textOf(file *patch.File) string {
	content, _ := file.Bytes() // planning has read it
	text := strings.ReplaceAll(strings.ReplaceAll(string(content), "\r\n", "\n"), "\r", "\n")
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	return text
}
