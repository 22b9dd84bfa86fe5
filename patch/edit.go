package patch

// edited is the outcome of applying the chunks of one hunk to one file.
type edited struct {
	file  *File    // nil if there are errors
	notes []string // on what worked only loosely
	errs  Errors
}

func failedEdit(err *Error) edited { return edited{errs: Errors{err}} }

// edit applies chunks to old. It places every chunk in the old content, and only then computes the new.
func edit(old *File, chunks []Chunk, rules policy) edited {
	doc, err := openDocument(old, rules)
	if err != nil {
		return failedEdit(err)
	}
	if err := doc.checkEncodings(chunks); err != nil {
		return failedEdit(err)
	}

	p := newPlacer(doc.text, prepareChunks(chunks, doc, rules), rules)
	placed, errs := p.placeAll()
	if len(errs) > 0 {
		return edited{errs: errs}
	}
	replacements, notes, err := p.replacementsFor(placed.places)
	if err != nil {
		return failedEdit(err)
	}
	if placed.reordered {
		notes = append(notes, "the chunks were out of order or overlapping; each had only one possible place")
	}

	data, spans, encodeErr := render(doc, replacements, rules)
	if encodeErr != nil {
		return failedEdit(ioError("encode as UTF-16", encodeErr))
	}
	return edited{file: old.Edited(data, spans), notes: notes}
}
