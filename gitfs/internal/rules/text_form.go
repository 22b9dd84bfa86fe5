package rules

import (
	"context"

	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/patch/fsfile"
)

// TextForm puts the blobs and the worktree's versions of one path in a form in
// which their lines can be compared. That is the worktree's under a filter, whose
// blobs may be ciphertext, and otherwise the index's, whose line endings are settled.
type TextForm struct {
	converter *Converter
	path      string
	filtered  bool
	staged    *fsfile.File // a blob of the path, by which git decides on its line endings
}

// TextForm returns the form for path, which has file in the worktree and entry in git.
func (c *Converter) TextForm(ctx context.Context, path string, file *fsfile.File, entry *git.Entry) (TextForm, error) {
	conversion, err := c.Conversion(ctx, path, file)
	if err != nil {
		return TextForm{}, err
	}
	staged, err := c.rules.Blobs.Read(ctx, entry)
	return TextForm{converter: c, path: path, filtered: conversion == Rewritten, staged: staged}, err
}

// OfEntry returns nil if the blob cannot be had in this form.
func (f TextForm) OfEntry(ctx context.Context, entry *git.Entry) *fsfile.File {
	if f.filtered {
		return f.converter.rules.checkedOut(ctx, f.path, entry)
	}
	blob, err := f.converter.rules.Blobs.Read(ctx, entry)
	if err != nil {
		return nil
	}
	return blob
}

// OfFile returns nil if the file cannot be had in this form.
func (f TextForm) OfFile(ctx context.Context, file *fsfile.File) *fsfile.File {
	if f.filtered {
		return file
	}
	converted, err := f.converter.ToIndexForm(ctx, f.path, file, f.staged)
	if err != nil {
		return nil
	}
	return converted
}

// Store makes a blob of text, which is in this form, and returns its id.
func (f TextForm) Store(ctx context.Context, text *fsfile.File) (string, error) {
	blob := text
	if f.filtered {
		var err error
		blob, err = f.converter.ToIndexForm(ctx, f.path, text, f.staged)
		if err != nil {
			return "", err
		}
	}
	return f.converter.rules.Blobs.Write(ctx, blob)
}
