package recording

import (
	"bufio"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"

	"git-codex-patch/gitfs/internal/failure"
	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/gitfs/internal/record"
	"git-codex-patch/gitfs/internal/stage"
	"git-codex-patch/patch"
	"git-codex-patch/patch/folders"
)

// Patch is a patch, and the folder that its paths start from.
type Patch struct {
	// Dir is from the top of the worktree.
	Dir string
	// Hunks are all that it has, applied or not.
	Hunks []patch.Hunk
}

// digest identifies the first count hunks by what they say, not by where in a patch they stand.
func (p Patch) digest(count int) string {
	hash := sha256.New()
	out := bufio.NewWriter(hash)
	for _, hunk := range p.Hunks[:count] {
		_, _ = fmt.Fprintf(out, "%q %q %s %q %q %d\n", p.Dir, hunk.Dir, hunk.Op, hunk.Path, hunk.MoveTo, len(hunk.Content))
		_, _ = out.Write(hunk.Content)
		for _, chunk := range hunk.Chunks {
			_, _ = fmt.Fprintln(out, "@@", chunk.EndOfFile, chunk.NoFinalNewline)
			for _, anchor := range chunk.Anchors {
				_, _ = out.WriteString("@" + anchor.Text + "\n")
			}
			for _, line := range chunk.Lines {
				_ = out.WriteByte(byte(line.Kind))
				_, _ = out.WriteString(line.Text)
				_ = out.WriteByte('\n')
			}
		}
	}
	_ = out.Flush() // a hash cannot fail
	return hex.EncodeToString(hash.Sum(nil))
}

// Stopped is an application that a failing hunk or a kill has stopped, and that another
// now resumes. The zero value stands for none, and its methods then change nothing.
type Stopped struct {
	// Record is the stopped application's.
	Record *record.Record
	// Output leads from what its paths would hold without it to what they hold now.
	Output []patch.Transition
	// Unstaged is what the index would hold without it, if others have changed its files since.
	Unstaged []patch.Transition
}

// Found reports whether there is an application to resume.
func (s Stopped) Found() bool { return s.Record != nil }

// A patch that stopped further back than this many applications is not looked for.
const resumableWithin = 100

// Unfinished returns the recent records whose runs have not finished, newest first.
func (r *Recorder) Unfinished() (unfinished []*record.Record) {
	count := 0
	for ref := range r.Journal.Refs() {
		count++
		if count > resumableWithin {
			break
		}
		if !ref.Open {
			continue
		}
		if rec, _ := ref.Read(); rec != nil { // a record that cannot be read is no reason to refuse a new patch
			unfinished = append(unfinished, rec)
		}
	}
	return unfinished
}

// Continues reports whether p begins with the very hunks that the unfinished application rec has applied, and still claims.
func (p Patch) Continues(rec *record.Record) bool {
	isGivenUp := rec.Undone || len(rec.UndoneEdits)+len(rec.Forgotten) > 0
	if isGivenUp || rec.Undoes != 0 {
		return false
	}
	return rec.Hunks > 0 && rec.Hunks <= len(p.Hunks) && rec.Digest == p.digest(rec.Hunks)
}

// AsLeft returns rec as one to resume if its files are just as it left them, and otherwise none.
func (r *Recorder) AsLeft(rec *record.Record) (Stopped, error) {
	output, present, err := r.Load(rec, "resume")
	if err != nil {
		return Stopped{}, err
	}
	for i, t := range output {
		notReached := !rec.Stopped && present[i].Equal(t.Before) // by a run that was killed
		if !present[i].Equal(t.After) && !notReached {
			return Stopped{}, nil
		}
		output[i].After = present[i]
	}
	return Stopped{Record: rec, Output: output}, nil
}

// Complete returns transitions, and as unchanged the paths of the stopped run that the
// whole patch leaves as they first were. Their index entries must go back too.
func (s Stopped) Complete(transitions []patch.Transition) []patch.Transition {
	if !s.Found() {
		return transitions
	}
	listed := stage.NewChanges(transitions)
	all := slices.Clone(transitions)
	for _, t := range s.Output {
		if listed.At(t.Path) == nil {
			all = append(all, patch.Transition{Path: t.Path, Before: t.Before, After: t.Before})
		}
	}
	return all
}

// Remaining returns what the whole patch's transitions still change on the disk.
func (s Stopped) Remaining(transitions []patch.Transition) patch.Delta {
	output := stage.NewChanges(s.Output)
	remaining := s.Complete(transitions)
	for i, t := range remaining {
		if done := output.At(t.Path); done != nil {
			remaining[i].Before = done.After
			remaining[i].From = ""
		}
	}
	return patch.NewDelta(remaining)
}

// Rewind returns basis with the entries from before the stopped run, except where the user has staged something since.
func (r *Recorder) Rewind(ctx context.Context, basis stage.Basis, stopped Stopped) (stage.Basis, error) {
	if !stopped.Found() {
		return basis, nil
	}
	earlier, err := r.entriesOf(ctx, basis, stopped.Unstaged)
	if err != nil {
		return stage.Basis{}, err
	}
	for _, file := range stopped.Record.Files {
		path := string(file.Path)
		if basis.Changes.At(path) == nil || !basis.Seen.Entries[path].Same(file.IndexAfter()) {
			continue
		}
		entry, err := r.EntryBefore(ctx, stopped.Record, file, basis.Forms.Now)
		if err != nil {
			return stage.Basis{}, err
		}
		earlier[path] = entry
	}
	return basis.Rewound(earlier), nil
}

// entriesOf returns entries for the new files of transitions, which hold only lines that have been staged.
func (r *Recorder) entriesOf(ctx context.Context, basis stage.Basis, transitions []patch.Transition) (git.Entries, error) {
	entries := git.Entries{}
	for _, t := range transitions {
		staged := basis.Seen.Entries[t.Path]
		if staged == nil || t.After == nil || t.From != "" {
			continue
		}
		blob, err := basis.Forms.Now.ToIndexForm(ctx, t.Path, t.After, t.Before)
		if err != nil {
			return nil, err
		}
		entry := &git.Entry{Mode: staged.Mode, AssumeUnchanged: staged.AssumeUnchanged}
		entry.ID, err = r.Blobs.Revive(ctx, blob)
		if err != nil {
			return nil, err
		}
		entries[t.Path] = entry
	}
	return entries, nil
}

// passOn puts in rec what it takes over from the stopped run: the folders from
// before that run, and what it staged, which stays staged until rec's run says otherwise.
func (s Stopped) passOn(rec *record.Record, seen git.Entries) error {
	rec.Resumes = s.Record.ID

	made := folders.Holding(addedPaths(s.Record))
	known := FoldersOf(s.Record)
	rec.Folders = slices.DeleteFunc(rec.Folders, func(folder record.Folder) bool {
		_, isKnown := known[string(folder.Path)]
		return isKnown || made[string(folder.Path)]
	})
	rec.Folders = append(rec.Folders, s.Record.Folders...)

	staged := map[record.Path]*record.Staged{}
	for _, file := range s.Record.Files {
		staged[file.Path] = file.Staged
	}
	for _, file := range rec.Files {
		old := staged[file.Path]
		if old == nil || !old.Entry.Same(seen[string(file.Path)]) {
			continue
		}
		saved, err := s.Record.Load(old.Saved)
		if err != nil {
			return failure.Wrap(failure.Record, "resume", err)
		}
		file.Staged = &record.Staged{Entry: old.Entry, Saved: rec.Keep(saved)}
	}
	return nil
}
