package gitfs

import (
	"maps"
	"slices"

	"git-codex-patch/gitfs/internal/record"
)

// Reversal is an undo that has changed what one of an agent's applications left in the files.
type Reversal struct {
	// Turn and Prompt are those of the application.
	Turn   int
	Prompt string
	// Paths are its files that the undo has changed.
	Paths []string
	// IsRedo is set if the application's edits were brought back.
	IsRedo bool
}

// reversalsSince returns those of the applications with a label, by the undos after the record
// with the id told, oldest first. An undo that was itself undone meanwhile is not worth telling.
func reversalsSince(journal record.Journal, told int, label string) (reversals []Reversal) {
	undos := map[int]*record.Record{}
	for ref := range journal.Refs() {
		if ref.ID <= told {
			break
		}
		if rec, _ := ref.Read(); rec != nil && rec.Undoes != 0 { // a damaged record is for the user's commands to report
			undos[rec.ID] = rec
		}
	}
	newestFirst := slices.Sorted(maps.Keys(undos))
	slices.Reverse(newestFirst)
	for _, id := range newestFirst {
		undo := undos[id]
		switch {
		case undo == nil:
		case undos[undo.Undoes] != nil:
			delete(undos, undo.Undoes)
		default:
			reversals = append(reversalsBy(journal, undo, undo, label, false), reversals...)
		}
	}
	return reversals
}

// reversalsBy follows a chain of undos from link down to the applications. Each link turns the direction round.
func reversalsBy(journal record.Journal, undo, link *record.Record, label string, isRedo bool) (reversals []Reversal) {
	changed := map[string]bool{}
	for _, path := range undo.Paths() {
		changed[path] = true
	}
	for _, part := range link.UndoneParts() {
		rec, _ := journal.Find(part.ID) // it may have expired
		switch {
		case rec == nil || rec.ID >= link.ID:
		case rec.Undoes != 0:
			reversals = append(reversals, reversalsBy(journal, undo, rec, label, !isRedo)...)
		case rec.Label == label:
			paths := slices.DeleteFunc(rec.Paths(), func(path string) bool { return !changed[path] })
			reversals = append(reversals, Reversal{Turn: rec.Turn, Prompt: string(rec.Prompt), Paths: paths, IsRedo: isRedo})
		}
	}
	return reversals
}
