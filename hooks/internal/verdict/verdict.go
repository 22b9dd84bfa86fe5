// Package verdict decides what to do about a patch that Codex is about to apply. It plans
// the patch twice, by this project's rules and as Codex will, and compares the results.
package verdict

import (
	"errors"
	"slices"

	"git-codex-patch/patch"
)

// Kind is what the hook does.
type Kind int

// The kinds of verdict.
const (
	Agree       Kind = iota // both ways give the same files
	Rewrite                 // Codex gets another patch, which gives our result
	Deny                    // our rules refuse the patch
	NoRewrite               // the results differ, but no patch makes Codex give ours
	CannotJudge             // our rules have nothing to say
)

// Verdict is the outcome for one patch.
type Verdict struct {
	// Kind says which of the fields below are set.
	Kind Kind
	// Expected is what Codex will do in the worktree. It is nil if that is nothing, and for Deny.
	Expected *patch.Plan
	// Failures are why, for Deny and CannotJudge.
	Failures patch.Errors
	// Text is the patch for Codex, for Rewrite.
	Text string
	// Misplaced are the files that Codex would change in another way, for Rewrite and NoRewrite. With none, it would fail.
	Misplaced []string
	// Notes say what our rules have read loosely.
	Notes []patch.Note
}

// Worktree is where a patch is to be applied.
type Worktree struct {
	// Plan plans a patch there, and allows it to overwrite files.
	Plan func(*patch.Patch, patch.Options) *patch.Plan
	// Dir is the folder that the patch's paths start from, as [patch.Options] takes it.
	Dir string
}

// Judge plans text both ways. It only reads.
func (w Worktree) Judge(text string) Verdict {
	parsed, err := patch.Parse([]byte(text))
	if refusal, isRefused := errors.AsType[*patch.Error](err); isRefused {
		return w.refused(text, patch.Errors{refusal})
	}
	ours := w.Plan(parsed, patch.Options{Dir: w.Dir, Atomic: true})
	// No overwrite is refused, not even that of a file which the same patch has written. Force is not
	// used from the start, since it also lets an insertion be made twice.
	isOtherFailure := func(failure *patch.Error) bool { return failure.Code != patch.CodeExists }
	if len(ours.Errors) > 0 && !slices.ContainsFunc(ours.Errors, isOtherFailure) {
		ours = w.Plan(parsed, patch.Options{Dir: w.Dir, Atomic: true, Force: true})
	}
	if len(ours.Errors) > 0 {
		return w.refused(text, ours.Errors)
	}

	verdict := Verdict{Kind: Agree, Expected: w.asCodex(text), Notes: ours.Notes}
	if verdict.Expected != nil {
		verdict.Misplaced = differences(ours.Delta, verdict.Expected.Delta)
		if len(verdict.Misplaced) == 0 {
			return verdict
		}
	}

	// The rewritten patch is not taken on trust: it goes the same way as the first.
	rewritten := rewrite(parsed, ours)
	if again := w.asCodex(rewritten); again != nil && len(differences(ours.Delta, again.Delta)) == 0 {
		verdict.Kind = Rewrite
		verdict.Text = rewritten
		verdict.Expected = again
		return verdict
	}
	if refusal := moveOntoItself(parsed, ours); refusal != nil {
		return Verdict{Kind: Deny, Failures: patch.Errors{refusal}}
	}
	verdict.Kind = NoRewrite
	verdict.Expected = w.Expect(text)
	return verdict
}

// refused denies the patch if any of failures is about the patch itself.
func (w Worktree) refused(text string, failures patch.Errors) Verdict {
	if faults := slices.DeleteFunc(slices.Clone(failures), isBeyondOurRules); len(faults) > 0 {
		return Verdict{Kind: Deny, Failures: faults}
	}
	return Verdict{Kind: CannotJudge, Failures: failures, Expected: w.Expect(text)}
}

// isBeyondOurRules reports whether a failure comes from a limit of this program's, or is for Codex's sandbox and the user to decide.
func isBeyondOurRules(failure *patch.Error) bool {
	switch failure.Code {
	case patch.CodeOutside, patch.CodeProtected, patch.CodeExists, patch.CodeNotAPatch,
		patch.CodeTooLarge, patch.CodeIO, patch.CodeInterrupted:
		return true
	default:
		return false
	}
}

// Expect returns what Codex will do in the worktree if it takes text at all, or nil. Hunks for other places are left out.
func (w Worktree) Expect(text string) *patch.Plan {
	parsed, err := patch.ParseStrict([]byte(withoutHeredocLines(text)))
	if err != nil {
		// Codex's grammar is the wider in a few corners. Nothing is recorded that does not come true.
		if parsed, err = patch.Parse([]byte(text)); err != nil {
			return nil
		}
	}
	opts := patch.Options{Dir: w.Dir, Compat: true}
	plan := w.Plan(parsed, opts)
	if !slices.ContainsFunc(plan.Errors, isBeyondOurRules) {
		return plan
	}
	return w.Plan(withoutForeignHunks(parsed, plan.Errors), opts)
}

// withoutForeignHunks drops those that have failures beyond our rules. A move out of the worktree is a deletion from it.
func withoutForeignHunks(parsed *patch.Patch, failures patch.Errors) *patch.Patch {
	foreignPaths := map[int]string{} // by hunk
	for _, failure := range failures {
		if isBeyondOurRules(failure) {
			foreignPaths[failure.Hunk] = failure.Path
		}
	}
	inside := &patch.Patch{}
	for i, hunk := range parsed.Hunks {
		foreignPath, isForeign := foreignPaths[i+1]
		switch {
		case !isForeign:
			inside.Hunks = append(inside.Hunks, hunk)
		case hunk.MoveTo != "" && foreignPath == hunk.MoveTo:
			inside.Hunks = append(inside.Hunks, patch.Hunk{Op: patch.Delete, Path: hunk.Path, Dir: hunk.Dir, Line: hunk.Line})
		}
	}
	return inside
}
