package lock

import (
	"errors"
	"os"
	"testing"

	"git-codex-patch/gitfs/gittest"
)

func TestFailedWriteLeavesOnlyTheOldIndex(t *testing.T) {
	folder := gittest.Folder(t)
	folder.Write(gittest.Files{"index": "old"})
	start, interrupted := folder.Tree(), errors.New("interrupted")
	// A signal can end git after it has locked the draft and before it is ready to clean up.
	err := Index(folder.Path("index")).Replace(t.Context(), 0, func(draft string) error {
		gittest.Must(t, errors.Join(os.WriteFile(draft, nil, 0o644), os.WriteFile(draft+".lock", nil, 0o644)))
		return interrupted
	})
	gittest.Equal(t, "whether the error came back", errors.Is(err, interrupted), true)
	gittest.Same(t, "the folder", folder.Tree(), start)
}
