//go:build !linux && !darwin

package unixstat

import "io/fs"

// Of always returns false here.
func Of(fs.FileInfo) (Stat, bool) { return Stat{}, false }
