package claims

import (
	"math"

	"git-codex-patch/patch/linediff"
)

// A plain diff may pair any closing brace with any other, and so give half of a patch's
// function to the user. This one prefers to find each edit whole, or not at all.

// slot is what is known of a line of the weave.
type slot struct {
	continues bool // it came and went with the line before it
	isEdit    bool // an application wrote it
	isLikely  bool // the text is expected to have it
}

// The costs of a pairing. A lone brace is not worth the two tears that it takes to match it; a line with words is.
const (
	costOfNewWords       = 1000
	costOfNewPunctuation = 500
	costOfTear           = 300 // for each place where lines that belong together are parted
	costOfUnlikely       = 2
	costOfEdit           = 1 // if either of two lines may have moved, it is the application's
)

// The pairings of a gap are weighed only up to this many pairs of lines.
const mostPairs = 4 << 20

// matcher knows each distinct line by a number.
type matcher struct {
	slots    []slot
	old      []int32
	updated  []int32
	hasWords []bool // by number
	partners []int32
}

// match returns, for each of updated, its place in old or [linediff.NoLine]. The places rise.
func match(slots []slot, old, updated []string) []int32 {
	m := matcher{slots: slots, partners: make([]int32, len(updated))}
	numbers := make(map[string]int32, len(old))
	numbered := func(keys []string) []int32 {
		list := make([]int32, len(keys))
		for i, key := range keys {
			number, known := numbers[key]
			if !known {
				number = int32(len(numbers))
				numbers[key] = number
				m.hasWords = append(m.hasWords, hasWords(key))
			}
			list[i] = number
		}
		return list
	}
	m.old = numbered(old)
	m.updated = numbered(updated)
	for i := range m.partners {
		m.partners[i] = linediff.NoLine
	}
	m.solve(gap{oldTo: len(old), to: len(updated)})
	return m.partners
}

// solve cuts a large job at the lines that each side has exactly once, as patience diff does.
func (m *matcher) solve(g gap) {
	pairs := (g.oldTo - g.oldFrom) * (g.to - g.from)
	if pairs == 0 {
		return
	}
	cuts := m.cuts(g, pairs)
	if len(cuts) == 0 {
		if pairs <= mostPairs {
			m.weigh(g)
		} else {
			m.matchEnds(g)
		}
		return
	}

	piece := g
	for _, cut := range cuts {
		piece.oldTo = g.oldFrom + cut.Old
		piece.to = cut.New
		m.partners[piece.to] = int32(piece.oldTo)
		m.solve(piece)
		piece = gap{oldFrom: piece.oldTo + 1, from: piece.to + 1}
	}
	piece.oldTo = g.oldTo
	piece.to = g.to
	m.solve(piece)
}

// cuts tries the surest lines first. It returns places in old that count from the start of g.
func (m *matcher) cuts(g gap, pairs int) []linediff.LinePair {
	every := func(slot) bool { return true }
	if cuts := m.uniqueLines(g, every, func(s slot) bool { return s.isLikely && !s.isEdit }); len(cuts) > 0 {
		return cuts
	}
	if cuts := m.uniqueLines(g, every, every); len(cuts) > 0 || pairs <= mostPairs {
		return cuts
	}
	// A file that was deleted and written anew has each line twice in the weave.
	return m.uniqueLines(g, func(s slot) bool { return s.isLikely }, every)
}

// uniqueLines pairs the usable lines with words that the text, and the counted lines of the weave, have once each.
func (m *matcher) uniqueLines(g gap, counted, usable func(slot) bool) []linediff.LinePair {
	type tally struct{ inOld, inUpdated, place int32 }
	tallies := make(map[int32]tally, g.to-g.from)
	for i := g.from; i < g.to; i++ {
		tallies[m.updated[i]] = tally{inUpdated: tallies[m.updated[i]].inUpdated + 1, place: int32(i)}
	}
	for i := g.oldFrom; i < g.oldTo; i++ {
		if t, shared := tallies[m.old[i]]; shared && counted(m.slots[i]) {
			t.inOld++
			tallies[m.old[i]] = t
		}
	}

	partners := make([]int32, g.oldTo-g.oldFrom)
	for i := range partners {
		number, s := m.old[g.oldFrom+i], m.slots[g.oldFrom+i]
		t := tallies[number]
		isUnique := t.inOld == 1 && t.inUpdated == 1 && m.hasWords[number]
		partners[i] = linediff.NoLine
		if isUnique && counted(s) && usable(s) {
			partners[i] = t.place
		}
	}
	return linediff.LongestRisingRun(partners)
}

