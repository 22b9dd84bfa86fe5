package match

import "strings"

// NearMiss is the [Bigrams.Similarity] from which two lines count as versions of each other.
const NearMiss = 0.6

// Bigrams is the set of pairs of adjacent bytes in a line that has a NUL put at each end.
type Bigrams struct {
	pairs bitSet
	count int // with repeats
}

// NewBigrams prepares line for being compared with many others.
func NewBigrams(line string) *Bigrams {
	b := &Bigrams{count: len(line) + 1}
	pair := uint16(0)
	for i := range len(line) {
		pair = nextPair(pair, line[i])
		b.pairs.add(pair)
	}
	b.pairs.add(nextPair(pair, 0))
	return b
}

// nextPair drops the first byte of pair and appends char.
func nextPair(pair uint16, char byte) uint16 { return pair<<8 | uint16(char) }

// Similarity is the Dice coefficient of the two lines: 0 for nothing in common, 1 for the same pairs.
func (b *Bigrams) Similarity(line string) float64 {
	shared := 0
	pair := uint16(0)
	for i := range len(line) {
		pair = nextPair(pair, line[i])
		shared += b.pairs.count(pair)
	}
	shared += b.pairs.count(nextPair(pair, 0))

	// A pair that line repeats was counted each time.
	shared = min(shared, b.count)
	return 2 * float64(shared) / float64(b.count+len(line)+1)
}

// Likeness is the share of the characters of two lines that they have in common, in order: 0 for none, 1 for all.
func Likeness(one, other string) float64 {
	a, b := []rune(one), []rune(other)
	total := len(a) + len(b)
	if total == 0 {
		return 1
	}
	a, b, shared := withoutCommonEnds(a, b)
	// longest[j] is the length of the longest common subsequence of a so far and b[:j].
	longest := make([]int, len(b)+1)
	for _, char := range a {
		diagonal := 0
		for j := range b {
			above := longest[j+1]
			if char == b[j] {
				longest[j+1] = diagonal + 1
			} else {
				longest[j+1] = max(above, longest[j])
			}
			diagonal = above
		}
	}
	return 2 * float64(shared+longest[len(b)]) / float64(total)
}

// CostOfLikeness is how many steps [Likeness] takes.
func CostOfLikeness(one, other string) int {
	a, b, shared := withoutCommonEnds([]rune(one), []rune(other))
	return shared + (len(a)+1)*(len(b)+1)
}

func withoutCommonEnds(a, b []rune) (restOfA, restOfB []rune, shared int) {
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
		shared++
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
		shared++
	}
	return a, b, shared
}

// Difference is how a line that was sought differs from one that the text has.
type Difference int

const (
	// Unrelated lines have little in common.
	Unrelated Difference = iota
	// OnlySpace means that they are the same without any of their whitespace.
	OnlySpace
	// OnlyBackslashes means that they are the same without their backslashes.
	OnlyBackslashes
	// OnlyAPart means that the line sought is a part of the other.
	OnlyAPart
	// Slight means that their similarity is at least [NearMiss].
	Slight
)

// Compare returns the first [Difference] that describes two lines.
func Compare(sought, actual string) Difference {
	switch {
	case withoutSpace(sought) == withoutSpace(actual):
		return OnlySpace
	case withoutBackslashes(sought) == withoutBackslashes(actual):
		return OnlyBackslashes
	case strings.Contains(actual, sought):
		return OnlyAPart
	case NewBigrams(sought).Similarity(actual) >= NearMiss:
		return Slight
	}
	return Unrelated
}

func withoutSpace(line string) string { return strings.Join(strings.Fields(line), "") }

func withoutBackslashes(line string) string { return strings.ReplaceAll(line, `\`, "") }
