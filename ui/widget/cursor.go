// Package widget holds the small parts that several screens use.
package widget

import (
	"pooldeck/keymap"
	"pooldeck/ui/text"
)

// Cursor is a position in a list of rows, and the window that shows it.
type Cursor struct {
	Index int
	// from and to bound the window, and height is the room for it.
	from, to, height int
}

// Move does an action that moves, and reports whether it was one.
func (c *Cursor) Move(action keymap.Action, count int) bool {
	page := max(c.height-1, 1)
	switch action {
	case keymap.Down:
		c.Index++
	case keymap.Up:
		c.Index--
	case keymap.PageDown:
		c.Index += page
	case keymap.PageUp:
		c.Index -= page
	case keymap.Top:
		c.Index = 0
	case keymap.Bottom:
		c.Index = count
	default:
		return false
	}
	c.clamp(count)
	return true
}

// MoveBy moves down some rows, or up for a negative number.
func (c *Cursor) MoveBy(rows, count int) {
	c.Index += rows
	c.clamp(count)
}

func (c *Cursor) clamp(count int) { c.Index = max(min(c.Index, count-1), 0) }

// Keep stays on a row that is now at index, on the same line of the screen. For -1 it stays
// where it is, on the row's neighbour.
func (c *Cursor) Keep(index, count int) {
	if index >= 0 {
		c.from += index - c.Index
		c.Index = index
	}
	c.clamp(count)
}

// Layout moves the window to the cursor. It jumps half a page at a time: beside a second pane the
// terminal cannot scroll, so a line at a time would resend the whole list for every key.
func (c *Cursor) Layout(count, height int) {
	c.height = max(height, 0)
	if c.Index < c.from || c.Index >= c.from+c.height {
		c.from = c.Index - c.height/2
	}
	c.from = max(min(c.from, count-c.height), 0)
	c.to = min(c.from+c.height, count)
}

// LayoutUneven is Layout for rows of several heights. It measures only those near the cursor.
func (c *Cursor) LayoutUneven(count, height int, heightOf func(index int) int) {
	// firstAbove is the highest row from which all fit, down to the one before end.
	firstAbove := func(end int) int {
		first, room := end, height
		for first > 0 {
			room -= heightOf(first - 1)
			if room < 0 {
				break
			}
			first--
		}
		return first
	}
	c.from = max(c.from, firstAbove(min(c.Index+1, count)))
	c.from = min(c.from, c.Index, firstAbove(count))
	c.to = c.from
	for room := height; c.to < count && room > 0; c.to++ {
		room -= heightOf(c.to)
	}
	c.height = c.to - c.from
}

// Window is the rows to draw, as of the latest Layout.
func (c *Cursor) Window() (from, to int) { return c.from, c.to }

// Row draws one line of a list, with the cursor's mark if it is there.
func (c *Cursor) Row(index int, line text.Line, width int) text.Line {
	if index == c.Index {
		return text.Of(text.Accent, "▸ ").Join(line).Fit(width).Select()
	}
	return text.Space(2).Join(line)
}
