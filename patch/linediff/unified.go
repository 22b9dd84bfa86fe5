package linediff

import (
	"fmt"
	"strings"

	"git-codex-patch/patch/fsfile"
)

// Unified returns the @@ blocks of a unified diff from old to updated, either of
// which may be nil, with radius lines of context around each difference.
func Unified(old, updated *fsfile.File, radius int) (string, error) {
	texts, err := compare(old, updated)
	if err != nil {
		return "", err
	}
	diff := unifiedDiff{comparison: texts, radius: radius}
	for rest := texts.spans; len(rest) > 0; {
		count := diff.spansInBlock(rest)
		diff.writeBlock(rest[:count])
		rest = rest[count:]
	}
	return diff.out.String(), nil
}

// unifiedDiff is a diff that is being written.
type unifiedDiff struct {
	comparison
	radius int
	out    strings.Builder

	// The blocks so far end at this offset of the old text, and after so many lines of each side.
	offset             int
	oldLines, newLines int
}

// spansInBlock counts the spans, from the first on, that are so close that their context would touch.
func (d *unifiedDiff) spansInBlock(spans []fsfile.Span) int {
	for i := 1; i < len(spans); i++ {
		between := strings.Count(d.old[spans[i-1].OldTo:spans[i].OldFrom], "\n")
		if (between+1)/2 > d.radius { // between > 2*radius, which could overflow
			return i
		}
	}
	return len(spans)
}

func (d *unifiedDiff) writeBlock(spans []fsfile.Span) {
	start := linesBack(d.old, spans[0].OldFrom, d.radius)
	end := linesAhead(d.old, spans[len(spans)-1].OldTo, d.radius)
	skipped := strings.Count(d.old[d.offset:start], "\n")
	d.oldLines += skipped
	d.newLines += skipped

	// The header needs the counts, so the body is made first.
	var body strings.Builder
	var same, removed, added int
	at := start
	for _, span := range spans {
		same += writeLines(&body, ' ', d.old[at:span.OldFrom])
		removed += writeLines(&body, '-', d.removed(span))
		added += writeLines(&body, '+', d.added(span))
		at = span.OldTo
	}
	same += writeLines(&body, ' ', d.old[at:end])
	fmt.Fprintf(&d.out, "@@ -%s +%s @@\n", blockRange(d.oldLines, same+removed), blockRange(d.newLines, same+added))
	d.out.WriteString(body.String())

	d.offset = end
	d.oldLines += same + removed
	d.newLines += same + added
}

func writeLines(out *strings.Builder, prefix byte, lines string) (count int) {
	for line := range strings.Lines(lines) {
		out.WriteByte(prefix)
		out.WriteString(line)
		if !strings.HasSuffix(line, "\n") {
			out.WriteString("\n\\ No newline at end of file\n")
		}
		count++
	}
	return count
}

// blockRange is one side of a block's header. An empty side names the line before it.
func blockRange(linesBefore, count int) string {
	switch count {
	case 0:
		return fmt.Sprint(linesBefore, ",0")
	case 1:
		return fmt.Sprint(linesBefore + 1)
	}
	return fmt.Sprint(linesBefore+1, ",", count)
}

// linesBack returns the offset count lines before at, or the start of the text.
func linesBack(text string, at, count int) int {
	for ; count > 0 && at > 0; count-- {
		at = strings.LastIndexByte(text[:at-1], '\n') + 1
	}
	return at
}

// linesAhead returns the offset count lines after at, or the end of the text.
func linesAhead(text string, at, count int) int {
	for line := range strings.Lines(text[at:]) {
		if count <= 0 {
			break
		}
		at += len(line)
		count--
	}
	return at
}
