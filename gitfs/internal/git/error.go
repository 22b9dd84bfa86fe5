package git

import (
	"errors"
	"fmt"
	"os/exec"
	"strings"
)

// Error is a run of git that failed.
type Error struct {
	// command is the subcommand, such as "update-index".
	Command string
	// Stderr is what git said about the failure.
	Stderr string
	// Err is how the process ended, or why it could not start.
	Err error
}

// Error prefers git's own words to the exit status.
func (e *Error) Error() string {
	if e.Stderr == "" {
		return fmt.Sprintf("git %s: %v", e.Command, e.Err)
	}
	return fmt.Sprintf("git %s: %s", e.Command, strings.TrimPrefix(e.Stderr, "fatal: "))
}

// Unwrap returns Err.
func (e *Error) Unwrap() error { return e.Err }

// exitCode returns the status of the process behind err: 0 for nil, -1 if it did not exit.
func exitCode(err error) int {
	if err == nil {
		return 0
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exit.ExitCode()
	}
	return -1
}

// subcommand finds the name of the command behind git's own options, as in "-c a=b add".
func subcommand(args []string) string {
	for {
		switch {
		case args[0] == "-c":
			args = args[2:]
		case strings.HasPrefix(args[0], "-"):
			args = args[1:]
		default:
			return args[0]
		}
	}
}
