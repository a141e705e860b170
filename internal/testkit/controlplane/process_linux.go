package controlplane

import (
	"os/exec"
	"syscall"
)

// endWithParent keeps a test that panics or times out from leaving servers behind.
func endWithParent(command *exec.Cmd) {
	command.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
}
