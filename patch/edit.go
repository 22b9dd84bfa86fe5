package patch

import "git-codex-patch/patch/internal/match"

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
	replacements, result := doc.decide(doc.text, chunks, rules)
	if len(result.errs) > 0 {
		return result
	}
	data, spans := render(doc, replacements, rules)
	if doc.utf16 != nil {
		encoded, err := doc.utf16.NewEncoder().Bytes(data)
		if err != nil {
			return failedEdit(ioError("encode as UTF-16", err))
		}
		data, spans = encoded, nil
	}
	result.file = old.Edited(data, spans)
	return result
}

// decide returns what chunks replace in text, which is that of d or a revision of it. The result has all but the file.
func (d *document) decide(text *match.Text, chunks []Chunk, rules policy) ([]replacement, edited) {
	if err := d.checkEncodings(chunks); err != nil {
		return nil, failedEdit(err)
	}
	p, placed, errs := placeChunks(text, prepareChunks(chunks, d, rules), rules)
	if len(errs) > 0 {
		return nil, edited{errs: errs}
	}
	found, err := p.findDamage(placed.places)
	if err != nil {
		return nil, failedEdit(err)
	}
	replacements, notes, err := p.replacementsFor(placed.places)
	if err != nil {
		return nil, edited{errs: Errors{err}, damage: found}
	}
	if placed.reordered {
		notes = append(notes, "the chunks were out of order or overlapping; each had only one possible place")
	} else if rules.weighsPlaces {
		notes = append(notes, p.nearestNotes(placed.places)...)
	}
	return replacements, edited{notes: notes, damage: found}
}
