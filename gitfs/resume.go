package gitfs

import (
	"bufio"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"

	"git-codex-patch/gitfs/internal/failure"
	"git-codex-patch/gitfs/internal/record"
	"git-codex-patch/patch"
)

// digest identifies hunks by what they say, not by where in a patch they stand.
func digest(dir string, hunks []patch.Hunk) string {
	hash := sha256.New()
	out := bufio.NewWriter(hash)
	for _, hunk := range hunks {
		_, _ = fmt.Fprintf(out, "%q %q %s %q %q %d\n", dir, hunk.Dir, hunk.Op, hunk.Path, hunk.MoveTo, len(hunk.Content))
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

// findStopped sets the patch up to resume the newest application, if that
// stopped, the patch begins with the hunks it applied, and its files hold its output.
func (a *application) findStopped() error {
	var rec *record.Record
	for newest := range a.journal.Refs() {
		if newest.Open {
			rec, _ = newest.Read() // a record that cannot be read is no reason to refuse a new patch
		}
		break
	}
	if rec != nil && a.lock != nil {
		a.clearTemporaryFiles(rec)
	}
	if rec == nil || rec.Undone || rec.Undoes != 0 || rec.Hunks <= 0 || rec.Hunks > len(a.patch.Hunks) ||
		rec.Digest != digest(a.opts.Dir, a.patch.Hunks[:rec.Hunks]) {
		return nil
	}
	transitions, files, err := a.loadRecord(rec, "resume")
	if err != nil {
		return err
	}
	for i, t := range transitions {
		// A killed run may not have reached every file.
		if !files[i].Equal(t.After) && (rec.Stopped || !files[i].Equal(t.Before)) {
			return nil
		}
		transitions[i].After = files[i]
	}
	a.earlier, a.opts.Host.Resume = rec, transitions
	return nil
}

// withEarlier adds, as unchanged, the paths of the resumed run that the whole
// patch leaves as they first were: their index entries must go back too.
func (a *application) withEarlier(transitions []patch.Transition) []patch.Transition {
	if a.earlier == nil {
		return transitions
	}
	all, listed := slices.Clone(transitions), byPath(transitions)
	for _, t := range a.opts.Host.Resume {
		if listed[t.Path] == nil {
			all = append(all, patch.Transition{Path: t.Path, Before: t.Before, After: t.Before})
		}
	}
	return all
}

// newResumedStaging builds on the index as it was before the run that is being resumed.
func (a *application) newResumedStaging(transitions []patch.Transition) (*staging, error) {
	st, err := a.newStaging(transitions, a.opts.StageOptions)
	if err != nil || a.earlier == nil {
		return st, err
	}
	for _, file := range a.earlier.Files {
		if name := string(file.Path); st.at(name) != nil && st.seen.Entries[name].Same(file.IndexAfter()) {
			if st.base[name], err = st.revive(a.earlier, file); err != nil {
				break
			}
		}
	}
	return st, err
}

// inheritStaging carries over to rec what earlier staged, which stays staged until rec's run says otherwise.
func (st *staging) inheritStaging(rec, earlier *record.Record) error {
	staged := map[record.Path]*record.Staged{}
	for _, file := range earlier.Files {
		staged[file.Path] = file.Staged
	}
	for _, file := range rec.Files {
		if old := staged[file.Path]; old != nil && old.Entry.Same(st.seen.Entries[string(file.Path)]) {
			saved, err := earlier.Load(old.Saved)
			if err != nil {
				return failure.Wrap(failure.Record, "resume", err)
			}
			file.Staged = &record.Staged{Entry: old.Entry, Saved: rec.Keep(saved)}
		}
	}
	return nil
}
