package claims

import (
	"cmp"
	"slices"
)

// follower goes through a group's steps, and gives each change to the file that it is about.
type follower struct {
	input *Input
	trees *trees
	files []*File
	at    map[string]*File // where the last step has left each, or has deleted it
}

// follow returns the group's files, with every step woven in.
func follow(input *Input, steps []Step, trees *trees) ([]*File, error) {
	f := follower{input: input, trees: trees, at: map[string]*File{}}
	for _, step := range steps {
		if err := f.step(step); err != nil {
			return nil, err
		}
	}
	return f.files, nil
}

func (f *follower) step(step Step) error {
	// All files are found before any is moved, as a swap needs.
	subjects := make([]*File, len(step.Changes))
	for i, change := range step.Changes {
		if step.Disowned && change.From == "" {
			continue
		}
		var err error
		subjects[i], err = f.subjectOf(change, step.Changes)
		if err != nil {
			return err
		}
	}
	for _, change := range step.Changes {
		if change.Overwritten != nil && !step.Disowned {
			if err := f.overwrite(step, change); err != nil {
				return err
			}
		}
	}
	for _, change := range step.Changes {
		delete(f.at, change.From)
	}

	for i, file := range subjects {
		if file == nil {
			continue
		}
		change := step.Changes[i]
		f.place(file, change.Path)
		if step.Disowned {
			continue
		}
		if err := file.weaveIn(step, change, f.input); err != nil {
			return err
		}
	}
	return nil
}

func (f *follower) place(file *File, name string) {
	if f.at[file.latest] == file {
		delete(f.at, file.latest)
	}
	f.at[name] = file
	file.latest = name
	if !slices.Contains(file.names, name) {
		file.names = append(file.names, name)
	}
}

// overwrite deletes the file that a move lands on. That is part of the move, and has the same key.
func (f *follower) overwrite(step Step, move Change) error {
	file, err := f.fileAt(move.Path, move.Overwritten)
	if err != nil {
		return err
	}
	file.isOverwritten = true
	delete(f.at, move.Path)
	return file.weaveIn(step, Change{Path: move.Path, Before: move.Overwritten}, f.input)
}

func (f *follower) subjectOf(change Change, all []Change) (*File, error) {
	if change.Before != nil {
		return f.fileAt(cmp.Or(change.From, change.Path), change.Before)
	}
	// A file that is added again, after a deletion or a reset, is the same file to git.
	isVacated := slices.ContainsFunc(all, func(other Change) bool { return other.From == change.Path })
	if file := f.at[change.Path]; file != nil && !isVacated {
		return file, nil
	}
	return f.newFile(change.Path), nil
}

// fileAt returns the file that a step has found at name. After a reset or a git mv, that may be one that was last elsewhere.
func (f *follower) fileAt(name string, found *Version) (*File, error) {
	best := f.at[name]
	if best != nil && (len(f.files) == 1 || best.current == found.identity()) {
		return best, nil
	}
	bestScore := leastLikeness
	for _, file := range f.files {
		if file != f.at[name] && !f.mayHaveComeTo(file, name) {
			continue
		}
		score, err := file.likeness(found)
		if err != nil {
			return nil, err
		}
		if score > bestScore {
			best = file
			bestScore = score
		}
	}
	if best == nil {
		return f.newFile(name), nil
	}
	return best, nil
}

// mayHaveComeTo is false for a file that is still where it was last, while there is one at name too: that is then a copy.
func (f *follower) mayHaveComeTo(file *File, name string) bool {
	inWorktree := f.trees.versions[Worktree]
	isStillThere := f.at[file.latest] == file && inWorktree[file.latest] != nil && inWorktree[name] != nil
	return !isStillThere && slices.Contains(file.possibleNames(f.input.Renamed), name)
}

func (f *follower) newFile(name string) *File {
	file := &File{names: []string{name}, latest: name, trees: f.trees, renamed: f.input.Renamed}
	file.weave.ignoresCR = f.trees.ignoresCR
	f.files = append(f.files, file)
	f.trees.fileCount++
	return file
}
