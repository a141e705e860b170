package layout

import (
	"cmp"
	"slices"

	"charm.land/lipgloss/v2"

	"pooldeck/ui/text"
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
	panel := rendered(ruleAbove.Render(padded(box, a.Width)), box.cursorMovedBy(0, 1))
	panel.regions = box.regionsAt(0, 1, 0)
	return panel
}

// Beside fills the area with two boxes side by side, and a rule between them.
func (a Area) Beside(left Box, leftWidth int, right Box) Box {
	left = left.Fit(a.Height)
	right = right.Fit(a.Height)
	ruleAtLeft := a.border(text.Dim, false, false, false, true)
	both := lipgloss.JoinHorizontal(lipgloss.Top, padded(left, leftWidth), ruleAtLeft.Render(right.String()))
	box := rendered(both, cmp.Or(left.cursor, right.cursorMovedBy(leftWidth+1, 0)))
	box.regions = slices.Concat(left.regionsAt(0, 0, leftWidth), right.regionsAt(leftWidth+1, 0, 0))
	return box.Fit(a.Height)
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
	both.regions = both.regionsAt(leftWidth+1, 0, 0)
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
