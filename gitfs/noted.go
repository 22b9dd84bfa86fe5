package gitfs

import (
	"git-codex-patch/gitfs/internal/record"
	"git-codex-patch/gitfs/internal/stage"
	"git-codex-patch/patch"
)

// notedPatch is what another program was expected to do, beside what the worktree has now.
type notedPatch struct {
	expected []patch.Transition
	present  []*patch.File
}

func loadNoted(ws *workspace, rec *record.Record) (notedPatch, error) {
	expected, present, err := ws.recorder.Load(rec, "read the noted patch")
	return notedPatch{expected: expected, present: present}, err
}

// delta returns the expected transitions that have happened. base is the file that one was to be made from, and now is the one at its path.
func (n notedPatch) delta(hasHappened func(t patch.Transition, base, now *patch.File) (bool, error)) (patch.Delta, error) {
	changes := stage.NewChanges(n.expected)
	var happened []patch.Transition
	for i, t := range n.expected {
		base, now := t.Before, n.present[i]
		if source := changes.At(t.From); source != nil {
			base = source.Before
		}
		isThere, err := hasHappened(t, base, now)
		if err != nil {
			return patch.Delta{}, err
		}
		if now != nil && now.Equal(t.After) {
			t.After = t.After.WithStat(now.Stat)
		}
		if isThere {
			happened = append(happened, t)
		}
	}
	// A move whose source is still there comes out as an added file.
	return patch.NewDelta(happened), nil
}

// addAsFound adds rec, whose files are those of happened, to the journal.
func addAsFound(ws *workspace, rec *record.Record, happened []patch.Transition) error {
	// Codex drops the permissions of a file that it moves. Undo must not take that for the user's chmod.
	for i, t := range happened {
		if t.After != nil && t.After.Stat != nil {
			rec.Files[i].After.Permissions = record.PermissionsOf(t.After.Stat.Mode())
		}
	}
	return ws.recorder.Add(rec)
}
