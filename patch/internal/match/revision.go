package match

import (
	"maps"
	"math/bits"
	"slices"
)

// Revision is a text that is changed again and again, and searched in between. Neither takes time in proportion to its length.
//
// Each line of the original is a slot, and there is one more for the end. A slot holds the lines that have been added
// above its own, and its own until that is removed. Slots never move, so one index of them serves all the searches.
type Revision struct {
	original *Matcher
	changed  map[int]*slot
	counts   runningCounts // of the lines in each slot
	length   int
	// slots has the folded key of each wanted line, with the slots that have held such a line.
	slots index
}

type slot struct {
	added   []string
	removed bool
}

// NewRevision starts from text. Searches are quick for lines that are among wanted.
func NewRevision(text *Text, wanted []string, options Options) *Revision {
	original := New(text, wanted, options)
	return &Revision{
		original: original,
		changed:  map[int]*slot{},
		counts:   newRunningCounts(text.Len() + 1),
		length:   text.Len(),
		slots:    original.buildIndex(Folded),
	}
}

// Text returns a view that always has the present lines. It has no body, and so no offsets or slices.
func (r *Revision) Text() *Text { return &Text{revision: r} }

func (r *Revision) line(i int) string {
	number, offset := r.counts.find(i)
	if changed := r.changed[number]; changed != nil && offset < len(changed.added) {
		return changed.added[offset]
	}
	return r.original.text.Line(number)
}

// Replace puts added in the place of count lines from line start.
func (r *Revision) Replace(start, count int, added []string) {
	number, offset := r.counts.find(start)
	into := r.slot(number)
	into.added = slices.Insert(into.added, offset, added...)
	r.counts.add(number, len(added))
	for _, line := range added {
		r.noteIn(number, line)
	}

	for range count {
		number, offset := r.counts.find(start + len(added))
		from := r.slot(number)
		if offset < len(from.added) {
			from.added = slices.Delete(from.added, offset, offset+1)
		} else {
			from.removed = true
		}
		r.counts.add(number, -1)
	}
	r.length += len(added) - count
}

func (r *Revision) slot(number int) *slot {
	if r.changed[number] == nil {
		r.changed[number] = &slot{}
	}
	return r.changed[number]
}

// noteIn indexes an added line. Removed ones stay in the index, since a search compares the lines that it is led to.
func (r *Revision) noteIn(number int, line string) {
	slots := r.slots[r.original.Key(line, Folded)]
	if slots == nil {
		return
	}
	if at, isThere := slices.BinarySearch(*slots, int32(number)); !isThere {
		*slots = slices.Insert(*slots, at, int32(number))
	}
}

// Change puts Added in the place of Count lines of the original from line Start.
type Change struct {
	// Start and Count are in lines of the original.
	Start, Count int
	// Added have no terminators.
	Added []string
}

// Changes returns the net effect of all the replacements, in order. No two of them touch.
func (r *Revision) Changes() (changes []Change) {
	for _, number := range slices.Sorted(maps.Keys(r.changed)) {
		slot := r.changed[number]
		if len(slot.added) == 0 && !slot.removed {
			continue
		}
		if last := len(changes) - 1; last < 0 || changes[last].Start+changes[last].Count < number {
			changes = append(changes, Change{Start: number})
		}
		change := &changes[len(changes)-1]
		change.Added = append(change.Added, slot.added...)
		if slot.removed {
			change.Count++
		}
	}
	return changes
}

// guideFor leads a search to the slots of the rarest line of pattern. It is nil unless t is a revision, and one of the lines is wanted.
func (t *Text) guideFor(pattern []string) guide {
	r := t.revision
	if r == nil {
		return nil
	}
	var rarest *rarestSlots
	for offset, line := range pattern {
		slots := r.slots[r.original.Key(line, Folded)]
		if slots != nil && (rarest == nil || len(*slots) < len(rarest.slots)) {
			rarest = &rarestSlots{counts: r.counts, offset: offset, slots: *slots}
		}
	}
	if rarest == nil {
		return nil
	}
	return rarest
}

// rarestSlots is [rarestLine] for a revision.
type rarestSlots struct {
	counts runningCounts
	offset int // in the pattern
	slots  []int32
}

func (r *rarestSlots) firstStartFrom(earliest int) (int, bool) {
	number, _ := r.counts.find(earliest + r.offset)
	next, _ := slices.BinarySearch(r.slots, int32(number))
	if next == len(r.slots) {
		return 0, false
	}
	return max(earliest, r.counts.before(int(r.slots[next]))-r.offset), true
}

// runningCounts is a Fenwick tree. Element i sums the counts up to the i-th, as many of them as the lowest bit of i is worth.
type runningCounts []int32

// newRunningCounts returns so many counts of 1.
func newRunningCounts(size int) runningCounts {
	counts := make(runningCounts, size+1)
	for i := range counts {
		counts[i] = int32(i & -i)
	}
	return counts
}

func (c runningCounts) add(number, amount int) {
	for i := number + 1; i < len(c); i += i & -i {
		c[i] += int32(amount)
	}
}

// before returns the sum of the counts ahead of one.
func (c runningCounts) before(number int) (sum int) {
	for i := number; i > 0; i -= i & -i {
		sum += int(c[i])
	}
	return sum
}

// find returns the count that the item at a position falls in, and how far into it.
func (c runningCounts) find(position int) (number, offset int) {
	for step := 1 << bits.Len(uint(len(c))); step > 0; step /= 2 {
		if number+step < len(c) && int(c[number+step]) <= position {
			number += step
			position -= int(c[number])
		}
	}
	return number, position
}
