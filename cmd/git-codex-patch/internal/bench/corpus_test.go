package bench

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode/utf8"

	"git-codex-patch/gitfs/gittest"
)

// corpus is real source text that every machine with Go has: its standard library.
var corpus = sync.OnceValue(func() (lines []string) {
	root, err := gittest.UserCommand(".", "go", "env", "GOROOT").Output()
	if err == nil {
		err = filepath.WalkDir(filepath.Join(strings.TrimSpace(string(root)), "src")+"/", func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() || !strings.HasSuffix(path, ".go") {
				return err
			}
			content, err := os.ReadFile(path)
			if text := string(content); isPlain(text) && !strings.Contains(text, "DO NOT EDIT") {
				lines = append(lines, gittest.Lines(text)...)
			}
			return err
		})
	}
	if err != nil {
		panic(err)
	}
	return lines
})

func isPlain(text string) bool {
	return utf8.ValidString(text) && !strings.ContainsAny(text, "\r\x00\uFEFF") && strings.HasSuffix(text, "\n")
}

var scale = gittest.Rounds("SCALE", 1)

// shape is a repository and a patch for it.
type shape struct {
	files, lines   int // in the repository, and in each file
	edited, chunks int
	trailingSpace  bool // the files have it and the patch does not
	linux          bool // use $LINUX if it is set
}

var (
	small    = shape{files: 300, lines: 300, edited: 1, chunks: 3}
	large    = shape{files: 78655, lines: 30, edited: 3, chunks: 3, linux: true}
	many     = shape{files: 1000, lines: 930, edited: 1000, chunks: 3}
	long     = shape{files: 1, lines: 200000, edited: 1, chunks: 2000}
	trailing = shape{files: 1, lines: 200000, edited: 1, chunks: 2000, trailingSpace: true}
)

func (s shape) scaled() shape {
	switch {
	case s.files == 1:
		s.lines, s.chunks = s.lines*scale, s.chunks*scale
	case s.edited == s.files:
		s.files, s.edited = s.files*scale, s.edited*scale
	default:
		s.files *= scale
	}
	return s
}

// workload is a shape on disk.
type workload struct {
	*gittest.Repo
	base, tree  string // the commit before, and the tree after
	patch, diff string // files
	originals   gittest.Files
	paths       []string
	packs       []string
	bytes       int // of the patch, the touched files and the index
}

func newWorkload(b *testing.B, s shape) *workload {
	s = s.scaled()
	random := rand.New(rand.NewPCG(uint64(gittest.Rounds("SEED", 1)), 0))
	w := &workload{Repo: gittest.Folder(b), originals: gittest.Files{}}
	if source := os.Getenv("LINUX"); s.linux && source != "" && scale == 1 {
		w.Git("clone", "-q", source, ".")
	} else {
		w.generate(random, s)
	}
	names := strings.Fields(w.Git("ls-files", "*.c", "*.go"))
	random.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })

	var hunks []string
	for _, name := range names {
		content := w.Read(name)
		lines := gittest.Lines(content)
		if !isPlain(content) || len(lines) < 10*s.chunks {
			continue
		}
		edits := gittest.SpreadEdits(random, lines, s.chunks)
		w.Write(gittest.Files{name: gittest.Edited(lines, edits)})
		if s.trailingSpace {
			lines = gittest.Lines(strings.ReplaceAll(content, " \n", "\n"))
		}
		hunks = append(hunks, gittest.Update(name, "", gittest.Chunks(lines, edits)))
		w.originals[name], w.paths, w.bytes = content, append(w.paths, name), w.bytes+len(content)
		if len(hunks) == s.edited {
			break
		}
	}
	patch := gittest.Envelope(hunks...)
	w.patch, w.diff = w.Path("../change.patch"), w.Path("../change.diff")
	w.Write(gittest.Files{"../change.patch": patch, "../change.diff": w.Git("diff")})
	w.base = strings.TrimSpace(w.Git("rev-parse", "HEAD"))
	w.packs, _ = filepath.Glob(w.Path(".git/objects/pack/*"))
	w.Git("add", "-u")
	w.tree = w.Git("write-tree")
	w.bytes += len(patch) + len(w.Read(".git/index"))
	// Files of the same second as the index make git reread them, whoever runs.
	time.Sleep(time.Second)
	return w
}

func (w *workload) generate(random *rand.Rand, s shape) {
	text := corpus()
	for i := range s.files {
		var content strings.Builder
		for n, start := 0, random.IntN(len(text)); n < s.lines; n++ {
			line := text[(start+n)%len(text)]
			if lap := n / len(text); lap > 0 { // a file that repeats itself has no place for a first chunk
				line = strings.TrimSuffix(line, "\n") + fmt.Sprintln(" //", lap)
			}
			if s.trailingSpace {
				line = strings.TrimRight(line, " \t\n") + " \n"
			}
			content.WriteString(line)
		}
		w.Write(gittest.Files{fmt.Sprintf("area%d/package%d/source_file_%d.go", i/400, i/16, i): content.String()})
	}
	w.Write(gittest.Files{".gitattributes": "*.go diff=golang\n", ".gitignore": "*.o\n"})
	w.Git("init", "-q")
	w.CommitAll()
	w.Git("gc", "-q")
}

// reset puts everything back, and removes the objects and records of the last run.
func (w *workload) reset() {
	w.Write(w.originals)
	past := time.Now().Add(-time.Hour)
	for _, name := range w.paths {
		gittest.Must(w, os.Chtimes(w.Path(name), past, past))
	}
	w.Git("reset", "-q", w.base)
	w.Git("pack-refs", "--all")
	loose, _ := filepath.Glob(w.Path(".git/objects/??"))
	packs, _ := filepath.Glob(w.Path(".git/objects/pack/*"))
	records, _ := filepath.Glob(w.Path(".git/codex-patch/records/*/*"))
	for _, name := range slices.Concat(loose, packs, records, []string{w.Path(".git/logs/HEAD"), w.Path(".git/logs/refs/heads")}) {
		if !slices.Contains(w.packs, name) {
			gittest.Must(w, os.RemoveAll(name))
		}
	}
}
