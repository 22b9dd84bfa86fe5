package osfile

import (
	"errors"

	"golang.org/x/sys/windows"
)

// Replacing a file that is open, or is about to be deleted, is reported as denied access.
func isInUse(err error) bool {
	return errors.Is(err, windows.ERROR_SHARING_VIOLATION) || errors.Is(err, windows.ERROR_ACCESS_DENIED)
}
