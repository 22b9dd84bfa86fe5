package linediff

import "git-codex-patch/patch/fsfile"

// Run is some whole lines of an old text, and the lines that take their place. Either may be none.
type Run struct {
	// From and To are byte offsets in the old text.
	From, To int
	// Added is the new lines.
	Added string
}

// Runs returns the places in which updated differs from old, in order. No two of them touch.
func Runs(old, updated *fsfile.File) ([]Run, error) {
	texts, err := compare(old, updated)
	if err != nil {
		return nil, err
	}
	var joined []fsfile.Span
	for _, span := range texts.spans {
		if last := len(joined) - 1; last >= 0 && joined[last].OldTo == span.OldFrom {
			joined[last].OldTo = span.OldTo
			joined[last].NewTo = span.NewTo
			continue
		}
		joined = append(joined, span)
	}
	runs := make([]Run, len(joined))
	for i, span := range joined {
		runs[i] = Run{From: span.OldFrom, To: span.OldTo, Added: texts.added(span)}
	}
	return runs, nil
}

// A file beyond either of these is only ever replaced whole, since each line costs memory.
const (
	mostBytesInRuns = 256 << 20
	mostLinesInRuns = 2_000_000
)

// HasRuns reports whether file is text that can be told apart into lines at a fair cost.
func HasRuns(file *fsfile.File) bool {
	if file == nil || file.IsLink() || file.IsUnreadable() {
		return false
	}
	if file.Size() > mostBytesInRuns || file.IsBinary() {
		return false
	}
	return file.Size() <= mostLinesInRuns || Lines(file) <= mostLinesInRuns
}
