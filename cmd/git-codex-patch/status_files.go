package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"git-codex-patch/gitfs"
)

const (
	mostFiles     = 12 // rows in the list of files
	widestAligned = 34 // a longer name pushes its own row to the right, and no other
	columnGap     = "  "
)

var stagingWords = map[gitfs.Extent]string{gitfs.None: "not staged", gitfs.Some: "partly staged", gitfs.All: "staged"}

// printFiles says whose lines each file holds.
func (s *statusScreen) printFiles(files []gitfs.FileStatus) {
	if len(files) == 0 {
		return
	}
	shown, folded := foldFiles(files)
	var nameWidth, countsWidth int
	for _, file := range shown {
		if width := widthOf(s.fileName(file)); width <= widestAligned {
			nameWidth = max(nameWidth, width)
		}
		countsWidth = max(countsWidth, widthOf(plainCounts(file)))
	}

	s.printHeading("Files")
	for _, file := range shown {
		style := opStyles[file.Op]
		name := s.fileName(file) + padding(s.fileName(file), nameWidth)
		counts := plainCounts(file)
		if !file.Binary {
			counts = s.paintCounts(lineCounts{file.Added, file.Removed})
		}
		counts += padding(plainCounts(file), countsWidth)
		s.printf("  %s %s  %s  %s\n", s.paint(style.colour, cmp.Or(style.letter, "?")), name, counts, s.describeFile(file))
	}
	s.printFoldedFiles(folded)
}

// foldFiles keeps the files with the user's own lines in sight before any other. Both lists are by path.
func foldFiles(files []gitfs.FileStatus) (shown, folded []gitfs.FileStatus) {
	mixed := countWithOwnLines(files)
	room := map[bool]int{true: mostFiles, false: mostFiles - mixed} // by OwnLines
	for _, file := range files {
		if room[file.OwnLines] > 0 {
			room[file.OwnLines]--
			shown = append(shown, file)
		} else {
			folded = append(folded, file)
		}
	}
	return shown, folded
}

func countWithOwnLines(files []gitfs.FileStatus) int {
	return len(slices.DeleteFunc(slices.Clone(files), func(file gitfs.FileStatus) bool { return !file.OwnLines }))
}

func (s *statusScreen) fileName(file gitfs.FileStatus) string {
	if file.From != "" {
		return s.here.name(file.From) + " -> " + s.here.name(file.Path)
	}
	return s.here.name(file.Path)
}

func plainCounts(file gitfs.FileStatus) string {
	if file.Binary {
		return "binary"
	}
	return lineCounts{file.Added, file.Removed}.String()
}

func (s *statusScreen) describeFile(file gitfs.FileStatus) string {
	remarks := []string{stagingWords[file.Staged]}
	if file.OwnLines {
		remarks = append(remarks, s.paint(cyan, "also your lines"))
	}
	if isRefused(file) {
		remarks = append(remarks, s.paint(red, "to decide"))
	}
	return strings.Join(remarks, ", ")
}

func (s *statusScreen) printFoldedFiles(folded []gitfs.FileStatus) {
	if len(folded) == 0 {
		return
	}
	whose := "none with your lines"
	if mixed := countWithOwnLines(folded); mixed > 0 {
		whose = s.paint(cyan, fmt.Sprint(mixed, " also with your lines"))
	}
	s.printf("  and %d more, %s ('git codex-patch show --stat')\n", len(folded), whose)
}
