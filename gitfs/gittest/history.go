package gittest

import (
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Git's modes, as git diff-tree prints them.
const (
	fileModePrefix = "100" // of plain and of executable files
	plainFileMode  = "100644"
	submoduleMode  = "160000"
)

// treeEntry is one side of a treeChange.
type treeEntry struct {
	path, mode, id string
	content        string // empty unless it is a file
}

func (e treeEntry) isFile() bool { return strings.HasPrefix(e.mode, fileModePrefix) }

// treeChange is one record of git diff-tree --raw.
type treeChange struct {
	status        byte // 'A', 'D', 'M', 'R' or 'T'
	before, after treeEntry
}

// CommitAsPatch turns the step from one commit or tree to another into a patch. It
// also lists the paths that the format cannot express: links, modes and bytes that are not LF text.
func (r *Repo) CommitAsPatch(from, to string) (patch string, inexpressible []string) {
	var hunks, additions []string
	for _, change := range r.treeChanges(from, to) {
		hunk := r.hunkFor(change)
		switch {
		case hunk == "":
			inexpressible = append(inexpressible, change.before.path, change.after.path)
		case change.status == 'A':
			additions = append(additions, hunk)
		default:
			hunks = append(hunks, hunk)
		}
	}
	// Additions come last, since a new file may take the name of a folder that the other hunks empty.
	hunks = append(hunks, additions...)
	if len(hunks) == 0 {
		return "", inexpressible
	}
	return Envelope(hunks...), inexpressible
}

// treeChanges reads records of the form ":OLD-MODE NEW-MODE OLD-ID NEW-ID STATUS", a path, and for a rename another.
func (r *Repo) treeChanges(from, to string) []treeChange {
	var changes []treeChange
	fields := strings.Split(r.Git("diff-tree", "-r", "-z", "-M", "--raw", from, to), "\x00")
	take := func() string {
		field := fields[0]
		fields = fields[1:]
		return field
	}
	for len(fields) > 1 {
		header := strings.Fields(strings.TrimPrefix(take(), ":"))
		status := header[4][0]
		oldPath := take()
		newPath := oldPath
		if status == 'R' {
			newPath = take()
		}
		changes = append(changes, treeChange{
			status: status,
			before: r.readEntry(oldPath, header[0], header[2]),
			after:  r.readEntry(newPath, header[1], header[3]),
		})
	}
	return changes
}

func (r *Repo) readEntry(path, mode, id string) treeEntry {
	entry := treeEntry{path: path, mode: mode, id: id}
	if entry.isFile() {
		entry.content = r.Git("cat-file", "blob", id)
	}
	return entry
}

// hunkFor returns "" for a change that the format cannot express.
func (r *Repo) hunkFor(change treeChange) string {
	before, after := change.before, change.after
	switch {
	case change.status == 'D' && before.mode != submoduleMode:
		return Delete(before.path)
	case change.status == 'A' && after.mode == plainFileMode && isPlainText(after.content):
		return Add(after.path, after.content)
	case before.mode != after.mode || !after.isFile():
		return ""
	default:
		return r.hunkForFile(before, after)
	}
}

// hunkForFile is for a file that is there before and after, with the same mode.
func (r *Repo) hunkForFile(before, after treeEntry) string {
	moveTo := ""
	if after.path != before.path {
		moveTo = after.path
	}
	switch {
	case before.content == after.content:
		return Update(before.path, moveTo, "")
	case !isPlainText(before.content) || !isPlainText(after.content):
		return ""
	case strings.HasSuffix(before.content, "\n") && strings.HasSuffix(after.content, "\n"):
		return Update(before.path, moveTo, Chunks(Lines(before.content), r.edits(before, after)))
	case moveTo == "": // Chunks needs whole lines, so a file that is empty or lacks its last break is rewritten
		return Delete(before.path) + Add(after.path, after.content)
	default:
		return ""
	}
}

func isPlainText(content string) bool {
	return utf8.ValidString(content) && !strings.ContainsAny(content, "\r\x00\uFEFF")
}

var blockHeader = regexp.MustCompile(`(?m)^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@`)

// edits asks git diff which lines differ.
func (r *Repo) edits(before, after treeEntry) []Edit {
	newLines := Lines(after.content)
	diff := r.Git("diff", "-U0", "--text", before.id, after.id)
	var edits []Edit
	for _, numbers := range blockHeader.FindAllStringSubmatch(diff, -1) {
		oldStart, oldCount := lineRange(numbers[1], numbers[2])
		newStart, newCount := lineRange(numbers[3], numbers[4])
		edits = append(edits, Edit{Start: oldStart, Count: oldCount, Lines: newLines[newStart : newStart+newCount]})
	}
	return edits
}

// lineRange turns a diff's "START,COUNT" into an index and a count. A count of 1 is left out there.
func lineRange(startText, countText string) (start, count int) {
	start, _ = strconv.Atoi(startText)
	count = 1
	if countText != "" {
		count, _ = strconv.Atoi(countText)
	}
	// An empty range names the line before it, whose number is the index of the next.
	if count == 0 {
		return start, 0
	}
	return start - 1, count
}
