package claims

import "strings"

// An editor or a checkout may turn a whole file from LF to CRLF, or back. That is nobody's edit of a line.
// So a weave keeps to the worktree's line endings, and each tree gets its own back.

// ending is how the lines of a text end.
type ending string

const (
	noEnding ending = "" // it has no line break, or both kinds
	lf       ending = "\n"
	crlf     ending = "\r\n"
)

func endingOf(texts ...string) ending {
	var breaks, withCR int
	for _, text := range texts {
		breaks += strings.Count(text, "\n")
		withCR += strings.Count(text, "\r\n")
	}
	switch {
	case breaks == 0:
		return noEnding
	case withCR == 0:
		return lf
	case withCR == breaks:
		return crlf
	}
	return noEnding
}

// isOtherThan is false unless both are known.
func (e ending) isOtherThan(other ending) bool {
	return e != other && e != noEnding && other != noEnding
}

// turnedInto returns text, all of whose lines end in e, with other endings.
func (e ending) turnedInto(other ending, text string) string {
	return strings.ReplaceAll(text, string(e), string(other))
}

// ending goes by every line that the file has had, so it is unknown once a patch has changed endings.
func (w *weave) ending() ending {
	return endingOf(keysOf(w.lines, func(text string) string { return text })...)
}

// withCommonEnding returns t's text with the endings of the weave, after giving the weave those of the worktree.
func (w *weave) withCommonEnding(t Tree, text string) string {
	ours, theirs := w.ending(), endingOf(text)
	if !ours.isOtherThan(theirs) {
		return text
	}
	w.wasConverted = true
	if t != Worktree {
		return theirs.turnedInto(ours, text)
	}
	for _, l := range w.lines {
		l.text = ours.turnedInto(theirs, l.text)
	}
	return text
}

// otherEndingIn returns the endings of t's file if the weave has others, and otherwise none.
func (f *File) otherEndingIn(t Tree) ending {
	if !f.weave.wasConverted {
		return noEnding
	}
	text, _ := f.trees.texts.of(f.version(t)) // a file that cannot be read has none
	if theirs := endingOf(text); theirs.isOtherThan(f.weave.ending()) {
		return theirs
	}
	return noEnding
}

// hasOwnEndings reports whether git would see the worktree's line endings as a change of t's file.
func (f *File) hasOwnEndings(t Tree) bool {
	return f.otherEndingIn(t) != noEnding && !f.trees.ignoresCR()
}
