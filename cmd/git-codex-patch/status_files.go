package main

import (
	"fmt"
	"slices"

	"git-codex-patch/gitfs"
)

const (
	mostFiles     = 12 // rows in the list of files
	narrowestName = 20
	columnGap     = "  "
)

var stagingWords = map[gitfs.Extent]string{gitfs.None: "not staged", gitfs.Some: "partly staged", gitfs.All: "staged"}

// printFiles says whose lines each file holds.
func (s *statusScreen) printFiles(files []gitfs.FileStatus) {
	if len(files) == 0 {
		return
	}
	shown, folded := foldFiles(files)
	var nameWidth, countsWidth, remarksWidth int
	plain := stream{} // without colours, for measuring
	for _, file := range shown {
		nameWidth = max(nameWidth, widthOf(s.fileName(file)))
		countsWidth = max(countsWidth, widthOf(plain.fileCounts(file)))
		remarksWidth = max(remarksWidth, widthOf(plain.fileRemarks(file)))
	}
	room := s.width - len("  M "+columnGap+columnGap) - countsWidth - remarksWidth
	nameWidth = min(nameWidth, max(narrowestName, room))

	s.printHeading("Files")
	for _, file := range shown {
		style := opStyles[file.Op]
		name := clipStart(s.fileName(file), nameWidth)
		name += padding(name, nameWidth)
		counts := s.fileCounts(file) + padding(plain.fileCounts(file), countsWidth)
		s.printf("  %s %s\n", s.paint(style.colour, style.letter), name+columnGap+counts+columnGap+s.fileRemarks(file))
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

func (s *stream) fileCounts(file gitfs.FileStatus) string {
	if file.Binary {
		return "binary"
	}
	return s.paintCounts(lineCounts{file.Added, file.Removed})
}

func (s *stream) fileRemarks(file gitfs.FileStatus) string {
	remarks := stagingWords[file.Staged]
	if isRefused(file) {
		remarks = s.paint(red, "to decide")
	}
	if file.OwnLines {
		remarks += ", " + s.paint(cyan, "also your lines")
	}
	return remarks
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
