package match

import (
	"iter"
	"slices"
)

// search is the body of [Matcher.Places].
func (m *Matcher) search(pattern []string, tier Tier, from int, yield func(start int) bool) {
	if from+len(pattern) > m.text.Len() {
		return
	}
	keys := make([]string, 0, len(pattern)) // made here, so that a short one stays on the stack
	keys = m.AppendKeys(keys, pattern, tier)
	lead := m.text.guideFor(pattern)
	if lead == nil && m.worthIndexing(tier) {
		lead = m.rarestOf(keys, tier, from)
	}
	m.tiers[tier].walked += m.walk(keys, tier, from, m.text.Len(), lead, yield)
}

// PlacesBetween is [Matcher.Places] for a short stretch of the text: from line from up to line to, which may lie
// beyond its ends. It builds no index, so the lines of pattern need not be among the wanted ones.
func (m *Matcher) PlacesBetween(pattern []string, tier Tier, from, to int) iter.Seq[int] {
	return func(yield func(int) bool) {
		keys := m.AppendKeys(make([]string, 0, len(pattern)), pattern, tier)
		m.walk(keys, tier, max(from, 0), min(to, m.text.Len()), m.text.guideFor(pattern), yield)
	}
}

// guide lets a search skip lines at which no match can start.
type guide interface {
	// firstStartFrom returns the first line, from earliest on, at which one could.
	firstStartFrom(earliest int) (int, bool)
}

// walk is Knuth-Morris-Pratt over lines, so linear at worst. lead may be nil. It returns how many lines it has passed.
func (m *Matcher) walk(keys []string, tier Tier, from, to int, lead guide, yield func(start int) bool) (passed int) {
	if lead == nil {
		lead = m.text.probeFor(keys, tier, to)
	}
	borders := bordersOf(keys)
	matched := 0 // how many keys match the lines just before line
	for line := from; line < to; line++ {
		if lead != nil {
			start, ok := lead.firstStartFrom(line - matched)
			if !ok || start >= to {
				break
			}
			if start > line {
				line = start
				matched = 0
			}
		}
		matched = extend(keys, borders, matched, m.KeyAt(line, tier))
		if matched == len(keys) {
			if !yield(line + 1 - matched) {
				return line + 1 - from
			}
			matched = borders[matched-1]
		}
	}
	return to - from
}

// bordersOf gives, for each prefix of keys, the length of the longest shorter prefix that also ends it.
func bordersOf(keys []string) []int {
	borders := make([]int, len(keys))
	for i := 1; i < len(keys); i++ {
		borders[i] = extend(keys, borders, borders[i-1], keys[i])
	}
	return borders
}

// extend returns how many keys match once next follows lines that the first matched keys match.
func extend(keys []string, borders []int, matched int, next string) int {
	for keys[matched] != next {
		if matched == 0 {
			return 0
		}
		matched = borders[matched-1]
	}
	return matched + 1
}

// rarestLine is the line of a pattern that the rest of the text has least often. Every match must include it.
type rarestLine struct {
	offset      int     // in the pattern
	occurrences []int32 // in the text, without those that the search has passed
}

// rarestOf picks the rarest of keys for matches that start from line from on.
func (m *Matcher) rarestOf(keys []string, tier Tier, from int) *rarestLine {
	var rarest rarestLine
	for offset, key := range keys {
		all := m.Occurrences(key, tier)
		first, _ := slices.BinarySearch(all, int32(from+offset))
		ahead := all[first:]
		if offset == 0 || len(ahead) < len(rarest.occurrences) {
			rarest = rarestLine{offset: offset, occurrences: ahead}
		}
		if len(ahead) == 0 {
			break
		}
	}
	return &rarest
}

func (r *rarestLine) firstStartFrom(earliest int) (int, bool) {
	for len(r.occurrences) > 0 {
		if start := int(r.occurrences[0]) - r.offset; start >= earliest {
			return start, true
		}
		r.occurrences = r.occurrences[1:]
	}
	return 0, false
}
