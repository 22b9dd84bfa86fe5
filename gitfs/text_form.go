package gitfs

import (
	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/patch"
)

// textForm puts the blobs and the worktree's versions of one path in a form in
// which their lines can be compared. That is the worktree's under a filter, whose
// blobs may be ciphertext, and otherwise the index's, whose line endings are settled.
type textForm struct {
	convert  *conversions
	path     string
	filtered bool
	staged   *patch.File // a blob of the path, by which git decides on its line endings
}

func (c *conversions) textFormOf(path string, file *patch.File, entry *git.Entry) (textForm, error) {
	how, err := c.of(path, file)
	if err != nil {
		return textForm{}, err
	}
	staged, err := c.blob(entry)
	return textForm{convert: c, path: path, filtered: how == rewritten, staged: staged}, err
}

// ofEntry returns nil if the blob cannot be had in this form.
func (f textForm) ofEntry(entry *git.Entry) *patch.File {
	if f.filtered {
		return f.convert.checkedOut(f.path, entry)
	}
	blob, err := f.convert.blob(entry)
	if err != nil {
		return nil
	}
	return blob
}

// ofFile returns nil if the file cannot be had in this form.
func (f textForm) ofFile(file *patch.File) *patch.File {
	if f.filtered {
		return file
	}
	converted, err := f.convert.converted(f.path, file, f.staged)
	if err != nil {
		return nil
	}
	return converted
}

// store makes a blob of text, which is in this form.
func (f textForm) store(text *patch.File) (id string, err error) {
	if f.filtered {
		if text, err = f.convert.converted(f.path, text, f.staged); err != nil {
			return "", err
		}
	}
	ids, err := f.convert.objects.WriteBlobs(f.convert.ctx, []*patch.File{text})
	if err != nil {
		return "", err
	}
	return ids[0], nil
}
