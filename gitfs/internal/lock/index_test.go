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
	start := folder.Tree()
	errInterrupted := errors.New("interrupted")

	// A signal can end git after it has locked the draft and before it is ready to clean up.
	err := Index(folder.Path("index")).Replace(t.Context(), 0, func(draft string) error {
		gittest.Must(t, os.WriteFile(draft, nil, 0o644))
		gittest.Must(t, os.WriteFile(draft+".lock", nil, 0o644))
		return errInterrupted
	})
	gittest.Equal(t, "whether the error came back", errors.Is(err, errInterrupted), true)
	gittest.Same(t, "the folder", folder.Tree(), start)
}
