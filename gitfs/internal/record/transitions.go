package record

import (
	"git-codex-patch/patch"
	"git-codex-patch/patch/fsfile"
	"git-codex-patch/patch/parallel"
)

// SetFiles makes the record hold transitions, and keeps what it already has of them.
func (r *Record) SetFiles(transitions []patch.Transition) {
	byPath := make(map[string]*File, len(transitions))
	for _, file := range r.Files {
		byPath[string(file.Path)] = file
	}
	// All that was there before is kept first, so that a moved file can share the bytes of its source.
	r.Files = make([]*File, len(transitions))
	for i, transition := range transitions {
		if byPath[transition.Path] == nil {
			byPath[transition.Path] = r.newFile(transition.Path, transition.Before)
		}
		r.Files[i] = byPath[transition.Path]
	}
	for i, transition := range transitions {
		file := r.Files[i]
		known := []*Content{file.After}
		if source, ok := byPath[transition.From]; ok {
			known = append(known, source.Before)
		}
		file.From = Path(transition.From)
		file.Replaced = transition.Replaced
		file.After = r.Keep(transition.After, known...)
	}
}

func (r *Record) newFile(path string, before *fsfile.File) *File {
	file := &File{Path: Path(path), Before: r.Keep(before)}
	if before != nil {
		file.Before.Access = before.Access
	}
	return file
}

// Transitions loads every file of the record, in order. present holds what is
// at their paths now, which is likely to be what the record left there.
func (r *Record) Transitions(present []*fsfile.File) ([]patch.Transition, error) {
	transitions := make([]patch.Transition, len(r.Files))
	err := parallel.Each(len(r.Files), func(i int) error {
		file := r.Files[i]
		before, err := r.Load(file.Before)
		if err != nil {
			return err
		}
		after, err := r.loadLike(file.After, present[i])
		if err != nil {
			return err
		}
		transitions[i] = patch.Transition{
			Path:     string(file.Path),
			From:     string(file.From),
			Replaced: file.Replaced,
			Before:   before,
			After:    after,
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return transitions, nil
}
