package gitfs

import (
	"bytes"
	"io"

	"git-codex-patch/gitfs/internal/failure"
	"git-codex-patch/patch"
)

// placeholder is what stands in the worktree when a filter has not produced the real file.
type placeholder struct {
	start        string
	what, advice string
}

var placeholders = []placeholder{
	{"version https://git-lfs.github.com/spec/v1", "a Git LFS pointer whose content has not been fetched", "run 'git lfs pull' first"},
	{"\x00GITCRYPT\x00", "still encrypted by git-crypt", "run 'git-crypt unlock' first"},
}

// placeholderIn returns nil for an ordinary file.
func placeholderIn(file *patch.File) *placeholder {
	const longestStart = 64
	start, loaded := file.Loaded()
	if !loaded {
		start, _ = io.ReadAll(io.LimitReader(file.Reader(), longestStart)) // the hunk itself reports what cannot be read
	}
	for i := range placeholders {
		if bytes.HasPrefix(start, []byte(placeholders[i].start)) {
			return &placeholders[i]
		}
	}
	return nil
}

// refusePlaceholder keeps a patch from editing a placeholder, or moving it away
// from its filter: either would commit it as if it were the file.
func (s *session) refusePlaceholder(file *patch.File, from, to string, edits bool) *patch.Error {
	found := placeholderIn(file)
	if found == nil {
		return nil
	}
	paths := []string{from, to}
	index, err := s.index.Entries(s.ctx, ruleFiles(attributesFile, paths))
	if err != nil {
		return Failures(err)[0]
	}
	attributes, err := s.newConversions(paths, index).attributes()
	if err != nil {
		return Failures(err)[0]
	}
	filter := attributes[from]["filter"]
	hasFilter := filter != "" && filter != "unset" // without one it is a file like any other, such as a test's fixture
	staysUnderFilter := attributes[to]["filter"] == filter
	if !hasFilter || staysUnderFilter && !edits {
		return nil
	}
	return found.refusal()
}

// refuseAnyPlaceholder is for a repository whose attributes git cannot be asked for.
func refuseAnyPlaceholder(file *patch.File, from, to string, edits bool) *patch.Error {
	if found := placeholderIn(file); found != nil && edits {
		return found.refusal()
	}
	return nil
}

func (p *placeholder) refusal() *patch.Error {
	return failure.New(patch.CodeNotAFile, "", "it is "+p.what, p.advice)
}
