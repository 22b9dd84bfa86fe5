package model

import (
	"maps"
	"slices"
	"strings"

	"git-codex-patch/gitfs/gittest"
)

// How the lines that are not in the first commit start. The number of the step that wrote them follows.
const (
	byPatch = "patch"
	byUser  = "user"
)

// set holds lines, or paths.
type set map[string]bool

func setOf(lists ...[]string) set {
	s := set{}
	for _, list := range lists {
		s.add(list)
	}
	return s
}

func (s set) add(items []string) {
	for _, item := range items {
		s[item] = true
	}
}

func (s set) sorted() []string { return slices.Sorted(maps.Keys(s)) }

// among returns those of the items that s has, and lacking the others.
func (s set) among(items []string) []string {
	return filter(items, func(item string) bool { return s[item] })
}

func (s set) lacking(items []string) []string {
	return filter(items, func(item string) bool { return !s[item] })
}

func (s set) hasAll(items []string) bool { return len(s.lacking(items)) == 0 }

func (s set) hasAny(items []string) bool { return len(s.among(items)) > 0 }

// without returns the items of s that other lacks.
func (s set) without(other set) []string { return other.lacking(s.sorted()) }

// version is the files in one place: the worktree, the index or a commit.
type version struct {
	files map[string][]string // each one's lines, without their breaks
	lines set                 // of all files
}

func newVersion(files map[string][]string) version {
	return version{files: files, lines: setOf(slices.Collect(maps.Values(files))...)}
}

func (v version) paths() []string { return slices.Sorted(maps.Keys(v.files)) }

func (v version) has(path string) bool {
	_, ok := v.files[path]
	return ok
}

func (v version) equal(other version) bool { return maps.EqualFunc(v.files, other.files, slices.Equal) }

// repeats reports whether a line is there twice.
func (v version) repeats() bool {
	count := 0
	for _, lines := range v.files {
		count += len(lines)
	}
	return count > len(v.lines)
}

// kin returns the paths that are of one family with path.
func (v version) kin(path string) []string {
	return filter(v.paths(), func(other string) bool { return family(other) == family(path) })
}

// familyLines returns the lines of a file, under whichever name it is there.
func (v version) familyLines(path string) []string {
	var lines []string
	for _, name := range v.kin(path) {
		lines = append(lines, v.files[name]...)
	}
	return lines
}

// precedes reports whether a file has both lines, in this order.
func (v version) precedes(first, second string) bool {
	for _, lines := range v.files {
		if at := slices.Index(lines, first); at >= 0 {
			return slices.Contains(lines[at:], second)
		}
	}
	return false
}

// family is what a file's name keeps through every move: "a" of a.txt and of a.moved7.txt.
func family(path string) string {
	name, _, _ := strings.Cut(path, ".")
	return name
}

// isIgnored reports whether a file is ignored, or has been moved from one that was.
func isIgnored(path string) bool { return strings.HasPrefix(path, "secret") }

// startsPublic reports whether a file began as one that is neither ignored nor the user's untracked one.
func startsPublic(path string) bool { return !isIgnored(path) && family(path) != family(untrackedFile) }

// textLines gives each line its break.
func textLines(lines []string) []string { return gittest.Lines(text(lines)) }

func text(lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	return strings.Join(lines, "\n") + "\n"
}

// run is a stretch in which two versions of a file differ.
type run struct {
	start          int // in the older one
	removed, added []string
}

// runs compares two versions of a file. Since lines are unique and keep their order, there is one answer.
func runs(before, after []string) []run {
	inBefore, inAfter := setOf(before), setOf(after)
	var found []run
	for i, j := 0, 0; i < len(before) || j < len(after); i, j = i+1, j+1 {
		current := run{start: i}
		for ; i < len(before) && !inAfter[before[i]]; i++ {
			current.removed = append(current.removed, before[i])
		}
		for ; j < len(after) && !inBefore[after[j]]; j++ {
			current.added = append(current.added, after[j])
		}
		if len(current.removed)+len(current.added) > 0 {
			found = append(found, current)
		}
	}
	return found
}

func (r run) applyTo(lines []string) []string {
	return slices.Concat(lines[:r.start], r.added, lines[r.start+len(r.removed):])
}
