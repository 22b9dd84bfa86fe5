package osfile

import (
	"errors"
	"fmt"
	"io/fs"
	"testing"
	"time"

	"git-codex-patch/gitfs/gittest"
)

func TestOnlyAFileInUseIsTriedAgainAndNotForever(t *testing.T) {
	inUse := errors.New("in use")
	for name, c := range map[string]struct {
		busyFor int
		then    error
		want    string
	}{
		"free":            {want: "<nil> after 1 calls and 0s"},
		"briefly in use":  {busyFor: 3, want: "<nil> after 4 calls and 7ms"},
		"always in use":   {busyFor: 100, want: "in use after 11 calls and 1.023s"},
		"another failure": {busyFor: 1, then: fs.ErrNotExist, want: "file does not exist after 2 calls and 1ms"},
	} {
		var calls int
		var slept time.Duration
		err := while(func(err error) bool { return errors.Is(err, inUse) }, func(pause time.Duration) { slept += pause }, func() error {
			calls++
			if calls <= c.busyFor {
				return inUse
			}
			return c.then
		})
		gittest.Equal(t, name, fmt.Sprintf("%v after %d calls and %v", err, calls, slept), c.want)
	}
}
