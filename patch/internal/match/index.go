package match

import (
	"sync"

	"git-codex-patch/patch/parallel"
)

// index maps the key of each wanted line to the lines of the text that have it, in order.
// The lists are pointers so that they can grow while other goroutines read the map.
type index map[string]*[]int32

const (
	// An index has room for at most this many keys at first, since the wanted lines may be all alike.
	mostPresizedKeys = 1 << 18
	// A long text is indexed in stretches of this many lines, several at once.
	linesPerStretch = 1 << 15
	// A patch that applies in order walks its file twice:
	// to place its chunks, and to see that the first has no other place.
	ordinaryWalks = 2
)

// Occurrences lists in order the lines of the text that have key at a tier.
// The key must be that of a wanted line, and the caller must not change the list.
func (m *Matcher) Occurrences(key string, tier Tier) []int32 {
	state := &m.tiers[tier]
	if state.index == nil {
		state.index = m.buildIndex(tier)
	}
	return *state.index[key]
}

// LinesLike is [Matcher.Occurrences] for a line as it is written, at the tier [Folded].
func (m *Matcher) LinesLike(line string) []int32 { return m.Occurrences(m.Key(line, Folded), Folded) }

// ReleaseStrictIndexes frees the memory of every index but that of [Folded]. Any that is needed again is rebuilt.
func (m *Matcher) ReleaseStrictIndexes() {
	for tier := range Folded {
		m.tiers[tier].index = nil
	}
}

// worthIndexing reports whether searches at a tier should use its index, even if that has yet to be built.
func (m *Matcher) worthIndexing(tier Tier) bool {
	state := &m.tiers[tier]
	walkedTooMuch := state.walked > ordinaryWalks*m.text.Len()+len(m.wanted)
	return state.index != nil || state.missed || walkedTooMuch
}

func (m *Matcher) buildIndex(tier Tier) index {
	lists := make(index, min(len(m.wanted), mostPresizedKeys))
	var sketches bitSet
	for _, line := range m.wanted {
		key := m.Key(line, tier)
		if lists[key] == nil {
			lists[key] = new([]int32)
		}
		sketches.add(sketch(key))
	}

	// Each stretch waits for the one before it to add its hits, so the lists stay sorted.
	added := make([]sync.WaitGroup, m.text.Len()/linesPerStretch+1)
	for stretch := range added {
		added[stretch].Add(1)
	}
	_ = parallel.Limited(len(added), m.options.Workers, func(stretch int) error {
		hits := m.scanStretch(stretch, tier, lists, &sketches)
		if stretch > 0 {
			added[stretch-1].Wait()
		}
		for _, hit := range hits {
			*hit.list = append(*hit.list, hit.line)
		}
		added[stretch].Done()
		return nil
	})
	return lists
}

// hit is a line of the text, and the list of the index that it belongs in.
type hit struct {
	list *[]int32
	line int32
}

// scanStretch returns the wanted lines in one stretch of the text. It changes nothing.
func (m *Matcher) scanStretch(stretch int, tier Tier, lists index, sketches *bitSet) []hit {
	var hits []hit
	first := stretch * linesPerStretch
	end := min(first+linesPerStretch, m.text.Len())
	for line := first; line < end; line++ {
		key := m.Key(m.text.Line(line), tier)
		if !sketches.has(sketch(key)) {
			continue
		}
		if list := lists[key]; list != nil {
			hits = append(hits, hit{list: list, line: int32(line)})
		}
	}
	return hits
}

// sketch hashes the length and three bytes of key. It takes a few instructions, and spares most lines the map lookup.
func sketch(key string) uint16 {
	const goldenRatio = 0x9E3779B1 // multiplying by it mixes every bit into the top ones
	length := len(key)
	if length == 0 {
		return 0
	}
	sample := uint32(length) | uint32(key[length/2])<<8 | uint32(key[length*3/4])<<16 | uint32(key[length-1])<<24
	return uint16(sample * goldenRatio >> 16)
}
