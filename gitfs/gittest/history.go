package gittest

import (
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"
)

var blockHeader = regexp.MustCompile(`(?m)^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@`)

// CommitAsPatch turns the step from one commit or tree to another into a patch. It
// also lists the paths that the format cannot express: links, modes and bytes that are not LF text.
func (r *Repo) CommitAsPatch(from, to string) (patch string, inexpressible []string) {
	var hunks, additions []string
	fields := strings.Split(r.Git("diff-tree", "-r", "-z", "-M", "--raw", from, to), "\x00")
	for len(fields) > 1 {
		info := strings.Fields(fields[0][1:]) // old mode, new mode, old id, new id, letter
		source, target, destination := fields[1], fields[1], ""
		if fields = fields[2:]; info[4][0] == 'R' {
			target, destination, fields = fields[0], fields[0], fields[1:]
		}
		var contents [2]string
		for i := range contents {
			if strings.HasPrefix(info[i], "100") {
				contents[i] = r.Git("cat-file", "blob", info[2+i])
			}
		}
		old, updated := contents[0], contents[1]
		switch {
		case info[4] == "D" && info[0] != "160000":
			hunks = append(hunks, Delete(source))
		case info[4] == "A" && info[1] == "100644" && isPlainText(updated):
			additions = append(additions, Add(target, updated))
		case info[0] != info[1] || !strings.HasPrefix(info[1], "100") || old != updated && (!isPlainText(old) || !isPlainText(updated)):
			inexpressible = append(inexpressible, source, target)
		case old == updated:
			hunks = append(hunks, Update(source, destination, ""))
		case strings.HasSuffix(old, "\n") && strings.HasSuffix(updated, "\n"):
			hunks = append(hunks, Update(source, destination, Chunks(Lines(old), r.edits(info[2], info[3], Lines(updated)))))
		case destination == "":
			hunks = append(hunks, Delete(source), Add(target, updated))
		default:
			inexpressible = append(inexpressible, source, target)
		}
	}
	if hunks = append(hunks, additions...); len(hunks) == 0 {
		return "", inexpressible
	}
	return Envelope(hunks...), inexpressible
}

func isPlainText(content string) bool {
	return utf8.ValidString(content) && !strings.ContainsAny(content, "\r\x00\uFEFF")
}

func (r *Repo) edits(oldBlob, newBlob string, updated []string) (edits []Edit) {
	lineRange := func(startText, countText string) (start, count int) {
		start, _ = strconv.Atoi(startText)
		if count = 1; countText != "" {
			count, _ = strconv.Atoi(countText)
		}
		return start - min(count, 1), count
	}
	for _, parts := range blockHeader.FindAllStringSubmatch(r.Git("diff", "-U0", "--text", oldBlob, newBlob), -1) {
		start, count := lineRange(parts[1], parts[2])
		newStart, newCount := lineRange(parts[3], parts[4])
		edits = append(edits, Edit{start, count, updated[newStart : newStart+newCount]})
	}
	return edits
}
