package match

import (
	"math"
	"slices"
	"strings"
)

// Prefixes knows which lines of a text start with each of some keys, at the tier [Folded].
type Prefixes struct {
	lines map[string][]int
}

// Prefixes reads the text once for all of keys.
func (m *Matcher) Prefixes(keys []string) *Prefixes {
	lines := map[string][]int{}
	// A line is looked up once for each length that a key with the same first byte has.
	var lengthsByFirstByte [math.MaxUint8 + 1][]int
	for _, key := range keys {
		if key == "" {
			continue
		}
		lines[key] = nil
		lengths := &lengthsByFirstByte[key[0]]
		if !slices.Contains(*lengths, len(key)) {
			*lengths = append(*lengths, len(key))
		}
	}

	for line := range m.text.Len() {
		key := m.Key(m.text.Line(line), Folded)
		if key == "" {
			continue
		}
		for _, length := range lengthsByFirstByte[key[0]] {
			if length > len(key) {
				continue
			}
			if list, wanted := lines[key[:length]]; wanted {
				// Storing replaces the map's key. Without the copy, it would keep the whole folded line alive.
				lines[strings.Clone(key[:length])] = append(list, line)
			}
		}
	}
	return &Prefixes{lines: lines}
}

// LinesFrom lists in order the lines, from line from on, that start with key. It has none for the empty key.
func (p *Prefixes) LinesFrom(key string, from int) []int {
	all := p.lines[key]
	first, _ := slices.BinarySearch(all, from)
	return all[first:]
}
