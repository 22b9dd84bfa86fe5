package git

import (
	"os/exec"
	"syscall"
)

// detach puts cmd out of reach of a Ctrl-C.
func detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}
