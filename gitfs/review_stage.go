package gitfs

import (
	"slices"

	"git-codex-patch/gitfs/internal/failure"
	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/gitfs/internal/record"
	"git-codex-patch/patch"
	"git-codex-patch/patch/parallel"
)

// touch is the first time that an application changed a path.
type touch struct {
	record *record.Record
	file   *record.File
	last   *git.Entry // the path's index entry as the last application left it
	origin string     // where the file that is there now started out, if anywhere
}

// stageSince decides the staging of all that happened to the files of records, oldest first.
func (s *session) stageSince(records []*record.Record, opts StageOptions) (*staging, []outcome, error) {
	paths, touches := followMoves(records)
	files, err := s.readFiles(paths)
	if err != nil {
		return nil, nil, failure.Wrap(patch.CodeIO, "read the files", err)
	}
	index, err := s.index.Entries(s.ctx, paths)
	if err != nil {
		return nil, nil, err
	}
	isOrigin := map[string]bool{}
	for _, t := range touches {
		isOrigin[t.origin] = true
	}
	transitions := make([]patch.Transition, len(paths))
	err = parallel.Each(len(paths), func(i int) (err error) {
		path, first := paths[i], touches[paths[i]]
		transitions[i] = patch.Transition{Path: path, After: files[i]}
		if first.origin != path {
			transitions[i].From = first.origin
		}
		// An untracked file that is gone again is nothing to git.
		if files[i] != nil || index[path] != nil || first.file.Index != nil || first.origin != path && isOrigin[path] {
			transitions[i].Before, err = first.record.Load(first.file.Before)
		}
		return err
	})
	if err != nil {
		return nil, nil, failure.Wrap(failure.Record, "commit", err)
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
		// A conflict or a flag that has been cleared since does not come back.
		if first := touches[path]; first.file.Index == nil || !first.file.Index.Unmerged && !first.file.Index.SkipWorktree {
			st.base[path], err = st.revive(first.record, first.file)
		}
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

// keepWhollyStaged spares the entries in which the user has staged the whole file, earlier edits included.
func (st *staging) keepWhollyStaged(staged []outcome) {
	for i, t := range st.transitions {
		if entry := st.seen.Entries[t.Path]; entry != nil && staged[i].entry != nil && !staged[i].whole {
			if held, _ := st.convert.holds(t.Path, entry, t.After); held {
				staged[i] = outcome{entry: entry}
			}
		}
	}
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
