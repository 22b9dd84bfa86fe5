//go:build unix

package git

import (
	"os/exec"
	"syscall"
)

// detach puts cmd out of reach of a Ctrl-C, and of other signals to this process group.
func detach(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }
