package recording

import (
	"context"

	"git-codex-patch/gitfs/internal/failure"
	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/gitfs/internal/record"
	"git-codex-patch/gitfs/internal/rules"
	"git-codex-patch/gitfs/internal/stage"
	"git-codex-patch/patch/fsfile"
	"git-codex-patch/patch/parallel"
)

// NoteStaging returns the Note of a [stage.Job]. It saves in rec, whose files are the
// plan's, each new entry, and the content of each old one that nothing else in rec can give back.
func (r *Recorder) NoteStaging(ctx context.Context, rec *record.Record) func(*stage.Plan) error {
	return func(plan *stage.Plan) error {
		return failure.Wrap(failure.Record, "record the staging", r.noteStaging(ctx, rec, plan))
	}
}

func (r *Recorder) noteStaging(ctx context.Context, rec *record.Record, plan *stage.Plan) error {
	var restaged []*record.File
	for _, file := range rec.Files {
		decision := plan.Index[string(file.Path)]
		file.Index = plan.Basis.Base[string(file.Path)]
		file.Staged = nil
		if decision.Reason == "" && !decision.Entry.Same(file.Index) {
			file.Staged = &record.Staged{Entry: decision.Entry}
			restaged = append(restaged, file)
		}
	}

	sources := plan.Index.BySource(plan.Basis.Changes)
	oldBlobs := make([]*fsfile.File, len(restaged))
	err := parallel.Each(len(restaged), func(i int) (err error) {
		oldBlobs[i], err = r.blobToSave(ctx, plan.Basis, string(restaged[i].Path), sources)
		return err
	})
	if err != nil {
		return err
	}
	for i, file := range restaged {
		file.Staged.Saved = rec.Keep(oldBlobs[i])
	}
	return rec.Save()
}

// blobToSave returns the content of path's old entry, which git gc may prune once it is
// replaced. It returns nil if there is none, or if the record has it as the old file.
func (r *Recorder) blobToSave(ctx context.Context, basis stage.Basis, path string, sources stage.Decisions) (*fsfile.File, error) {
	if known, compared := sources[path]; compared {
		return known.SourceBlob, nil
	}
	old := basis.Base[path]
	if old == nil || old.IntentToAdd {
		return nil, nil
	}
	if before := basis.Changes.At(path).Before; before != nil && basis.IsStagedAs(ctx, path, before, old) {
		return nil, nil
	}
	return r.Blobs.Read(ctx, old)
}

// EntryBefore returns the entry that one of rec's files had before rec. If git has
// pruned its blob since, that is stored again from the record.
func (r *Recorder) EntryBefore(ctx context.Context, rec *record.Record, file *record.File, converter *rules.Converter) (*git.Entry, error) {
	if file.Index == nil || file.Staged == nil {
		return file.Index, nil
	}
	exists, err := r.Blobs.Objects.Has(ctx, file.Index.ID)
	if exists || err != nil {
		return file.Index, err
	}

	content, err := r.prunedBlob(ctx, rec, file, converter)
	if content == nil || err != nil {
		return nil, err
	}
	entry := *file.Index
	entry.ID, err = r.Blobs.Revive(ctx, content)
	return &entry, err
}

func (r *Recorder) prunedBlob(ctx context.Context, rec *record.Record, file *record.File, converter *rules.Converter) (*fsfile.File, error) {
	if file.Index.IntentToAdd {
		return fsfile.New(0, nil), nil
	}
	if file.Staged.Saved != nil {
		return rec.Load(file.Staged.Saved)
	}
	// It was not saved, so it was the staged form of the old file.
	before, err := rec.Load(file.Before)
	if before == nil {
		return nil, err
	}
	if id, _ := r.Blobs.ID(before); id == file.Index.ID {
		return before, nil
	}
	return converter.ToIndexForm(ctx, string(file.Path), before, nil)
}

// NoteCommit saves in each of records that they are in move's commits, or with nil, that they are in none.
func NoteCommit(records []*record.Record, move *record.Commit) error {
	err := parallel.Each(len(records), func(i int) error {
		records[i].Commit = move
		return records[i].Save()
	})
	return failure.Wrap(failure.Record, "record the commit", err)
}
