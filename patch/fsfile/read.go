package fsfile

import (
	"errors"
	"io/fs"

	"github.com/go-git/go-billy/v5"
)

// Files above this size stay on disk unless they are edited.
const maxLoadedSize = 16 << 20

// Read reads the regular file or link at name, which info describes.
func Read(fsys billy.Filesystem, name string, info fs.FileInfo) (*File, error) {
	access, err := ReadAccess(fsys, name, info)
	if err != nil {
		return nil, err
	}
	if info.Mode()&fs.ModeSymlink != 0 {
		target, err := fsys.Readlink(name)
		link := New(fs.ModeSymlink|fs.ModePerm, []byte(target))
		link.Stat = info
		link.Access = access
		return link, err
	}

	handle, err := fsys.Open(name)
	if err != nil {
		return nil, err
	}
	file := NewAt(info.Mode()&KeptModeBits, handle, info.Size())
	file.Stat = info
	file.Access = access
	file.settled = hasSettled(info)
	if file.Size() > maxLoadedSize {
		return file, nil
	}
	_, err = Load(file)
	return file, errors.Join(err, handle.Close())
}

// Load is [File.Bytes], but keeps the bytes in memory from then on. It is for the
// one who has read the file, before anyone else has it.
func Load(f *File) ([]byte, error) {
	data, err := f.Bytes()
	if err != nil {
		return nil, err
	}
	f.content.data = data
	f.content.source = nil
	return data, nil
}

// Unreadable stands in for the file at name, which [Read] could not read because of reason.
func Unreadable(fsys billy.Filesystem, name string, info fs.FileInfo, reason error) *File {
	access, _ := ReadAccess(fsys, name, info) // the owner and the ACL can often be read without the content
	return &File{
		Mode:    info.Mode() & KeptModeBits,
		Access:  access,
		Stat:    info,
		content: &content{size: info.Size(), err: reason},
	}
}
