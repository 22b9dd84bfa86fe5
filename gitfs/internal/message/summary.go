package message

import (
	"fmt"
	"strings"

	"git-codex-patch/gitfs/quote"
	"git-codex-patch/patch"
)

const subjectWidth = 72

// Summarise makes a message from changes. It names the files in the subject
// if they fit, and otherwise counts them there and lists them below.
func Summarise(changes []patch.Change) string {
	if len(changes) == 0 {
		return "Apply a patch"
	}
	phrases := make([]string, len(changes))
	for i, change := range changes {
		phrases[i] = describe(change)
	}
	message := strings.Join(phrases, ", ")
	if len(message) > subjectWidth && len(changes) > 1 {
		message = countByKind(changes) + "\n\n- " + strings.Join(phrases, "\n- ")
	}
	return strings.ToUpper(message[:1]) + message[1:]
}

func describe(change patch.Change) string {
	if change.Op == patch.Move {
		return "rename " + quote.Path(change.From) + " to " + quote.Path(change.Path)
	}
	return verb(change.Op) + " " + quote.Path(change.Path)
}

func verb(op patch.Op) string {
	if op == patch.Move {
		return "rename"
	}
	return string(op)
}

// countByKind gives "update 3 files, add 1 file", with the kinds in the order in which they first occur.
func countByKind(changes []patch.Change) string {
	var kinds []patch.Op
	counts := map[patch.Op]int{}
	for _, change := range changes {
		if counts[change.Op] == 0 {
			kinds = append(kinds, change.Op)
		}
		counts[change.Op]++
	}
	phrases := make([]string, len(kinds))
	for i, op := range kinds {
		phrases[i] = fmt.Sprintf("%s %d file", verb(op), counts[op])
		if counts[op] > 1 {
			phrases[i] += "s"
		}
	}
	return strings.Join(phrases, ", ")
}
