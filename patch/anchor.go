package patch

import (
	"slices"
	"strings"

	"git-codex-patch/patch/internal/fault"
)

// foundAnchor is an anchor and the line of the file that it stands for.
type foundAnchor struct {
	key  string
	line int
}

// seekAnchors finds the anchors of c from line from and returns the line to go
// on from. previous holds the anchors of the chunk before.
func (p *placer) seekAnchors(c *chunk, from int, previous []foundAnchor) ([]foundAnchor, int, *Error) {
	var found []foundAnchor
	for _, anchor := range c.Anchors {
		key := p.key(anchor.Text, folded)
		repeated := slices.IndexFunc(previous, func(a foundAnchor) bool { return a.key == key })
		line, _, ok := p.find([]string{anchor.Text}, exact, from)
		switch {
		case repeated >= 0 && (anchor.Optional || !ok && !p.opts.Compat):
			// A numeric header repeats its function's name for every chunk in it.
			found = append(found, previous[repeated])
			continue
		case !ok && !p.opts.Compat:
			line, ok = p.onlyLineStartingWith(key, from)
		}
		if ok {
			found, from = append(found, foundAnchor{key, line}), line+1
		} else if !anchor.Optional {
			err := c.fail(CodeNotFound, "the anchor "+fault.Excerpt(anchor.Text)+" is not in the file").at(anchor.Line)
			return nil, from, p.missing(err, c, &anchor, from)
		}
	}
	return found, from, nil
}

// onlyLineStartingWith accepts an anchor that is the start of exactly one line.
// An anchor that is a whole line further up means that line, not a longer one.
func (p *placer) onlyLineStartingWith(key string, from int) (line int, ok bool) {
	lines := p.linesStartingWith(key, from)
	if len(lines) != 1 || len(p.occurrences(key, folded)) > 0 {
		return 0, false
	}
	return lines[0], true
}

// linesStartingWith reads the file once for all the anchors of the hunk.
func (p *placer) linesStartingWith(key string, from int) []int {
	if p.prefixes == nil {
		p.prefixes = map[string][]int{}
		var lengths [256][]int // of the anchors, by first byte
		for _, c := range p.chunks {
			for _, anchor := range c.Anchors {
				if key := p.key(anchor.Text, folded); key != "" {
					p.prefixes[key] = nil
					if !slices.Contains(lengths[key[0]], len(key)) {
						lengths[key[0]] = append(lengths[key[0]], len(key))
					}
				}
			}
		}
		for i := range p.text.len() {
			line := p.key(p.text.line(i), folded)
			if line == "" {
				continue
			}
			for _, length := range lengths[line[0]] {
				if length > len(line) {
					continue
				}
				if list, wanted := p.prefixes[line[:length]]; wanted {
					p.prefixes[strings.Clone(line[:length])] = append(list, i)
				}
			}
		}
	}
	first, _ := slices.BinarySearch(p.prefixes[key], from)
	return p.prefixes[key][first:]
}
