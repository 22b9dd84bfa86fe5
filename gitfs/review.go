package gitfs

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"git-codex-patch/gitfs/internal/record"
	"git-codex-patch/gitfs/internal/store"
	"git-codex-patch/patch"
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
	if err := r.requireGit("a commit"); err != nil {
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
			return refusal(CodeStopped, "", fmt.Sprintf("application %d stopped before it reached %s", rec.ID, ListPaths(untouched)),
				"apply the corrected patch, take it back with 'git codex-patch undo', or commit the half with --force")
		}
	}
	changed := make(chan map[string]bool, 1)
	go func() {
		paths, _ := s.changedPaths() // only for a note
		changed <- paths
		close(changed)
	}()
	defer func() { <-changed }()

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
		err = st.writeIndex(staged, nil)
	}
	if err != nil {
		result.Delta = patch.NewDelta(nil)
		return err
	}
	if others := c.leftOut(<-changed); len(others) > 0 {
		result.Notes = append(result.Notes, "left out, as no application made these changes: "+ListPaths(others))
	}
	if opts.DryRun {
		return nil
	}
	return c.commit(result, records...)
}

// touch is the first time that an application changed a path.
type touch struct {
	record *record.Record
	file   *record.File
	last   *store.Entry // the path's index entry as the last application left it
	origin string       // where the file that is there now started out, if anywhere
}

// stageSince decides the staging of all that happened to the files of records, oldest first.
func (s *session) stageSince(records []*record.Record, opts StageOptions) (*staging, []outcome, error) {
	paths, touches := followMoves(records)
	files, err := s.readFiles(paths)
	if err != nil {
		return nil, nil, wrap(patch.CodeIO, "read the files", err)
	}
	index, err := s.indexEntries(paths)
	if err != nil {
		return nil, nil, err
	}
	isOrigin := map[string]bool{}
	for _, t := range touches {
		isOrigin[t.origin] = true
	}
	transitions := make([]patch.Transition, len(paths))
	for i, path := range paths {
		first := touches[path]
		transitions[i] = patch.Transition{Path: path, After: files[i]}
		if first.origin != path {
			transitions[i].From = first.origin
		}
		// An untracked file that is gone again is nothing to git.
		if files[i] != nil || index[path] != nil || first.file.Index != nil || first.origin != path && isOrigin[path] {
			if transitions[i].Before, err = first.record.Load(first.file.Before); err != nil {
				return nil, nil, wrap(CodeRecord, "commit", err)
			}
		}
	}
	// A file that is as it started may still have a state in between staged.
	net := patch.NewDelta(transitions).Transitions
	inNet := byPath(net)
	for _, t := range transitions {
		if t.From = ""; inNet[t.Path] == nil && !index[t.Path].Same(touches[t.Path].file.Index) {
			net = append(net, t)
		}
	}
	st, err := s.newStaging(net, opts)
	if err != nil {
		return nil, nil, err
	}
	rewind := func(path string) (err error) {
		st.base[path], err = st.revive(touches[path].record, touches[path].file)
		return err
	}
	for _, t := range net {
		if st.base[t.Path].Same(touches[t.Path].last) || t.Before == nil {
			if err := rewind(t.Path); err != nil {
				return nil, nil, err
			}
		}
	}
	staged, err := st.decide(st.base)
	if err != nil || !slices.ContainsFunc(staged, func(o outcome) bool { return o.reason == Overlap || o.reason == Untracked }) {
		return st, staged, err
	}
	// The user staged a state in between, which the rest does not merge into.
	for i, t := range net {
		if staged[i].reason == Overlap || staged[i].reason == Untracked {
			if err := rewind(t.Path); err != nil {
				return nil, nil, err
			}
		}
	}
	st.ignored = nil
	staged, err = st.decide(st.base)
	return st, staged, err
}

func followMoves(records []*record.Record) (paths []string, touches map[string]*touch) {
	touches = map[string]*touch{}
	for _, rec := range records {
		origins := map[record.Path]string{}
		for _, file := range rec.Files {
			path := string(file.Path)
			if touches[path] == nil {
				touches[path], paths = &touch{record: rec, file: file}, append(paths, path)
				if file.Before != nil {
					touches[path].origin = path
				}
			}
			origins[file.Path] = touches[path].origin
		}
		for _, file := range rec.Files {
			if touches[string(file.Path)].last = file.IndexAfter(); file.After == nil {
				touches[string(file.Path)].origin = ""
			} else if source := touches[string(file.From)]; source != nil {
				source.origin = ""
			}
		}
		for _, file := range rec.Files {
			if file.From != "" {
				touches[string(file.Path)].origin = origins[file.From]
			}
		}
	}
	return paths, touches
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
		case o.whole:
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
