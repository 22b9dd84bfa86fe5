package bench

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"unicode/utf8"

	"git-codex-patch/gitfs/gittest"
)

// corpus is real source text that every machine with Go has: the lines of its standard library.
var corpus = sync.OnceValues(readCorpus)

func readCorpus() ([]string, error) {
	goRoot, err := gittest.UserCommand(".", "go", "env", "GOROOT").Output()
	if err != nil {
		return nil, err
	}
	// The slash makes the walk enter src where that is a link, as on Debian.
	source := filepath.Join(strings.TrimSpace(string(goRoot)), "src") + "/"
	var lines []string
	err = filepath.WalkDir(source, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !strings.HasSuffix(path, ".go") {
			return err
		}
		content, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		text := string(content)
		isGenerated := strings.Contains(text, "DO NOT EDIT")
		if isPlain(text) && !isGenerated {
			lines = append(lines, gittest.Lines(text)...)
		}
		return nil
	})
	return lines, err
}

func isPlain(text string) bool {
	return utf8.ValidString(text) && !strings.ContainsAny(text, "\r\x00\uFEFF") && strings.HasSuffix(text, "\n")
}

// excerpt makes one file of the shape from the lines of text, beginning at start and wrapping round.
func excerpt(text []string, start int, s shape) string {
	var content strings.Builder
	for i := range s.lines {
		line := text[(start+i)%len(text)]
		// A file that repeats itself has no place for a first chunk, so later laps are numbered.
		lap := i / len(text)
		if lap > 0 {
			line = strings.TrimSuffix(line, "\n") + fmt.Sprintln(" //", lap)
		}
		if s.trailingSpace {
			line = strings.TrimRight(line, " \t\n") + " \n"
		}
		content.WriteString(line)
	}
	return content.String()
}
