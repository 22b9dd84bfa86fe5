package patch

import (
	"strings"

	"git-codex-patch/patch/internal/lex"
)

// skipGitHeader passes over the lines that git's diffs have before a file's first chunk, which models add out of habit.
func (p *parser) skipGitHeader(op Op) {
	if p.strict {
		return
	}
	for range p.linesBefore(func(line string) bool { return !saysNothingNew(line) }) {
		continue
	}
	p.skipFileNames(op)
	if op != Add {
		return
	}
	ahead := p.lines
	line, _ := ahead.Next()
	header := lex.TrimEnd(line)
	if oldRange, _ := cutNumericHeader(header); header == "@@" || oldRange != nil && oldRange.Count == 0 {
		p.lines = ahead
	}
}

// saysNothingNew is false for a line that sets another mode or name. Passing over that would drop a change.
func saysNothingNew(line string) bool {
	for _, start := range [...]string{"diff --git ", "index ", "similarity index ", "deleted file mode ", "new file mode 100644"} {
		if strings.HasPrefix(line, start) {
			return start != "index " || strings.Contains(line, "..")
		}
	}
	return false
}

// skipFileNames passes over "--- a/f" and "+++ b/f". In an update they are a removed
// line "-- a/f" and an added one, unless a chunk header follows.
func (p *parser) skipFileNames(op Op) {
	ahead := p.lines
	oldName, _ := ahead.Next()
	newName, _ := ahead.Next()
	areNames := strings.HasPrefix(oldName, "--- ") && strings.HasPrefix(newName, "+++ ")
	if areNames && (op != Update || strings.HasPrefix(ahead.Rest, ahead.Indent+"@@")) {
		p.lines = ahead
	}
}
