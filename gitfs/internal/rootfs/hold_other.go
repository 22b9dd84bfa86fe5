//go:build !linux

package rootfs

// hold does nothing here. On Windows, an open file could not even be replaced.
func (f *FS) hold(string) (release func()) { return func() {} }
