package claims

import (
	"slices"
	"strings"
)

// restyling is some lines in another form: with other white space or line breaks, or in another place.
type restyling struct {
	from, to []*line
	// isMove is set if they have moved alone, and carriage if they have moved with the lines around them.
	isMove   bool
	carriage *carriage
}

// restyle notes that forms stand for lines, which all have one owner.
func restyle(lines, forms []*line, isMove bool) {
	r := &restyling{from: lines, to: forms, isMove: isMove}
	for _, l := range lines {
		l.restyled = append(l.restyled, r)
	}
	for _, form := range forms {
		form.addedBy = lines[0].addedBy
		form.madeBy = r
	}
}

// shifts reports whether the lines are elsewhere or indented anew, which may change what they mean.
func (r *restyling) shifts() bool {
	return r.isMove || indentOf(r.from[0].text) != indentOf(r.to[0].text)
}

func indentOf(text string) string { return text[:len(text)-len(strings.TrimLeft(text, " \t"))] }

// formsWhere returns lines, with the newest other form that passes test in the place of each that does not.
func formsWhere(lines []*line, test func(*line) bool) []*line {
	if !slices.ContainsFunc(lines, func(l *line) bool { return l.restyled != nil }) {
		return lines
	}
	var forms []*line
	var last *restyling
	for _, l := range lines {
		other := l.otherForm(test)
		if other == nil {
			forms = append(forms, l)
		} else if other != last {
			forms = append(forms, formsWhere(other.to, test)...)
		}
		last = other
	}
	return forms
}

func (l *line) otherForm(test func(*line) bool) *restyling {
	if test(l) {
		return nil
	}
	leadsThere := func(form *line) bool { return test(form) || form.otherForm(test) != nil }
	for _, r := range slices.Backward(l.restyled) {
		if slices.ContainsFunc(r.to, leadsThere) {
			return r
		}
	}
	return nil
}

// allForms returns lines and every other form of them.
func allForms(lines []*line) []*line {
	all := slices.Clip(lines)
	for i := 0; i < len(all); i++ {
		for _, r := range all[i].restyled {
			if r.from[0] == all[i] {
				all = append(all, r.to...)
			}
		}
	}
	return all
}

// squeeze returns what a formatter leaves of a text: all but the white space, and one blank between two words.
func squeeze(text string) string {
	var squeezed strings.Builder
	endsInWord := false
	for field := range strings.FieldsSeq(text) {
		if endsInWord && strings.IndexFunc(field, isWordCharacter) == 0 {
			squeezed.WriteByte(' ')
		}
		squeezed.WriteString(field)
		endsInWord = strings.TrimRightFunc(field, isWordCharacter) != field
	}
	return squeezed.String()
}

// regrouping is some lines of an alignment's weave that its texts have in another form.
type regrouping struct {
	gap
	lines []*line // those within the gap that are meant; the others there left the file earlier
}

// findRestylings looks in each gap for lines that differ only in white space.
func (a *alignment) findRestylings() {
	a.restylings = map[int]regrouping{}
	for _, g := range gapsOf(a.partners, len(a.old)) {
		if g.from == g.to || g.oldFrom == g.oldTo {
			continue
		}
		places := a.restylingCandidates(g)
		lines := make([]*line, len(places))
		for i, place := range places {
			lines[i] = a.old[place]
		}
		for _, found := range sameButForSpace(a.slots(lines), lines, a.texts[g.from:g.to]) {
			inWeave := gap{oldFrom: places[found.oldFrom], oldTo: places[found.oldTo-1] + 1, from: g.from + found.from, to: g.from + found.to}
			a.restylings[inWeave.from] = regrouping{gap: inWeave, lines: lines[found.oldFrom:found.oldTo]}
		}
	}
}

// restylingCandidates returns the places of the lines that the tree may have in another form.
func (a *alignment) restylingCandidates(g gap) (places []int) {
	onlyPresent := a.tree == Worktree && anyIn(a.old[g.oldFrom:g.oldTo], Worktree)
	for place := g.oldFrom; place < g.oldTo; place++ {
		l := a.old[place]
		isPassedOver := onlyPresent && !l.in(Worktree) && l.lastRemover() == nil
		if !isPassedOver && !a.cannotHold(l) {
			places = append(places, place)
		}
	}
	return places
}