// matchEnds is for a long stretch of lines that all repeat. What it leaves unmatched counts as rewritten.
func (m *matcher) matchEnds(g gap) {
	for ; g.oldFrom < g.oldTo && g.from < g.to; g.oldFrom++ {
		if m.old[g.oldFrom] == m.updated[g.from] {
			m.partners[g.from] = int32(g.oldFrom)
			g.from++
		} else if m.slots[g.oldFrom].isLikely {
			break
		}
	}
	for ; g.oldFrom < g.oldTo && g.from < g.to; g.oldTo-- {
		if m.old[g.oldTo-1] == m.updated[g.to-1] {
			m.partners[g.to-1] = int32(g.oldTo - 1)
			g.to--
		} else if m.slots[g.oldTo-1].isLikely {
			break
		}
	}
}

// The two states of a pairing: its last step has matched two lines, or has passed one over.
const (
	matching = iota
	passing
)

// step is the cheapest way on from some lines of each side and a state.
type step uint8

const (
	passOld step = iota
	passNew
	pair
)

// weigh finds the cheapest pairing of a gap. It works from the ends, so that the steps can be followed from the start.
func (m *matcher) weigh(g gap) {
	width := g.to - g.from + 1
	steps := make([][2]step, (g.oldTo-g.oldFrom+1)*width)
	costs := make([][2]int, width)
	below := make([][2]int, width)
	for i := g.oldTo; i >= g.oldFrom; i-- {
		for j := g.to; j >= g.from; j-- {
			column := j - g.from
			costs[column], steps[(i-g.oldFrom)*width+column] = m.cheapest(g, i, j, costs[column:], below[column:])
		}
		costs, below = below, costs
	}

	state := matching
	for i, j := g.oldFrom, g.from; i < g.oldTo && j < g.to; {
		next := steps[(i-g.oldFrom)*width+j-g.from][state]
		state = passing
		if next == pair {
			m.partners[j] = int32(i)
			state = matching
		}
		if next != passNew {
			i++
		}
		if next != passOld {
			j++
		}
	}
}

// cheapest returns, by state, the cost of the rest from old line i and new line j.
// row and below hold the costs from j on, for i and for the old line after it.
func (m *matcher) cheapest(g gap, i, j int, row, below [][2]int) (costs [2]int, steps [2]step) {
	const impossible = math.MaxInt / 2
	tear := 0
	if i < len(m.slots) && m.slots[i].continues {
		tear = costOfTear
	}
	if i == g.oldTo && j == g.to {
		return [2]int{passing: tear}, steps // a match follows the gap
	}

	passed, how := impossible, passOld
	if i < g.oldTo {
		passed = below[0][passing]
	}
	if j < g.to {
		if cost := row[1][passing] + m.costOfNew(j); cost < passed {
			passed, how = cost, passNew
		}
	}
	costs = [2]int{matching: passed + tear, passing: passed}
	steps = [2]step{how, how}

	if i == g.oldTo || j == g.to || m.old[i] != m.updated[j] {
		return costs, steps
	}
	paired := below[1][matching] + m.slots[i].cost()
	for state, cost := range [2]int{matching: paired, passing: paired + tear} {
		if cost <= costs[state] {
			costs[state] = cost
			steps[state] = pair
		}
	}
	return costs, steps
}

func (m *matcher) costOfNew(j int) int {
	if m.hasWords[m.updated[j]] {
		return costOfNewWords
	}
	return costOfNewPunctuation
}

func (s slot) cost() (cost int) {
	if !s.isLikely {
		cost += costOfUnlikely
	}
	if s.isEdit {
		cost += costOfEdit
	}
	return cost
}
