package match

import (
	"slices"
	"strings"

	"git-codex-patch/patch/internal/lex"
)

// LookAhead is how many lines away a skipped, extra or reordered line is looked for.
const LookAhead = 30

const (
	// The lines of a pattern share this many votes, which keeps a repetitive text linear.
	voteBudget = 1 << 18
	// However long the pattern is, each of its lines may vote this many times.
	fewestVotesPerLine = 64
	// A start from the cursor on wins against an earlier one that has as many votes.
	aheadOfCursorBonus = 0.01
	// A few closing brackets in a row must not outvote a line that says something.
	weightOfPunctuation = 0.2
	// A shorter key, such as "}" or "if", is part of too many lines for that to mean anything.
	shortestTellingPart = 4
)

// Nearest returns the line from which keys come closest to matching, preferring one from
// cursor on. The keys are those of wanted lines at the tier [Folded], and match nowhere.
// The line may lie before the start of the text. It reports false if the text has none of the lines.
func (m *Matcher) Nearest(keys []string, cursor int) (start int, ok bool) {
	votes := m.votesForStarts(keys, cursor)
	if len(votes) == 0 {
		return 0, false
	}
	return m.alignBeginning(keys, mostVoted(votes, cursor)), true
}

// votesForStarts lets each occurrence of a key vote for the start that it implies. A rare key's vote weighs more.
func (m *Matcher) votesForStarts(keys []string, cursor int) map[int]float64 {
	votes := map[int]float64{}
	votesPerLine := max(fewestVotesPerLine, voteBudget/len(keys))
	for offset, key := range keys {
		if key == "" {
			continue // blank lines are everywhere
		}
		occurrences := m.Occurrences(key, Folded)
		weight := 1 + 1/float64(len(occurrences))
		if !lex.HasWord(key) {
			weight *= weightOfPunctuation
		}

		// Those from the cursor on vote, and those just before it if votes are left over.
		first, _ := slices.BinarySearch(occurrences, int32(cursor+offset))
		first = max(0, min(first, len(occurrences)-votesPerLine))
		end := min(first+votesPerLine, len(occurrences))
		for _, line := range occurrences[first:end] {
			votes[int(line)-offset] += weight
		}
	}
	return votes
}

// mostVoted returns the start with the most votes, and the earliest of those that tie.
func mostVoted(votes map[int]float64, cursor int) int {
	winner := 0
	most := 0.0
	for start, weight := range votes {
		if start >= cursor {
			weight += aheadOfCursorBonus
		}
		winsTie := weight == most && start < winner
		if weight > most || winsTie {
			winner = start
			most = weight
		}
	}
	return winner
}

// alignBeginning looks around voted for a start from which more of the first keys match.
// When a pattern skips a line, the many lines after the gap outvote the few
// before it, but the first difference is found by lining up those few.
func (m *Matcher) alignBeginning(keys []string, voted int) int {
	best := voted
	// Blank lines alone are no reason to move, so a start must match up to the first key that is not blank.
	firstFilled := slices.IndexFunc(keys, func(key string) bool { return key != "" })
	toBeat := max(m.FirstDifference(keys, voted), firstFilled)
	for distance := 1; distance <= LookAhead; distance++ {
		for _, start := range []int{voted - distance, voted + distance} {
			if matching := m.FirstDifference(keys, start); matching > toBeat {
				best = start
				toBeat = matching
			}
		}
	}
	if best != voted && m.differsByAnAlteredLine(keys, voted) {
		return voted
	}
	return best
}

// differsByAnAlteredLine reports whether the first key that differs from line start on
// is nowhere in the text, and has a version of itself in its place. Then no line was skipped.
func (m *Matcher) differsByAnAlteredLine(keys []string, start int) bool {
	offset := m.FirstDifference(keys, start)
	key := keys[offset]
	if key == "" || !m.text.Contains(start, offset+1) {
		return false
	}
	related := Compare(key, m.KeyAt(start+offset, Folded)) != Unrelated
	return related && len(m.Occurrences(key, Folded)) == 0
}

// FirstDifference returns the index of the first of keys that does not match, at the tier [Folded],
// when they are laid over the text from line start. If all the others match, that is the last.
func (m *Matcher) FirstDifference(keys []string, start int) int {
	if start < 0 {
		return 0
	}
	last := len(keys) - 1
	for offset, key := range keys[:last] {
		line := start + offset
		if line >= m.text.Len() || key != m.Key(m.text.Line(line), Folded) {
			return offset
		}
	}
	return last
}

// MostSimilar returns the line that is most like key at the tier [Folded], preferring
// one from cursor on. It reports false only for an empty text.
func (m *Matcher) MostSimilar(key string, cursor int) (line int, ok bool) {
	bigrams := NewBigrams(key)
	bestScore := -1.0
	for step := range m.text.Len() {
		candidate := (cursor + step) % m.text.Len()
		candidateKey := m.Key(m.text.Line(candidate), Folded)
		score := bigrams.Similarity(candidateKey)
		if len(key) >= shortestTellingPart && strings.Contains(candidateKey, key) {
			score++ // so that it beats every line that is only similar
		}
		if score > bestScore {
			line = candidate
			bestScore = score
		}
	}
	return line, m.text.Len() > 0
}
