package patch

import (
	"bytes"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/encoding"

	"git-codex-patch/patch/bom"
	"git-codex-patch/patch/fsfile"
	"git-codex-patch/patch/internal/match"
)

// document is a file opened for editing: its lines, and what it takes to save them as they were saved.
type document struct {
	text  *match.Text
	bom   string            // the byte order mark that was taken off the text, if any
	utf16 encoding.Encoding // nil unless the text was decoded from UTF-16
	// isUTF8 reads the text when it is first asked. Most patches add only ASCII, which fits any encoding.
	isUTF8 func() bool
}

// openDocument refuses a file that cannot be edited as text.
func openDocument(file *File, rules policy) (*document, *Error) {
	if err := checkFileSize(file.Size()); err != nil {
		return nil, err
	}
	data, err := fsfile.Load(file)
	if err != nil {
		return nil, ioError("read", err)
	}

	doc := &document{utf16: bom.UTF16(data)}
	if doc.utf16 != nil {
		decoded, ok := decodeLosslessly(data, doc.utf16)
		if !ok {
			return nil, newError(CodeEncoding,
				"the file starts like UTF-16 but is not valid UTF-16, so an edit would change other bytes")
		}
		data = decoded
	}
	body := fsfile.AsString(data)
	if fsfile.LooksBinary(body) {
		return nil, newError(CodeBinary, "the file is binary, or UTF-16 without a byte order mark, and cannot be edited").
			hint("it can still be moved or deleted")
	}
	if rules.skipsBOM && strings.HasPrefix(body, bom.UTF8) {
		doc.bom = bom.UTF8
		body = body[len(bom.UTF8):]
	}
	if err := checkFileLines(body); err != nil {
		return nil, err
	}
	doc.text = match.NewText(body)
	doc.isUTF8 = sync.OnceValue(func() bool { return utf8.ValidString(body) })
	return doc, nil
}

// decodeLosslessly returns data as UTF-8, if encoding that again gives the same bytes.
func decodeLosslessly(data []byte, from encoding.Encoding) ([]byte, bool) {
	decoded, err := from.NewDecoder().Bytes(data)
	if err != nil {
		return nil, false
	}
	encoded, err := from.NewEncoder().Bytes(decoded)
	return decoded, err == nil && bytes.Equal(encoded, data)
}

// checkEncodings refuses to leave a file with UTF-8 in some lines and another encoding in others.
func (d *document) checkEncodings(chunks []Chunk) *Error {
	for i, c := range chunks {
		for _, line := range c.Lines {
			if line.Kind != Added || match.IsASCII(line.Text) {
				continue
			}
			if utf8.ValidString(line.Text) == d.isUTF8() {
				continue
			}
			err := fileNotUTF8()
			if d.isUTF8() {
				err = patchNotUTF8()
			}
			err.Chunk = i + 1
			return err.at(int(line.Number))
		}
	}
	return nil
}

func fileNotUTF8() *Error {
	return newError(CodeEncoding, "the file is not UTF-8, and the added line has non-ASCII UTF-8 text").
		hint("convert the file to UTF-8 first, or add only ASCII")
}

func patchNotUTF8() *Error {
	return newError(CodeEncoding, "the added text is not UTF-8").hint("save the patch as UTF-8")
}
