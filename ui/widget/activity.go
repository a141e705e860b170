package widget

import (
	"time"

	"pooldeck/model"
	"pooldeck/ui/text"
)

// OperationLook is the glyph and role of an operation's status, so that it reads without colour too.
func OperationLook(operation model.Operation, now time.Time) (string, text.Role) {
	switch {
	case operation.Stalled(now):
		return "▲", text.Warn
	case operation.Status == model.Failed:
		return "✖", text.Bad
	case operation.Status == model.Succeeded:
		return "✔", text.Good
	case operation.Status == model.InProgress:
		return "◐", text.Busy
	}
	return "○", text.Warn
}
