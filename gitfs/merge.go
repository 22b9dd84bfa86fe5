package gitfs

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/gitfs/internal/osfile"
	"git-codex-patch/patch"
	"git-codex-patch/patch/linediff"
)

// merge makes the change from base to changed in other, which has changes of
// its own. It returns nil if the two overlap. Changes that are near each other
// go to git merge-file, whose verdict is what overlap means.
func (s *session) merge(base, changed, other *patch.File) (*patch.File, error) {
	sides := []*patch.File{other, base, changed}
	switch {
	case changed.Equal(base), changed.Equal(other):
		return other, nil
	case other.Equal(base):
		return changed, nil
	case slices.ContainsFunc(sides, func(f *patch.File) bool {
		return f == nil || f.IsLink() || f.IsBinary() || f.Size() >= patch.MaxFileSize
	}):
		return nil, nil
	}
	if merged := linediff.MergeApart(base, changed, other); merged != nil {
		return merged, nil
	}
	if slices.ContainsFunc(sides, hasTooManyLinesToMerge) {
		return nil, nil
	}
	dir, err := s.scratch()
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	args := []string{"merge-file", "--stdout", "--quiet"}
	for i, side := range sides {
		args = append(args, filepath.Join(dir, strconv.Itoa(i)))
		if err := osfile.Save(args[len(args)-1], side); err != nil {
			return nil, err
		}
	}
	merged, err := s.git.Run(s.ctx, args...)
	if conflicts := git.ExitCode(err); conflicts > 0 && conflicts < 128 {
		return nil, nil
	}
	return patch.NewFile(other.Mode, []byte(merged)), err
}

// Git takes some 160 bytes of memory for each line that it merges.
const maxMergedLines = 2_000_000

func hasTooManyLinesToMerge(file *patch.File) bool {
	if file.Size() <= maxMergedLines {
		return false
	}
	lines, _, _ := patch.Change{New: file}.LineCounts()
	return lines > maxMergedLines
}

// blob returns the content of entry, from a record if it came from one.
func (s *session) blob(entry *git.Entry) (*patch.File, error) {
	if saved := s.savedBlobs[entry.ID]; saved != nil {
		return saved, nil
	}
	data, err := s.objects.Read(s.ctx, entry.ID)
	mode, _ := entry.Mode.ToOSFileMode()
	return patch.NewFile(mode, data), err
}
