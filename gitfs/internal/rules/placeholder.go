package rules

import (
	"context"
	"strings"

	"git-codex-patch/gitfs/internal/failure"
	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/patch"
	"git-codex-patch/patch/fsfile"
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
func placeholderIn(file *fsfile.File) *placeholder {
	const longestStart = 64
	start := file.Start(longestStart)
	for i := range placeholders {
		if strings.HasPrefix(start, placeholders[i].start) {
			return &placeholders[i]
		}
	}
	return nil
}

func (p *placeholder) refusal() *patch.Error {
	return failure.New(patch.CodeNotAFile, "", "it is "+p.what, p.advice)
}

// RefusePlaceholder is a [patch.Host] Veto. It keeps a patch from editing a placeholder, or
// moving it away from its filter: either would commit it as if it were the file.
func (r *Rules) RefusePlaceholder(ctx context.Context, file *fsfile.File, from, to string, edits bool) *patch.Error {
	found := placeholderIn(file)
	if found == nil {
		return nil
	}
	old, updated, err := r.attributesOfMove(ctx, from, to)
	if err != nil {
		return failure.List(err)[0]
	}
	if !old.HasFilter() {
		return nil // it is a file like any other, such as a test's fixture
	}
	if old.Filter == updated.Filter && !edits {
		return nil
	}
	return found.refusal()
}

func (r *Rules) attributesOfMove(ctx context.Context, from, to string) (old, updated git.Attributes, err error) {
	paths := []string{from, to}
	staged, err := r.Index.Entries(ctx, AttributesFile.Governing(paths))
	if err != nil {
		return old, updated, err
	}
	lookup := r.attributesIn(r.Git, paths, staged)
	old, err = lookup.of(ctx, from)
	if err != nil {
		return old, updated, err
	}
	updated, err = lookup.of(ctx, to)
	return old, updated, err
}

// RefuseAnyPlaceholder is the Veto for a repository whose attributes git cannot be asked for.
func RefuseAnyPlaceholder(file *fsfile.File, _, _ string, edits bool) *patch.Error {
	if found := placeholderIn(file); found != nil && edits {
		return found.refusal()
	}
	return nil
}
