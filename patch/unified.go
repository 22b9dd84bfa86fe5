package patch

import (
	"fmt"
	"strings"
)

// Unified returns the @@ blocks of a unified diff from old to updated, either of
// which may be nil, with radius lines of context around each difference.
func Unified(old, updated *File, radius int) (string, error) {
	before, after, spans, err := compare(old, updated)
	if err != nil {
		return "", err
	}
	var out, block strings.Builder
	emit := func(prefix byte, lines string) (count int) {
		for line := range strings.Lines(lines) {
			block.WriteByte(prefix)
			block.WriteString(line)
			if count++; !strings.HasSuffix(line, "\n") {
				block.WriteString("\n" + noNewlineMarker + "\n")
			}
		}
		return count
	}
	at, oldLine, newLine := 0, 0, 0
	for len(spans) > 0 {
		from := linesBack(before, spans[0].oldFrom, radius)
		skipped := strings.Count(before[at:from], "\n")
		oldLine, newLine, at = oldLine+skipped, newLine+skipped, from
		var same, removed, added int
		for more := true; more; {
			s := spans[0]
			same += emit(' ', before[at:s.oldFrom])
			removed += emit('-', before[s.oldFrom:s.oldTo])
			added += emit('+', after[s.newFrom:s.newTo])
			at, spans = s.oldTo, spans[1:]
			more = len(spans) > 0 && (strings.Count(before[at:spans[0].oldFrom], "\n")+1)/2 <= radius
		}
		to := linesAhead(before, at, radius)
		same += emit(' ', before[at:to])
		fmt.Fprintf(&out, "@@ -%s +%s @@\n%s", blockRange(oldLine, same+removed), blockRange(newLine, same+added), &block)
		at, oldLine, newLine = to, oldLine+same+removed, newLine+same+added
		block.Reset()
	}
	return out.String(), nil
}

func blockRange(linesBefore, count int) string {
	switch count {
	case 0:
		return fmt.Sprint(linesBefore, ",0")
	case 1:
		return fmt.Sprint(linesBefore + 1)
	}
	return fmt.Sprint(linesBefore+1, ",", count)
}

func linesBack(text string, at, count int) int {
	for ; count > 0 && at > 0; count-- {
		at = strings.LastIndexByte(text[:at-1], '\n') + 1
	}
	return at
}

func linesAhead(text string, at, count int) int {
	for line := range strings.Lines(text[at:]) {
		if count--; count < 0 {
			break
		}
		at += len(line)
	}
	return at
}

func compare(old, updated *File) (before, after string, spans []span, err error) {
	if old.SharesContent(updated) {
		return "", "", nil, nil
	}
	var texts [2]string
	for i, file := range []*File{old, updated} {
		if file != nil {
			data, err := file.Bytes()
			if err != nil {
				return "", "", nil, err
			}
			texts[i] = asString(data)
		}
	}
	if old != nil && updated != nil && updated.base == old.content {
		spans = updated.spans
	}
	return texts[0], texts[1], differences(texts[0], texts[1], spans), nil
}
