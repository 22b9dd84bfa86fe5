package linediff

import "sort"

// LinePair is the number of a line on each side, from 0.
type LinePair struct {
	Old, New int
}

// NoLine stands where a line has no partner, or a link no predecessor.
const NoLine = -1

// uniqueCommonLines returns the longest run of lines that each side has exactly once and that keep their order.
func uniqueCommonLines(old, updated []string) []LinePair {
	return LongestRisingRun(uniquePartners(old, updated))
}

// uniquePartners returns, for each old line that both sides have exactly once, where the other side has it.
func uniquePartners(old, updated []string) []int32 {
	// The map starts no larger than this, since the lines may be all alike.
	const mostPresized = 1 << 18

	// A line is known by the last place where it stands in updated.
	lastPlace := make(map[string]int32, min(len(updated), mostPresized))
	repeated := make([]bool, len(updated))
	for place, line := range updated {
		distinctBefore := len(lastPlace)
		lastPlace[line] = int32(place)
		repeated[place] = len(lastPlace) == distinctBefore
	}

	partners := make([]int32, len(old))
	taken := make([]bool, len(updated))
	for i, line := range old {
		place, shared := lastPlace[line]
		if !shared {
			partners[i] = NoLine
			continue
		}
		partners[i] = place
		repeated[place] = repeated[place] || taken[place]
		taken[place] = true
	}

	for i, place := range partners {
		if place != NoLine && repeated[place] {
			partners[i] = NoLine
		}
	}
	return partners
}

// link is a pair of lines, and the link before it in the best run that ends with it.
type link struct {
	old, updated, previous int32
}

// LongestRisingRun picks as many pairs as it can whose partners rise, in O(n log n).
// partners has, for each old line, the number of a new one or [NoLine].
func LongestRisingRun(partners []int32) []LinePair {
	links := make([]link, 0, len(partners))
	var tails []int32 // tails[n] is the link that ends the best run of n+1
	for old, updated := range partners {
		if updated == NoLine {
			continue
		}
		endsLater := func(n int) bool { return links[tails[n]].updated > updated }

		// Most lines are in order, and just make the longest run longer.
		before := len(tails)
		if before > 0 && endsLater(before-1) {
			before = sort.Search(before, endsLater)
		}
		next := link{old: int32(old), updated: updated, previous: NoLine}
		if before > 0 {
			next.previous = tails[before-1]
		}
		if before == len(tails) {
			tails = append(tails, 0)
		}
		tails[before] = int32(len(links))
		links = append(links, next)
	}
	if len(tails) == 0 {
		return nil
	}

	run := make([]LinePair, len(tails))
	at := tails[len(tails)-1]
	for n := len(run) - 1; n >= 0; n-- {
		run[n] = LinePair{int(links[at].old), int(links[at].updated)}
		at = links[at].previous
	}
	return run
}
