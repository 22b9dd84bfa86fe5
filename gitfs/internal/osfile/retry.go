// Package osfile repeats a rename or a removal that Windows refuses because another
// program has the file open. Virus scanners and indexers open every new file for a moment.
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

// WhileInUse calls change until the file is no longer in use, or the pauses run out.
func WhileInUse(change func() error) error { return while(isInUse, time.Sleep, change) }

// Rename is os.Rename under [WhileInUse].
func Rename(from, to string) error {
	return WhileInUse(func() error { return os.Rename(from, to) })
}

func while(passing func(error) bool, sleep func(time.Duration), change func() error) error {
	err := change()
	for pause := firstPause; pause <= lastPause && passing(err); pause *= 2 {
		sleep(pause)
		err = change()
	}
	return err
}
