package patch

import (
	"io/fs"

	"git-codex-patch/patch/fsfile"
)

// File is the content and mode of a regular file, or the target of a symbolic
// link. A nil *File stands for no file. These of its members are public:
//
//	Mode fs.FileMode                        the permissions, and fs.ModeSymlink for a link
//	Bytes() ([]byte, error)                 the whole content, which must not be changed
//	Reader() io.Reader                      the content, without loading a large file
//	WriteTo(w io.Writer) (int64, error)     the same, copied to w
//	Size() int64                            the length of the content
//	IsLink() bool                           whether it is a symbolic link
//	IsBinary() bool                         whether it has a NUL in its first 8,000 bytes
//	Equal(other *File) bool                 whether both are absent, or of one kind with the same bytes
//
// A large file that was only moved or deleted is read through a handle that
// stays open until the File is collected.
type File = fsfile.File

// NewFile returns a file that holds data, which must not change afterwards.
func NewFile(mode fs.FileMode, data []byte) *File { return fsfile.New(mode, data) }
