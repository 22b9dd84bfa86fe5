package main

import (
	"fmt"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/term"
)

const ellipsis = "..."

// screenWidth is the terminal's. Under its own pager, git passes that on in COLUMNS.
func screenWidth() int {
	const usualWidth = 80
	if columns, ok := parsePositive(os.Getenv("COLUMNS")); ok {
		return columns
	}
	columns, _, err := term.GetSize(int(os.Stdout.Fd()))
	if err != nil || columns == 0 {
		return usualWidth
	}
	return columns
}

// widthOf takes each character for one column. text has no colours yet.
func widthOf(text string) int { return utf8.RuneCountInString(text) }

// padding is the spaces that make text as wide as width.
func padding(text string, width int) string { return strings.Repeat(" ", max(0, width-widthOf(text))) }

// clipStart is quote.Clip for a path, whose end says the most.
func clipStart(text string, width int) string {
	excess := widthOf(text) - width
	if excess <= 0 {
		return text
	}
	return ellipsis + string([]rune(text)[min(widthOf(text), excess+len(ellipsis)):])
}

// fitFiles joins as many names as fit in width, and counts the rest. The first is always there, if need be in part.
func fitFiles(names []string, width int) string {
	const shortestName = 16
	andMore := func(shown int) string {
		if shown == len(names) {
			return ""
		}
		return fmt.Sprintf(" and %d more", len(names)-shown)
	}
	if len(names) == 0 {
		return ""
	}
	fitting := clipStart(names[0], max(shortestName, width-len(andMore(1)))) + andMore(1)
	for shown := 2; shown <= len(names); shown++ {
		list := strings.Join(names[:shown], ", ")
		if widthOf(list) > width {
			break
		}
		if widthOf(list+andMore(shown)) <= width {
			fitting = list + andMore(shown)
		}
	}
	return fitting
}

// lineCounts is so many lines added and removed.
type lineCounts struct{ added, removed int }

func (c lineCounts) String() string { return fmt.Sprintf("+%d -%d", c.added, c.removed) }

func (s *stream) paintCounts(counts lineCounts) string {
	return s.paint(green, fmt.Sprint("+", counts.added)) + " " + s.paint(red, fmt.Sprint("-", counts.removed))
}
