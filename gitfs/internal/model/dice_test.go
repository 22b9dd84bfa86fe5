package model

import (
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// dice make the choices of one step.
type dice struct{ *rand.Rand }

func newDice(seed, step int) dice { return dice{rand.New(rand.NewPCG(uint64(seed), uint64(step)))} }

func (d dice) oneIn(n int) bool { return d.IntN(n) == 0 }

// between includes both ends.
func (d dice) between(least, most int) int { return least + d.IntN(most-least+1) }

// shuffled orders candidates by a hash of how each prints. With a candidate more or less the others keep their
// order, so a step mostly makes the same choice after an unrelated one has been dropped from the history.
func shuffled[T any](d dice, candidates []T) []T {
	salt := d.Uint64()
	rank := func(candidate T) string {
		sum := sha256.Sum256(fmt.Append(nil, salt, candidate))
		return string(sum[:])
	}
	return slices.SortedFunc(slices.Values(candidates), func(a, b T) int { return strings.Compare(rank(a), rank(b)) })
}

// pick chooses one of the candidates, of which there must be some.
func pick[T any](d dice, candidates []T) T { return shuffled(d, candidates)[0] }

func oneOf(d dice, choices ...string) string { return choices[d.IntN(len(choices))] }

// filter returns the items that pass a test.
func filter[T any](items []T, passes func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !passes(item) })
}
