package main

import (
	"cmp"
	"path"

	"git-codex-patch/gitfs"
	"git-codex-patch/patch"
)

// applyPatch takes the arguments of Codex's apply_patch and prints what it prints.
// It does not stage, since agents rely on git diff and git checkout.
func (p *program) applyPatch(args []string) error {
	usage := usageError("apply_patch takes one patch, as its argument or on standard input", "")
	if len(args) > 1 {
		return usage
	}
	j, err := p.load(func() (*patch.Patch, error) {
		if len(args) == 1 {
			return patch.Parse([]byte(args[0]))
		}
		input, err := p.readInput("-", "patch")
		if len(input) == 0 {
			return nil, cmp.Or(err, usage)
		}
		return patch.Parse(input)
	})
	if err != nil {
		return err
	}
	opts := gitfs.ApplyOptions{Options: patch.Options{Atomic: j.settings.atomic}, NoStage: true, Feedback: p.feedback()}
	if opts.EOL, err = parseEOL("codexPatch.eol", j.settings.eol); err != nil {
		return err
	}
	result, err := j.repo.Apply(p.interruptible(), j.patch, opts)
	if err != nil {
		p.report = newReport(result, j.patch)
		return err
	}
	p.stopProgress()
	p.printf("Success. Updated the following files:\n")
	names, letters := codexSummary(j.patch.Hunks)
	for _, letter := range []string{"A", "M", "D"} {
		for _, name := range names {
			if letters[path.Clean(name)] == letter {
				p.printf("%s %s\n", letter, printable(name))
			}
		}
	}
	for _, change := range result.Changes {
		if change.Overwritten != nil {
			p.say("note", change.Path+": the file that was there is overwritten")
		}
	}
	for _, note := range result.Notes {
		p.say("note", note)
	}
	return nil
}

// codexSummary names each file once, as the patch spelled it, with the letter of its net change.
func codexSummary(hunks []patch.Hunk) (names []string, letters map[string]string) {
	letters = map[string]string{}
	for _, hunk := range hunks {
		name := cmp.Or(hunk.MoveTo, hunk.Path)
		key := path.Clean(name)
		earlier, seen := letters[key]
		switch {
		case hunk.Op == patch.Delete:
			letters[key] = "D"
		case hunk.Op == patch.Add && earlier != "D" || earlier == "A":
			letters[key] = "A"
		default:
			letters[key] = "M"
		}
		if !seen {
			names = append(names, name)
		}
	}
	return names, letters
}
