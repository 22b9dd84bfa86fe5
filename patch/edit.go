package patch

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"unicode/utf8"
)

// edited is the outcome of applying the chunks of one hunk to one file.
type edited struct {
	file  *File
	notes []string
	errs  Errors
}

func failedEdit(err *Error) edited { return edited{errs: Errors{err}} }

// edit locates every chunk in old, and only then computes the new content.
func edit(old *File, chunks []Chunk, rules policy) edited {
	opts := rules.opts
	if old.Size() > MaxFileSize {
		return failedEdit(newError(CodeTooLarge, fmt.Sprintf("the file is over the limit of %d GiB for an update", MaxFileSize>>30)))
	}
	data, readErr := old.Load()
	if readErr != nil {
		return failedEdit(ioError("read", readErr))
	}
	t, err := newText(data, !opts.Compat)
	if err == nil {
		err = checkEncodings(t, chunks)
	}
	if err != nil {
		return failedEdit(err)
	}
	p := newPlacer(t, chunks, opts)
	places, reordered, errs := p.placeAll()
	if len(errs) > 0 {
		return edited{errs: errs}
	}
	replacements, notes, err := p.replacementsFor(places)
	if err != nil {
		return failedEdit(err)
	}
	if reordered {
		notes = append(notes, "the chunks were out of order or overlapping; each had only one possible place")
	}
	data, spans, renderErr := t.render(replacements, opts)
	if renderErr != nil {
		return failedEdit(ioError("encode as UTF-16", renderErr))
	}
	return edited{file: old.Edited(data, spans), notes: notes}
}

// checkEncodings refuses to leave a file with UTF-8 in some lines and another encoding in others.
func checkEncodings(t *text, chunks []Chunk) *Error {
	var checked, fileIsUTF8 bool
	for i, c := range chunks {
		for _, line := range c.Lines {
			if line.Kind != Added || isASCII(line.Text) {
				continue
			}
			if !checked {
				checked, fileIsUTF8 = true, utf8.ValidString(t.body)
			}
			if utf8.ValidString(line.Text) == fileIsUTF8 {
				continue
			}
			err := patchNotUTF8()
			if !fileIsUTF8 {
				err = newError(CodeEncoding, "the file is not UTF-8, and the added line has non-ASCII UTF-8 text").
					hint("convert the file to UTF-8 first, or add only ASCII")
			}
			err.Chunk = i + 1
			return err.at(int(line.Number))
		}
	}
	return nil
}

func patchNotUTF8() *Error {
	return newError(CodeEncoding, "the added text is not UTF-8").hint("save the patch as UTF-8")
}

func (p *placer) replacementsFor(places []place) (all []replacement, notes []string, err *Error) {
	loose := map[string][]int{}
	for _, found := range places {
		lines, did := found.lines, ""
		t, _ := p.tierAt(found.old, found.start)
		if !p.opts.Compat && t >= outerSpace {
			if lines, did, err = p.reindent(found); err != nil {
				return nil, nil, err
			}
		}
		if t > exact {
			how := "matched " + t.String()
			if did != "" {
				how += "; " + did
			}
			loose[how] = append(loose[how], found.number)
		}
		if err := p.checkNotApplied(found, lines, t); err != nil {
			return nil, nil, err
		}
		all = append(all, found.replacements(lines, found.start)...)
	}
	slices.SortStableFunc(all, func(a, b replacement) int {
		return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(a.count, b.count))
	})
	for i := 1; i < len(all); i++ {
		if before := all[i-1]; all[i].start < before.start+before.count {
			return nil, nil, all[i].chunk.fail(CodeAmbiguous, fmt.Sprintf("the chunk falls among lines that chunk %d removes", before.chunk.number)).
				hint("merge the two chunks")
		}
	}
	for _, how := range slices.Sorted(maps.Keys(loose)) {
		noun := "chunk "
		if len(loose[how]) > 1 {
			noun = "chunks "
		}
		notes = append(notes, noun+listNumbers(loose[how])+" "+how)
	}
	return all, notes, nil
}

// checkNotApplied refuses an insertion whose whole new side already stands at its place.
func (p *placer) checkNotApplied(found place, lines []Line, t tier) *Error {
	if p.opts.Compat || p.opts.Force || found.has(Removed) || !found.has(Added) {
		return nil
	}
	start := found.start
	if firstContext := slices.IndexFunc(lines, func(line Line) bool { return line.Kind == Context }); firstContext >= 0 {
		start -= firstContext
	} else if len(found.anchors) == 0 || found.EndOfFile {
		start -= len(lines)
	}
	if start < 0 || start+len(lines) > p.text.len() {
		return nil
	}
	for i, line := range lines {
		looseness := trailingSpace
		if line.Kind == Context {
			looseness = max(t, looseness)
		}
		if p.key(line.Text, looseness) != p.key(p.text.line(start+i), looseness) {
			return nil
		}
	}
	err := found.fail(CodeAlreadyApplied, fmt.Sprintf("the chunk is already applied: its lines stand at line %d", start+1))
	err.NearestLine, err.Cause = start+1, CauseAlreadyApplied
	return err.hint("leave the chunk out, or use --force to add the lines a second time")
}
