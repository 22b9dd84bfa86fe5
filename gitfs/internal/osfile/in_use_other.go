//go:build !windows

package osfile

// Elsewhere an open file can be renamed and removed like any other.
func isInUse(error) bool { return false }
