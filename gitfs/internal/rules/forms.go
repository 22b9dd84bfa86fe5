package rules

import (
	"context"
	"slices"
	"strings"

	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/patch"
	"git-codex-patch/patch/fsfile"
	"git-codex-patch/patch/parallel"
)

// Forms compares how files are converted before and after a change. The attributes of a file's
// path decide, so a move or an edit of .gitattributes can make its old blob wrong for it.
// It is safe for concurrent use.
type Forms struct {
	// Now goes by the attributes that the worktree has when it is first asked.
	Now *Converter
	// AttributesChange is set if the change touches an attributes file.
	AttributesChange bool

	rules       *Rules
	transitions []patch.Transition
	paths       []string
	staged      git.Entries
	sides       parallel.Lazy[sides]
}

// sides go by the attributes in force on either side of a change.
type sides struct {
	before, after *Converter
}

// Forms answers for transitions, whose paths are paths. staged must cover their attributes files.
func (r *Rules) Forms(transitions []patch.Transition, paths []string, staged git.Entries) *Forms {
	return &Forms{
		Now:              r.Converter(paths, staged),
		AttributesChange: slices.ContainsFunc(paths, AttributesFile.Is),
		rules:            r,
		transitions:      transitions,
		paths:            paths,
		staged:           staged,
	}
}

// Written returns a converter for use once the change is written.
func (f *Forms) Written() *Converter {
	if f.AttributesChange {
		return f.rules.Converter(f.paths, nil)
	}
	return f.Now
}

// bothSides does not go by the worktree if the change edits an attributes file,
// since the worktree then has only one of the two sides.
func (f *Forms) bothSides(ctx context.Context) (sides, error) {
	if !f.AttributesChange {
		return sides{before: f.Now, after: f.Now}, nil
	}
	return f.sides.Get(func() (sides, error) {
		before, err := f.converterWith(ctx, func(t patch.Transition) *fsfile.File { return t.Before })
		if err != nil {
			return sides{}, err
		}
		after, err := f.converterWith(ctx, func(t patch.Transition) *fsfile.File { return t.After })
		return sides{before: before, after: after}, err
	})
}

// converterWith answers as if each attributes file that the change touches held its given side.
func (f *Forms) converterWith(ctx context.Context, side func(patch.Transition) *fsfile.File) (*Converter, error) {
	changes := f.rules.changesTo(AttributesFile, f.transitions)
	shadow, err := f.rules.shadowWorktree(AttributesFile.Governing(f.paths), func(name string, onDisk *fsfile.File) (*fsfile.File, error) {
		if t, changed := changes[name]; changed {
			return side(t), nil
		}
		if entry := f.staged[name]; onDisk == nil && entry != nil {
			return f.rules.Blobs.Read(ctx, entry)
		}
		return onDisk, nil
	})
	if err != nil {
		return nil, err
	}
	return &Converter{rules: f.rules, attributes: f.rules.attributesIn(shadow, f.paths, nil)}, nil
}

// KeepsForm reports whether git converts t's new file just as it converted source's old one, from which that descends.
func (f *Forms) KeepsForm(ctx context.Context, source, t *patch.Transition) (bool, error) {
	moves := source.Path != t.Path
	if !moves && !f.AttributesChange {
		return true, nil
	}
	both, err := f.bothSides(ctx)
	if err != nil {
		return false, err
	}

	was, err := both.before.Conversion(ctx, source.Path, source.Before)
	if err != nil {
		return false, err
	}
	is, err := both.after.Conversion(ctx, t.Path, t.After)
	if err != nil {
		return false, err
	}
	if was == Verbatim && is == Verbatim {
		return true, nil
	}

	old, err := both.before.attributes.of(ctx, source.Path)
	if err != nil {
		return false, err
	}
	updated, err := both.after.attributes.of(ctx, t.Path)
	if err != nil {
		return false, err
	}
	if moves && f.rules.filterSeesPath(updated.Filter) {
		return false, nil
	}
	return old == updated, nil
}

// filterSeesPath reports whether a filter is told the file's name, and so may use it, as a salt for one.
func (r *Rules) filterSeesPath(filter string) bool {
	if filter == "lfs" {
		return false // it is told, but names a file by its content alone
	}
	driver := "filter." + filter
	return r.Config.String(driver+".process") != "" || strings.Contains(r.Config.String(driver+".clean"), "%f")
}

// OldWorktreeForm returns entry, whose content is blob, as git would have checked it out at
// source's path before the change. It returns nil if it cannot be had in that form.
func (f *Forms) OldWorktreeForm(ctx context.Context, source *patch.Transition, entry *git.Entry, blob *fsfile.File) (*fsfile.File, error) {
	both, err := f.bothSides(ctx)
	if err != nil {
		return nil, err
	}
	was, err := both.before.Conversion(ctx, source.Path, source.Before)
	if err != nil {
		return nil, err
	}
	if was == Verbatim {
		return blob, nil
	}

	// Git checks a blob out by the attributes that the worktree has now, so those must be the old ones.
	old, err := both.before.attributes.of(ctx, source.Path)
	if err != nil {
		return nil, err
	}
	now, err := f.Now.attributes.of(ctx, source.Path)
	if err != nil || now != old {
		return nil, err
	}
	return f.rules.checkedOut(ctx, source.Path, entry), nil
}
