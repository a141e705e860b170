package cli

import (
	"os"

	"golang.org/x/sys/unix"
)

// discardInput drops what has been typed and not yet read.
func discardInput(terminal *os.File) error {
	return unix.IoctlSetInt(int(terminal.Fd()), unix.TCFLSH, unix.TCIFLUSH)
}
