package patch

import (
	"git-codex-patch/patch/internal/lex"
	"git-codex-patch/patch/internal/match"
)

// Excerpt is some lines of the file that an [Error] is about, as they stand there.
type Excerpt struct {
	// FirstLine is the number of the first of them.
	FirstLine int `json:"firstLine"`
	// Lines have no terminators.
	Lines []string `json:"lines"`
	// Differing are the numbers of those that the chunk has otherwise, or leaves out.
	Differing []int `json:"differing,omitempty"`
	// Place is the number of the line at which the chunk could start, if this is one of its several places.
	Place int `json:"place,omitempty"`
}

// linesAround is how many are shown on each side of those that matter.
const linesAround = 3

// excerptOf takes the lines from the first index up to the second, as far as text has them.
func excerptOf(text *match.Text, from, to int) Excerpt {
	from = max(from, 0)
	excerpt := Excerpt{FirstLine: from + 1, Lines: []string{}}
	for line := from; line < min(to, text.Len()); line++ {
		excerpt.Lines = append(excerpt.Lines, text.Line(line))
	}
	return excerpt
}

// excerptAround shows count lines from start, or the first few of many, with what surrounds them.
func excerptAround(text *match.Text, start, count int) Excerpt {
	return excerptOf(text, start-linesAround, start+min(count, linesAround+1)+linesAround)
}

// comparison is a chunk's old lines, laid over the file.
type comparison struct {
	start, end int   // the lines of the file that they cover
	differing  []int // those among them that the chunk does not have there
	hasWords   bool  // some line with a word in it matches
}

// compare lines keys up with the file from line start on. After a difference, it goes on at the nearest pair of equal lines.
func (d diagnoser) compare(keys []string, start int) comparison {
	const mostDifferences = 200
	line := max(start, 0)
	keys = keys[min(line-start, len(keys)):]
	result := comparison{start: line}
	for differences := 0; len(keys) > 0 && line < d.text.Len() && differences < mostDifferences; {
		if keys[0] == d.matcher.KeyAt(line, match.Folded) {
			result.hasWords = result.hasWords || lex.HasWord(keys[0])
			keys = keys[1:]
			line++
			continue
		}
		differences++
		inChunk, inFile := nearestEqualPair(keys, d.keysAhead(line))
		keys = keys[inChunk:]
		for range inFile {
			result.differing = append(result.differing, line)
			line++
		}
	}
	result.end = line
	return result
}

// nearestEqualPair returns how many lines of each side to pass over. With no pair in sight, the first two stand for each other.
func nearestEqualPair(expected, actual []string) (inExpected, inActual int) {
	for distance := 1; distance <= match.LookAhead; distance++ {
		for i := min(distance, len(expected)-1); i >= 0 && distance-i < len(actual); i-- {
			// Far apart, a blank line or a bracket is equal by chance.
			if expected[i] == actual[distance-i] && (distance <= 2 || lex.HasWord(expected[i])) {
				return i, distance - i
			}
		}
	}
	return 1, 1
}

// excerpts shows the whole of a short place, and of a long one the stretches around its first differences.
func (c comparison) excerpts(text *match.Text) (excerpts []Excerpt) {
	const mostLines = 40
	stretches := [][2]int{{c.start, c.end}}
	if c.end-c.start > mostLines {
		stretches = stretchesAround(c.differing[:min(len(c.differing), mostLines)])
	}
	for _, stretch := range stretches {
		excerpt := excerptOf(text, stretch[0], stretch[1])
		for _, line := range c.differing {
			if stretch[0] <= line && line < stretch[1] {
				excerpt.Differing = append(excerpt.Differing, line+1)
			}
		}
		if len(excerpt.Lines) > 0 {
			excerpts = append(excerpts, excerpt)
		}
	}
	return excerpts
}

func stretchesAround(lines []int) (stretches [][2]int) {
	for _, line := range lines {
		if last := len(stretches) - 1; last >= 0 && line-linesAround <= stretches[last][1] {
			stretches[last][1] = line + 1 + linesAround
		} else {
			stretches = append(stretches, [2]int{line - linesAround, line + 1 + linesAround})
		}
	}
	return stretches
}
