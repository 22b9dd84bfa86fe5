package record

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"strconv"
	"strings"

	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/gitfs/internal/home"
)

const (
	magic     = "git-codex-patch record "
	signature = magic + "1\n"
)

var (
	errDamaged = errors.New("the record is damaged")
	// errUnwritten means that the run died while recording, so before it changed anything.
	errUnwritten = errors.New("the record is incomplete")
)

// Save appends a frame: the contents kept since the last one, then the whole
// description. A reader takes the last whole frame, so a torn one does no harm.
func (r *Record) Save() error {
	file, err := r.openForWriting()
	if err != nil {
		return err
	}
	end, err := r.writeFrame(file)
	if err != nil {
		_ = file.Truncate(r.size) // gives the space back on a full disk
	}
	if err = errors.Join(err, file.Close()); err == nil {
		r.size, r.unsaved = end, nil
	}
	return err
}

// openForWriting makes the file only for a first frame. A later one, appended to a
// record that has been removed since, would follow a hole where the contents were.
func (r *Record) openForWriting() (*os.File, error) {
	if r.size == 0 {
		return home.Create(r.name, os.O_WRONLY)
	}
	return os.OpenFile(r.name, os.O_WRONLY, 0)
}

func (r *Record) writeFrame(file *os.File) (end int64, err error) {
	var contentSize int64
	for _, blob := range r.unsaved {
		contentSize += blob.Size
	}
	header := strconv.FormatInt(contentSize, 10) + "\n"
	if r.size == 0 {
		header = signature + header
	}
	out := bufio.NewWriterSize(io.NewOffsetWriter(file, r.size), int(min(contentSize+4096, 256<<10)))
	_, _ = out.WriteString(header) // Flush reports it
	end = r.size + int64(len(header))
	for _, blob := range r.unsaved {
		crc := crc32.NewIEEE()
		if _, err := blob.file.WriteTo(io.MultiWriter(out, crc)); err != nil {
			return 0, err
		}
		blob.Offset, blob.CRC = end, crc.Sum32()
		end += blob.Size
	}
	description, err := json.Marshal(r)
	if err != nil {
		return 0, err
	}
	n, _ := fmt.Fprintf(out, "%d %d\n%s\n", len(description), crc32.ChecksumIEEE(description), description)
	return end + int64(n), out.Flush()
}

func open(name string) (*Record, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	r, err := decode(file, info.Size())
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	r.name = name
	return r, nil
}

func decode(file io.ReaderAt, size int64) (*Record, error) {
	first, at := lineAt(file, 0)
	switch {
	case first+"\n" == signature:
	case strings.HasPrefix(first, magic):
		return nil, errors.New("the record is from a newer release of git-codex-patch")
	case size < int64(len(signature)):
		return nil, errUnwritten
	default:
		return nil, errDamaged
	}
	var description []byte
	for {
		next, end, ok := frameAt(file, at, size)
		if !ok {
			break
		}
		description, at = next, end
	}
	if description == nil {
		return nil, errUnwritten
	}
	r := &Record{size: at}
	if json.Unmarshal(description, r) != nil || !r.link() {
		return nil, errDamaged
	}
	return r, nil
}

// lineAt returns the short line at offset and the offset after it, or nothing.
func lineAt(file io.ReaderAt, offset int64) (string, int64) {
	var buffer [48]byte
	n, _ := file.ReadAt(buffer[:], offset)
	line, _, found := bytes.Cut(buffer[:n], []byte{'\n'})
	if !found {
		return "", offset
	}
	return string(line), offset + int64(len(line)) + 1
}

func frameAt(file io.ReaderAt, at, size int64) (description []byte, end int64, ok bool) {
	line, at := lineAt(file, at)
	contentSize, err := strconv.ParseInt(line, 10, 64)
	if err != nil || contentSize < 0 || contentSize > size {
		return nil, 0, false
	}
	line, at = lineAt(file, at+contentSize)
	lengthText, crc, _ := strings.Cut(line, " ")
	length, err := strconv.ParseInt(lengthText, 10, 64)
	if err != nil || length < 0 || length >= size-at {
		return nil, 0, false
	}
	description = make([]byte, length)
	_, err = file.ReadAt(description, at)
	return description, at + length + 1, err == nil && crc == strconv.FormatUint(uint64(crc32.ChecksumIEEE(description)), 10)
}

// link makes equal blobs one, and reports whether the description is sound.
// Paths are checked where they are used; ids are checked here, as they reach git's command line.
func (r *Record) link() bool {
	blobs := map[[3]int64]*Blob{}
	sound := isID(r.Head) && !strings.ContainsAny(r.TempPrefix, `/\`) && (r.TempPrefix == "" || strings.HasPrefix(r.TempPrefix, ".codex-patch-"))
	if r.Commit != nil {
		sound = sound && len(r.Commit.New) > 0 && isID(r.Commit.Old)
		for _, id := range r.Commit.New {
			sound = sound && isID(id)
		}
	}
	for _, file := range r.Files {
		if file == nil {
			return false
		}
		contents := []*Content{file.Before, file.After}
		if file.Staged != nil {
			contents = append(contents, file.Staged.Saved)
		}
		for _, content := range contents {
			if content == nil {
				continue
			}
			blob := content.Blob
			if blob == nil || blob.Offset < 0 || blob.Size < 0 || blob.Size > r.size-blob.Offset {
				return false
			}
			key := [3]int64{blob.Offset, blob.Size, int64(blob.CRC)}
			blobs[key] = cmp.Or(blobs[key], blob)
			content.Blob = blobs[key]
		}
		for _, entry := range []*git.Entry{file.Index, file.IndexAfter()} {
			sound = sound && (entry == nil || entry.ID != "" && isID(entry.ID))
		}
	}
	return sound
}

func isID(id string) bool { return id == "" || git.IsObjectID(id) }
