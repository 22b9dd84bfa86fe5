package claims

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"git-codex-patch/gitfs/gittest"
)

// repetitive makes texts of very few distinct lines, in which every diff can slide.
type repetitive struct{ *rand.Rand }

func (r repetitive) lines(most int) (lines []string) {
	few := []string{"}\n", "\n", "\treturn err\n", "if err != nil {\n", "x()\n"}
	for range r.IntN(most + 1) {
		lines = append(lines, few[r.IntN(len(few))])
	}
	return lines
}

func (r repetitive) changed(lines []string) []string {
	from := r.IntN(len(lines) + 1)
	to := min(from+r.IntN(3), len(lines))
	return slices.Concat(lines[:from], r.lines(4), lines[to:])
}

// The user changes only the end of the file, which a unique line parts from the rest. So the right results are known.
func TestPropertyRepeatedLinesAreNeverMixedUp(t *testing.T) {
	const fence = "the fence\n"
	for seed := range gittest.Rounds("ROUNDS", 500) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			r := repetitive{rand.New(rand.NewPCG(uint64(seed), 3))}
			whole := func(top, bottom []string) string { return strings.Join(top, "") + fence + strings.Join(bottom, "") }
			firstTop, firstBottom := r.lines(30), r.lines(10)
			head := whole(firstTop, firstBottom)

			top, bottom := firstTop, firstBottom
			var versions []version
			for range 1 + r.IntN(5) {
				top = r.changed(top)
				versions = append(versions, version{whole(top, bottom), true})
				bottom = r.changed(bottom)
				versions = append(versions, version{whole(top, bottom), false})
			}
			t.Logf("%q %v", head, versions)
			files := story(t, head, head, versions...)
			gittest.Equal(t, "the commit", committed(t, files, head, JustEdits), whole(top, firstBottom))
			gittest.Equal(t, "the undo", undone(t, files, whole(top, bottom), everyEdit), whole(firstTop, bottom))
		})
	}
}
