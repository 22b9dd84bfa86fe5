package gitfs

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"git-codex-patch/gitfs/internal/failure"
	"git-codex-patch/gitfs/quote"
	"git-codex-patch/patch"
	"git-codex-patch/patch/parallel"
)

// ReviewOptions control [Repository.Commit].
type ReviewOptions struct {
	CommitOptions
	StageOptions
	Feedback
	// DryRun writes nothing. The result's delta is then the commit against HEAD, in the form that git stores.
	DryRun bool
	// Force commits a stopped application too.
	Force bool
}

// Commit makes one commit of the applications that are not committed yet. For
// each of their files it takes all that has happened since the first of them,
// and leaves out the edits from before. The result is never nil.
func (r *Repository) Commit(ctx context.Context, opts ReviewOptions) (*Result, error) {
	result := newResult()
	r, err := r.reloadFor(ctx, "a commit")
	if err != nil {
		return result, err
	}
	s, err := r.beginOrRead(ctx, opts.DryRun, opts.Feedback)
	if err != nil {
		return result, err
	}
	defer s.end()
	return result, s.commitRecords(result, opts)
}

func (s *session) commitRecords(result *Result, opts ReviewOptions) error {
	s.progress("Reading the record")
	if opts.Force {
		s.hookFlags = []string{"-c", "codexPatch.guard=false"} // it would refuse the very half that is asked for
	}
	c := s.newCommitter(opts.CommitOptions)
	records, err := s.allRecords()
	if err == nil {
		records, err = s.uncommitted(records)
	}
	if err != nil {
		return err
	}
	if len(records) == 0 {
		result.Notes = append(result.Notes, "nothing to commit: no application is uncommitted")
		return nil
	}
	for _, rec := range records {
		if untouched := s.unfinished(rec); len(untouched) > 0 && !opts.Force {
			return failure.New(failure.Stopped, "", fmt.Sprintf("application %d stopped before it reached %s", rec.ID, quote.List(untouched)),
				"apply the corrected patch, take it back with 'git codex-patch undo', or commit the half with --force")
		}
	}
	changedPaths := parallel.Start(s.changedPaths)
	defer func() { _, _ = changedPaths() }()

	slices.Reverse(records)
	st, staged, err := s.stageSince(records, opts.StageOptions)
	if err == nil {
		err = c.prepare(st, staged)
	}
	if err != nil {
		return err
	}
	result.Delta, result.Unstaged = patch.NewDelta(st.transitions), st.reasons(staged)
	if opts.DryRun {
		result.Delta, err = c.preview()
	} else if err = st.storeContents(true, staged, c.outcomes); err == nil {
		st.keepWhollyStaged(staged)
		err = st.writeIndex(staged, nil)
	}
	if err != nil {
		result.Delta = patch.NewDelta(nil)
		return err
	}
	changed, _ := changedPaths() // only for a note
	if others := c.leftOut(changed); len(others) > 0 {
		result.Notes = append(result.Notes, "left out, as no application made these changes: "+quote.List(others))
	}
	if opts.DryRun {
		return nil
	}
	return c.commit(result, records...)
}

// preview returns the commit as a delta from HEAD's blobs.
func (c *committer) preview() (_ patch.Delta, err error) {
	var transitions []patch.Transition
	for i, t := range c.staging.transitions {
		o := c.outcomes[i]
		if o.reason != "" {
			continue
		}
		t.Before, t.After = nil, o.content
		if old := c.base[t.Path]; old != nil {
			t.Before, err = c.blob(old)
		}
		switch {
		case err != nil || o.entry == nil:
		case o.content == nil:
			t.After, err = c.blob(o.entry)
		case o.unconverted:
			t.After, err = c.staging.convert.converted(t.Path, o.content, t.Before)
		}
		if err != nil {
			return patch.NewDelta(nil), err
		}
		if t.After != nil {
			mode, _ := o.entry.Mode.ToOSFileMode()
			t.After = t.After.WithMode(mode)
		}
		transitions = append(transitions, t)
	}
	return patch.NewDelta(transitions), nil
}

// leftOut picks from changed the paths that have changes beyond the commit.
func (c *committer) leftOut(changed map[string]bool) []string {
	for i, t := range c.staging.transitions {
		if o := c.outcomes[i]; o.whole || o.entry == nil {
			delete(changed, t.Path)
		}
	}
	return slices.Sorted(maps.Keys(changed))
}
