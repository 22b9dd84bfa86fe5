// Command foldingfs serves tests a disk like that of a Mac: it keeps the spelling
// of names, but ignores their case and Unicode form.
//
//	foldingfs BACKING MOUNT
//
// It prints a line when MOUNT is ready, and unmounts it when its standard input ends.
package main

import (
	"fmt"
	"io"
	"log"
	"os"
	"path"
	"strings"
	"syscall"
	"time"

	"github.com/hanwen/go-fuse/v2/fuse"
	"github.com/hanwen/go-fuse/v2/fuse/nodefs"
	"github.com/hanwen/go-fuse/v2/fuse/pathfs"
	"golang.org/x/text/unicode/norm"
)

func main() {
	backing := os.Args[1]
	mount := os.Args[2]
	syscall.Umask(0) // the kernel has applied the caller's
	// Changes take turns, or two spellings of one new name could both be made.
	disk := pathfs.NewLockingFileSystem(folding{FileSystem: pathfs.NewLoopbackFileSystem(backing), backing: backing})
	// With no timeouts the kernel caches nothing, so it cannot keep a stale spelling.
	connector := nodefs.NewFileSystemConnector(pathfs.NewPathNodeFs(disk, nil).Root(), &nodefs.Options{})
	options := &fuse.MountOptions{DirectMount: true, DisableXAttrs: true}
	server, err := fuse.NewServer(fixedFolders{connector.RawFS()}, mount, options)
	if err != nil {
		log.Fatal(err)
	}
	go server.Serve()
	if err := server.WaitMount(); err != nil {
		log.Fatal(err)
	}
	fmt.Println("ready")
	_, _ = io.Copy(io.Discard, os.Stdin)
	if err := server.Unmount(); err != nil {
		// A process still has a file open there, so leave it to the kernel to finish later.
		_ = syscall.Unmount(mount, syscall.MNT_DETACH)
	}
}

// fixedFolders lets the kernel remember the three folders that nearly every path starts with: TEST/repo/.git.
// No test changes their spelling, and looking them up again and again would be most of the disk's work.
type fixedFolders struct{ fuse.RawFileSystem }

func (f fixedFolders) Lookup(cancel <-chan struct{}, in *fuse.InHeader, name string, out *fuse.EntryOut) fuse.Status {
	status := f.RawFileSystem.Lookup(cancel, in, name, out)
	isFixed := in.NodeId == fuse.FUSE_ROOT_ID || name == "repo" || name == ".git"
	if status.Ok() && isFixed {
		out.SetEntryTimeout(time.Minute)
	}
	return status
}

// folding passes each call on with the spelling that the backing folder has.
type folding struct {
	pathfs.FileSystem
	backing string
}

// spelled gives each part of name as the backing folder has it.
func (f folding) spelled(name string) string {
	// Most names are spelled right, and one look settles that.
	if _, err := os.Lstat(path.Join(f.backing, name)); err == nil {
		return name
	}
	spelled := ""
	for part := range strings.SplitSeq(name, "/") {
		spelled = path.Join(spelled, entryFor(path.Join(f.backing, spelled), part))
	}
	return spelled
}

// entryFor returns the entry of dir that name stands for, or name itself if there is none.
func entryFor(dir, name string) string {
	if _, err := os.Lstat(path.Join(dir, name)); err == nil {
		return name
	}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if strings.EqualFold(norm.NFC.String(entry.Name()), norm.NFC.String(name)) {
			return entry.Name()
		}
	}
	return name
}

// Rename gives the file the new name as it is spelled, also where it replaces another spelling of that name.
func (f folding) Rename(from, to string, _ *fuse.Context) fuse.Status {
	present := path.Join(f.backing, f.spelled(to))
	if err := syscall.Rename(path.Join(f.backing, f.spelled(from)), present); err != nil {
		return fuse.ToStatus(err)
	}
	asAsked := path.Join(path.Dir(present), path.Base(to))
	return fuse.ToStatus(syscall.Rename(present, asAsked))
}

func (f folding) GetAttr(name string, c *fuse.Context) (*fuse.Attr, fuse.Status) {
	return f.FileSystem.GetAttr(f.spelled(name), c)
}

func (f folding) Chmod(name string, mode uint32, c *fuse.Context) fuse.Status {
	return f.FileSystem.Chmod(f.spelled(name), mode, c)
}

func (f folding) Chown(name string, uid, gid uint32, c *fuse.Context) fuse.Status {
	return f.FileSystem.Chown(f.spelled(name), uid, gid, c)
}

func (f folding) Utimens(name string, accessed, modified *time.Time, c *fuse.Context) fuse.Status {
	return f.FileSystem.Utimens(f.spelled(name), accessed, modified, c)
}

func (f folding) Truncate(name string, size uint64, c *fuse.Context) fuse.Status {
	return f.FileSystem.Truncate(f.spelled(name), size, c)
}

func (f folding) Access(name string, mode uint32, c *fuse.Context) fuse.Status {
	return f.FileSystem.Access(f.spelled(name), mode, c)
}

func (f folding) Link(from, to string, c *fuse.Context) fuse.Status {
	return f.FileSystem.Link(f.spelled(from), f.spelled(to), c)
}

func (f folding) Mkdir(name string, mode uint32, c *fuse.Context) fuse.Status {
	return f.FileSystem.Mkdir(f.spelled(name), mode, c)
}

func (f folding) Rmdir(name string, c *fuse.Context) fuse.Status {
	return f.FileSystem.Rmdir(f.spelled(name), c)
}

func (f folding) Unlink(name string, c *fuse.Context) fuse.Status {
	return f.FileSystem.Unlink(f.spelled(name), c)
}

func (f folding) Open(name string, flags uint32, c *fuse.Context) (nodefs.File, fuse.Status) {
	return f.FileSystem.Open(f.spelled(name), flags, c)
}

func (f folding) Create(name string, flags, mode uint32, c *fuse.Context) (nodefs.File, fuse.Status) {
	return f.FileSystem.Create(f.spelled(name), flags, mode, c)
}

func (f folding) OpenDir(name string, c *fuse.Context) ([]fuse.DirEntry, fuse.Status) {
	return f.FileSystem.OpenDir(f.spelled(name), c)
}

func (f folding) Symlink(target, name string, c *fuse.Context) fuse.Status {
	return f.FileSystem.Symlink(target, f.spelled(name), c)
}

func (f folding) Readlink(name string, c *fuse.Context) (string, fuse.Status) {
	return f.FileSystem.Readlink(f.spelled(name), c)
}
