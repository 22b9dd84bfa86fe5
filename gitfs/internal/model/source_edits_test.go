package model

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"git-codex-patch/gitfs/gittest"
)

// Every name that a patch makes up starts with patchMark, and every edit of the user's holds a usersMark.
const patchMark = "patched"

var usersMark = regexp.MustCompile(`byHand\d+x`)

// handEdit is an edit of the user's, with the way to leave it out of the twin.
type handEdit struct {
	mark    string
	pattern *regexp.Regexp // its whole lines, however they are indented
	before  string         // what stood there
}

// handLines matches lines, whatever a formatter does to the white space within them.
func handLines(lines []string) *regexp.Regexp {
	pattern := `(?m)^`
	for _, line := range lines {
		words := strings.Fields(regexp.QuoteMeta(line))
		pattern += `[ \t]*` + strings.Join(words, `[ \t]*`) + `\n`
	}
	return regexp.MustCompile(pattern)
}

// withoutHandEdits returns the text as it would be had only the patches and the formatter changed it.
func (s *session) withoutHandEdits(text string) string {
	for _, edit := range s.handEdits {
		if !edit.pattern.MatchString(text) {
			s.Fatalf("the user's edit %s is gone from the worktree\n%s", edit.mark, s.story())
		}
		text = edit.pattern.ReplaceAllLiteralString(text, edit.before)
	}
	return text
}

// isByHand reports, for each line, whether it is part of an uncommitted edit of the user's.
func (s *session) isByHand(lines []string) []bool {
	text := strings.Join(lines, "")
	byHand := make([]bool, len(lines))
	for _, edit := range s.handEdits {
		at := edit.pattern.FindStringIndex(text)
		for i := strings.Count(text[:at[0]], "\n"); i < strings.Count(text[:at[1]], "\n"); i++ {
			byHand[i] = true
		}
	}
	return byHand
}

// sites are the places of a text at which to edit. None is within an edit of the user's.
type sites struct {
	lines               []string
	statements, members []int
	functions           []span
	byHand              []bool
}

func (s *session) sites() sites {
	lines := gittest.Lines(s.Read(s.path))
	found := sites{lines: lines, byHand: s.isByHand(lines), functions: s.functions(lines)}
	found.statements = filter(s.statements(lines), func(i int) bool { return !found.byHand[i] })
	for i, line := range lines {
		if s.member.MatchString(line) {
			found.members = append(found.members, i)
		}
	}
	return found
}

// choose picks one of the lines: half the time the nearest to some earlier edit, of anyone's.
func (s *session) choose(lines []string, candidates []int) int {
	var edited []int
	for i, line := range lines {
		if strings.Contains(line, patchMark) || usersMark.MatchString(line) {
			edited = append(edited, i)
		}
	}
	if s.oneIn(2) || len(edited) == 0 {
		return pick(s.dice, candidates)
	}
	target := pick(s.dice, edited)
	distance := func(i int) int { return max(i-target, target-i) }
	return slices.MinFunc(shuffled(s.dice, candidates), func(a, b int) int { return distance(a) - distance(b) })
}

// besideStatement inserts a template above or below a statement.
func (s *session) besideStatement(at sites, template, name string) gittest.Edit {
	i := s.choose(at.lines, at.statements)
	return gittest.Edit{Start: i + s.IntN(2), Lines: filled(template, name, indentation(at.lines[i]))}
}

// chooseFunction picks a function, of which there must be some.
func (s *session) chooseFunction(at sites) span {
	var ends []int
	for _, function := range at.functions {
		ends = append(ends, function.end)
	}
	return at.functions[slices.Index(ends, s.choose(at.lines, ends))]
}

func (s *session) afterFunction(at sites, name string) gittest.Edit {
	neighbour := s.chooseFunction(at)
	return gittest.Edit{Start: neighbour.end, Lines: filled(s.function, name, indentation(at.lines[neighbour.start]))}
}

