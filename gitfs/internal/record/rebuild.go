package record

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"syscall"

	"git-codex-patch/patch/fsfile"
	"git-codex-patch/patch/linediff"
)

// Larger contents are streamed from the record rather than loaded.
const maxLoadedSize = 16 << 20

// forReading opens a file. O_NONBLOCK means nothing to a regular one, and
// saves the four system calls with which Go would otherwise set it and take it off again.
const forReading = os.O_RDONLY | syscall.O_NONBLOCK

// rebuild returns the text that c leads to, after checking each piece.
func (r *Record) rebuild(c chain) (*fsfile.File, error) {
	first, err := r.readPiece(c[0], nil)
	if err != nil {
		return nil, err
	}
	return r.withDifferences(first, c[1:])
}

func (r *Record) withDifferences(text *fsfile.File, differences chain) (*fsfile.File, error) {
	for _, difference := range differences {
		runs, err := r.readRuns(difference, text.Size())
		if err != nil {
			return nil, err
		}
		text = withRuns(text, runs)
	}
	return text, nil
}

func (r *Record) readRuns(difference piece, oldSize int64) ([]linediff.Run, error) {
	stored, err := r.readPiece(difference, nil)
	if err != nil {
		return nil, err
	}
	text, err := stored.Text()
	if err != nil {
		return nil, err
	}
	return decodeRuns(text, oldSize)
}

// readPiece returns the bytes of p, as [checked] does.
func (r *Record) readPiece(p piece, likely *fsfile.File) (*fsfile.File, error) {
	handle, err := r.openHolder(p.record, forReading)
	if err != nil {
		return nil, err
	}
	streamed := fsfile.NewAt(0, io.NewSectionReader(handle, p.offset, p.Size), p.Size)
	file, err := checked(streamed, p.Sum, likely)
	if file != streamed { // which keeps the handle open until it is collected
		_ = handle.Close()
	}
	return file, err
}

// openHolder opens the file of r itself or of a record that it builds on. That
// may be expiring this very moment, so it is looked for first where it moves from.
func (r *Record) openHolder(id, flag int) (*os.File, error) {
	if id == thisRecord {
		return os.OpenFile(r.name, flag, 0)
	}
	file, err := os.OpenFile(r.journal.closedName(id), flag, 0)
	if errors.Is(err, fs.ErrNotExist) {
		file, err = os.OpenFile(r.journal.retiredName(id), flag, 0)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%w: it builds on record %d, which is gone", errDamaged, id)
	}
	return file, err
}

// checked returns streamed's bytes if they have the given sum. They are
// loaded unless they are too many, or are those of likely, which then saves the memory.
func checked(streamed *fsfile.File, want Sum, likely *fsfile.File) (*fsfile.File, error) {
	file, err := loadIfSmall(streamed, likely)
	if err != nil {
		return nil, err
	}
	got, err := sumOf(file)
	if err != nil {
		return nil, err
	}
	if got != want {
		return nil, errDamaged
	}
	return file, nil
}

func loadIfSmall(streamed, likely *fsfile.File) (*fsfile.File, error) {
	if streamed.Size() > maxLoadedSize {
		return streamed, nil
	}
	if streamed.Equal(likely) {
		return likely, nil
	}
	data, err := streamed.Bytes()
	return fsfile.New(0, data), err
}

func sumOf(file *fsfile.File) (Sum, error) {
	crc := crc32.NewIEEE()
	size, err := file.WriteTo(crc)
	return Sum{Size: size, CRC: crc.Sum32()}, err
}
