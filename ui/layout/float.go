package layout

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"pooldeck/ui/text"
)

// What a dialog's border and padding add to its content.
const (
	DialogFrameWidth  = 4
	DialogFrameHeight = 2
)

// Float draws a framed dialog over a dimmed backdrop that fills the area. The backdrop takes no clicks.
// It cuts the backdrop's rows itself: Lip Gloss layers would double the cost of every key in a dialog.
func (a Area) Float(backdrop, dialog Box, contentWidth int) Box {
	dialog = dialog.AtMost(a.Height - DialogFrameHeight)
	framed := a.frame(dialog, contentWidth)
	left := max(a.Width-contentWidth-DialogFrameWidth, 0) / 2
	right := left + contentWidth + DialogFrameWidth
	top := (a.Height - len(framed)) / 3
	// A blank column at each side keeps the backdrop's words off the border.
	margin := min(left, 1)
	gap := strings.Repeat(" ", margin)

	rows := backdrop.Fit(a.Height).rows
	for y, row := range rows {
		dimmed := text.Of(text.Dim, ansi.Strip(row))
		isCovered := y >= top && y < top+len(framed)
		if !isCovered {
			rows[y] = a.Theme.Render(dimmed)
			continue
		}
		before := dimmed.Cut(0, left-margin).Fit(left - margin)
		after := dimmed.Cut(right+margin, a.Width)
		rows[y] = a.Theme.Render(before) + gap + framed[y-top] + gap + a.Theme.Render(after)
	}
	x, y := left+DialogFrameWidth/2, top+DialogFrameHeight/2
	return Box{rows: rows, cursor: dialog.cursorMovedBy(x, y), regions: dialog.regionsAt(x, y, contentWidth)}
}

// frame is a box's rows inside a border.
func (a Area) frame(box Box, width int) []string {
	border := a.Theme.Border()
	draw := func(part string) string { return a.Theme.Render(text.Of(text.Accent, part)) }
	across := strings.Repeat(border.Top, width+2)
	side := draw(border.Left)
	rows := []string{draw(border.TopLeft + across + border.TopRight)}
	for _, row := range box.rows {
		padding := strings.Repeat(" ", max(width-ansi.StringWidth(row), 0))
		rows = append(rows, side+" "+row+padding+" "+side)
	}
	return append(rows, draw(border.BottomLeft+across+border.BottomRight))
}
