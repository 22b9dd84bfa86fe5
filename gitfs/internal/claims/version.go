package claims

import (
	"fmt"
	"hash/crc32"
	"io/fs"
	"strings"

	"golang.org/x/text/encoding"

	"git-codex-patch/patch/bom"
	"git-codex-patch/patch/fsfile"
	"git-codex-patch/patch/linediff"
)

// Version is a file at one time. Its bytes are read only when no other version has the same.
type Version struct {
	// Size and CRC tell it from other versions.
	Size int64
	CRC  uint32
	// Mode, Umask and Access are as in [fsfile.File].
	Mode   fs.FileMode
	Umask  bool
	Access *fsfile.Access
	// Load returns the file.
	Load func() (*fsfile.File, error)
}

// VersionOf describes a file that is at hand. It returns nil for nil.
func VersionOf(file *fsfile.File) (*Version, error) {
	if file == nil {
		return nil, nil
	}
	crc := crc32.NewIEEE()
	if _, err := file.WriteTo(crc); err != nil {
		return nil, err
	}
	load := func() (*fsfile.File, error) { return file, nil }
	return &Version{Size: file.Size(), CRC: crc.Sum32(), Mode: file.Mode, Umask: file.Umask, Access: file.Access, Load: load}, nil
}

// identity is equal for versions with the same bytes. The zero value stands for no file.
type identity struct {
	exists, isLink bool
	size           int64
	crc            uint32
}

func (v *Version) identity() identity {
	if v == nil {
		return identity{}
	}
	return identity{exists: true, isLink: v.Mode&fs.ModeSymlink != 0, size: v.Size, crc: v.CRC}
}

// hasBytesOf is false for no version, and for a file that cannot be read.
func (v *Version) hasBytesOf(file *fsfile.File) bool {
	if v == nil || v.Size != file.Size() {
		return false
	}
	other, _ := VersionOf(file)
	return other.identity() == v.identity()
}

// A weave holds text alone. So a link or a binary file is one line that names it, and a
// file in UTF-16 is a line with its byte order mark and then its text in UTF-8. Both
// lines start with a NUL, which would make any real file count as binary.
const (
	opaquePrefix = "\x00opaque "
	utf16Prefix  = "\x00utf-16 "
	utf16Mark    = 2 // bytes
)

// texts turns the versions of one group of files into text, and back.
type texts struct {
	atHand map[identity]*Version // these cost nothing to load
	read   map[identity]string
	opaque map[string]*Version // by the line that names each
}

// of returns the empty text for no file.
func (t *texts) of(version *Version) (string, error) {
	id := version.identity()
	if text, known := t.read[id]; known || version == nil {
		return text, nil
	}
	source, isAtHand := t.atHand[id]
	if !isAtHand {
		source = version
	}
	file, err := source.Load()
	if err != nil {
		return "", err
	}
	text, err := t.textOf(file, source)
	// The versions in between are each needed once, and may be many and large.
	if isAtHand && err == nil {
		t.read[id] = text
	}
	return text, err
}

// joined is [join], but makes no copy of one of versions that has been read. An undo mostly leads back to the first.
func (t *texts) joined(lines []*line, versions []identity) string {
	for _, id := range versions {
		if text, known := t.read[id]; known && consistsOf(text, lines) {
			return text
		}
	}
	return join(lines)
}

func consistsOf(text string, lines []*line) bool {
	for i, l := range lines {
		lacksBreak := i < len(lines)-1 && !strings.HasSuffix(l.text, "\n")
		if lacksBreak || !strings.HasPrefix(text, l.text) {
			return false
		}
		text = text[len(l.text):]
	}
	return text == ""
}

func (t *texts) textOf(file *fsfile.File, version *Version) (string, error) {
	if text, ok := fromUTF16(file); ok {
		return text, nil
	}
	if linediff.HasRuns(file) {
		return file.Text()
	}
	name := fmt.Sprintln(opaquePrefix, version.identity())
	t.opaque[name] = version
	return name, nil
}

// fromUTF16 is false unless encoding the text again gives the very same bytes.
func fromUTF16(file *fsfile.File) (text string, ok bool) {
	data, loaded := file.Loaded()
	codec := bom.UTF16(data)
	if !loaded || codec == nil || !file.IsBinary() {
		return "", false
	}
	decoded, err := codec.NewDecoder().String(fsfile.AsString(data[utf16Mark:]))
	if err != nil {
		return "", false
	}
	again, err := codec.NewEncoder().String(decoded)
	return utf16Prefix + string(data[:utf16Mark]) + "\n" + decoded, err == nil && again == fsfile.AsString(data[utf16Mark:])
}

// file is the reverse of [texts.of]. It returns nil for lines that make no file, such as a link's together with others.
func (t *texts) file(text string) (*fsfile.File, error) {
	if version, isOpaque := t.opaque[text]; isOpaque {
		return version.Load()
	}
	mark, codec, body := splitEncoding(text)
	if strings.Contains(body, opaquePrefix) || strings.Contains(body, utf16Prefix) {
		return nil, nil
	}
	if codec == nil {
		return fsfile.NewText(0, text), nil
	}
	encoded, err := codec.NewEncoder().String(body)
	return fsfile.NewText(0, mark+encoded), err
}

// splitEncoding returns no codec, and all of text as the body, unless that stands for UTF-16.
func splitEncoding(text string) (mark string, codec encoding.Encoding, body string) {
	rest, isUTF16 := strings.CutPrefix(text, utf16Prefix)
	if !isUTF16 {
		return "", nil, text
	}
	mark, body, _ = strings.Cut(rest, "\n")
	return mark, bom.UTF16([]byte(mark)), body
}

// TextOf returns file's lines as the edits have them. It is empty for a file that cannot be read.
func TextOf(file *fsfile.File) string {
	version, err := VersionOf(file)
	if version == nil || err != nil {
		return ""
	}
	text, _ := (&texts{opaque: map[string]*Version{}}).textOf(file, version)
	return text
}
