package patch

import (
	"slices"
	"strings"

	"git-codex-patch/patch/internal/match"
)

// Some agents write a hunk for each edit. Splitting, searching and copying the file for each would take time in proportion
// to hunks times lines. So the file is kept open over such a series: every hunk is placed as usual, on the lines as
// the hunks before it have left them, and the bytes are made once.

// series is such an open file.
type series struct {
	old      *File
	doc      *document
	rules    policy
	revision *match.Revision
	isEdited bool // some hunk has applied, if only to convert the line endings
}

// openSeries returns nil for UTF-16, and for a file in which an edit could change how the rest is read: where a line ends, or whether it is binary.
func openSeries(old *File, hunks []*Hunk, rules policy) *series {
	doc, err := openDocument(old, rules)
	if err != nil || doc.utf16 != nil || doc.text.HasLoneCR() || strings.Contains(doc.text.Body(), "\x00") {
		return nil
	}
	var wanted []string
	for _, hunk := range hunks {
		wanted = appendSoughtLines(wanted, prepareChunks(hunk.Chunks, doc, rules))
	}
	return &series{old: old, doc: doc, rules: rules, revision: match.NewRevision(doc.text, wanted, rules.matching())}
}

// edit applies the chunks of one hunk. ok is false, and nothing has changed, if they have to be applied to the file's bytes.
func (s *series) edit(chunks []Chunk, rules policy) (result edited, ok bool) {
	for _, chunk := range chunks {
		if slices.ContainsFunc(chunk.Lines, s.mayChangeReading) {
			return edited{}, false
		}
	}
	replacements, result := s.doc.decide(s.revision.Text(), chunks, rules)
	if slices.ContainsFunc(replacements, s.mayChangeEndings) {
		return edited{}, false
	}
	for _, change := range slices.Backward(replacements) {
		s.revision.Replace(change.start, change.count, textsWithout(Removed, change.lines))
	}
	s.isEdited = s.isEdited || len(result.errs) == 0
	result.file = s.old
	return result, true
}

// mayChangeReading is true of an added line that would be read as two or as binary, or whose encoding the removed lines have a say in.
func (s *series) mayChangeReading(line Line) bool {
	if line.Kind != Added {
		return false
	}
	return strings.ContainsAny(line.Text, "\r\n\x00") || !match.IsASCII(line.Text) && !s.doc.isUTF8()
}

// mayChangeEndings is true at the first line, whose ending the added lines copy, and at a last line that has none.
func (s *series) mayChangeEndings(change replacement) bool {
	isAtEnd := change.end() == s.revision.Text().Len()
	return change.start == 0 || isAtEnd && (change.noFinalNewline || !s.doc.text.IsTerminated())
}

// close returns the file after all the hunks so far.
func (s *series) close() *File {
	if !s.isEdited {
		return s.old
	}
	var replacements []replacement
	for _, change := range s.revision.Changes() {
		lines := make([]Line, len(change.Added))
		for i, text := range change.Added {
			lines[i] = Line{Kind: Added, Text: text}
		}
		replacements = append(replacements, replacement{start: change.Start, count: change.Count, lines: lines})
	}
	return s.old.Edited(render(s.doc, replacements, s.rules))
}
