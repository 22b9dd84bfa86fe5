package patch

// edited is the outcome of applying the chunks of one hunk to one file.
type edited struct {
	file  *File    // nil if there are errors
	notes []string // on what worked only loosely
	errs  Errors
	// damage is what the old lines show, even if there are errors. Repairing it may cure those.
	damage damageByChunk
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

	p, placed, errs := placeChunks(doc.text, prepareChunks(chunks, doc, rules), rules)
	if len(errs) > 0 {
		return edited{errs: errs}
	}
	var found damageByChunk
	if rules.repairs {
		if found, err = p.findDamage(placed.places); err != nil {
			return failedEdit(err)
		}
	}
	result := p.write(old, doc, placed)
	result.damage = found
	return result
}

// write computes the new content of old, whose lines are doc.
func (p *placer) write(old *File, doc *document, placed placement) edited {
	replacements, notes, err := p.replacementsFor(placed.places)
	if err != nil {
		return failedEdit(err)
	}
	if placed.reordered {
		notes = append(notes, "the chunks were out of order or overlapping; each had only one possible place")
	} else if p.rules.weighsPlaces {
		notes = append(notes, p.nearestNotes(placed.places)...)
	}

	data, spans, encodeErr := render(doc, replacements, p.rules)
	if encodeErr != nil {
		return failedEdit(ioError("encode as UTF-16", encodeErr))
	}
	return edited{file: old.Edited(data, spans), notes: notes}
}
