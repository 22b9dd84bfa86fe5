package main

import (
	"encoding/json"
	"strings"
	"unicode"

	"git-codex-patch/gitfs"
	"git-codex-patch/gitfs/quote"
	"git-codex-patch/patch"
)

// opStyles has the letter of each kind of change, as in git status, and its colour.
var opStyles = map[patch.Op]struct {
	letter string
	colour colour
}{
	patch.Add:    {"A", green},
	patch.Update: {"M", yellow},
	patch.Delete: {"D", red},
	patch.Move:   {"R", cyan},
}

// printChanges prints a line for each file, such as "M f (+1 -1, not staged)".
func (o *output) printChanges(r *report) {
	r.countLines()
	for _, change := range r.Changes {
		o.printf("%s (%s)\n", o.describeChange(change.Op, change.From, change.Path), o.changeDetails(change))
	}
}

// describeChange gives "M f", or "R f -> g" for a move.
func (o *output) describeChange(op patch.Op, from, path string) string {
	style := opStyles[op]
	line := o.stdout.paint(style.colour, style.letter) + " "
	if from != "" {
		line += quote.Path(from) + " -> "
	}
	return line + quote.Path(path)
}

func (o *output) changeDetails(change reportedChange) string {
	details := "binary"
	if !change.Binary {
		details = o.stdout.paintCounts(lineCounts{change.Added, change.Removed})
	}
	if change.Overwritten {
		details += ", overwrites a file"
	}
	if !change.Staged && change.Reason != gitfs.NoStage {
		details += ", not staged"
	}
	return details
}

// printJSON prints the whole report as one object on one line.
func (o *output) printJSON(r *report) {
	r.countLines()
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = r.encode(encoder) // a report always encodes
	for _, character := range text.String() {
		// The encoder lets DEL and the C1 controls through to the terminal.
		if character != '\n' && unicode.IsControl(character) {
			o.printf(`\u%04x`, character)
		} else {
			_, _ = o.stdout.buffer.WriteRune(character)
		}
	}
}

// printDiff escapes only for a terminal or a pager; elsewhere the bytes must reach git apply as they are.
func (o *output) printDiff(text string) {
	if !o.stdout.reachesScreen() && !o.stdout.coloured {
		_, _ = o.stdout.buffer.WriteString(text)
		return
	}
	// A file's header runs from "diff" to the first "@@". Its "---" and "+++" are no changed lines.
	inHeader := false
	for line := range strings.Lines(text) {
		if strings.HasPrefix(line, "diff ") {
			inHeader = true
		} else if strings.HasPrefix(line, "@") {
			inHeader = false
		}
		shade := bold
		if !inHeader {
			shade = diffLineColour(line)
		}
		line = strings.TrimSuffix(line, "\n")
		if o.stdout.reachesScreen() {
			line = printableLine(line)
		}
		o.printf("%s\n", o.stdout.paint(shade, line))
	}
}

func diffLineColour(line string) colour {
	switch line[0] {
	case '+':
		return green
	case '-':
		return red
	case '@':
		return cyan
	default:
		return noColour
	}
}
