// Package widget holds the small parts that several screens use.
package widget

import (
	"pooldeck/keymap"
	"pooldeck/model/words"
	"pooldeck/ui/text"
)

// Cursor is a position in a list of rows, and the window that shows it.
type Cursor struct {
	Index          int
	offset, height int
}

func step(action keymap.Action, position, count, page int) (int, bool) {
	switch action {
	case keymap.Down, keymap.ScrollDown:
		position++
	case keymap.Up, keymap.ScrollUp:
		position--
	case keymap.PageDown, keymap.ScrollPageDown:
		position += max(page-1, 1)
	case keymap.PageUp, keymap.ScrollPageUp:
		position -= max(page-1, 1)
	case keymap.Top:
		position = 0
	case keymap.Bottom:
		position = count
	default:
		return position, false
	}
	return max(min(position, count-1), 0), true
}

// Move does an action that moves, and reports whether it was one.
func (c *Cursor) Move(action keymap.Action, count int) (moved bool) {
	c.Index, moved = step(action, c.Index, count, c.height)
	return moved
}

// Keep stays on a row that is now at index, on the same line of the screen. For -1 it stays
// where it is, on the row's neighbour.
func (c *Cursor) Keep(index, count int) {
	if index >= 0 {
		c.offset, c.Index = c.offset+index-c.Index, index
	}
	c.Index = max(min(c.Index, count-1), 0)
}

// Refilter stays on a row that is now at index. For -1 it goes to the top.
func (c *Cursor) Refilter(index, count int) { c.Keep(max(index, 0), count) }

// Window returns the rows to draw. It jumps half a page at a time: beside a second pane the
// terminal cannot scroll, so a line at a time would resend the whole list for every key.
func (c *Cursor) Window(count, height int) (from, to int) {
	c.height = max(height, 0)
	if c.Index < c.offset || c.Index >= c.offset+c.height {
		c.offset = c.Index - c.height/2
	}
	c.offset = max(min(c.offset, count-c.height), 0)
	return c.offset, min(c.offset+c.height, count)
}

// Row draws one line of a list, with the cursor's mark if it is there.
func (c *Cursor) Row(index int, line text.Line, width int) text.Line {
	if index == c.Index {
		return text.Of(text.Accent, "▸ ").Join(line).Fit(width).Select()
	}
	return text.Space(2).Join(line).Clip(width)
}

// Scroll is a window on lines that have no cursor.
type Scroll struct {
	Offset        int
	count, height int
}

// Move does an action that scrolls, and reports whether it was one.
func (s *Scroll) Move(action keymap.Action) (moved bool) {
	s.Offset, moved = step(action, s.Offset, s.count-s.height+1, s.height)
	return moved
}

// Window returns the lines that fit. The last says so when there is more.
func (s *Scroll) Window(lines []text.Line, height int) []text.Line {
	s.count, s.height = len(lines), max(height, 0)
	s.Offset = max(min(s.Offset, s.count-s.height), 0)
	end := min(s.Offset+s.height, s.count)
	shown := append([]text.Line{}, lines[s.Offset:end]...)
	if end < s.count && len(shown) > 1 {
		shown[len(shown)-1] = text.Of(text.Accent, " ↓ "+words.Plural(s.count-end+1, "more line"))
	}
	return shown
}
