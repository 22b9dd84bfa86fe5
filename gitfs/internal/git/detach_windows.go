package git

import (
	"os/exec"
	"syscall"
)

// Detach puts cmd out of reach of a Ctrl-C.
func Detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}
