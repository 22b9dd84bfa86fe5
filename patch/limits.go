package patch

import (
	"strings"

	"git-codex-patch/patch/internal/fault"
	"git-codex-patch/patch/internal/pathlimit"
)

// The largest inputs accepted. Anything larger fails with [CodeTooLarge].
const (
	// MaxPatchSize is the most bytes that [Parse] and [ParseStrict] take.
	MaxPatchSize = 256 << 20
	// MaxFileSize is the most bytes of a file that is edited. A file that is only moved or deleted has no limit.
	MaxFileSize = 1 << 30
)

// Each hunk, line and folder has a fixed cost in memory however short it is, so their numbers are limited too.
const (
	maxHunks      = 200_000    // of a patch
	maxChunkLines = 2_000_000  // in all the updates of a patch; the lines of added files do not count
	maxFolders    = 2_000_000  // in all the paths of a patch, each time that one is named
	maxFileLines  = 50_000_000 // of a file that is edited
)

// The units in which messages give sizes.
const (
	mebibyte = 1 << 20
	gibibyte = 1 << 30
)

// CheckSize returns the [*Error] that [Parse] would for a patch of more than [MaxPatchSize]
// bytes, and otherwise nil. It is for callers that would rather not read such a patch first.
func CheckSize(size int64) error {
	if size > MaxPatchSize {
		return errorOf(fault.OverLimit("the patch", MaxPatchSize/mebibyte, "MiB"))
	}
	return nil
}

func checkFileSize(size int64) *Error {
	if size > MaxFileSize {
		return errorOf(fault.OverLimit("the file", MaxFileSize/gibibyte, "GiB for an update"))
	}
	return nil
}

func checkFileLines(body string) *Error {
	if len(body) <= maxFileLines {
		return nil // too short to be worth counting
	}
	lineEnds := strings.Count(body, "\n") + strings.Count(body, "\r") - strings.Count(body, "\r\n")
	if lineEnds > maxFileLines {
		return errorOf(fault.OverLimit("the file", maxFileLines, "lines for an update"))
	}
	return nil
}

// tally counts what a patch has used of the limits, across all its envelopes.
type tally struct {
	hunks, chunkLines, folders int
}

func (t *tally) addHunk() *fault.Fault {
	t.hunks++
	if t.hunks > maxHunks {
		return patchOverLimit(maxHunks, "hunks")
	}
	return nil
}

func (t *tally) addPath(name string) *fault.Fault {
	if err := pathlimit.Check(name); err != nil {
		return err
	}
	t.folders += strings.Count(name, "/")
	if t.folders > maxFolders {
		return patchOverLimit(maxFolders, "folders in its paths")
	}
	return nil
}

func (t *tally) addChunkLine(line string) *fault.Fault {
	// In a file whose lines end in a lone CR, each CR makes another line.
	t.chunkLines += 1 + strings.Count(line, "\r")
	return t.checkRoomFor(0)
}

// checkRoomFor refuses further lines of chunks before any memory is set aside for them.
func (t *tally) checkRoomFor(chunkLines int) *fault.Fault {
	if t.chunkLines+chunkLines > maxChunkLines {
		return patchOverLimit(maxChunkLines, "lines of updates")
	}
	return nil
}

func patchOverLimit(limit int, unit string) *fault.Fault {
	return fault.OverLimit("the patch", limit, unit).WithHint("split it into several patches")
}
