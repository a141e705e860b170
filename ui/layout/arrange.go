package layout

import (
	"cmp"
	"slices"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"pooldeck/ui/text"
)

// What a dialog's border and padding add to its content.
const (
	DialogFrameWidth  = 4
	DialogFrameHeight = 2
)

// border is a style that draws some sides of a border: all, or top, right, bottom and left.
func (a Area) border(role text.Role, sides ...bool) lipgloss.Style {
	colour := a.Theme.Style(role).GetForeground()
	return lipgloss.NewStyle().Border(a.Theme.Border(), sides...).BorderForeground(colour)
}

func padded(box Box, width int) string {
	return lipgloss.PlaceHorizontal(width, lipgloss.Left, box.String())
}

// Panel puts a rule across the area, above a box.
func (a Area) Panel(box Box) Box {
	ruleAbove := a.border(text.Dim, true, false, false, false)
	return rendered(ruleAbove.Render(padded(box, a.Width)), box.cursorMovedBy(0, 1))
}

// Beside fills the area with two boxes side by side, and a rule between them.
func (a Area) Beside(left Box, leftWidth int, right Box) Box {
	left = left.Fit(a.Height)
	right = right.Fit(a.Height)
	ruleAtLeft := a.border(text.Dim, false, false, false, true)
	both := lipgloss.JoinHorizontal(lipgloss.Top, padded(left, leftWidth), ruleAtLeft.Render(right.String()))
	return rendered(both, cmp.Or(left.cursor, right.cursorMovedBy(leftWidth+1, 0))).Fit(a.Height)
}

// Cell is one column's part of a table's row.
type Cell struct {
	Width int
	Lines []text.Line
}

// Row puts cells side by side. It is as high as the highest.
func (a Area) Row(cells []Cell) Box {
	var columns []string
	for _, cell := range cells {
		columns = append(columns, padded(a.WithWidth(cell.Width).Lines(cell.Lines...), cell.Width))
	}
	return rendered(lipgloss.JoinHorizontal(lipgloss.Top, columns...), nil)
}

// Splice is Beside for the fleet list, where Lip Gloss would double the cost of a cursor move.
// It pads the left lines, whose widths are known, and measures nothing.
func (a Area) Splice(left text.Block, leftWidth int, rule text.Role, right Box) Box {
	both := right.Fit(a.Height)
	both.cursor = cmp.Or(left.Cursor, both.cursorMovedBy(leftWidth+1, 0))
	bar := a.Theme.Render(text.Of(rule, "│"))
	for y := range both.rows {
		var line text.Line
		if y < len(left.Lines) {
			line = left.Lines[y].Clip(leftWidth)
		}
		gap := text.Space(leftWidth - line.Width()).String()
		both.rows[y] = a.Theme.Render(line) + gap + bar + both.rows[y]
	}
	return both
}

// Float draws a framed dialog over a dimmed backdrop that fills the area.
func (a Area) Float(backdrop, dialog Box, contentWidth int) Box {
	dialog = dialog.AtMost(a.Height - DialogFrameHeight)
	framed := a.border(text.Accent).Padding(0, 1).Render(padded(dialog, contentWidth))
	height := min(lipgloss.Height(framed), a.Height)
	left := max(a.Width-contentWidth-DialogFrameWidth, 0) / 2
	top := (a.Height - height) / 3

	// A blank column at each side keeps the backdrop's words off the border.
	margin := min(left, 1)
	framed = lipgloss.NewStyle().Padding(0, margin).Render(framed)

	// The compositor's time goes by the cell, so it gets only the rows that the dialog covers.
	rows := a.dimmed(backdrop).rows
	covered := Box{rows: rows[top : top+height]}
	layers := lipgloss.NewCompositor(
		lipgloss.NewLayer(covered.String()),
		lipgloss.NewLayer(framed).X(left-margin).Z(1),
	)
	// The compositor's own Render would size the canvas by the layers, and blank rows have no size.
	canvas := lipgloss.NewCanvas(a.Width, height).Compose(layers)
	composed := rendered(canvas.Render(), nil).Fit(height)
	return Box{
		rows:   slices.Concat(rows[:top], composed.rows, rows[top+height:]),
		cursor: dialog.cursorMovedBy(left+DialogFrameWidth/2, top+DialogFrameHeight/2),
	}
}

func (a Area) dimmed(box Box) Box {
	box = box.Fit(a.Height)
	for y, row := range box.rows {
		box.rows[y] = a.Theme.Render(text.Of(text.Dim, ansi.Strip(row)))
	}
	return box
}
