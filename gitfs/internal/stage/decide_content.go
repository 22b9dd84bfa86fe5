package stage

import (
	"context"

	"git-codex-patch/gitfs/internal/rules"
	"git-codex-patch/patch"
	"git-codex-patch/patch/fsfile"
)

// withContent completes a decision with what its entry is to hold: the old blob,
// the whole new file, or the old blob with just the change made in it.
func (d decider) withContent(ctx context.Context, decision Decision, t *patch.Transition, from origin) (Decision, error) {
	keepsForm := false
	if from.isTracked() {
		var err error
		keepsForm, err = d.basis.Forms.KeepsForm(ctx, from.source, t)
		if err != nil {
			return Decision{}, err
		}
	}

	// A plain rename takes its blob along, as with git mv, unless the user's edits are wanted too.
	isPlainRename := keepsForm && t.After.SharesContent(from.source.Before)
	takesOwnEdits := decision.IsWholeFile && !decision.SourceWasClean
	if isPlainRename && !takesOwnEdits && !d.predatesFilter(ctx, from) {
		decision.Entry.ID = from.entry.ID
		return decision, nil
	}
	if decision.IsWholeFile {
		decision.Content = t.After
		decision.InWorktreeForm = true
		decision.Entry.ID = d.alreadyStaged(ctx, t)
		return decision, nil
	}
	return d.withChangeMerged(ctx, decision, t, from, keepsForm)
}

// predatesFilter reports whether the old entry holds the file's own bytes although its
// path has a filter, as it does if it was staged before the filter was set up.
func (d decider) predatesFilter(ctx context.Context, from origin) bool {
	conversion, _ := d.basis.Forms.Now.Conversion(ctx, from.source.Path, from.source.Before)
	if conversion != rules.Rewritten {
		return false
	}
	id, _ := d.stager.Blobs.ID(from.source.Before)
	return id == from.entry.ID
}

// alreadyStaged returns the id under which an earlier part of the same change has staged t's very content, or "".
func (d decider) alreadyStaged(ctx context.Context, t *patch.Transition) string {
	staged := d.basis.Seen.Entries[t.Path]
	if staged == nil || staged.Same(d.basis.Base[t.Path]) || d.basis.Forms.AttributesChange {
		return ""
	}
	// A blob that was staged before the filter was set up would pass for the file, unencrypted.
	conversion, err := d.basis.Forms.Now.Conversion(ctx, t.Path, t.After)
	if err != nil || conversion == rules.Rewritten {
		return ""
	}
	if !d.basis.IsStagedAs(ctx, t.Path, t.After, staged) {
		return ""
	}
	return staged.ID
}

// withChangeMerged makes the change in the old entry, which lacks edits that the
// worktree has or the other way round. If they overlap, the path is left out.
func (d decider) withChangeMerged(ctx context.Context, decision Decision, t *patch.Transition, from origin, keepsForm bool) (Decision, error) {
	blob, err := d.stager.Blobs.Read(ctx, from.entry)
	if err != nil {
		return Decision{}, err
	}
	decision.SourceBlob = blob
	conversion, err := d.basis.Forms.Now.Conversion(ctx, from.source.Path, from.source.Before)
	if err != nil {
		return Decision{}, err
	}

	// Ciphertext and pointers have no lines to merge, and a blob for the old path is of no use at the new one.
	if conversion == rules.Rewritten || !keepsForm {
		decision.Content, err = d.mergeInWorktreeForm(ctx, t, from, blob)
		if err != nil {
			return Decision{}, err
		}
		decision.InWorktreeForm = decision.Content != nil
	}
	// Some forms can only be merged as the index has them: UTF-16, or a notebook whose output a filter strips.
	if decision.Content == nil && keepsForm {
		decision.Content, err = d.mergeInIndexForm(ctx, t, from, blob)
		if err != nil {
			return Decision{}, err
		}
	}
	if decision.Content == nil {
		decision.Reason = Overlap
	}
	return decision, nil
}

func (d decider) mergeInWorktreeForm(ctx context.Context, t *patch.Transition, from origin, blob *fsfile.File) (*fsfile.File, error) {
	checkedOut, err := d.basis.Forms.OldWorktreeForm(ctx, from.source, from.entry, blob)
	if checkedOut == nil {
		return nil, err
	}
	return d.stager.Merger.Carry(ctx, from.source.Before, t.After, checkedOut)
}

func (d decider) mergeInIndexForm(ctx context.Context, t *patch.Transition, from origin, blob *fsfile.File) (*fsfile.File, error) {
	converter := d.basis.Forms.Now
	before, err := converter.ToIndexForm(ctx, from.source.Path, from.source.Before, blob)
	if err != nil {
		return nil, err
	}
	after, err := converter.ToIndexForm(ctx, from.source.Path, t.After, blob)
	if err != nil {
		return nil, err
	}
	return d.stager.Merger.Carry(ctx, before, after, blob)
}
