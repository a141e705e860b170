package header

import (
	"fmt"
	"slices"

	"pooldeck/keymap"
	"pooldeck/model/journal"
	"pooldeck/model/words"
	"pooldeck/ui/layout"
	"pooldeck/ui/text"
	"pooldeck/ui/widget"
)

// Batches is a line for the newest batch that runs, if any does.
func (h Header) Batches(area layout.Area) []text.Line {
	const barWidth = 10
	all := h.Shared.Batches()
	live := slices.IndexFunc(all, func(status journal.Status) bool { return !status.State.IsLive() })
	if live < 0 {
		live = len(all)
	}
	if live == 0 {
		return nil
	}
	status := all[0]
	glyph, role := widget.BatchLook(status)
	right := widget.BatchProgress(area.Theme, status, barWidth).Add(text.Plain, " "+status.Count())
	if left, isSoaking := status.SoakLeft(h.Shared.Now()); isSoaking {
		right = right.Add(role, "  soak "+words.Countdown(left))
	}
	if status.State != journal.Running {
		right = right.Add(role, "  "+string(status.State))
	}
	if live > 1 {
		right = right.Add(text.Busy, fmt.Sprintf("  +%d more", live-1))
	}
	right = right.Add(text.Accent, "  "+h.Shared.Key(keymap.ShowBatch)).Add(text.Dim, " shows it ")
	title := text.Of(role, " "+glyph+" "+status.Title).Clip(area.Width - right.Width() - 2)
	return []text.Line{title.Spread(right, area.Width)}
}
