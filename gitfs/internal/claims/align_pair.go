package claims

import (
	"slices"

	"git-codex-patch/patch/linediff"
)

// This file tells the matcher what is known of a weave's lines, and corrects what it finds.

func mapped(texts []string, key func(string) string) []string {
	keys := make([]string, len(texts))
	for i, text := range texts {
		keys[i] = key(text)
	}
	return keys
}

func keysOf(lines []*line, key func(string) string) []string {
	keys := make([]string, len(lines))
	for i, l := range lines {
		keys[i] = key(l.text)
	}
	return keys
}

// slots tells the matcher what is known of lines.
func (a *alignment) slots(lines []*line) []slot {
	slots := make([]slot, len(lines))
	for i, l := range lines {
		slots[i] = slot{
			continues: i > 0 && l.cameAndWentWith(lines[i-1]),
			isEdit:    l.addedBy != nil,
			isLikely:  a.isLikely(l),
		}
	}
	return slots
}

// isLikely picks between lines that read the same, such as one that a patch removed and a later one wrote again.
func (a *alignment) isLikely(l *line) bool {
	if a.cannotHold(l) {
		return false
	}
	remover := l.lastRemover()
	return l.in(Worktree) || remover != nil && remover.isNewerThan[a.tree]
}

// cannotHold reports whether the tree is from before the line was written.
func (a *alignment) cannotHold(l *line) bool {
	return l.addedBy != nil && l.addedBy.isNewerThan[a.tree]
}

// match pairs the lines that the tree can hold. Then it looks among the rest for an edit that the tree has
// whole all the same: a patch may have written again what the user had deleted.
func (a *alignment) match(key func(string) string) {
	keys, textKeys := keysOf(a.old, key), mapped(a.texts, key)
	possible := slices.Clone(keys)
	for i, l := range a.old {
		if a.cannotHold(l) {
			possible[i] = "" // which no line of a text is
		}
	}
	a.partners = match(a.slots(a.old), possible, textKeys)

	for _, g := range gapsOf(a.partners, len(a.old)) {
		a.matchWholeEdits(g, keys, textKeys)
	}
}

func (a *alignment) matchWholeEdits(g gap, keys, textKeys []string) {
	for place := g.oldFrom; place < g.oldTo && g.from < g.to; place++ {
		l := a.old[place]
		if !a.cannotHold(l) || l.addedBy.added[0] != l {
			continue
		}
		lines := l.addedBy.added
		end := place + len(lines)
		if end > g.oldTo || !anyHasWords(lines) {
			continue
		}
		at := indexOfRun(textKeys[g.from:g.to], keys[place:end])
		if at < 0 {
			continue
		}
		for i := range lines {
			a.partners[g.from+at+i] = int32(place + i)
		}
		g.from += at + len(lines)
	}
}

// indexOfRun returns where texts first has all of run in a row, or -1.
func indexOfRun(texts, run []string) int {
	for i := 0; i+len(run) <= len(texts); i++ {
		if slices.Equal(texts[i:i+len(run)], run) {
			return i
		}
	}
	return -1
}

// dropStrayPunctuation undoes the matches by which an edit would seem to be there for the sake of a brace alone.
func (a *alignment) dropStrayPunctuation() {
	isShown := map[*Edit]bool{}
	for _, place := range a.partners {
		if place != linediff.NoLine && hasWords(a.old[place].text) {
			isShown[a.old[place].addedBy] = true
		}
	}
	for i, place := range a.partners {
		if place == linediff.NoLine {
			continue
		}
		l := a.old[place]
		// A line that stays in the worktree is no find: it is simply still there.
		stays := a.tree == Worktree && l.in(Worktree)
		if l.addedBy == nil || stays || isShown[l.addedBy] {
			continue
		}
		if a.isAmongStrangers(i) && anyHasWords(l.addedBy.added) {
			a.partners[i] = linediff.NoLine
		}
	}
}

// isAmongStrangers reports whether the matches around texts[i] are few enough to be chance: a line with no partner is near.
func (a *alignment) isAmongStrangers(i int) bool {
	const near = 3
	return slices.Contains(a.partners[max(i-near, 0):min(i+near+1, len(a.partners))], linediff.NoLine)
}

// gap is what lies between two matches: lines of the weave and of the text that have no partner.
type gap struct {
	oldFrom, oldTo int
	from, to       int // in texts
}

// gapsOf lists the gaps that partners leave among oldCount lines, also the empty ones. A match follows each but the last.
func gapsOf(partners []int32, oldCount int) (gaps []gap) {
	var next gap
	for i, place := range partners {
		if place == linediff.NoLine {
			continue
		}
		next.oldTo = int(place)
		next.to = i
		gaps = append(gaps, next)
		next = gap{oldFrom: int(place) + 1, from: i + 1}
	}
	next.oldTo = oldCount
	next.to = len(partners)
	return append(gaps, next)
}
