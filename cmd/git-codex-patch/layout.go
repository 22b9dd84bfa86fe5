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

// clip cuts text down to width, and shows that it has.
func clip(text string, width int) string {
	if widthOf(text) <= width {
		return text
	}
	return string([]rune(text)[:max(0, width-len(ellipsis))]) + ellipsis
}

// fitList joins as many items as fit in width, and at least one, and counts the rest.
func fitList(items []string, width int) string {
	var fitting string
	for count := 1; count <= len(items); count++ {
		list := strings.Join(items[:count], ", ")
		if count > 1 && widthOf(list) > width {
			break
		}
		if count < len(items) {
			list += fmt.Sprintf(" and %d more", len(items)-count)
		}
		if count == 1 || widthOf(list) <= width {
			fitting = list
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
