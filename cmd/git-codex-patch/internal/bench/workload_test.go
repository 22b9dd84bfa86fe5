package bench

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"git-codex-patch/gitfs/gittest"
)

// scale multiplies the size of every shape.
var scale = gittest.Rounds("SCALE", 1)

// shape is the size of a repository and of a patch for it.
type shape struct {
	name          string
	files         int  // in the repository
	lines         int  // in each file
	edited        int  // files in the patch
	chunks        int  // in each of those
	trailingSpace bool // the files have it and the patch does not
	linux         bool // use $LINUX if it is set
	separate      bool // each chunk is a hunk of its own
	initFlags     []string
}

var (
	small    = shape{name: "small", files: 300, lines: 300, edited: 1, chunks: 3}
	large    = shape{name: "large", files: 78655, lines: 30, edited: 3, chunks: 3, linux: true}
	many     = shape{name: "many", files: 1000, lines: 930, edited: 1000, chunks: 3}
	long     = shape{name: "long", files: 1, lines: 200000, edited: 1, chunks: 2000}
	trailing = shape{name: "trailing", files: 1, lines: 200000, edited: 1, chunks: 2000, trailingSpace: true}
	separate = shape{name: "separate", files: 1, lines: 200000, edited: 1, chunks: gittest.Rounds("HUNKS", 200), separate: true}
)

// scaled grows the dimension that the shape is about.
func (s shape) scaled() shape {
	switch {
	case s.files == 1:
		s.lines *= scale
		s.chunks *= scale
	case s.edited == s.files:
		s.files *= scale
		s.edited *= scale
	default:
		s.files *= scale
	}
	return s
}

// workload is a shape on disk: a repository, and what is to be done to it.
type workload struct {
	*gittest.Repo
	base      string        // the commit before the patch
	tree      string        // the tree after it
	patch     string        // the file that holds the patch
	diff      string        // the file that holds the same as a git diff
	originals gittest.Files // the touched files before the patch
	paths     []string      // their names, in the patch's order
	packs     []string      // the pack files that were there from the start
	bytes     int           // of the patch, the touched files and the index

	edits      map[string][]gittest.Edit // what the patch does to each touched file
	eachRound  string                    // a script to run after each reset
	keepsPeers bool                      // whether they also run at a larger scale
}

func newWorkload(b *testing.B, s shape) *workload {
	s = s.scaled()
	random := rand.New(rand.NewPCG(uint64(gittest.Rounds("SEED", 1)), 0))
	w := &workload{Repo: gittest.Folder(b), originals: gittest.Files{}, edits: map[string][]gittest.Edit{}}
	linux := os.Getenv("LINUX")
	if s.linux && linux != "" && scale == 1 {
		w.Git("clone", "-q", linux, ".")
	} else {
		w.generate(random, s)
	}
	if _, err := os.Stat(w.Path(".git")); err != nil || s.initFlags != nil {
		w.Shell("rm -rf .git; git init -q " + strings.Join(s.initFlags, " ") + "; git add -Af; git commit -qm base; git gc -q")
	}
	w.base = strings.TrimSpace(w.Git("rev-parse", "HEAD"))
	w.packs = w.glob(".git/objects/pack/*")

	patch := w.editFiles(random, s)
	w.patch = w.Path("../change.patch")
	w.diff = w.Path("../change.diff")
	w.Write(gittest.Files{"../change.patch": patch, "../change.diff": w.Git("diff")})
	w.Git("add", "-u")
	w.tree = w.Git("write-tree")
	w.bytes += len(patch) + len(w.Read(".git/index"))
	// Files of the same second as the index make git reread them, whoever runs.
	time.Sleep(time.Second)
	return w
}

// generate writes the files of the shape.
func (w *workload) generate(random *rand.Rand, s shape) {
	const filesInArea, filesInPackage = 400, 16
	text, err := corpus()
	gittest.Must(w, err)
	for i := range s.files {
		name := fmt.Sprintf("area%d/package%d/source_file_%d.go", i/filesInArea, i/filesInPackage, i)
		w.Write(gittest.Files{name: excerpt(text, random.IntN(len(text)), s)})
	}
	w.Write(gittest.Files{".gitattributes": "*.go diff=golang\n", ".gitignore": "*.o\n"})
}

// editFiles edits files that it picks at random, and returns the patch that does the same.
func (w *workload) editFiles(random *rand.Rand, s shape) string {
	const leastLinesForChunk = 10
	names := strings.Fields(w.Git("ls-files", "*.c", "*.go"))
	random.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })

	var hunks []string
	for _, name := range names {
		content := w.Read(name)
		lines := gittest.Lines(content)
		if !isPlain(content) || len(lines) < leastLinesForChunk*s.chunks {
			continue
		}
		edits := gittest.SpreadEdits(random, lines, s.chunks)
		if s.separate {
			edits = atUniqueLines(lines, edits)
		}
		w.Write(gittest.Files{name: gittest.Edited(lines, edits)})
		if s.trailingSpace {
			lines = gittest.Lines(strings.ReplaceAll(content, " \n", "\n"))
		}
		hunk := gittest.Update(name, "", gittest.Chunks(lines, edits))
		if s.separate {
			header := gittest.Update(name, "", "")
			hunk = strings.TrimPrefix(strings.ReplaceAll(hunk, "\n@@\n", "\n"+header+"@@\n"), header)
		}
		hunks = append(hunks, hunk)
		w.originals[name] = content
		w.edits[name] = edits
		w.paths = append(w.paths, name)
		w.bytes += len(content)
		if len(hunks) == s.edited {
			break
		}
	}
	return gittest.Envelope(hunks...)
}

// atUniqueLines moves each edit on to a line that the file has once, so that it needs no earlier chunk to go by. It drops one that finds none before the next.
func atUniqueLines(lines []string, edits []gittest.Edit) (moved []gittest.Edit) {
	counts := map[string]int{}
	for _, line := range lines {
		counts[line]++
	}
	for i, edit := range edits {
		end := len(lines)
		if i+1 < len(edits) {
			end = edits[i+1].Start
		}
		if ahead := slices.IndexFunc(lines[edit.Start:end], func(line string) bool { return counts[line] == 1 }); ahead >= 0 {
			edit.Start += ahead
			moved = append(moved, edit)
		}
	}
	return moved
}

// reset puts everything back, and removes the objects, records and reflogs of the last run.
func (w *workload) reset() {
	w.Write(w.originals)
	past := time.Now().Add(-time.Hour)
	for _, name := range w.paths {
		gittest.Must(w, os.Chtimes(w.Path(name), past, past))
	}
	w.Git("reset", "-q", w.base)
	w.Git("pack-refs", "--all")
	leftovers := slices.Concat(
		w.glob(".git/objects/??"),
		w.glob(".git/objects/pack/*"),
		w.glob(".git/codex-patch/records/*/*"),
		w.glob(".git/codex-patch/watched/*"),
		[]string{w.Path(".git/logs/HEAD"), w.Path(".git/logs/refs/heads")},
	)
	for _, name := range leftovers {
		if !slices.Contains(w.packs, name) {
			gittest.Must(w, os.RemoveAll(name))
		}
	}
	if w.eachRound != "" {
		w.Shell(w.eachRound)
	}
}

func (w *workload) glob(pattern string) []string {
	names, err := filepath.Glob(w.Path(pattern))
	gittest.Must(w, err)
	return names
}
