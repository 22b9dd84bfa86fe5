package match

import "math"

const bitsPerWord = 64

// bitSet is a set of 16-bit numbers.
type bitSet [(math.MaxUint16 + 1) / bitsPerWord]uint64

func (s *bitSet) add(n uint16) { s[n/bitsPerWord] |= 1 << (n % bitsPerWord) }

func (s *bitSet) has(n uint16) bool { return s[n/bitsPerWord]&(1<<(n%bitsPerWord)) != 0 }

// count is 1 if the set has n and otherwise 0, for sums that a branch would slow down.
func (s *bitSet) count(n uint16) int { return int(s[n/bitsPerWord] >> (n % bitsPerWord) & 1) }
