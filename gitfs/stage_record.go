package gitfs

import (
	"errors"

	"git-codex-patch/gitfs/internal/failure"
	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/gitfs/internal/record"
	"git-codex-patch/patch"
	"git-codex-patch/patch/parallel"
)

// recordStaging notes the new entries in rec, whose files are the transitions,
// with the content of each old entry that nothing else in rec can give back.
func (st *staging) recordStaging(outcomes []outcome, rec *record.Record) error {
	bySource := map[string]outcome{}
	for i, o := range outcomes {
		if source := st.source(&st.transitions[i]); source != nil && (o.clean || o.old != nil) {
			bySource[source.Path] = o
		}
	}
	saved := make([]*patch.File, len(outcomes))
	err := parallel.Each(len(outcomes), func(i int) (err error) {
		t, o, file := &st.transitions[i], outcomes[i], rec.Files[i]
		old := st.base[t.Path]
		if file.Index, file.Staged = old, nil; o.reason != "" || o.entry.Same(old) {
			return nil
		}
		file.Staged = &record.Staged{Entry: o.entry}
		if known, ok := bySource[t.Path]; ok || old == nil || old.IntentToAdd {
			saved[i] = known.old
			return nil
		}
		if t.Before != nil {
			if held, _ := st.convert.holds(t.Path, old, t.Before); held {
				return nil
			}
		}
		saved[i], err = st.blob(old)
		return err
	})
	if err != nil {
		return err
	}
	for i, content := range saved {
		if content != nil {
			rec.Files[i].Staged.Saved = rec.Keep(content)
		}
	}
	return rec.Save()
}

// flushIfOnlyCopy puts rec on the disk before the transitions are written, if they remove or
// overwrite content that git does not hold. A power cut could otherwise take
// both the file and its record. outcomes may be nil; they only save work.
func (st *staging) flushIfOnlyCopy(rec *record.Record, outcomes []outcome) error {
	clean := map[string]bool{}
	for i, o := range outcomes {
		if o.clean {
			clean[st.source(&st.transitions[i]).Path] = true
		}
	}
	errOnlyCopy := errors.New("git does not hold it")
	err := parallel.Each(len(st.transitions), func(i int) error {
		t := &st.transitions[i]
		if t.Before != nil && !st.gitHolds(t, clean[t.Path]) {
			return errOnlyCopy
		}
		return nil
	})
	if err == nil {
		return nil
	}
	return failure.Wrap(failure.Record, "flush the undo record, so nothing was changed", st.journal.Flush(rec))
}

// gitHolds reports whether the index has all of t's old content. It is false when in doubt.
func (st *staging) gitHolds(t *patch.Transition, knownClean bool) bool {
	entry := st.base[t.Path]
	if entry == nil || entry.IntentToAdd || entry.Unmerged {
		return false
	}
	// A filter may leave part of a file out, or keep it somewhere else.
	how, err := st.convert.of(t.Path, t.Before)
	if err != nil || how == rewritten {
		return false
	}
	if knownClean {
		return true
	}
	held, _ := st.convert.holds(t.Path, entry, t.Before)
	return held
}

// revive returns the entry that file had before rec, and stores its content again if git has pruned it.
func (st *staging) revive(rec *record.Record, file *record.File) (*git.Entry, error) {
	if file.Index == nil || file.Staged == nil {
		return file.Index, nil
	}
	if has, err := st.objects.Has(st.ctx, file.Index.ID); has || err != nil {
		return file.Index, err
	}
	content, err := rec.Load(file.Staged.Saved)
	if file.Index.IntentToAdd {
		content = patch.NewFile(0, nil)
	} else if content == nil && err == nil {
		if content, err = rec.Load(file.Before); content != nil {
			if id, _ := st.location.Format.BlobID(content); id != file.Index.ID {
				content, err = st.convert.converted(string(file.Path), content, nil)
			}
		}
	}
	if err != nil || content == nil {
		return nil, err
	}
	entry := *file.Index
	if entry.ID, err = st.location.Format.BlobID(content); err == nil && st.lock != nil {
		_, err = st.objects.WriteBlobs(st.ctx, []*patch.File{content})
	}
	st.savedBlobs[entry.ID] = content
	return &entry, err
}
