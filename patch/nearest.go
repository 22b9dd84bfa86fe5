package patch

import (
	"slices"
	"strings"
)

// nearest returns the line from which keys, folded lines that match nowhere,
// come closest to matching. The line may lie before the start of the file.
func (m *matcher) nearest(keys []string, cursor int) (start int, ok bool) {
	// Each occurrence of a line votes for the start that it implies, and a
	// rare line's vote weighs more. The budget keeps repetitive files linear.
	votes := map[int]float64{}
	perLine := max(64, 1<<18/len(keys))
	for i, key := range keys {
		hits := m.occurrences(key, folded)
		first, _ := slices.BinarySearch(hits, int32(cursor+i))
		first = max(0, min(first, len(hits)-perLine))
		for _, line := range hits[first:min(first+perLine, len(hits))] {
			if key != "" {
				votes[int(line)-i] += 1 + 1/float64(len(hits))
			}
		}
	}
	if len(votes) == 0 {
		longest := slices.MaxFunc(keys, func(a, b string) int { return len(a) - len(b) })
		line := m.mostSimilar(longest, cursor)
		return line - slices.Index(keys, longest), line >= 0
	}
	best := 0.0
	for candidate, weight := range votes {
		if candidate >= cursor {
			weight += 0.01
		}
		if weight > best || weight == best && candidate < start {
			start, best = candidate, weight
		}
	}
	// After a skipped or extra line the later lines outvote the earlier ones,
	// but the first difference is found by lining up the chunk's beginning.
	voted, longest := start, m.commonStart(keys, start)
	opening := slices.IndexFunc(keys, func(key string) bool { return key != "" })
	for distance := 1; distance <= lookAhead; distance++ {
		for _, candidate := range []int{voted - distance, voted + distance} {
			if same := m.commonStart(keys, candidate); same > longest && same > opening && !m.onlyAltered(keys, voted) {
				start, longest = candidate, same
			}
		}
	}
	return start, true
}

// onlyAltered reports whether the first difference at start is a version of the expected line.
func (m *matcher) onlyAltered(keys []string, start int) bool {
	same := m.commonStart(keys, start)
	if start < 0 || start+same >= m.text.len() || keys[same] == "" {
		return false
	}
	cause, _ := compareLines(keys[same], m.key(m.text.line(start+same), folded))
	return cause != "" && len(m.occurrences(keys[same], folded)) == 0
}

// commonStart counts the keys that match the file from line start, up to the first that does not.
func (m *matcher) commonStart(keys []string, start int) int {
	same := 0
	for start >= 0 && same < len(keys)-1 && start+same < m.text.len() && keys[same] == m.key(m.text.line(start+same), folded) {
		same++
	}
	return same
}

// mostSimilar returns the line most like key, preferring one from cursor on, or -1 in an empty file.
func (m *matcher) mostSimilar(key string, cursor int) int {
	grams := newBigrams(key)
	nearest, best := -1, -1.0
	for n := range m.text.len() {
		i := (cursor + n) % m.text.len()
		line := m.key(m.text.line(i), folded)
		score := grams.similarity(line)
		if len(key) > 3 && strings.Contains(line, key) {
			score++
		}
		if score > best {
			nearest, best = i, score
		}
	}
	return nearest
}

// bigrams is the set of adjacent byte pairs of a line.
type bigrams struct {
	set   [1 << 16 / 64]uint64
	count int
}

func newBigrams(line string) *bigrams {
	b := &bigrams{count: len(line) + 1}
	previous := uint16(0)
	for _, c := range []byte(line + "\x00") {
		previous = previous<<8 | uint16(c)
		b.set[previous/64] |= 1 << (previous % 64)
	}
	return b
}

// similarity is the Dice coefficient: 0 for nothing in common, 1 for the same pairs.
func (b *bigrams) similarity(line string) float64 {
	shared, previous := 0, uint16(0)
	for i := range len(line) + 1 {
		if previous <<= 8; i < len(line) {
			previous |= uint16(line[i])
		}
		shared += int(b.set[previous/64] >> (previous % 64) & 1)
	}
	return 2 * float64(min(shared, b.count)) / float64(b.count+len(line)+1)
}
