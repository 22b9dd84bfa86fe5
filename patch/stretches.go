package patch

import "strings"

// unlikeStretches returns spans outside which two texts are the same. It compares
// bytes, which is many times as fast as telling lines apart.
func unlikeStretches(old, updated string) (spans []span) {
	narrowed := func(s span) span {
		inner := withoutCommonEnds(old[s.oldFrom:s.oldTo], updated[s.newFrom:s.newTo])
		return span{s.oldFrom + inner.oldFrom, s.oldFrom + inner.oldTo, s.newFrom + inner.newFrom, s.newFrom + inner.newTo}
	}
	for rest := withoutCommonEnds(old, updated); ; {
		i, j, found := realign(old[rest.oldFrom:rest.oldTo], updated[rest.newFrom:rest.newTo])
		if !found {
			return append(spans, rest)
		}
		spans = append(spans, narrowed(span{rest.oldFrom, rest.oldFrom + i, rest.newFrom, rest.newFrom + j}))
		rest = narrowed(span{rest.oldFrom + i, rest.oldTo, rest.newFrom + j, rest.newTo})
	}
}

const landmarkSize = 512

// realign finds lines from which a and b agree again: a landmark that each has just
// once thereabouts. Its reach doubles, so the cost is in proportion to what it skips.
func realign(a, b string) (i, j int, found bool) {
	for at := landmarkSize; at < len(a); at *= 2 {
		line := strings.IndexByte(a[at:], '\n')
		if at += line; line < 0 || at+landmarkSize > len(a) {
			break
		}
		landmark := a[at : at+landmarkSize]
		if j := onlyIndex(b[:min(len(b), 4*at)], landmark); j >= 0 && onlyIndex(a[:min(len(a), 4*at)], landmark) >= 0 {
			return at + 1, j + 1, true
		}
	}
	return 0, 0, false
}

// onlyIndex returns -1 unless text has part exactly once.
func onlyIndex(text, part string) int {
	at := strings.Index(text, part)
	if at >= 0 && strings.Contains(text[at+1:], part) {
		return -1
	}
	return at
}

// withoutCommonEnds returns what lies between the lines that both texts start and end with.
func withoutCommonEnds(a, b string) span {
	const stride = 64
	shorter := min(len(a), len(b))
	head, tail := 0, 0
	for _, step := range []int{stride, 1} {
		for head+step <= shorter && a[head:head+step] == b[head:head+step] {
			head += step
		}
	}
	head = strings.LastIndexByte(a[:head], '\n') + 1
	for _, step := range []int{stride, 1} {
		for head+tail+step <= shorter && a[len(a)-tail-step:len(a)-tail] == b[len(b)-tail-step:len(b)-tail] {
			tail += step
		}
	}
	_, wholeLines, _ := strings.Cut(a[len(a)-tail:], "\n")
	return span{head, len(a) - len(wholeLines), head, len(b) - len(wholeLines)}
}
