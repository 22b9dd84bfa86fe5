package record

import (
	"iter"
	"slices"
)

// allFiles yields the record's files, and then those of its hooks.
func (r *Record) allFiles() iter.Seq[*File] {
	return func(yield func(*File) bool) {
		for _, file := range r.Files {
			if !yield(file) {
				return
			}
		}
		for _, hooked := range r.Hooked {
			if !yield(hooked.File) {
				return
			}
		}
	}
}

// contents yields every one that the record has.
func (r *Record) contents() iter.Seq[*Content] {
	return func(yield func(*Content) bool) {
		for file := range r.allFiles() {
			for content := range file.contents() {
				if !yield(content) {
					return
				}
			}
		}
	}
}

// contents yields those that the file has.
func (f *File) contents() iter.Seq[*Content] {
	return func(yield func(*Content) bool) {
		for _, content := range [...]*Content{f.Before, f.After, f.saved()} {
			if content != nil && !yield(content) {
				return
			}
		}
	}
}

// saved is the content of the index entry that the run replaced, if the record has it.
func (f *File) saved() *Content {
	if f.Staged == nil {
		return nil
	}
	return f.Staged.Saved
}

// filesByPath holds the files of one record.
type filesByPath map[Path]*File

func (r *Record) byPath() filesByPath {
	files := make(filesByPath, len(r.Files))
	for _, file := range r.Files {
		files[file.Path] = file
	}
	return files
}

// startOf returns what file's new content was made of: its old content, or that of its move's source.
func (files filesByPath) startOf(file *File) *Content {
	if source, ok := files[file.From]; ok {
		return source.Before
	}
	return file.Before
}

// linkBlobs restores what the blobs knew of each other before they were saved. Contents that
// name the same bytes share one, so that it is loaded once, and a difference knows its base.
func (r *Record) linkBlobs() {
	blobs := map[piece]*Blob{}
	for content := range r.contents() {
		if first, ok := blobs[content.Blob.lastPiece()]; ok {
			content.Blob = first
		} else {
			blobs[content.Blob.lastPiece()] = content.Blob
		}
	}
	for _, blob := range blobs {
		if len(blob.Chain) <= 1 {
			continue
		}
		start := blob.Chain[:len(blob.Chain)-1]
		if base, ok := blobs[start[len(start)-1]]; ok && slices.Equal(base.pieces(), start) {
			blob.base = base
		}
	}
}
