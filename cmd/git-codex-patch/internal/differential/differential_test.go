// Package differential compares --compat with Codex's own apply_patch. Run it with make differential.
package differential

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"git-codex-patch/gitfs/gittest"
)

func TestMain(m *testing.M) { gittest.Main(m) }

// outcome applies patch to a folder of files, and describes the files afterwards and the program's exit status.
func outcome(t *testing.T, files gittest.Files, patch, program string, args ...string) (gittest.Files, error) {
	r := gittest.Folder(t)
	r.Write(files)
	cmd := r.Command(program, args...)
	cmd.Stdin = strings.NewReader(patch)
	err := cmd.Run()
	tree := r.Tree()
	// Folders do not count, since Codex leaves those that it empties.
	maps.DeleteFunc(tree, func(_, description string) bool { return strings.HasPrefix(description, "d") })
	tree["(error)"] = fmt.Sprint(err)
	return tree, err
}

func TestCompatAgainstCodex(t *testing.T) {
	codex := os.Getenv("CODEX")
	if codex == "" {
		t.Skip("set CODEX to Codex's executable, under the name apply_patch")
	}
	gittest.Equal(t, "the name of $CODEX, which is the whole agent under any other", filepath.Base(codex), "apply_patch")
	gittest.Install(t)
	rounds := gittest.Rounds("ROUNDS", 5000)
	applied := 0
	for seed := range rounds {
		files, patch := newGenerator(seed).generate()
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			want, err := outcome(t, files, patch, codex)
			if err == nil {
				applied++
			}
			got, _ := outcome(t, files, patch, "git-codex-patch", "apply", "--compat")
			gittest.Same(t, fmt.Sprintf("%q on %q", patch, files), got, want)
		})
	}
	gittest.Equal(t, "whether Codex applied any patch", applied > 0, true)
	t.Logf("%d patches, of which Codex applied %d in full", rounds, applied)
}
