// Package diff writes a delta as a git diff.
package diff

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/gitfs/quote"
	"git-codex-patch/patch"
	"git-codex-patch/patch/parallel"
)

// The ids of a text file are cut to this many digits, as git usually does.
const shortIDLength = 7

// Write writes a delta as a diff that git apply turns into the same tree,
// with radius lines of context.
func Write(w io.Writer, format git.ObjectFormat, delta *patch.Delta, radius int) error {
	changes := Changes(delta)
	texts := make([]string, len(changes))
	err := parallel.Each(len(changes), func(i int) error {
		text, err := fileDiff(format, changes[i], radius)
		texts[i] = text
		return err
	})
	if err != nil {
		return err
	}
	for _, text := range texts {
		if _, err := io.WriteString(w, text); err != nil {
			return err
		}
	}
	return nil
}

// fileDiff returns the part of the diff for one change.
func fileDiff(format git.ObjectFormat, change patch.Change, radius int) (string, error) {
	var out strings.Builder
	fmt.Fprintf(&out, "diff --git %s %s\n", oldName(change), newName(change))
	writeModes(&out, change)
	sameContent := change.Old.Equal(change.New)
	if change.Op == patch.Move {
		if sameContent {
			out.WriteString("similarity index 100%\n")
		}
		fmt.Fprintf(&out, "rename from %s\nrename to %s\n", quote.Path(change.From), quote.Path(change.Path))
	}
	if sameContent {
		return out.String(), nil
	}
	err := writeContent(&out, format, change, radius)
	return out.String(), err
}

func oldName(change patch.Change) string { return quote.Path("a/" + cmp.Or(change.From, change.Path)) }
func newName(change patch.Change) string { return quote.Path("b/" + change.Path) }

// writeModes writes nothing for a mode that stays. That goes on the index line.
func writeModes(out *strings.Builder, change patch.Change) {
	switch {
	case change.Old == nil:
		fmt.Fprintf(out, "new file mode %s\n", gitMode(change.New))
	case change.New == nil:
		fmt.Fprintf(out, "deleted file mode %s\n", gitMode(change.Old))
	case !keepsMode(change):
		fmt.Fprintf(out, "old mode %s\nnew mode %s\n", gitMode(change.Old), gitMode(change.New))
	}
}

func keepsMode(change patch.Change) bool {
	return change.Old != nil && change.New != nil && gitMode(change.Old) == gitMode(change.New)
}

// writeContent writes the index line, and then how the content changes.
func writeContent(out *strings.Builder, format git.ObjectFormat, change patch.Change, radius int) error {
	oldID, err := blobID(format, change.Old)
	if err != nil {
		return err
	}
	newID, err := blobID(format, change.New)
	if err != nil {
		return err
	}
	if change.Old.IsBinary() || change.New.IsBinary() {
		writeIndexLine(out, change, oldID, newID) // git applies a binary diff only with full ids
		return writeBinary(out, cmp.Or(change.New, patch.NewFile(0, nil)))
	}
	writeIndexLine(out, change, oldID[:shortIDLength], newID[:shortIDLength])
	return writeText(out, change, radius)
}

// blobID is all zeros for no file.
func blobID(format git.ObjectFormat, file *patch.File) (string, error) {
	if file == nil {
		return strings.Repeat("00", format.IDSize()), nil
	}
	return format.BlobID(file)
}

func writeIndexLine(out *strings.Builder, change patch.Change, oldID, newID string) {
	fmt.Fprintf(out, "index %s..%s", oldID, newID)
	if keepsMode(change) {
		out.WriteString(" " + gitMode(change.New))
	}
	out.WriteByte('\n')
}

// writeText writes nothing for an empty file that is added or deleted, as in git.
func writeText(out *strings.Builder, change patch.Change, radius int) error {
	blocks, err := patch.Unified(change.Old, change.New, radius)
	if err != nil || blocks == "" {
		return err
	}
	fmt.Fprintf(out, "--- %s\n", label(oldName(change), change.Old))
	fmt.Fprintf(out, "+++ %s\n", label(newName(change), change.New))
	out.WriteString(blocks)
	return nil
}

// label names one side of a text diff. As in git, a tab marks the end of a name with spaces in it.
func label(name string, file *patch.File) string {
	switch {
	case file == nil:
		return "/dev/null"
	case strings.Contains(name, " "):
		return name + "\t"
	default:
		return name
	}
}
