package patch_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/go-git/go-billy/v5/memfs"
	"github.com/go-git/go-billy/v5/util"

	"git-codex-patch/patch"
)

func ExampleApply() {
	fsys := memfs.New()
	if err := util.WriteFile(fsys, "colours.txt", []byte("red\ngreen\nblue\n"), 0o644); err != nil {
		log.Fatal(err)
	}
	p, err := patch.Parse([]byte(`*** Begin Patch
*** Update File: colours.txt
-green
+lime
*** Delete File: shapes.txt
*** End Patch`))
	if err != nil {
		log.Fatal(err)
	}

	delta, err := patch.Apply(context.Background(), fsys, p, patch.Options{})
	for _, change := range delta.Changes {
		diff, _ := patch.Unified(change.Old, change.New, 1)
		fmt.Print(change.Op, " ", change.Path, "\n", diff)
	}
	if failure := (*patch.Error)(nil); errors.As(err, &failure) {
		fmt.Println(failure.Code, "in hunk", failure.Hunk)
	}
	// Output:
	// update colours.txt
	// @@ -1,3 +1,3 @@
	//  red
	// -green
	// +lime
	//  blue
	// missing-file in hunk 2
}
