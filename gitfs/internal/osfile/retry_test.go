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
	errInUse := errors.New("in use")
	cases := map[string]struct {
		busyFor int // calls
		then    error
		want    string
	}{
		"free":            {want: "<nil> after 1 calls and 0s"},
		"briefly in use":  {busyFor: 3, want: "<nil> after 4 calls and 7ms"},
		"always in use":   {busyFor: 100, want: "in use after 11 calls and 1.023s"},
		"another failure": {busyFor: 1, then: fs.ErrNotExist, want: "file does not exist after 2 calls and 1ms"},
	}
	for name, test := range cases {
		var calls int
		var slept time.Duration
		isTemporary := func(err error) bool { return errors.Is(err, errInUse) }
		sleep := func(pause time.Duration) { slept += pause }
		change := func() error {
			calls++
			if calls <= test.busyFor {
				return errInUse
			}
			return test.then
		}
		err := retryWhile(isTemporary, sleep, change)
		gittest.Equal(t, name, fmt.Sprintf("%v after %d calls and %v", err, calls, slept), test.want)
	}
}
