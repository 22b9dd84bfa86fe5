package gitfs_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"

	"git-codex-patch/gitfs"
	"git-codex-patch/patch"
)

func Example() {
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	if err := exec.Command("git", "init", dir).Run(); err != nil {
		log.Panic(err)
	}

	ctx := context.Background()
	repo, err := gitfs.Open(ctx, dir)
	if err != nil {
		log.Panic(err)
	}
	defer func() { _ = repo.Close() }()
	p, err := patch.Parse([]byte("*** Begin Patch\n*** Add File: hello.txt\n+Hello\n*** End Patch\n"))
	if err != nil {
		log.Panic(err)
	}

	result, err := repo.Apply(ctx, p, gitfs.ApplyOptions{Commit: &gitfs.CommitOptions{Message: "Say hello"}})
	fmt.Println(result.Changes[0].Op, result.Changes[0].Path, len(result.Commits), gitfs.Failures(err) == nil)

	undone, err := repo.Undo(ctx, gitfs.UndoOptions{ID: result.ID})
	fmt.Println(undone.Changes[0].Op, undone.Changes[0].Path, len(undone.TakenBack), err)
	// Output:
	// add hello.txt 1 true
	// delete hello.txt 1 <nil>
}
