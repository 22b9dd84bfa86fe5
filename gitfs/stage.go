package gitfs

import (
	"cmp"
	"maps"
	"os"
	"slices"
	"sync"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/gitfs/internal/index"
	"git-codex-patch/patch"
	"git-codex-patch/patch/folders"
	"git-codex-patch/patch/parallel"
)

// StageOptions widen what is staged and committed.
type StageOptions struct {
	// WholeFiles takes the touched files as they are, other edits and untracked files included.
	WholeFiles bool
	// IncludeIgnored takes ignored paths too.
	IncludeIgnored bool
}

// staging carries a delta over to the index or to HEAD's tree, both of which
// may differ from the files that the delta started from.
type staging struct {
	*session
	StageOptions
	transitions []patch.Transition
	position    map[string]int
	movedTo     map[string]string

	seen index.View
	// base is the index to build on: seen, less what an earlier part of the same change put there.
	base              git.Entries
	convert           *conversions // by the attributes that the worktree had when the staging began
	rules             func() (attributeRules, error)
	changesAttributes bool
	ignored           map[string]bool // by the rules; nil until asked
}

// outcome is what becomes of one path in the index or in the commit.
type outcome struct {
	reason  Reason     // if set, the path is left as it is
	entry   *git.Entry // nil to remove it; the id is empty while content is not stored
	content *patch.File
	old     *patch.File // the old entry's content, if it was read for a merge
	whole   bool        // the entry stands for the worktree's file as it is
	clean   bool        // the old entry stood for the file that the change started from
	// unconverted is set while content is in the worktree's form; see stage_form.go.
	unconverted bool
	// newcomer is why a file that moved to this path is left out, while the one that moved away is staged as gone.
	newcomer Reason
}

// leftOut is why the file that the path ends up with is not staged, if it is not.
func (o outcome) leftOut() Reason { return cmp.Or(o.reason, o.newcomer) }

func byPath(transitions []patch.Transition) map[string]*patch.Transition {
	all := make(map[string]*patch.Transition, len(transitions))
	for i := range transitions {
		all[transitions[i].Path] = &transitions[i]
	}
	return all
}

func pathsOf(transitions []patch.Transition) []string {
	paths := make([]string, len(transitions))
	for i, t := range transitions {
		paths[i] = t.Path
	}
	return paths
}

func (s *session) newStaging(transitions []patch.Transition, opts StageOptions) (*staging, error) {
	st := &staging{session: s, StageOptions: opts, transitions: transitions, movedTo: map[string]string{}}
	st.position = make(map[string]int, len(transitions))
	for i, t := range transitions {
		st.changesAttributes = st.changesAttributes || isRuleFile(t.Path, attributesFile)
		if st.position[t.Path] = i; t.From != "" {
			st.movedTo[t.From] = t.Path
		}
	}
	st.rules = sync.OnceValues(st.findRules)
	paths := pathsOf(transitions)
	var err error
	st.seen, err = s.index.View(s.ctx, slices.Concat(paths, ruleFiles(attributesFile, paths)))
	st.base, st.convert = maps.Clone(st.seen.Entries), s.newConversions(paths, st.seen.Entries)
	return st, err
}

// at returns the transition of a path, or nil.
func (st *staging) at(path string) *patch.Transition {
	if i, ok := st.position[path]; ok {
		return &st.transitions[i]
	}
	return nil
}

// source returns the transition whose Before t's After descends from, or nil for a new file.
func (st *staging) source(t *patch.Transition) *patch.Transition {
	switch {
	case t.From != "":
		return st.at(t.From)
	case t.Before == nil || t.After != nil && st.movedTo[t.Path] != "":
		return nil
	}
	return t
}

