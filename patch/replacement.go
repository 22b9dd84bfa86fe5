package patch

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"git-codex-patch/patch/internal/match"
)

// replacement puts the added ones of lines in the place of count lines of the file from line start.
type replacement struct {
	start, count   int
	lines          []Line
	noFinalNewline bool   // if it ends the file, its last added line gets no terminator
	chunk          *chunk // that it comes from
}

// end returns the line after those that r removes.
func (r replacement) end() int { return r.start + r.count }

// replacementsFor turns places into replacements in file order, and notes which chunks matched only loosely.
func (p *placer) replacementsFor(places []place) ([]replacement, []string, *Error) {
	var replacements []replacement
	loose := looseMatches{}
	for _, placed := range places {
		adjusted := reindented{lines: placed.chunk.lines}
		if p.rules.reindents && placed.tier >= match.OuterSpace {
			var err *Error
			adjusted, err = reindent(placed, p.text)
			if err != nil {
				return nil, nil, err
			}
		}
		loose.add(placed.chunk, placed.tier, adjusted.note)
		if p.rules.refusesRepeats {
			if err := p.checkNotApplied(placed, adjusted); err != nil {
				return nil, nil, err
			}
		}
		replacements = append(replacements, placed.replacements(adjusted.lines)...)
	}

	// An insertion comes before a removal that starts on the same line.
	slices.SortStableFunc(replacements, func(a, b replacement) int {
		return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(a.count, b.count))
	})
	if err := checkNoOverlap(replacements); err != nil {
		return nil, nil, err
	}
	return replacements, loose.notes(), nil
}

// replacements turns lines, the chunk's own or a reindented copy, into one replacement
// for each run of changed lines. Context is in none of them, so it keeps the file's bytes.
func (p place) replacements(lines []Line) []replacement {
	var all []replacement
	start := p.start
	for len(lines) > 0 {
		if lines[0].Kind == Context {
			start++
			lines = lines[1:]
			continue
		}
		length := indexOfKind(lines, Context)
		if length < 0 {
			length = len(lines)
		}
		run := replacement{start: start, lines: lines[:length], chunk: p.chunk}
		for _, line := range run.lines {
			if line.Kind == Removed {
				run.count++
			}
		}
		addsLines := run.count < length
		run.noFinalNewline = addsLines && p.chunk.source.NoFinalNewline

		all = append(all, run)
		start = run.end()
		lines = lines[length:]
	}
	return all
}

func checkNoOverlap(sorted []replacement) *Error {
	for i := 1; i < len(sorted); i++ {
		earlier, later := sorted[i-1], sorted[i]
		if later.start < earlier.end() {
			message := fmt.Sprintf("the chunk falls among lines that chunk %d removes", earlier.chunk.number)
			return later.chunk.fail(CodeAmbiguous, message).hint("merge the two chunks")
		}
	}
	return nil
}

// looseMatches lists the numbers of chunks under the words for how they matched.
type looseMatches map[string][]int

// add passes over a chunk that has matched exactly.
func (l looseMatches) add(c *chunk, tier match.Tier, indentNote string) {
	var how string
	switch {
	case c.rescue != nil:
		how = "matched " + c.rescue.how
	case tier > match.Exact:
		how = "matched " + tier.String()
	default:
		return
	}
	if indentNote != "" {
		how += "; " + indentNote
	}
	l[how] = append(l[how], c.number)
}

// notes returns one sentence for each way of matching.
func (l looseMatches) notes() []string {
	var notes []string
	for _, how := range slices.Sorted(maps.Keys(l)) {
		noun := "chunk "
		if len(l[how]) > 1 {
			noun = "chunks "
		}
		notes = append(notes, noun+listNumbers(l[how])+" "+how)
	}
	return notes
}
