package patch

import (
	"fmt"
	"strings"
)

// The largest inputs accepted. Moved and deleted files have no limit.
const (
	MaxPatchSize = 256 << 20 // bytes
	MaxFileSize  = 1 << 30   // bytes of a file that is edited

	// Each of these has a fixed cost in memory, however short it is.

	MaxHunks      = 200_000    // of a patch
	MaxChunkLines = 2_000_000  // in all the updates of a patch; the lines of added files do not count
	MaxFolders    = 2_000_000  // in all the paths of a patch, each time that one is named
	MaxFileLines  = 50_000_000 // of a file that is edited

	MaxPathLength = 4096 // bytes
	MaxPathDepth  = 128  // names between slashes
)

// CheckSize refuses a patch of more than [MaxPatchSize] bytes, for callers that would rather not read it first.
func CheckSize(size int64) error {
	if size > MaxPatchSize {
		return newError(CodeTooLarge, fmt.Sprintf("the patch is over the limit of %d MiB", MaxPatchSize>>20))
	}
	return nil
}

func checkPathSize(name string) *Error {
	if len(name) > MaxPathLength {
		return overLimit("the path", MaxPathLength, "bytes")
	}
	if strings.Count(name, "/") >= MaxPathDepth {
		return overLimit("the path", MaxPathDepth, "levels")
	}
	return nil
}

func overLimit(what string, limit int, unit string) *Error {
	return newError(CodeTooLarge, fmt.Sprintf("%s is over the limit of %d %s", what, limit, unit))
}

// tally counts what a patch has used of the limits, across all its envelopes.
type tally struct {
	hunks, chunkLines, folders int
}

func (t *tally) addHunk() *Error {
	t.hunks++
	if t.hunks > MaxHunks {
		return overLimit("the patch", MaxHunks, "hunks").hint("split it into several patches")
	}
	return nil
}

func (t *tally) addPath(name string) *Error {
	if err := checkPathSize(name); err != nil {
		return err
	}
	t.folders += strings.Count(name, "/")
	if t.folders > MaxFolders {
		return overLimit("the patch", MaxFolders, "folders in its paths").hint("split it into several patches")
	}
	return nil
}

func (t *tally) addChunkLine(line string) *Error {
	// In a file whose lines end in a lone CR, each CR makes another line.
	t.chunkLines += 1 + strings.Count(line, "\r")
	return t.checkRoomFor(0)
}

func (t *tally) checkRoomFor(chunkLines int) *Error {
	if t.chunkLines+chunkLines > MaxChunkLines {
		return overLimit("the patch", MaxChunkLines, "lines of updates").hint("split it into several patches")
	}
	return nil
}
