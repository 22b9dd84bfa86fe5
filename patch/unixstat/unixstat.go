// Package unixstat reads what Linux and macOS know about a file beyond
// fs.FileInfo. It serves this module and is not part of the public API.
package unixstat

import "time"

// Stat is the part of stat(2) that fs.FileInfo leaves out.
type Stat struct {
	// Changed moves with every change to the file or its metadata. No program can set it back.
	Changed              time.Time
	Device, Inode, Links uint64
	UID, GID             int
}

// SameFile reports whether both describe one file.
func (s Stat) SameFile(other Stat) bool { return s.Device == other.Device && s.Inode == other.Inode }
