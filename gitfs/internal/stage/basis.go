package stage

import (
	"context"
	"maps"
	"os"
	"slices"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/gitfs/internal/index"
	"git-codex-patch/gitfs/internal/rules"
	"git-codex-patch/patch"
	"git-codex-patch/patch/folders"
)

// Options widen what is staged. They are gitfs.StageOptions.
type Options struct {
	// WholeFiles takes the touched files as they are, other edits and untracked files included.
	WholeFiles bool
	// IncludeIgnored takes ignored paths too.
	IncludeIgnored bool
}

// Basis is a change, and what git had at its paths at one moment.
type Basis struct {
	// Changes is what happens in the worktree.
	Changes Changes
	// Options are the user's.
	Options Options
	// Seen is the index as it was read, with the entries above and below the paths and those of their attributes files.
	Seen index.View
	// Base holds the entries to build on: those seen, less what an earlier part of the same change put there.
	Base git.Entries
	// Forms tells how git converts the files.
	Forms *rules.Forms
}

// Look reads what the index says about the paths of transitions.
func (s *Stager) Look(ctx context.Context, transitions []patch.Transition, opts Options) (Basis, error) {
	changes := NewChanges(transitions)
	paths := changes.Paths()
	seen, err := s.Index.View(ctx, slices.Concat(paths, rules.AttributesFile.Governing(paths)))
	if err != nil {
		return Basis{}, err
	}
	forms := s.Rules.Forms(transitions, paths, seen.Entries)
	return Basis{Changes: changes, Options: opts, Seen: seen, Base: seen.Entries, Forms: forms}, nil
}

// Rewound returns b with earlier in the place of the entries that were seen. A nil entry means that there was none.
func (b Basis) Rewound(earlier git.Entries) Basis {
	b.Base = maps.Clone(b.Base)
	maps.Copy(b.Base, earlier)
	return b
}

// IsStagedAs reports whether entry is what staging file at path would give. It is false when git cannot tell.
func (b Basis) IsStagedAs(ctx context.Context, path string, file *patch.File, entry *git.Entry) bool {
	same, err := b.Forms.Now.IsStagedAs(ctx, path, file, entry)
	return same && err == nil
}

// passesOver reports whether git ignores path: the rules match it, and it is not tracked in spite of them.
func (b Basis) passesOver(path string, matched map[string]bool) bool {
	return matched[path] && b.Base[path] == nil
}

// Barriers finds the paths of b that can never be staged.
func (s *Stager) Barriers(b Basis) map[string]Reason {
	barrierAt := s.BarrierFinder(b.Base)
	barriers := map[string]Reason{}
	for _, t := range b.Changes.List {
		if reason := barrierAt(t.Path); reason != "" {
			barriers[t.Path] = reason
		}
	}
	return barriers
}

// BarrierFinder returns a function that says why a path can never be staged, if it cannot. staged must cover the paths.
func (s *Stager) BarrierFinder(staged git.Entries) func(path string) Reason {
	isNested := map[string]bool{}
	isRepository := func(dir string) bool {
		if _, known := isNested[dir]; !known {
			_, err := os.Lstat(s.Worktree.SystemPath(dir + "/.git"))
			isNested[dir] = err == nil || isSubmodule(staged[dir])
		}
		return isNested[dir]
	}
	return func(path string) Reason {
		entry := staged[path]
		switch {
		case entry == nil && slices.ContainsFunc(slices.Collect(folders.Above(path)), isRepository):
			return Submodule
		case entry == nil:
			return ""
		case entry.Unmerged:
			return Unmerged
		case entry.SkipWorktree:
			return SkipWorktree
		case isSubmodule(entry):
			return Submodule
		}
		return ""
	}
}

func isSubmodule(entry *git.Entry) bool { return entry != nil && entry.Mode == filemode.Submodule }
