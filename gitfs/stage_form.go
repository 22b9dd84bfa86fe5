package gitfs

import (
	"maps"
	"strings"

	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/patch"
)

// A file has two forms: its bytes in the worktree, and what git makes of them for
// the index. They differ under a filter such as git-crypt or LFS, an encoding, or a
// conversion of line endings. The attributes of the file's path decide, so a move
// or a change to .gitattributes can make the old blob wrong for the file.

// attributeRules are the attributes in force on either side of a change.
type attributeRules struct {
	before, after *conversions
}

// findRules does not go by the worktree if the change edits an attributes file,
// since the worktree then has only one of the two sides.
func (st *staging) findRules() (rules attributeRules, err error) {
	if !st.changesAttributes {
		return attributeRules{st.convert, st.convert}, nil
	}
	rules.before, err = st.conversionsWith(func(t *patch.Transition) *patch.File { return t.Before })
	if err != nil {
		return rules, err
	}
	rules.after, err = st.conversionsWith(func(t *patch.Transition) *patch.File { return t.After })
	return rules, err
}

// conversionsWith answers as if each attributes file that the change touches held its given side.
func (st *staging) conversionsWith(side func(*patch.Transition) *patch.File) (*conversions, error) {
	paths, touched := pathsOf(st.transitions), st.ruleChanges(attributesFile, st.transitions)
	shadow, err := st.shadowWorktree(ruleFiles(attributesFile, paths), func(name string, onDisk *patch.File) (*patch.File, error) {
		if t := touched[name]; t != nil {
			return side(t), nil
		}
		if entry := st.seen.Entries[name]; onDisk == nil && entry != nil {
			return st.blob(entry)
		}
		return onDisk, nil
	})
	return st.conversionsIn(shadow, paths, nil), err
}

// keepsForm reports whether git converts t's file just as it converted source's.
func (st *staging) keepsForm(source, t *patch.Transition) (bool, error) {
	moves := source.Path != t.Path
	if !moves && !st.changesAttributes {
		return true, nil
	}
	rules, err := st.rules()
	if err != nil {
		return false, err
	}
	was, err := rules.before.of(source.Path, source.Before)
	if err != nil {
		return false, err
	}
	is, err := rules.after.of(t.Path, t.After)
	if err != nil || was == verbatim && is == verbatim {
		return true, err
	}
	from, err := rules.before.attributes()
	if err != nil {
		return false, err
	}
	to, err := rules.after.attributes()
	if moves && st.filterSeesPath(to[t.Path]["filter"]) {
		return false, err
	}
	return maps.Equal(from[source.Path], to[t.Path]), err
}

// isUnfiltered reports whether old holds file's own bytes although its path has a
// filter, as it does if it was staged before the filter was set up.
func (st *staging) isUnfiltered(old *git.Entry, path string, file *patch.File) bool {
	if how, _ := st.convert.of(path, file); how != rewritten {
		return false
	}
	id, _ := st.location.Format.BlobID(file)
	return id == old.ID
}

// filterSeesPath reports whether a filter is told the file's name, and so may use it, as a salt for one.
func (st *staging) filterSeesPath(filter string) bool {
	if filter == "lfs" {
		return false // it is told, but names a file by its content alone
	}
	return st.Config.String("filter."+filter+".process") != "" || strings.Contains(st.Config.String("filter."+filter+".clean"), "%f")
}

// mergeIntoEntry makes the change from source to t in old, an entry that holds other
// edits than the worktree does. It sets o's content, which is nil if they overlap.
func (st *staging) mergeIntoEntry(o *outcome, old *git.Entry, source, t *patch.Transition, keepsForm bool) (err error) {
	if o.old, err = st.blob(old); err != nil {
		return err
	}
	how, err := st.convert.of(source.Path, source.Before)
	if err != nil {
		return err
	}
	// Ciphertext and pointers have no lines to merge, and a blob for the old path is of no use at the new one.
	if how == rewritten || !keepsForm {
		o.content, err = st.mergeInWorktreeForm(old, o.old, source, t)
		o.unconverted = o.content != nil
		if o.unconverted || !keepsForm || err != nil {
			return err
		}
	}
	// Some forms can only be merged as the index has them: UTF-16, or a notebook whose output a filter strips.
	before, err := st.convert.converted(source.Path, source.Before, o.old)
	if err != nil {
		return err
	}
	after, err := st.convert.converted(source.Path, t.After, o.old)
	if err != nil {
		return err
	}
	o.content, err = st.merge(before, after, o.old)
	return err
}

// mergeInWorktreeForm returns nil if the edits overlap, or if old cannot be had in that form.
func (st *staging) mergeInWorktreeForm(old *git.Entry, blob *patch.File, source, t *patch.Transition) (*patch.File, error) {
	rules, err := st.rules()
	if err != nil {
		return nil, err
	}
	was, err := rules.before.of(source.Path, source.Before)
	if err != nil {
		return nil, err
	}
	if was == verbatim {
		return st.merge(source.Before, t.After, blob)
	}
	// Git checks a blob out by the attributes that the worktree has now.
	then, err := rules.before.attributes()
	if err != nil {
		return nil, err
	}
	now, err := st.convert.attributes()
	if err != nil || !maps.Equal(then[source.Path], now[source.Path]) {
		return nil, err
	}
	checkedOut := st.checkedOut(source.Path, old)
	if checkedOut == nil {
		return nil, nil
	}
	return st.merge(source.Before, t.After, checkedOut)
}
