package gitfs_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-git/go-billy/v5/osfs"

	"git-codex-patch/gitfs"
	"git-codex-patch/gitfs/gittest"
	"git-codex-patch/patch"
	"git-codex-patch/patch/folders"
)

// Several spellings each of a few files and folders, some of which are each other's.
var spellings = []string{
	"a", "A", "a/x", "A/X", "d/a", "D/a", "d/A", "D/b", "d", "e/f/g", "E/F/h",
	"caf\u00e9", "cafe\u0301", "CAF\u00c9", "\u00e9/n", "e\u0301/n",
}

// foldedFiles returns a worktree's files by their folded names.
func foldedFiles(r *gittest.Repo) files {
	folded := files{}
	for name, description := range r.Tree() {
		if description[0] != 'd' {
			folded[folders.Fold(name)] = description
		}
	}
	return folded
}

// The same patch with every name folded, on an ordinary disk, says what the files must come to.
func TestPropertyAFoldingDiskGivesWhatFoldedNamesGive(t *testing.T) {
	disk := gittest.FoldingDisk(t)
	eachSeed(t, 40, func(t *testing.T, seed int) {
		random := rand.New(rand.NewPCG(uint64(seed), 7))
		pick := func() string { return spellings[random.IntN(len(spellings))] }
		r, model := gittest.FolderOn(t, disk), gittest.Folder(t)
		r.Git("init", "-q")
		r.Git("config", "core.precomposeUnicode", fmt.Sprint(seed%3 == 0))
		for i := range 8 {
			name := pick()
			for repo, name := range map[*gittest.Repo]string{r: name, model: folders.Fold(name)} {
				_ = os.MkdirAll(filepath.Dir(repo.Path(name)), 0o755)
				_ = os.WriteFile(repo.Path(name), fmt.Appendln(nil, "file", i), 0o644) // a folder or a file may be in the way
			}
		}
		r.CommitAll()
		if seed%2 == 0 {
			// The user respells what git knows, and git takes no notice.
			r.Shell(`for name in a A d D e E; do if test -e $name; then mv $name x; mv x $(echo $name | tr a-zA-Z A-Za-z); fi; done`)
		}
		var hunks, foldedHunks []string
		for i := range 1 + random.IntN(4) {
			kind, name, to := random.IntN(4), pick(), pick()
			hunk := func(name, to string) string {
				return []string{
					gittest.Add(name, fmt.Sprintln("added", i)), gittest.Delete(name), gittest.Update(name, to, ""),
					gittest.Update(name, "", fmt.Sprintf("+line %d\n*** End of File\n", i)),
				}[kind]
			}
			hunks = append(hunks, hunk(name, to))
			foldedHunks = append(foldedHunks, hunk(folders.Fold(name), folders.Fold(to)))
		}
		start, index := foldedFiles(r), r.Git("ls-files", "--stage")
		t.Logf("%+q\n%s", hunks, index)

		opts := patch.Options{Force: true}
		want, _ := patch.Apply(t.Context(), osfs.New(model.Dir), gittest.Parse(t, gittest.Envelope(foldedHunks...)), opts)
		got, err := open(r).Apply(t.Context(), gittest.Parse(t, gittest.Envelope(hunks...)), gitfs.ApplyOptions{Options: opts})
		gittest.Equal(t, fmt.Sprint("the hunks left by ", err), fmt.Sprint(got.Pending), fmt.Sprint(want.Pending))
		gittest.Same(t, "applied", foldedFiles(r), foldedFiles(model))
		gittest.Equal(t, "what was left unstaged", fmt.Sprint(got.Unstaged, r.Git("diff", "--name-only")), "map[]")
		staged := strings.Split(folders.Fold(r.Git("ls-files", "-z")), "\x00")
		gittest.Equal(t, "the number of entries", len(staged)-1, len(foldedFiles(model)))

		if got.ID != gitfs.NoRecord {
			_, err = open(r).Undo(t.Context(), gitfs.UndoOptions{})
			gittest.Must(t, err)
		}
		gittest.Same(t, "undone", foldedFiles(r), start)
		gittest.Equal(t, "the index", r.Git("ls-files", "--stage"), index)
	})
}

// With nothing on the disk to go by, the plan takes the names for two, and writing finds out.
func TestTwoSpellingsInAnEmptyFolderDoNotOverwriteEachOther(t *testing.T) {
	r := gittest.FolderOn(t, gittest.FoldingDisk(t))
	p := gittest.Parse(t, gittest.Envelope(gittest.Add("n", "lower\n"), gittest.Add("N", "upper\n")))
	_, err := open(r).Apply(t.Context(), p, gitfs.ApplyOptions{})
	gittest.Equal(t, "the code", firstCode(err), patch.CodeExists)
	gittest.Equal(t, "the file", r.Shell("ls; cat n"), "n\nlower\n")
}
