package gitfs

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// mayReplaceObjects is false only if the repository surely has no refs from git
// replace. With one, git shows another object in the place of the one that an id
// names, and a commit must be built on what git shows.
func (s *session) mayReplaceObjects() bool {
	if !s.hasRefFiles() || os.Getenv("GIT_REPLACE_REF_BASE") != "" {
		return true
	}
	loose, _ := os.ReadDir(filepath.Join(s.location.CommonDir, "refs", "replace"))
	if len(loose) > 0 {
		return true
	}
	packed, err := s.readPackedRefs()
	if err != nil {
		return !errors.Is(err, fs.ErrNotExist)
	}
	return bytes.Contains(packed, []byte(" refs/replace/"))
}
