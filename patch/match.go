package patch

import (
	"iter"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"git-codex-patch/patch/parallel"

	"git-codex-patch/patch/internal/lex"
)

// tier is how loosely lines are compared. Each includes those before it.
type tier int

const (
	exact tier = iota
	trailingSpace
	outerSpace
	folded
)

func (t tier) String() string {
	return [...]string{"exactly", "ignoring trailing space", "ignoring space at both ends", "after folding Unicode"}[t]
}

// matcher finds runs of lines in a text. If searches keep going over the same
// lines, it notes where the patch's lines occur, so the cost does not multiply by chunks.
type matcher struct {
	text    *text
	noNFC   bool
	workers int
	wanted  []string         // every line that will be sought
	walked  [folded + 1]int  // lines stepped over
	missed  [folded + 1]bool // a search has found nothing, as others then tend to
	hits    [folded + 1]map[string]*[]int32
}

// key is what is left of a line to compare at tier t.
func (m *matcher) key(line string, t tier) string {
	if t == exact {
		return line
	}
	for line != "" && line[len(line)-1] == ' ' {
		line = line[:len(line)-1]
	}
	if n := len(line); n > 0 && (line[n-1] < ' ' || line[n-1] >= utf8.RuneSelf) {
		line = lex.TrimEnd(line)
	}
	if t == trailingSpace {
		return line
	}
	line = strings.TrimSpace(line)
	if t == outerSpace || isASCII(line) {
		return line
	}
	if !m.noNFC {
		line = norm.NFC.String(line)
	}
	if !utf8.ValidString(line) {
		return line // Map would make all invalid bytes alike
	}
	return strings.Map(foldRune, line)
}

