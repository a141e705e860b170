package widget

import (
	"pooldeck/model"
	"pooldeck/model/journal"
	"pooldeck/ui/text"
	"pooldeck/ui/theme"
)

// BatchLook is the glyph and role of a batch, so that its state reads without colour too.
func BatchLook(status journal.Status) (string, text.Role) {
	switch {
	case status.State == journal.Running:
		return "◐", text.Busy
	case status.State.IsLive():
		return "◌", text.Warn
	case status.State == journal.Ended && status.Result.OK():
		return "✔", text.Good
	case status.WasStopped:
		return "○", text.Warn
	}
	return "✖", text.Bad
}

// BatchProgress is a bar of a batch's items.
func BatchProgress(theme *theme.Theme, status journal.Status, width int) text.Line {
	counts := model.Operation{Done: status.Done(), Total: len(status.Items)}
	for _, item := range status.Items {
		if item.State == journal.ItemFailed {
			counts.FailedNodes++
		}
	}
	return Progress(theme, counts, width)
}
