// Package model tests whose lines go where, over seeded histories of the tool's operations and ordinary use of git.
// It sees only the public API of gitfs and what git stores.
//
// ROUNDS sets the number of histories. SEED sets the first seed, so SEED=17 ROUNDS=1 runs that one alone.
package model

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"

	"git-codex-patch/gitfs/gittest"
)

func TestMain(m *testing.M) { gittest.Main(m) }

// eachSeed runs a test for each seed, on all cores, and returns when they have ended.
func eachSeed(t *testing.T, quick int, test func(t *testing.T, seed int)) {
	first := gittest.Rounds("SEED", 0)
	t.Run("seed", func(t *testing.T) {
		for round := range gittest.Rounds("ROUNDS", quick) {
			t.Run(fmt.Sprint(first+round), func(t *testing.T) {
				t.Parallel()
				test(t, first+round)
			})
		}
	})
}

// tally counts what happens, across parallel tests.
type tally struct {
	mutex  sync.Mutex
	counts map[string]int
}

func newTally() *tally { return &tally{counts: map[string]int{}} }

// add counts an event, and returns how often it has happened.
func (t *tally) add(event string) int {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.counts[event]++
	return t.counts[event]
}

func (t *tally) String() string {
	var table strings.Builder
	for _, event := range slices.Sorted(maps.Keys(t.counts)) {
		fmt.Fprintf(&table, "\n%7d  %s", t.counts[event], event)
	}
	return table.String()
}

// TestHistories plays histories in which every line is a unique token.
func TestHistories(t *testing.T) {
	// Shrinking costs as much as fifty histories, and one mistake in the product fails hundreds.
	const shrunkOfEachKind = 2
	events := newTally()
	eachSeed(t, 30, func(t *testing.T, seed int) {
		steps := plan(seed)
		found := play(t, seed, steps, events)
		if found == nil {
			return
		}
		if events.add("FAULT: "+found.kind) > shrunkOfEachKind {
			t.Fatalf("%s: %s\nfor its steps, run it alone: SEED=%d ROUNDS=1", found.kind, found.detail, seed)
		}
		found = shrink(t, seed, steps, found)
		t.Fatalf("SEED=%d ROUNDS=1: %s: %s\n%s", seed, found.kind, found.detail, found.script)
	})
	t.Log(events)
}

// shrink drops steps for as long as the same kind of fault remains.
func shrink(t *testing.T, seed int, steps []step, found *fault) *fault {
	steps = slices.DeleteFunc(steps, func(s step) bool { return s.number > found.step })
	for {
		count := len(steps)
		for i := count - 1; i >= 0; i-- {
			fewer := slices.Delete(slices.Clone(steps), i, i+1)
			again := play(t, seed, fewer, newTally())
			if again != nil && again.kind == found.kind {
				steps, found = fewer, again
			}
		}
		if len(steps) == count {
			return found
		}
	}
}
