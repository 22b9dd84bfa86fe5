package survey

import (
	"context"
	"strings"
	"sync"

	"git-codex-patch/gitfs/internal/claims"
	"git-codex-patch/gitfs/internal/record"
	"git-codex-patch/patch/parallel"
)

// StagedBefore returns a test of whether the index had a line of a file just before an edit, or for no text, the file at all.
func (s *Survey) StagedBefore(ctx context.Context) func(*claims.Edit, string) bool {
	var known sync.Map // of *parallel.Lazy[map[string]bool], by *record.File
	byPath := map[claims.Key]*record.File{}
	for _, rec := range s.Records {
		for _, file := range rec.Files {
			byPath[claims.Key{Application: rec.ID, Path: string(file.Path)}] = file
		}
	}
	return func(e *claims.Edit, text string) bool {
		if e.Key.Hook != 0 {
			return true // a hook changes what is staged
		}
		file := byPath[claims.Key{Application: e.Key.Application, Path: e.Source()}]
		if file == nil || file.Index == nil || file.Index.IntentToAdd {
			return false
		}
		if wasClean := file.Staged != nil && file.Staged.Saved == nil; wasClean || text == "" {
			return true
		}
		lazy, _ := known.LoadOrStore(file, new(parallel.Lazy[map[string]bool]))
		lines, _ := lazy.(*parallel.Lazy[map[string]bool]).Get(func() (map[string]bool, error) {
			return s.linesOfOldEntry(ctx, s.Record(e.Key.Application), file), nil
		})
		return lines[strings.TrimRight(text, "\r\n")]
	}
}

// linesOfOldEntry has none if git has pruned the blob and the record has no copy.
func (s *Survey) linesOfOldEntry(ctx context.Context, rec *record.Record, file *record.File) map[string]bool {
	old, err := s.FileOf(ctx, string(file.Path), file.Index)
	if err != nil && file.Staged != nil {
		old, _ = rec.Load(file.Staged.Saved)
	}
	lines := map[string]bool{}
	for line := range strings.Lines(claims.TextOf(old)) {
		lines[strings.TrimRight(line, "\r\n")] = true
	}
	return lines
}
