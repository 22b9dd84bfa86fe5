package patch

import (
	"slices"

	"git-codex-patch/patch/internal/match"
)

// foundAnchor is an anchor and the line of the file that it stands for.
type foundAnchor struct {
	key  string // its text, folded
	line int
}

// scope is the part of the file that the cursor and a chunk's anchors leave for its lines.
type scope struct {
	from    int           // the first line of that part
	anchors []foundAnchor // without optional ones that the file does not have
	// belowNewAnchor is set if line from-1 is an anchor, and not only one repeated from the chunk before.
	belowNewAnchor bool
}

// seekAnchors finds the anchors of c, each below the last, from line cursor on.
// previous holds the anchors of the chunk before.
func (p *placer) seekAnchors(c *chunk, cursor int, previous []foundAnchor) (scope, *failure) {
	within := scope{from: cursor}
	for i := range c.source.Anchors {
		anchor := &c.source.Anchors[i]
		key := p.matcher.Key(anchor.Text, match.Folded)
		wholeLine, found := p.matcher.Find([]string{anchor.Text}, match.Exact, within.from)

		// A numeric header repeats its function's name for every chunk in that function.
		// Any other anchor is taken for a repeat only if the file has no more such lines.
		mayRepeat := anchor.Optional || !found && p.rules.looseAnchors
		repeated := slices.IndexFunc(previous, func(earlier foundAnchor) bool { return earlier.key == key })
		if mayRepeat && repeated >= 0 {
			within.anchors = append(within.anchors, previous[repeated])
			continue
		}

		line := wholeLine.Start
		if !found && p.rules.looseAnchors {
			line, found = p.onlyLineStartingWith(key, within.from)
		}
		if found {
			within.anchors = append(within.anchors, foundAnchor{key: key, line: line})
			within.from = line + 1
			within.belowNewAnchor = true
		} else if !anchor.Optional {
			return scope{}, &failure{chunk: c, anchor: anchor, from: within.from}
		}
	}
	return within, nil
}

// onlyLineStartingWith accepts an anchor such as "def f" that is the start of exactly one line.
// An anchor that is a whole line further up means that line, not a longer one.
func (p *placer) onlyLineStartingWith(key string, from int) (line int, ok bool) {
	lines := p.linesStartingWith(key, from)
	if len(lines) != 1 || len(p.matcher.Occurrences(key, match.Folded)) > 0 {
		return 0, false
	}
	return lines[0], true
}

// linesStartingWith lists the lines, from line from on, that start with the key of an anchor.
// The first call reads the file once for all the anchors of the hunk.
func (p *placer) linesStartingWith(key string, from int) []int {
	if p.anchorPrefixes == nil {
		keys := make([]string, 0, len(p.chunks))
		for _, c := range p.chunks {
			for _, anchor := range c.source.Anchors {
				keys = append(keys, p.matcher.Key(anchor.Text, match.Folded))
			}
		}
		p.anchorPrefixes = p.matcher.Prefixes(keys)
	}
	return p.anchorPrefixes.LinesFrom(key, from)
}
