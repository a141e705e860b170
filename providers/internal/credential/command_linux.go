package credential

import "syscall"

// A command in its own session misses ctrl-c, so it is told when we exit.
func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setsid: true, Pdeathsig: syscall.SIGKILL}
}