// sameButForSpace pairs single lines first, and then looks between those for lines that were joined or split.
func sameButForSpace(slots []slot, lines []*line, texts []string) (groups []gap) {
	partners := match(slots, keysOf(lines, squeeze), mapped(texts, squeeze))
	for _, g := range gapsOf(partners, len(lines)) {
		groups = append(groups, reflowed(lines, texts, g)...)
		if g.to < len(texts) {
			groups = append(groups, gap{oldFrom: g.oldTo, oldTo: g.oldTo + 1, from: g.to, to: g.to + 1})
		}
	}
	return groups
}

// A formatter leaves a line near where it was, so the search for it gives up after this many others.
const reflowReach = 32

// reflowed finds the groups of lines in g that have the same words and signs, with the line breaks elsewhere.
func reflowed(lines []*line, texts []string, g gap) (groups []gap) {
	if g.from == g.to {
		return nil
	}
	oldKeys := keysOf(lines[g.oldFrom:g.oldTo], withoutSpace)
	keys := mapped(texts[g.from:g.to], withoutSpace)
	next := 0
	for i := 0; i < len(oldKeys); i++ {
		for j := next; j < min(next+reflowReach, len(keys)); j++ {
			oldCount, count := sameRun(oldKeys[i:], keys[j:])
			group := gap{oldFrom: g.oldFrom + i, oldTo: g.oldFrom + i + oldCount, from: g.from + j, to: g.from + j + count}
			if count > 0 && isOneOwnersText(lines[group.oldFrom:group.oldTo], texts[group.from:group.to]) {
				groups = append(groups, group)
				i += oldCount - 1
				next = j + count
				break
			}
		}
	}
	return groups
}

// withoutSpace keeps bytes that are not UTF-8 as they are, so that lines in Latin-1 stay distinct.
func withoutSpace(text string) string { return strings.Join(strings.Fields(text), "") }

// sameRun returns the fewest pieces at the start of each side that make the same text, or 0 and 0.
func sameRun(one, other []string) (oneCount, otherCount int) {
	ahead, behind := one[0], other[0]
	if ahead == "" || behind == "" {
		return 0, 0
	}
	oneCount, otherCount = 1, 1
	for ahead != behind {
		shared := min(len(ahead), len(behind))
		if ahead[:shared] != behind[:shared] {
			return 0, 0
		}
		ahead, behind = ahead[shared:], behind[shared:]
		switch {
		case ahead == "" && oneCount < len(one):
			ahead = one[oneCount]
			oneCount++
		case behind == "" && otherCount < len(other):
			behind = other[otherCount]
			otherCount++
		default:
			return 0, 0
		}
	}
	return oneCount, otherCount
}

// isOneOwnersText is false if a patch's line was joined with someone else's: neither could be taken without the other.
func isOneOwnersText(lines []*line, texts []string) bool {
	hasOtherOwner := func(l *line) bool { return l.addedBy != lines[0].addedBy }
	return !slices.ContainsFunc(lines, hasOtherOwner) && squeeze(join(lines)) == squeeze(strings.Join(texts, ""))
}

// adoptBlankLines gives an edit the blank lines that have come between two of its own, as a formatter puts them there.
func (a *alignment) adoptBlankLines(woven []*line) {
	var above *line
	var blanks []*line
	for _, l := range heldBy(woven, Worktree) {
		if l.born == a.weave.now && l.madeBy == nil && isBlank(l.text) {
			blanks = append(blanks, l)
			continue
		}
		if len(blanks) > 0 && above != nil && above.addedBy == l.addedBy {
			above.followWith(blanks)
		}
		above = l
		blanks = nil
	}
}

// followWith makes others part of whatever l is part of, if that is an edit.
func (l *line) followWith(others []*line) {
	if l.addedBy == nil {
		return
	}
	siblings := &l.addedBy.added
	if l.madeBy != nil {
		siblings = &l.madeBy.to
	}
	*siblings = slices.Insert(slices.Clone(*siblings), slices.Index(*siblings, l)+1, others...)
	for _, other := range others {
		other.addedBy = l.addedBy
		other.madeBy = l.madeBy
	}
}

// isInAnyForm reports whether t has l as it is, or as it was before or after a formatter ran.
func (l *line) isInAnyForm(t Tree) bool {
	return l.in(t) || l.firstForm().in(t) || l.otherForm(heldIn(t)) != nil
}
