package watch

import (
	"slices"
	"strings"

	"git-codex-patch/patch"
	"git-codex-patch/patch/fsfile"
	"git-codex-patch/patch/linediff"
)

// A formatter that is given a whole folder may run beside the user's typing, even in one file. So its part of a
// change is told by content: it has left the words as they were, on lines that applications own.

// piece is some lines of the old text, and those that have taken their place.
type piece struct {
	start        int // the number of its first old line, from 0
	old, updated []string
}

// formattedOwnLines returns t's old file with only the formatter's changes to owned lines, or nil if there are none.
func (c *Changes) formattedOwnLines(t patch.Transition, owned []bool) *fsfile.File {
	isEditedText := t.From == "" && linediff.HasRuns(t.Before) && linediff.HasRuns(t.After)
	if !c.watch.Command.Formats || !isEditedText {
		return nil
	}
	text, _ := t.Before.Text() // HasRuns has read it
	lines := slices.Collect(strings.Lines(text))
	runs, err := linediff.Runs(t.Before, t.After)
	if err != nil || len(owned) != len(lines) {
		return nil
	}
	taken := formattersPieces(piecesOf(text, runs), owned)
	if len(taken) == 0 {
		return nil
	}

	var formatted []string
	next := 0
	for _, p := range taken {
		formatted = append(formatted, lines[next:p.start]...)
		formatted = append(formatted, p.updated...)
		next = p.start + len(p.old)
	}
	formatted = append(formatted, lines[next:]...)
	// A last line that had no line break would run into one that is put after it.
	if slices.ContainsFunc(formatted[:max(len(formatted)-1, 0)], func(line string) bool { return !strings.HasSuffix(line, "\n") }) {
		return nil
	}
	return t.Before.Edited([]byte(strings.Join(formatted, "")), nil)
}

// formattersPieces picks those that touch only owned lines, and keep their words.
func formattersPieces(pieces []piece, owned []bool) []piece {
	pieces = slices.DeleteFunc(pieces, func(p piece) bool { return !p.isOwned(owned) })
	// Words may have gone from one piece to another, as when imports are sorted.
	if keepWords(pieces...) {
		return pieces
	}
	return slices.DeleteFunc(pieces, func(p piece) bool { return !keepWords(p) })
}

// isOwned counts new lines that replace nothing as owned if they have words, which must then have come from an owned line.
func (p piece) isOwned(owned []bool) bool {
	if len(p.old) > 0 {
		return !slices.Contains(owned[p.start:p.start+len(p.old)], false)
	}
	neighbours := owned[max(p.start-1, 0):min(p.start+1, len(owned))]
	return slices.Contains(neighbours, true) || !keepWords(p)
}

func keepWords(pieces ...piece) bool {
	words := wordBalance{}
	for _, p := range pieces {
		words.add(strings.Join(p.old, "\n"), -1)
		words.add(strings.Join(p.updated, "\n"), +1)
	}
	return len(words) == 0
}

// wordBalance has the words that one side has more often than the other.
type wordBalance map[string]int

// add returns how many words text has.
func (b wordBalance) add(text string, sign int) int {
	words := linediff.Words(text)
	for _, word := range words {
		b[word] += sign
		if b[word] == 0 {
			delete(b, word)
		}
	}
	return len(words)
}

// piecesOf cuts each run wherever both sides have had the same words, from its start and from its end.
func piecesOf(text string, runs []linediff.Run) (pieces []piece) {
	line, offset := 0, 0
	for _, run := range runs {
		line += linediff.Lines(fsfile.NewText(0, text[offset:run.From]))
		offset = run.From
		old := slices.Collect(strings.Lines(text[run.From:run.To]))
		updated := slices.Collect(strings.Lines(run.Added))

		start := line
		for _, size := range cutsOf(old, updated) {
			pieces = append(pieces, piece{start: start, old: old[:size.old], updated: updated[:size.updated]})
			start += size.old
			old = old[size.old:]
			updated = updated[size.updated:]
		}
	}
	return pieces
}

// pieceSize is so many lines of each side.
type pieceSize struct{ old, updated int }

func cutsOf(old, updated []string) []pieceSize {
	fromStart, rest := cutsFromStart(old, updated)
	fromEnd, middle := cutsFromStart(reversed(old[len(old)-rest.old:]), reversed(updated[len(updated)-rest.updated:]))
	if middle != (pieceSize{}) {
		fromStart = append(fromStart, middle)
	}
	return append(fromStart, reversed(fromEnd)...)
}

// cutsFromStart goes on for as long as the two sides have the same words, and returns how many lines are left.
func cutsFromStart(old, updated []string) (cuts []pieceSize, rest pieceSize) {
	for {
		size, found := firstCut(old, updated)
		if !found {
			return cuts, pieceSize{len(old), len(updated)}
		}
		cuts = append(cuts, size)
		old = old[size.old:]
		updated = updated[size.updated:]
	}
}

// firstCut finds the fewest lines at the start of each side that have the same words.
func firstCut(old, updated []string) (size pieceSize, found bool) {
	startsWithoutWords := func(lines []string) bool { return len(lines) > 0 && len(linediff.Words(lines[0])) == 0 }
	if startsWithoutWords(old) {
		size.old = 1
	}
	if startsWithoutWords(updated) {
		size.updated = 1
	}
	if size != (pieceSize{}) {
		return size, true
	}

	words := wordBalance{}
	lead := 0 // how many more words the old side has had
	for {
		switch {
		case lead <= 0 && size.old < len(old):
			lead += words.add(old[size.old], -1)
			size.old++
		case lead > 0 && size.updated < len(updated):
			lead -= words.add(updated[size.updated], +1)
			size.updated++
		default:
			return pieceSize{}, false
		}
		if len(words) == 0 {
			return size, true
		}
	}
}

func reversed[T string | pieceSize](list []T) []T {
	list = slices.Clone(list)
	slices.Reverse(list)
	return list
}
