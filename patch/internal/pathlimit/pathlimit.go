// Package pathlimit refuses paths that are too long or too deep.
package pathlimit

import (
	"strings"

	"git-codex-patch/patch/internal/fault"
)

const (
	// MaxLength is the most bytes that a path may have.
	MaxLength = 4096
	// MaxDepth is the most names between slashes that a path may have.
	MaxDepth = 128
)

// Check returns a fault if name is over [MaxLength] or [MaxDepth].
func Check(name string) *fault.Fault {
	if len(name) > MaxLength {
		return fault.OverLimit("the path", MaxLength, "bytes")
	}
	if strings.Count(name, "/") >= MaxDepth {
		return fault.OverLimit("the path", MaxDepth, "levels")
	}
	return nil
}
