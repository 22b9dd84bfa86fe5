package rootfs

import "golang.org/x/sys/unix"

// hold keeps the file at name, if there is one, from being freed until release is called.
//
// Linux makes one rename between folders at a time on each disk, and frees the file that it
// replaces before it lets the next one in. Freeing is the slow part, since it may wait for
// the disk. A file that is held is freed on release, when other renames can go on.
func (f *FS) hold(name string) (release func()) {
	handle, err := f.root.OpenFile(name, unix.O_PATH, 0)
	if err != nil {
		return func() {}
	}
	return func() { _ = handle.Close() }
}
