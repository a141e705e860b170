// Package layout styles lines of text and arranges them with Lip Gloss and Bubbles.
// A Box can be made only from text.Line values, so all that those libraries are given has been cleaned.
package layout

import (
	"strings"

	"pooldeck/ui/text"
	"pooldeck/ui/theme"
)

// Area is the room that something has to draw in, and the theme to draw it with.
type Area struct {
	Width, Height int
	Theme         *theme.Theme
}

// WithWidth is the area at another width.
func (a Area) WithWidth(width int) Area {
	a.Width = max(width, 0)
	return a
}

// WithHeight is the area at another height.
func (a Area) WithHeight(height int) Area {
	a.Height = max(height, 0)
	return a
}

// Without is what is left of the area once some boxes have taken their rows.
func (a Area) Without(boxes ...Box) Area {
	for _, box := range boxes {
		a = a.WithHeight(a.Height - box.Height())
	}
	return a
}

// Lines styles lines, and clips them to the area's width.
func (a Area) Lines(lines ...text.Line) Box {
	rows := make([]string, len(lines))
	for i, line := range lines {
		rows[i] = a.Theme.Render(line.Clip(a.Width))
	}
	return Box{rows: rows}
}

// Block is Lines with a cursor.
func (a Area) Block(block text.Block) Box {
	box := a.Lines(block.Lines...)
	box.cursor = block.Cursor
	return box
}

// Box is styled rows, and where the cursor stands in them if something is being typed. It is never changed.
type Box struct {
	rows   []string
	cursor *text.Point
	// regions are the parts that take the mouse, the innermost first.
	regions []region
}

// rendered takes back what Lip Gloss or Bubbles made of other boxes.
func rendered(content string, cursor *text.Point) Box {
	return Box{rows: strings.Split(content, "\n"), cursor: cursor}
}

// Height counts rows.
func (b Box) Height() int { return len(b.rows) }

// Cursor is nil unless something is being typed.
func (b Box) Cursor() *text.Point { return b.cursor }

func (b Box) String() string { return strings.Join(b.rows, "\n") }

// Fit pads or cuts a copy of the box to a height.
func (b Box) Fit(height int) Box {
	if height < b.Height() {
		b.regions = b.regionsAbove(height)
	}
	rows := make([]string, max(height, 0))
	copy(rows, b.rows)
	b.rows = rows
	if b.cursor != nil && b.cursor.Y >= height {
		b.cursor = nil
	}
	return b
}

// AtMost cuts the box to a height.
func (b Box) AtMost(height int) Box { return b.Fit(min(b.Height(), height)) }

// cursorMovedBy is where the cursor is once the box has been placed.
func (b Box) cursorMovedBy(x, y int) *text.Point {
	if b.cursor == nil {
		return nil
	}
	return &text.Point{X: b.cursor.X + x, Y: b.cursor.Y + y}
}

// Stack puts boxes one below another. lipgloss.JoinVertical would measure and pad every row for nothing.
func Stack(boxes ...Box) Box {
	var all Box
	for _, box := range boxes {
		if box.cursor != nil {
			all.cursor = box.cursorMovedBy(0, all.Height())
		}
		all.regions = append(all.regions, box.regionsAt(0, all.Height(), 0)...)
		all.rows = append(all.rows, box.rows...)
	}
	return all
}