// editByHand inserts a statement, a block or a function, or comments on a committed statement.
func (s *session) editByHand() {
	at := s.sites()
	mark := fmt.Sprintf("byHand%dx", s.step)
	// A line that is there twice may be a patch's copy, and a comment on that would be a rewrite.
	old := filter(at.statements, func(i int) bool {
		return strings.Contains(s.committed, "\n"+at.lines[i]) && strings.Count(strings.Join(at.lines, ""), at.lines[i]) == 1
	})
	var edit gittest.Edit
	switch kind := oneOf(s.dice, "call", "call", "block", "function", "comment"); {
	case kind == "function" && len(at.functions) > 0:
		edit = s.afterFunction(at, mark)
	case kind == "comment" && len(old) > 0:
		i := s.choose(at.lines, old)
		edit = gittest.Edit{Start: i, Count: 1, Lines: []string{strings.TrimSuffix(at.lines[i], "\n") + " // " + mark + "\n"}}
	case kind == "block":
		edit = s.besideStatement(at, s.block, mark)
	default:
		edit = s.besideStatement(at, s.call, mark)
	}
	before := strings.Join(at.lines[edit.Start:edit.Start+edit.Count], "")
	s.handEdits = append(s.handEdits, handEdit{mark: mark, pattern: handLines(edit.Lines), before: before})
	s.tell("the user edits line %d:\n%s", edit.Start+1, gittest.Chunks(at.lines, []gittest.Edit{edit}))
	s.Write(gittest.Files{s.path: gittest.Edited(at.lines, []gittest.Edit{edit})})
}

// tidiness is how much a formatter has to do to a patch.
type tidiness int

const (
	wellFormatted tidiness = iota
	toBeSorted
	badlySpaced
	badlyPunctuated
)

func (t tidiness) String() string {
	return [...]string{"well formatted", "with an import or a field", "badly spaced", "badly punctuated"}[t]
}

// patchEdit makes up an edit such as a model would.
func (s *session) patchEdit(at sites) (gittest.Edit, tidiness) {
	name := fmt.Sprintf("%s%dx", patchMark, s.step)
	earlier := filter(at.statements, func(i int) bool { return strings.Contains(at.lines[i], patchMark) })
	kinds := []string{"call", "call", "block", "function", "copy", "member", "replace", "replace", "delete", "follow up"}
	switch kind := oneOf(s.dice, kinds...); {
	case s.isSloppy && s.oneIn(8):
		return s.besideStatement(at, oneOf(s.dice, s.badlyPunctuated...), name), badlyPunctuated
	case s.isSloppy && s.oneIn(2):
		return s.besideStatement(at, oneOf(s.dice, s.badlySpaced...), name), badlySpaced
	case kind == "member" && len(at.members) > 0:
		i := s.choose(at.lines, at.members)
		return gittest.Edit{Start: i, Lines: filled(s.newMember(s.dice, at.lines[i]), name, indentation(at.lines[i]))}, toBeSorted
	case kind == "function" && len(at.functions) > 0:
		return s.afterFunction(at, name), wellFormatted
	case kind == "copy" && len(at.functions) > 0:
		return s.copyOfFunction(at, name), wellFormatted
	case kind == "follow up" && len(earlier) > 0:
		return s.replacement(at, pick(s.dice, earlier), name), wellFormatted
	case kind == "replace":
		return s.replacement(at, s.choose(at.lines, at.statements), name), wellFormatted
	case kind == "delete":
		return gittest.Edit{Start: s.choose(at.lines, at.statements), Count: 1}, wellFormatted
	case kind == "block":
		return s.besideStatement(at, s.block+oneOf(s.dice, "", "\n"+s.call), name), wellFormatted
	default:
		return s.besideStatement(at, s.call, name), wellFormatted
	}
}

func (s *session) replacement(at sites, i int, name string) gittest.Edit {
	return gittest.Edit{Start: i, Count: 1, Lines: filled(oneOf(s.dice, s.call, s.block), name, indentation(at.lines[i]))}
}

// copyOfFunction puts a function right after one that differs from it only in its name.
func (s *session) copyOfFunction(at sites, name string) gittest.Edit {
	original := s.chooseFunction(at)
	if slices.Contains(at.byHand[original.start:original.end], true) {
		return s.afterFunction(at, name)
	}
	lines := slices.Clone(at.lines[original.start:original.end])
	groups := s.opening.FindStringSubmatchIndex(lines[0])
	lines[0] = lines[0][:groups[2]] + name + lines[0][groups[3]:]
	return gittest.Edit{Start: original.end, Lines: lines}
}
