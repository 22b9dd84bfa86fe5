package main

import (
	"cmp"
	"os"
	"path"

	"git-codex-patch/gitfs"
	"git-codex-patch/gitfs/quote"
	"git-codex-patch/patch"
)

const applyPatchHelp = `usage: apply_patch PATCH-TEXT
       apply_patch <FILE

Applies one patch, with paths from the current folder:

  *** Begin Patch
  *** Add File: new.txt
  +each line of the new file
  *** Delete File: old.txt
  *** Update File: src/app.py
  *** Move to: src/main.py         (optional)
  @@ def greet():                  (a bare @@, or a line to find first)
   a line of context
  -a line to remove
  +a line to add
  *** End Patch

It stages nothing. In a git repository, 'git codex-patch undo' takes the patch
back, and 'git codex-patch -h' lists the other commands.
`

// applyPatch takes the arguments of Codex's apply_patch and prints what it prints.
// It does not stage, since agents rely on git diff and git checkout.
func (p *program) applyPatch(args []string) error {
	if len(args) == 1 && (args[0] == "-h" || args[0] == "--help") {
		p.out.printf("%s", applyPatchHelp)
		return nil
	}
	parsed, err := p.readCodexPatch(args)
	if err != nil {
		return err
	}
	repo, defaults, err := p.openWithSettings()
	if err != nil {
		return err
	}
	eol, err := parseEOL(eolSetting, defaults.eol)
	if err != nil {
		return err
	}

	opts := gitfs.ApplyOptions{
		Options:  patch.Options{Atomic: defaults.atomic, EOL: eol},
		Origin:   gitfs.Origin{Label: os.Getenv(labelVariable)},
		NoStage:  true,
		Feedback: p.out.feedback(),
	}
	result, err := repo.Apply(p.interruptible(), parsed, opts)
	if err != nil {
		p.out.report = newReport(result, parsed)
		return err
	}

	p.out.stopProgress()
	p.out.printCodexSummary(parsed.Hunks)
	for _, change := range result.Changes {
		if change.Overwritten != nil {
			p.out.say(labelNote, change.Path+": the file that was there is overwritten")
		}
	}
	for _, note := range result.Notes {
		p.out.say(labelNote, note)
	}
	return nil
}

// readCodexPatch takes the patch from the only argument, or else from standard input.
// As in Codex, the argument is always the text itself and never the name of a file.
func (p *program) readCodexPatch(args []string) (*patch.Patch, error) {
	const usage = "apply_patch takes one patch, as its argument or on standard input"
	if len(args) > 1 {
		return nil, usageError(usage, "")
	}
	if len(args) == 1 {
		return patch.Parse([]byte(args[0]))
	}
	input, err := p.readInput(stdinName, "patch")
	if err != nil {
		return nil, err
	}
	if len(input) == 0 {
		return nil, usageError(usage, "")
	}
	return patch.Parse(input)
}

// printCodexSummary lists the added files, then the modified ones, then the deleted ones, as Codex does.
func (o *output) printCodexSummary(hunks []patch.Hunk) {
	o.printf("Success. Updated the following files:\n")
	files := netChanges(hunks)
	for _, op := range []patch.Op{patch.Add, patch.Update, patch.Delete} {
		for _, file := range files {
			if file.op == op {
				o.printf("%s %s\n", opStyles[op].letter, quote.Text(file.name))
			}
		}
	}
}

// netChange is what all the hunks of a patch together do to one file.
type netChange struct {
	name string   // as the patch first spelled it
	op   patch.Op // Add, Update or Delete; a move counts as an update of its destination
}

// netChanges names each file once, in the order of the patch.
func netChanges(hunks []patch.Hunk) []netChange {
	var files []netChange
	positions := map[string]int{}
	for _, hunk := range hunks {
		name := cmp.Or(hunk.MoveTo, hunk.Path)
		cleaned := path.Clean(name)
		position, seen := positions[cleaned]
		if !seen {
			position = len(files)
			positions[cleaned] = position
			files = append(files, netChange{name: name})
		}
		files[position].op = combineOps(files[position].op, hunk.Op)
	}
	return files
}

// combineOps gives the net effect of next on a file. earlier is the zero Op if no hunk has named the file yet.
func combineOps(earlier, next patch.Op) patch.Op {
	switch {
	case next == patch.Delete:
		return patch.Delete
	case earlier == patch.Add: // a new file is still new after an edit
		return patch.Add
	case next == patch.Add && earlier != patch.Delete: // deleting a file and adding it again rewrites it
		return patch.Add
	default:
		return patch.Update
	}
}
