package record

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"git-codex-patch/patch/fsfile"
	"git-codex-patch/patch/linediff"
)

// A difference is stored as:
//
//	COUNT LF                    of runs, in decimal like the other numbers
//	FROM SP TO SP LENGTH LF     for each run: the bytes of the old text that go,
//	LENGTH bytes                and those that take their place

func encodeRuns(runs []linediff.Run) *fsfile.File {
	data := fmt.Appendf(nil, "%d\n", len(runs))
	for _, run := range runs {
		data = fmt.Appendf(data, "%d %d %d\n", run.From, run.To, len(run.Added))
		data = append(data, run.Added...)
	}
	return fsfile.New(0, data)
}

// decodeRuns accepts only runs that are in order and lie within an old text of oldSize bytes.
func decodeRuns(text string, oldSize int64) ([]linediff.Run, error) {
	var count, reached int64
	line, rest, _ := strings.Cut(text, "\n")
	if !parseNumbers(line, " ", &count) || count > int64(len(rest)) {
		return nil, errDamaged
	}
	runs := make([]linediff.Run, count)
	for i := range runs {
		var from, to, length int64
		line, rest, _ = strings.Cut(rest, "\n")
		if !parseNumbers(line, " ", &from, &to, &length) || length > int64(len(rest)) {
			return nil, errDamaged
		}
		if from < reached || to < from || to > oldSize {
			return nil, errDamaged
		}
		runs[i] = linediff.Run{From: int(from), To: int(to), Added: rest[:length]}
		rest = rest[length:]
		reached = to
	}
	if rest != "" {
		return nil, errDamaged
	}
	return runs, nil
}

// withRuns returns the text that runs make of old. It copies nothing, so
// a long chain costs little more than its first text, and a huge one is still streamed.
func withRuns(old *fsfile.File, runs []linediff.Run) *fsfile.File {
	source := old.Reader().(io.ReaderAt) // as it is both for bytes in memory and for those on disk
	text := &spliced{}
	var reached int64
	for _, run := range runs {
		text.add(source, reached, int64(run.From))
		text.add(strings.NewReader(run.Added), 0, int64(len(run.Added)))
		reached = int64(run.To)
	}
	text.add(source, reached, old.Size())
	return fsfile.NewAt(0, text, text.size)
}

// spliced is a text made of stretches of others.
type spliced struct {
	stretches []*io.SectionReader
	starts    []int64 // where each stretch stands in this text
	size      int64
}

func (s *spliced) add(source io.ReaderAt, from, to int64) {
	if from == to {
		return
	}
	s.stretches = append(s.stretches, io.NewSectionReader(source, from, to-from))
	s.starts = append(s.starts, s.size)
	s.size += to - from
}

func (s *spliced) ReadAt(data []byte, offset int64) (filled int, err error) {
	if offset >= s.size {
		return 0, io.EOF
	}
	firstBeyond, _ := slices.BinarySearch(s.starts, offset+1)
	for i := firstBeyond - 1; filled < len(data); i++ {
		if i == len(s.stretches) {
			return filled, io.EOF
		}
		within := offset + int64(filled) - s.starts[i]
		wanted := int(min(int64(len(data)-filled), s.stretches[i].Size()-within))
		count, err := s.stretches[i].ReadAt(data[filled:filled+wanted], within)
		filled += count
		if count < wanted {
			return filled, err
		}
	}
	return filled, nil
}