func isASCII(s string) bool {
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

func foldRune(r rune) rune {
	switch {
	case r >= 0x2010 && r <= 0x2015, r == 0x2212:
		return '-'
	case r >= 0x2018 && r <= 0x201B:
		return '\''
	case r >= 0x201C && r <= 0x201F:
		return '"'
	case r == 0xA0, r >= 0x2002 && r <= 0x200A, r == 0x202F, r == 0x205F, r == 0x3000:
		return ' '
	}
	return r
}

// sketch is a few-instruction hash that spares most lines the map lookup.
func sketch(key string) uint16 {
	n := len(key)
	if n == 0 {
		return 0
	}
	return uint16((uint32(n) | uint32(key[n/2])<<8 | uint32(key[n*3/4])<<16 | uint32(key[n-1])<<24) * 0x9E3779B1 >> 16)
}

// occurrences lists the lines that equal key, the key of a wanted line, at tier t.
func (m *matcher) occurrences(key string, t tier) []int32 {
	if m.hits[t] == nil {
		m.hits[t] = m.scan(t)
	}
	return *m.hits[t][key]
}

// A map of lines is made for at most this many at first, since the lines may be all alike.
const mostPresized = 1 << 18

// Long files are scanned in stretches of this many lines, several at once.
const linesPerStretch = 1 << 15

func (m *matcher) scan(t tier) map[string]*[]int32 {
	var sieve [1 << 16 / 64]uint64
	hits := make(map[string]*[]int32, min(len(m.wanted), mostPresized))
	for _, line := range m.wanted {
		key := m.key(line, t)
		if hits[key] == nil {
			hits[key] = new([]int32)
		}
		sieve[sketch(key)/64] |= 1 << (sketch(key) % 64)
	}
	// Each stretch waits for the one before it to add its finds, so the lists stay sorted.
	turns := make([]sync.WaitGroup, m.text.len()/linesPerStretch+1)
	for i := range turns {
		turns[i].Add(1)
	}
	_ = parallel.Limited(len(turns), m.workers, func(stretch int) error {
		type find struct {
			list *[]int32
			line int32
		}
		var finds []find
		for i := stretch * linesPerStretch; i < min((stretch+1)*linesPerStretch, m.text.len()); i++ {
			key := m.key(m.text.line(i), t)
			if s := sketch(key); sieve[s/64]&(1<<(s%64)) != 0 {
				if list := hits[key]; list != nil {
					finds = append(finds, find{list, int32(i)})
				}
			}
		}
		if stretch > 0 {
			turns[stretch-1].Wait()
		}
		for _, f := range finds {
			*f.list = append(*f.list, f.line)
		}
		turns[stretch].Done()
		return nil
	})
	return hits
}

// worthIndexing reports whether searches have gone over the text more often than
// a patch that applies in order needs: once, and once to see that its first chunk has no other place.
func (m *matcher) worthIndexing(t tier) bool {
	return m.hits[t] != nil || m.missed[t] || m.walked[t] > 2*m.text.len()+len(m.wanted)
}

// places yields each line from which pattern matches at tier t, starting at
// from. It is Knuth-Morris-Pratt, so linear at worst, and once the tier is
// indexed it skips ahead to where the pattern's rarest line occurs.
func (m *matcher) places(pattern []string, t tier, from int) iter.Seq[int] {
	return func(yield func(int) bool) {
		if from+len(pattern) > m.text.len() {
			return
		}
		keys := make([]string, len(pattern))
		for i, line := range pattern {
			keys[i] = m.key(line, t)
		}
		var rarest int
		var hits []int32
		indexed := m.worthIndexing(t)
		if indexed {
			if rarest, hits = m.rarest(keys, t, from); len(hits) == 0 {
				return
			}
		}
		border := borders(keys)
		for at, matched := from, 0; ; at++ {
			if indexed {
				for len(hits) > 0 && int(hits[0])-rarest < at-matched {
					hits = hits[1:]
				}
				if len(hits) == 0 {
					return
				}
				if start := int(hits[0]) - rarest; start > at {
					at, matched = start, 0
				}
			}
			if at >= m.text.len() {
				return
			}
			m.walked[t]++
			matched = extend(keys, border, matched, m.key(m.text.line(at), t))
			if matched == len(keys) {
				if !yield(at + 1 - matched) {
					return
				}
				matched = border[matched-1]
			}
		}
	}
}

// rarest returns which of keys occurs least in a match from line from on, and where.
func (m *matcher) rarest(keys []string, t tier, from int) (which int, hits []int32) {
	for i, key := range keys {
		list := m.occurrences(key, t)
		first, _ := slices.BinarySearch(list, int32(from+i))
		if i == 0 || len(list)-first < len(hits) {
			which, hits = i, list[first:]
		}
		if len(hits) == 0 {
			break
		}
	}
	return which, hits
}

// borders gives, for each prefix of keys, the longest proper prefix that also ends it.
func borders(keys []string) []int {
	border := make([]int, len(keys))
	for i := 1; i < len(keys); i++ {
		border[i] = extend(keys, border, border[i-1], keys[i])
	}
	return border
}

func extend(keys []string, border []int, matched int, next string) int {
	for keys[matched] != next {
		if matched == 0 {
			return 0
		}
		matched = border[matched-1]
	}
	return matched + 1
}

// find returns the first place from line from, at the strictest tier from lowest on that has one.
func (m *matcher) find(pattern []string, lowest tier, from int) (start int, t tier, ok bool) {
	for t := lowest; t <= folded; t++ {
		for start := range m.places(pattern, t, from) {
			return start, t, true
		}
		m.missed[t] = true
	}
	return 0, 0, false
}

// tierAt returns the strictest tier at which pattern matches from line start.
func (m *matcher) tierAt(pattern []string, start int) (t tier, ok bool) {
	if start < 0 || start+len(pattern) > m.text.len() {
		return 0, false
	}
	for i, line := range pattern {
		for m.key(line, t) != m.key(m.text.line(start+i), t) {
			if t++; t > folded {
				return 0, false
			}
		}
	}
	return t, true
}
