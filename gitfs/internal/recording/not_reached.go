package recording

import (
	"slices"

	"git-codex-patch/gitfs/internal/record"
)

// NotReached lists the files that the application rec should have changed, and that nobody has changed since.
func (r *Recorder) NotReached(rec *record.Record) (untouched []string) {
	if !rec.Open || rec.Undoes != 0 {
		return nil
	}
	remaining := slices.Clone(rec.Remaining)
	if !rec.Stopped {
		// It was killed, so any of its files may be as it was.
		for _, file := range rec.Files {
			asItWas := record.Remaining{Path: file.Path}
			if before, _ := rec.Load(file.Before); before != nil {
				asItWas.ID, _ = r.Blobs.ID(before)
			}
			remaining = append(remaining, asItWas)
		}
	}

	paths := make([]string, len(remaining))
	for i, file := range remaining {
		paths[i] = string(file.Path)
	}
	ids, _ := r.Fingerprints(paths) // a file that cannot be read counts as missing
	for i, file := range remaining {
		if ids[i] == file.ID {
			untouched = append(untouched, paths[i])
		}
	}
	return untouched
}
