package patch

import (
	"fmt"
	"strings"

	"git-codex-patch/patch/internal/fault"
	"git-codex-patch/patch/internal/garble"
	"git-codex-patch/patch/internal/lex"
	"git-codex-patch/patch/internal/match"
)

// diagnose returns an error for each failure. That of a miss says where the chunk comes closest, and why.
func (p *placer) diagnose(failures []*failure) Errors {
	p.matcher.ReleaseStrictIndexes() // a diagnosis compares only at the loosest tier
	d := diagnoser{text: p.text, matcher: p.rules.newMatcher(p.text, linesOfMisses(failures))}

	errs := make(Errors, len(failures))
	for i, failed := range failures {
		switch {
		case !failed.isMiss():
			errs[i] = failed.refusal
		case failed.anchor != nil:
			errs[i] = p.explainAnchor(failed)
		default:
			errs[i] = d.explainLines(failed)
		}
	}
	return errs
}

// linesOfMisses includes the added lines, which are sought to recognise a chunk that is already applied.
func linesOfMisses(failures []*failure) []string {
	texts := []string{""} // for all the blank lines
	for _, failed := range failures {
		if !failed.isMiss() {
			continue
		}
		for _, line := range failed.chunk.lines {
			if lex.IsBlank(line.Text) {
				continue
			}
			texts = append(texts, line.Text)
			for _, slip := range copyingSlips {
				if meant := slip.undo(line.Text); meant != line.Text {
					texts = append(texts, meant)
				}
			}
		}
	}
	return texts
}

// explainAnchor returns the error for an anchor that was not found.
func (p *placer) explainAnchor(miss *failure) *Error {
	anchor := miss.anchor
	subject := "the anchor " + fault.Excerpt(anchor.Text)
	err := miss.chunk.fail(CodeNotFound, subject+" is not in the file").at(anchor.Line)

	key := p.matcher.Key(anchor.Text, match.Folded)
	if above := p.matcher.Occurrences(key, match.Folded); len(above) > 0 {
		err.NearestLine = int(above[len(above)-1]) + 1
		err.Message = fmt.Sprintf("%s is not in the file after line %d", subject, miss.from)
		err.because(CauseOutOfOrder, "it stands above the previous chunk or anchor; put the chunks in file order")
		return err
	}

	err.because(CauseStale, "an anchor is a whole line copied from the file; copy one, or use a bare @@ with more context")
	line, ok := mostLike(p.text, p.matcher, anchor.Text, 0)
	if !ok {
		return err
	}
	if longer := p.linesStartingWith(key, miss.from); len(longer) > 1 {
		line = longer[0]
		err.Message = fmt.Sprintf("%s begins %d lines and is not a whole one", subject, len(longer))
	}
	err.NearestLine = line + 1
	err.Mismatch = &Mismatch{PatchLine: anchor.Line, FileLine: line + 1, Expected: anchor.Text, Actual: p.text.Line(line)}
	err.Cause, _ = explainDifference(key, p.matcher.KeyAt(line, match.Folded)) // the hint about anchors stays
	if garble.Explains(anchor.Text, p.text.Line(line)) {
		err.because(CauseGarbled, garbledHint)
	}
	return err
}

// mostLike returns the line of text that written is most likely meant for. ok is false if none has much in common with it.
func mostLike(text *match.Text, matcher *match.Matcher, written string, cursor int) (line int, ok bool) {
	if !match.IsASCII(written) || strings.Contains(written, "??") {
		garbled, skeleton := garble.NewLine(written), garble.Skeleton(written)
		for line := range text.Len() {
			if garbled.ComesFrom(text.Line(line)) && match.Likeness(skeleton, garble.Skeleton(text.Line(line))) >= match.NearMiss {
				return line, true
			}
		}
	}
	key := matcher.Key(written, match.Folded)
	line, ok = matcher.MostSimilar(key, cursor)
	return line, ok && areRelated(key, matcher.KeyAt(line, match.Folded))
}

// areRelated reports whether one line could be a version of the other.
func areRelated(want, got string) bool {
	return isBulletTakenForSign(want, got) || lex.HasWord(want) && match.Compare(want, got) != match.Unrelated
}

func isBulletTakenForSign(want, got string) bool { return got == "- "+want || got == "-"+want }
