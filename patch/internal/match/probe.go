package match

import "strings"

// probe is the guide of a search that has no index. At the two strictest tiers a line starts with its key, so
// a glance at its length and at one byte rules most lines out. It goes by the longest key, which rules out most.
type probe struct {
	text   *Text
	key    string
	offset int // in the pattern
	slack  int // how much longer than the key a line can be
	end    int // of the lines to look at
	next   int // the lines before this one have been ruled out
}

// probeFor returns nil at the other tiers, and if all the keys are blank.
func (t *Text) probeFor(keys []string, tier Tier, end int) guide {
	longest := 0
	for offset, key := range keys {
		if len(key) > len(keys[longest]) {
			longest = offset
		}
	}
	if tier > TrailingSpace || t.revision != nil || keys[longest] == "" {
		return nil
	}
	slack := len(t.body)
	if tier == Exact {
		slack = len("\r\n")
	}
	return &probe{text: t, key: keys[longest], offset: longest, slack: slack, end: end}
}

func (p *probe) firstStartFrom(earliest int) (int, bool) {
	starts, body, key := p.text.starts, p.text.body, p.key
	last := len(key) - 1
	for line := max(p.next, earliest+p.offset); line < p.end; line++ {
		start := int(starts[line])
		surplus := int(starts[line+1]) - start - len(key)
		// As an unsigned number, a negative surplus is too large.
		if uint(surplus) <= uint(p.slack) && body[start+last] == key[last] && strings.HasPrefix(body[start:], key) {
			p.next = line
			return line - p.offset, true
		}
	}
	return 0, false
}
