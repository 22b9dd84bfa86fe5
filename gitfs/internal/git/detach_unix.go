//go:build unix

package git

import (
	"os/exec"
	"syscall"
)

// Detach puts cmd out of reach of a Ctrl-C, and of other signals to this process group.
func Detach(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }
