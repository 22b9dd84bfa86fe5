package linediff

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"git-codex-patch/patch/fsfile"
)

// MayContainEdits reports whether candidate, one descendant of base, may have taken in
// any of the edits that made edited, another. It allows for a formatter having
// reshaped or moved them on the way, and errs on the side of yes.
func MayContainEdits(base, edited, candidate *fsfile.File) bool {
	if edited.Equal(base) || candidate.Equal(base) {
		return false
	}
	if slices.ContainsFunc([]*fsfile.File{base, edited, candidate}, func(f *fsfile.File) bool { return f.IsLink() || f.IsBinary() }) {
		return true
	}
	edits, err := rewritesOf(base, edited)
	if err != nil {
		return true
	}
	changes, err := rewritesOf(base, candidate)
	if err != nil {
		return true
	}
	return anyCollides(edits, changes) || anyLineAddedByBoth(edits, changes)
}

// rewrite is some lines of the base, and what a descendant has in their place.
type rewrite struct {
	from, to     int // in the base
	old, updated string
}

func rewritesOf(base, descendant *fsfile.File) ([]rewrite, error) {
	texts, err := compare(base, descendant)
	rewrites := make([]rewrite, len(texts.spans))
	for i, span := range texts.spans {
		rewrites[i] = rewrite{from: span.OldFrom, to: span.OldTo, old: texts.removed(span), updated: texts.added(span)}
	}
	return rewrites, err
}

// wordsOf is what a formatter leaves of a text: its letters and digits, in lower case.
func wordsOf(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}

// Words returns the runs of letters and digits in text, in lower case.
func Words(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// HaveSameWords reports whether two texts differ only as a formatter's work does: in spaces, signs and the order of words.
func HaveSameWords(one, other *fsfile.File) bool {
	sortedWords := func(file *fsfile.File) []string {
		text, _ := file.Text() // HasRuns has read it
		return slices.Sorted(slices.Values(Words(text)))
	}
	return HasRuns(one) && HasRuns(other) && slices.Equal(sortedWords(one), sortedWords(other))
}

func (r rewrite) changesWords() bool { return wordsOf(r.old) != wordsOf(r.updated) }

// meets reports whether two rewrites share a line, or one inserts at the edge of the other.
func (r rewrite) meets(other rewrite) bool {
	if r.old == "" || other.old == "" {
		return r.from <= other.to && other.from <= r.to
	}
	return r.from < other.to && other.from < r.to
}

// anyCollides looks for a change in the place of an edit. A change that only
// reformats cannot hold an edit that brings other words.
func anyCollides(edits, changes []rewrite) bool {
	for _, change := range changes {
		for len(edits) > 0 && edits[0].to < change.from {
			edits = edits[1:]
		}
		onlyReformats := !change.changesWords()
		for _, edit := range edits {
			if edit.from > change.to {
				break
			}
			if !change.meets(edit) {
				continue
			}
			if !onlyReformats || !edit.changesWords() {
				return true
			}
		}
	}
	return false
}

// anyLineAddedByBoth finds an edit that was moved elsewhere, as when imports are sorted.
func anyLineAddedByBoth(edits, changes []rewrite) bool {
	edited := netLines(edits, wordsOf)
	for words, count := range netLines(changes, wordsOf) {
		if words != "" && count > 0 && edited[words] > 0 {
			return true
		}
	}
	return false
}

// netLines counts, by a key, the lines that rewrites add less those that they remove.
func netLines(rewrites []rewrite, keyOf func(line string) string) map[string]int {
	counts := map[string]int{}
	for _, r := range rewrites {
		for line := range strings.Lines(r.updated) {
			counts[keyOf(line)]++
		}
		for line := range strings.Lines(r.old) {
			counts[keyOf(line)]--
		}
	}
	return counts
}

// HasMostEdits reports whether candidate has gained and lost most of the lines that edited has, both against
// base, whatever else has happened to it. base may be nil. It is true if edited has the very lines of base.
func HasMostEdits(base, edited, candidate *fsfile.File) bool {
	if edited.Equal(candidate) {
		return true
	}
	if !HasRuns(edited) || !HasRuns(candidate) {
		return false
	}
	edits, editsErr := rewritesOf(base, edited)
	changes, changesErr := rewritesOf(base, candidate)
	if editsErr != nil || changesErr != nil {
		return false
	}
	withoutEnding := func(line string) string { return strings.TrimRight(line, "\r\n") }
	actual := netLines(changes, withoutEnding)
	planned, made := 0, 0
	for line, count := range netLines(edits, withoutEnding) {
		sign := cmp.Compare(count, 0)
		planned += sign * count
		made += max(0, min(sign*count, sign*actual[line]))
	}
	return 2*made > planned || edited.Equal(base)
}
