package linediff

import (
	"strings"

	"git-codex-patch/patch/fsfile"
)

// unlikeStretches returns spans outside which two texts are the same. It compares
// bytes, which is many times as fast as telling lines apart.
func unlikeStretches(old, updated string) (spans []fsfile.Span) {
	texts := comparison{old: old, updated: updated}
	rest := texts.withoutCommonEnds(fsfile.Span{OldTo: len(old), NewTo: len(updated)})
	for {
		oldSkip, newSkip, found := realign(texts.removed(rest), texts.added(rest))
		if !found {
			return append(spans, rest)
		}
		skipped := rest
		skipped.OldTo = rest.OldFrom + oldSkip
		skipped.NewTo = rest.NewFrom + newSkip
		spans = append(spans, texts.withoutCommonEnds(skipped))

		rest.OldFrom = skipped.OldTo
		rest.NewFrom = skipped.NewTo
		rest = texts.withoutCommonEnds(rest)
	}
}

const (
	landmarkSize = 512
	// A landmark at some distance must be the only one of its kind within this many times that distance.
	landmarkReach = 4
)

// realign returns how many bytes to skip in each text to reach lines from which they agree
// again. It looks for a landmark: a piece of old that each has just once thereabouts.
// The distance doubles with each try, so the cost is in proportion to what is skipped.
func realign(old, updated string) (oldSkip, newSkip int, found bool) {
	for distance := landmarkSize; distance < len(old); distance *= 2 {
		toLineEnd := strings.IndexByte(old[distance:], '\n')
		distance += toLineEnd
		if toLineEnd < 0 || distance+landmarkSize > len(old) {
			break
		}
		// The landmark starts with a line end, so in both texts a line starts one byte on.
		landmark := old[distance : distance+landmarkSize]
		reach := landmarkReach * distance
		inUpdated := onlyIndex(updated[:min(len(updated), reach)], landmark)
		if inUpdated >= 0 && onlyIndex(old[:min(len(old), reach)], landmark) >= 0 {
			return distance + 1, inUpdated + 1, true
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

// withoutCommonEnds narrows span to what lies between the whole lines that both its sides start and end with.
func (c comparison) withoutCommonEnds(span fsfile.Span) fsfile.Span {
	old := c.removed(span)
	updated := c.added(span)

	sameStart := old[:commonPrefixLength(old, updated)]
	head := strings.LastIndexByte(sameStart, '\n') + 1

	sameEnd := old[len(old)-commonSuffixLength(old[head:], updated[head:]):]
	_, wholeLines, _ := strings.Cut(sameEnd, "\n")
	tail := len(wholeLines)

	return fsfile.Span{
		OldFrom: span.OldFrom + head, OldTo: span.OldTo - tail,
		NewFrom: span.NewFrom + head, NewTo: span.NewTo - tail,
	}
}

// CommonEnds returns how many bytes two texts start with and end with alike. The two stretches may overlap.
func CommonEnds(a, b string) (start, end int) {
	return commonPrefixLength(a, b), commonSuffixLength(a, b)
}

// Texts are compared in long strides first, then byte by byte.
var strides = [...]int{64, 1}

func commonPrefixLength(a, b string) (length int) {
	shorter := min(len(a), len(b))
	for _, stride := range strides {
		for length+stride <= shorter && a[length:length+stride] == b[length:length+stride] {
			length += stride
		}
	}
	return length
}

func commonSuffixLength(a, b string) (length int) {
	for _, stride := range strides {
		for len(a) >= stride && strings.HasSuffix(b, a[len(a)-stride:]) {
			a = a[:len(a)-stride]
			b = b[:len(b)-stride]
			length += stride
		}
	}
	return length
}
