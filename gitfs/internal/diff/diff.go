// Package diff writes a delta as a git diff.
package diff

import (
	"bytes"
	"cmp"
	"encoding/ascii85"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/klauspost/compress/zlib"

	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/gitfs/quote"
	"git-codex-patch/patch"
	"git-codex-patch/patch/parallel"
)

// Changes returns a delta as git can express it. A move is a rename only
// from a path that is gone to one that was free, and a file that becomes a link,
// or the reverse, is deleted and added.
func Changes(delta *patch.Delta) []patch.Change {
	transitions := slices.Clone(delta.Transitions)
	ends := map[string]*patch.Transition{}
	for i := range delta.Transitions {
		ends[delta.Transitions[i].Path] = &delta.Transitions[i]
	}
	for i, t := range transitions {
		if transitions[i].Replaced = false; t.From != "" && (t.Before != nil || ends[t.From].After != nil) {
			transitions[i].From = ""
		}
	}
	var changes []patch.Change
	for _, c := range patch.NewDelta(transitions).Changes {
		if c.Old != nil && c.New != nil && c.Old.IsLink() != c.New.IsLink() {
			changes = append(changes, patch.Change{Op: patch.Delete, Path: cmp.Or(c.From, c.Path), Old: c.Old})
			c = patch.Change{Op: patch.Add, Path: c.Path, New: c.New}
		}
		if c.Op != patch.Update || !c.Old.Equal(c.New) || gitMode(c.Old) != gitMode(c.New) {
			changes = append(changes, c)
		}
	}
	return changes
}

// Write writes a delta as a diff that git apply turns into the same tree,
// with radius lines of context.
func Write(w io.Writer, format git.ObjectFormat, delta *patch.Delta, radius int) error {
	changes := Changes(delta)
	texts := make([]string, len(changes))
	err := parallel.Each(len(changes), func(i int) (err error) {
		texts[i], err = fileDiff(format, changes[i], radius)
		return err
	})
	for i := 0; i < len(texts) && err == nil; i++ {
		_, err = io.WriteString(w, texts[i])
	}
	return err
}

func fileDiff(objects git.ObjectFormat, c patch.Change, radius int) (string, error) {
	var out strings.Builder
	oldName, newName := quote.Path("a/"+cmp.Or(c.From, c.Path)), quote.Path("b/"+c.Path)
	fmt.Fprintf(&out, "diff --git %s %s\n", oldName, newName)
	sameMode := ""
	switch {
	case c.Old == nil:
		fmt.Fprintf(&out, "new file mode %s\n", gitMode(c.New))
		oldName = "/dev/null"
	case c.New == nil:
		fmt.Fprintf(&out, "deleted file mode %s\n", gitMode(c.Old))
		newName = "/dev/null"
	case gitMode(c.Old) != gitMode(c.New):
		fmt.Fprintf(&out, "old mode %s\nnew mode %s\n", gitMode(c.Old), gitMode(c.New))
	default:
		sameMode = " " + gitMode(c.New)
	}
	if c.Op == patch.Move {
		if c.Old.Equal(c.New) {
			out.WriteString("similarity index 100%\n")
		}
		fmt.Fprintf(&out, "rename from %s\nrename to %s\n", quote.Path(c.From), quote.Path(c.Path))
	}
	if c.Old.Equal(c.New) {
		return out.String(), nil
	}

	binary := c.Old.IsBinary() || c.New.IsBinary()
	var ids [2]string
	for i, file := range []*patch.File{c.Old, c.New} {
		id, err := objects.BlobID(cmp.Or(file, patch.NewFile(0, nil)))
		if err != nil {
			return "", err
		}
		if file == nil {
			id = strings.Repeat("0", len(id))
		}
		if ids[i] = id; !binary { // git applies a binary diff only with full ids
			ids[i] = id[:7]
		}
	}
	fmt.Fprintf(&out, "index %s..%s%s\n", ids[0], ids[1], sameMode)
	if binary {
		err := writeBinary(&out, cmp.Or(c.New, patch.NewFile(0, nil)))
		return out.String(), err
	}
	blocks, err := patch.Unified(c.Old, c.New, radius)
	if blocks != "" {
		fmt.Fprintf(&out, "--- %s\n+++ %s\n%s", endName(oldName), endName(newName), blocks)
	}
	return out.String(), err
}

// endName marks the end of a name with spaces in it, as git does.
func endName(name string) string {
	if strings.Contains(name, " ") {
		return name + "\t"
	}
	return name
}

func gitMode(file *patch.File) string {
	switch {
	case file.IsLink():
		return "120000"
	case file.Mode&0o100 != 0:
		return "100755"
	}
	return "100644"
}

// writeBinary writes git's literal form: deflated, then in base 85 with git's digits, 52 bytes a line.
func writeBinary(out *strings.Builder, file *patch.File) error {
	const digits = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~"
	var deflated bytes.Buffer
	compressor := zlib.NewWriter(&deflated)
	if _, err := file.WriteTo(compressor); err != nil {
		return err
	}
	if err := compressor.Close(); err != nil {
		return err
	}
	fmt.Fprintf(out, "GIT binary patch\nliteral %d\n", file.Size())
	for line := range slices.Chunk(deflated.Bytes(), 52) {
		out.WriteByte(digits[9+len(line)])
		for group := range slices.Chunk(line, 4) {
			var padded [4]byte
			encoded := []byte("!!!!!")
			if copy(padded[:], group); padded != [4]byte{} { // Ascii85 would shorten four zeros
				ascii85.Encode(encoded, padded[:])
			}
			for _, digit := range encoded {
				out.WriteByte(digits[digit-'!'])
			}
		}
		out.WriteByte('\n')
	}
	out.WriteByte('\n')
	return nil
}
