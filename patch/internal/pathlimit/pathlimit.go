// Package pathlimit bounds the size of a path.
package pathlimit

import (
	"strings"

	"git-codex-patch/patch/internal/fault"
)

// Check refuses a path that is too long or too deep.
func Check(name string) *fault.Fault {
	if len(name) > 4096 {
		return fault.OverLimit("the path", 4096, "bytes")
	}
	if strings.Count(name, "/") >= 128 {
		return fault.OverLimit("the path", 128, "levels")
	}
	return nil
}
