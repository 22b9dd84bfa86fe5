// Package match finds where runs of lines stand in a text: exactly, loosely or,
// failing that, nearly. It knows nothing of patches, and counts lines from 0.
package match

import "iter"

// Options say how a [Matcher] compares and searches.
type Options struct {
	// NFC makes the tier [Folded] match a composed character with its decomposed form.
	NFC bool
	// Workers is how many goroutines may index a long text.
	Workers int
}

// Matcher finds runs of lines in one text. It is not safe for concurrent use.
//
// At first each search walks the text, which is fastest when each starts where the last
// one ended. If searches keep going over the same lines, it indexes where the wanted
// lines occur, so that the cost is not the length of the text times the number of searches.
type Matcher struct {
	text    *Text
	wanted  []string // every line that will be sought
	options Options
	tiers   [tierCount]tierState
}

// tierState is what the searches at one tier have done so far.
type tierState struct {
	walked int   // lines stepped over
	missed bool  // a search has found nothing, as others then tend to
	index  index // nil until it is needed
}

// New returns a matcher for text. Only lines that are among wanted may be sought with it.
func New(text *Text, wanted []string, options Options) *Matcher {
	return &Matcher{text: text, wanted: wanted, options: options}
}

// Match is a place where a pattern stands.
type Match struct {
	// Start is the line of the text that matches the first line of the pattern.
	Start int
	// Tier is how loosely the lines had to be compared.
	Tier Tier
}

// Find returns the first place of pattern from line from on, at the strictest tier from strictest on that has one.
func (m *Matcher) Find(pattern []string, strictest Tier, from int) (Match, bool) {
	for tier := strictest; tier <= Folded; tier++ {
		for start := range m.Places(pattern, tier, from) {
			return Match{Start: start, Tier: tier}, true
		}
		m.tiers[tier].missed = true
	}
	return Match{}, false
}

// Places yields in order each line, from line from on, at which pattern starts
// to match at a tier. Places may overlap. The pattern must not be empty.
func (m *Matcher) Places(pattern []string, tier Tier, from int) iter.Seq[int] {
	return func(yield func(int) bool) { m.search(pattern, tier, from, yield) }
}

// AllPlaces lists the places of pattern in the whole text.
func (m *Matcher) AllPlaces(pattern []string, tier Tier) []int {
	var starts []int
	m.search(pattern, tier, 0, func(start int) bool {
		starts = append(starts, start)
		return true
	})
	return starts
}

// TierAt returns the strictest tier at which pattern matches from line start, if it does at any.
func (m *Matcher) TierAt(pattern []string, start int) (Tier, bool) {
	if !m.text.Contains(start, len(pattern)) {
		return Exact, false
	}
	tier := Exact
	for i, line := range pattern {
		for m.Key(line, tier) != m.KeyAt(start+i, tier) {
			if tier == Folded {
				return Exact, false
			}
			tier++
		}
	}
	return tier, true
}
