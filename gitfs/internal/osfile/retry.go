package osfile

import (
	"os"
	"time"
)

// The pauses double from the first, and add up to about a second.
const (
	firstPause = time.Millisecond
	lastPause  = 512 * time.Millisecond
)

// WhileInUse repeats a rename or a removal for as long as Windows refuses it because another
// program has the file open, or until the pauses run out. Virus scanners and indexers
// open every new file for a moment.
func WhileInUse(change func() error) error { return retryWhile(isInUse, time.Sleep, change) }

// Rename is os.Rename under [WhileInUse].
func Rename(from, to string) error {
	return WhileInUse(func() error { return os.Rename(from, to) })
}

func retryWhile(isTemporary func(error) bool, sleep func(time.Duration), change func() error) error {
	err := change()
	for pause := firstPause; pause <= lastPause && isTemporary(err); pause *= 2 {
		sleep(pause)
		err = change()
	}
	return err
}