// decide works out each path's new entry in target. It writes nothing.
func (st *staging) decide(target git.Entries) ([]outcome, error) {
	barriers := st.barriers()
	if err := st.askIgnoreRules(barriers); err != nil {
		return nil, err
	}
	outcomes := make([]outcome, len(st.transitions))
	err := parallel.Each(len(outcomes), func(i int) (err error) {
		t := &st.transitions[i]
		// The source of a move goes the way of its destination; see keepMovesWhole.
		if outcomes[i].reason = barriers[t.Path]; outcomes[i].reason == "" && (t.After != nil || st.movedTo[t.Path] == "") {
			outcomes[i], err = st.decidePath(t, target)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	st.reconcile(outcomes, target)
	return outcomes, nil
}

// barriers finds the paths that can never be staged.
func (st *staging) barriers() map[string]Reason {
	barriers := map[string]Reason{}
	nested := map[string]bool{}
	for _, t := range st.transitions {
		switch entry := st.base[t.Path]; {
		case entry == nil:
			for dir := range folders.Above(t.Path) {
				if _, known := nested[dir]; !known {
					_, err := os.Lstat(st.inWorktree(dir + "/.git"))
					nested[dir] = err == nil || st.base[dir] != nil && st.base[dir].Mode == filemode.Submodule
				}
				if nested[dir] {
					barriers[t.Path] = Submodule
				}
			}
		case entry.Unmerged:
			barriers[t.Path] = Unmerged
		case entry.SkipWorktree:
			barriers[t.Path] = SkipWorktree
		case entry.Mode == filemode.Submodule:
			barriers[t.Path] = Submodule
		}
	}
	return barriers
}

func (st *staging) askIgnoreRules(barriers map[string]Reason) (err error) {
	if st.ignored != nil {
		return nil
	}
	var paths []string
	for _, t := range st.transitions {
		if barriers[t.Path] == "" && (st.base[t.Path] == nil || st.movedTo[t.Path] != "") {
			paths = append(paths, t.Path)
		}
	}
	st.ignored, err = st.matchIgnoreRules(paths, st.transitions)
	return err
}

// changedBack reports whether t is listed only because an earlier part of the same change had altered its path.
func (st *staging) changedBack(t *patch.Transition) bool {
	return t.Before == t.After && t.From == "" && st.movedTo[t.Path] == ""
}

func (st *staging) isIgnored(path string) bool { return st.ignored[path] && st.base[path] == nil }

func (st *staging) decidePath(t *patch.Transition, target git.Entries) (outcome, error) {
	if st.changedBack(t) {
		return outcome{entry: target[t.Path]}, nil
	}
	source := st.source(t)
	var old *git.Entry
	if source != nil {
		old = target[source.Path]
	}
	tracked := old != nil && !old.IntentToAdd
	// An ignored path that an earlier part of the same change staged was put there on purpose.
	included := func(path string) bool { return st.IncludeIgnored || st.seen.Entries[path] != nil }
	switch {
	case source != nil && st.isIgnored(source.Path):
		if !included(source.Path) {
			return outcome{reason: Ignored}, nil
		}
	case source != nil && !tracked && !st.WholeFiles:
		return outcome{reason: Untracked}, nil
	// A file that was tracked in spite of the rules stays tracked when it moves.
	case st.isIgnored(t.Path) && !included(t.Path) && (!tracked || !st.ignored[source.Path]):
		return outcome{reason: Ignored}, nil
	}

	var o outcome
	var err error
	if tracked {
		if o.clean, err = st.convert.holds(source.Path, old, source.Before); err != nil {
			return o, err
		}
	}
	o.whole = o.clean || !tracked || st.WholeFiles
	if t.After == nil {
		if !o.whole {
			o.reason = Overlap
		}
		return o, nil
	}
	o.entry = st.newEntry(t, source, old)
	keepsForm := false
	if tracked {
		if keepsForm, err = st.keepsForm(source, t); err != nil {
			return o, err
		}
	}
	keepsBlob := keepsForm && t.After.SharesContent(source.Before) && (o.clean || !o.whole)
	switch {
	case keepsBlob && !st.isUnfiltered(old, source.Path, source.Before):
		o.entry.ID = old.ID // as git mv does
	case o.whole:
		o.content, o.unconverted = t.After, true
		o.entry.ID = st.alreadyStaged(t)
	default:
		if err = st.mergeIntoEntry(&o, old, source, t, keepsForm); o.content == nil {
			o.reason = Overlap
		}
	}
	return o, err
}

// alreadyStaged returns the id under which an earlier part of the same change has staged t's very content, if it has.
func (st *staging) alreadyStaged(t *patch.Transition) string {
	staged := st.seen.Entries[t.Path]
	if staged == nil || staged.Same(st.base[t.Path]) || st.changesAttributes {
		return ""
	}
	// A blob that was staged before the filter was set up would pass for the file, unencrypted.
	if how, err := st.convert.of(t.Path, t.After); err != nil || how == rewritten {
		return ""
	}
	if held, _ := st.convert.holds(t.Path, staged, t.After); !held {
		return ""
	}
	return staged.ID
}

// newEntry keeps the mode that git has, so that a user's own chmod stays unstaged.
func (st *staging) newEntry(t, source *patch.Transition, old *git.Entry) *git.Entry {
	entry := &git.Entry{Mode: filemode.Regular}
	if previous := st.base[t.Path]; previous != nil {
		entry.AssumeUnchanged = previous.AssumeUnchanged
	}
	if source == nil && st.movedTo[t.Path] == "" {
		old = st.base[t.Path]
	}
	if old != nil && (old.Mode != filemode.Symlink || !st.Config.settings.Enabled("core.symlinks", true)) {
		entry.Mode = old.Mode
	}
	followsFile := old == nil || source == nil || st.WholeFiles || isExecutable(source.Before) != isExecutable(t.After)
	switch {
	case t.After.IsLink():
		entry.Mode = filemode.Symlink
	case !followsFile || entry.Mode == filemode.Symlink || !st.Config.settings.Enabled("core.fileMode", true):
	case isExecutable(t.After):
		entry.Mode = filemode.Executable
	default:
		entry.Mode = filemode.Regular
	}
	return entry
}

func isExecutable(file *patch.File) bool { return !file.IsLink() && file.Mode&0o100 != 0 }
