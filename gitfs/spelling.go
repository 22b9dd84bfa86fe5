package gitfs

import (
	"slices"

	"git-codex-patch/patch"
	"git-codex-patch/patch/folders"
)

// withGitsSpelling makes a plan name each path as git add would. Where the disk
// ignores case or Unicode form, git keeps the spelling that the index has,
// whatever the disk or the user calls the file or its folders.
func (s *session) withGitsSpelling(opts patch.Options) patch.Options {
	opts.Host.Precompose = s.Config.settings.Enabled("core.precomposeUnicode", false)
	if !opts.Host.Precompose && !s.Config.settings.Enabled("core.ignoreCase", false) {
		return opts
	}
	listed := map[string]map[string][]string{} // by folder, then by folded name
	opts.Host.Spelling = func(dir, name string) string {
		if listed[dir] == nil {
			listed[dir] = s.indexSpellings(dir)
		}
		spellings := listed[dir][folders.Fold(name)]
		if len(spellings) == 0 || slices.Contains(spellings, name) {
			return name
		}
		return spellings[0]
	}
	return opts
}

func (s *session) indexSpellings(dir string) map[string][]string {
	// An index that cannot be read fails the staging, before anything is written.
	names, _ := s.index.Names(s.ctx, dir)
	spellings := make(map[string][]string, len(names))
	for _, name := range names {
		folded := folders.Fold(name)
		spellings[folded] = append(spellings[folded], name)
	}
	return spellings
}
