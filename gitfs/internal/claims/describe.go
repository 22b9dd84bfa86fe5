package claims

import (
	"cmp"
	"slices"
	"strings"

	"git-codex-patch/patch"
)

// Description is an edit as a person would look at it. Each text is whole lines.
type Description struct {
	// Line is where it starts in the worktree's file, from 1.
	Line int
	// Removed and Added are as the edit now stands, or for one that is rewritten or gone, as it was made.
	Removed, Added string
	// Now is what stands in the place of a rewritten edit.
	Now string
	// Above and Below are the worktree's lines on either side.
	Above, Below string
	// IsShifted is set for a rewritten edit whose lines are only moved or indented anew, beside someone else's.
	IsShifted bool
	// IsBinary is set if the content has no lines to show.
	IsBinary bool
}

const contextLines = 3

// Describe returns a description of each of edits, which are f's.
func (f *File) Describe(edits []*Edit) []Description {
	// Both are by place in the weave.
	offsets := make([]int, len(f.weave.lines)+1)
	numbers := make([]int, len(f.weave.lines)+1)
	for i, l := range f.weave.lines {
		offsets[i+1], numbers[i+1] = offsets[i], numbers[i]
		if l.in(Worktree) {
			offsets[i+1] += len(l.text)
			numbers[i+1] += l.count()
		}
	}
	text := f.weave.text(Worktree)

	descriptions := make([]Description, len(edits))
	for i, e := range edits {
		added, now := e.shownLines()
		described := Description{Line: 1, Removed: join(e.removed), Added: join(added), Now: join(now)}
		described.IsShifted = e.State == Rewritten && len(e.lostLines()) == 0 && slices.ContainsFunc(now, isShifted)
		all := slices.Concat(e.removed, added)
		if len(now) > 0 {
			all = now
		} else if len(added) > 0 && e.State == Uncommitted {
			all = added
		}
		if len(all) > 0 {
			first, last := slices.MinFunc(all, byPlace).place, slices.MaxFunc(all, byPlace).place
			described.Line = numbers[first] + 1
			described.Above = lastLines(text[:offsets[first]], contextLines)
			described.Below = firstLines(text[offsets[last+1]:], contextLines)
		}
		descriptions[i] = described.asText()
	}
	return descriptions
}

func (e *Edit) shownLines() (added, now []*line) {
	if e.file.Err != nil {
		return nil, nil
	}
	standing := heldBy(e.linesFor(Worktree), Worktree)
	obstacle := e.inTheWay()
	if e.State == Uncommitted && !e.anySuccessor(func(*Edit) bool { return true }) {
		return standing, nil
	}
	if !obstacle.found {
		return e.added, nil
	}
	now = slices.Concat(standing, obstacle.lines)
	if own := slices.Concat(e.removed, e.added); len(now) == 0 && len(own) > 0 {
		// A later patch may have replaced what the user wrote.
		isSince := func(l *line) bool { return !l.in(Worktree) || l.born > e.moment }
		now = heldBy(e.file.weave.around(own[0].place, isSince), Worktree)
	}
	slices.SortFunc(now, byPlace)
	return e.added, now
}

// asText drops the lines that only stand for content; see [opaquePrefix].
func (d Description) asText() Description {
	texts := [...]*string{&d.Removed, &d.Added, &d.Now, &d.Above, &d.Below}
	for _, text := range texts {
		if strings.Contains(*text, opaquePrefix) {
			return Description{Line: 1, IsBinary: true}
		}
		_, _, *text = splitEncoding(*text)
	}
	return d
}

func firstLines(text string, count int) string {
	rest := text
	for range count {
		_, rest, _ = strings.Cut(rest, "\n")
	}
	return text[:len(text)-len(rest)]
}

func lastLines(text string, count int) string {
	start := len(text)
	for range count {
		start = strings.LastIndexByte(text[:max(start-1, 0)], '\n') + 1
	}
	return text[start:]
}

// Size counts the lines that the edit added and removed.
func (e *Edit) Size() (added, removed int) { return countOf(e.added), countOf(e.removed) }

func countOf(lines []*line) (count int) {
	for _, l := range lines {
		count += l.visibleCount()
	}
	return count
}

// visibleCount leaves out a line that only stands for content; see [opaquePrefix].
func (l *line) visibleCount() int {
	if strings.HasPrefix(l.text, opaquePrefix) || strings.HasPrefix(l.text, utf16Prefix) {
		return l.count() - 1
	}
	return l.count()
}

// File is the one that the edit is in.
func (e *Edit) File() *File { return e.file }

// IsBinary reports whether the file has no lines to count, in the worktree or in HEAD.
func (f *File) IsBinary() bool {
	return slices.ContainsFunc(f.weave.lines, func(l *line) bool {
		return strings.HasPrefix(l.text, opaquePrefix) && (l.in(Worktree) || l.in(Head))
	})
}

// HasOwnLines reports whether the worktree's file differs from HEAD's in a way that no pending edit accounts for.
func (f *File) HasOwnLines() bool {
	isPending := func(e *Edit) bool { return e != nil && e.IsPending() }
	isUntracked := f.paths[Head] == "" && !f.IsAdded()
	if isUntracked && f.paths[Worktree] != "" || f.hasOwnEndings(Head) {
		return true
	}
	return slices.ContainsFunc(f.weave.lines, func(l *line) bool {
		if l.in(Worktree) {
			return !l.in(Head) && !isPending(l.addedBy)
		}
		return l.in(Head) && !slices.ContainsFunc(allForms([]*line{l}), func(form *line) bool {
			return slices.ContainsFunc(form.removedBy, isPending)
		})
	})
}

// Owners returns, for each line of the worktree's file, the pending edit that has added it, or nil.
func (f *File) Owners() []*Edit {
	owners := []*Edit{}
	for _, l := range heldBy(f.weave.lines, Worktree) {
		owner := l.addedBy
		if owner != nil && !owner.IsPending() {
			owner = nil
		}
		owners = append(owners, slices.Repeat([]*Edit{owner}, l.count())...)
	}
	return owners
}

// IsRemoval reports whether the worktree has no line of the edit's: it added none, or later edits have removed them.
func (e *Edit) IsRemoval() bool { return e.Op != patch.Move && !e.presence[Worktree].hasSign }

// Source is where the edit's step found the file.
func (e *Edit) Source() string { return cmp.Or(e.From, e.Key.Path) }
