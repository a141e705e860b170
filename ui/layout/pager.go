package layout

import (
	"slices"

	"charm.land/bubbles/v2/viewport"

	"pooldeck/keymap"
	"pooldeck/model/words"
	"pooldeck/ui/text"
)

// Pager scrolls through lines that have no cursor. The zero value is empty.
type Pager struct {
	viewport viewport.Model
	area     Area
}

// SetLines replaces the content, and keeps the place in it. A pager takes no more rows than its content needs.
func (p *Pager) SetLines(area Area, lines []text.Line) { p.SetBox(area, area.Lines(lines...)) }

// SetBox is SetLines for content that has been arranged already.
func (p *Pager) SetBox(area Area, content Box) {
	top := p.Top()
	p.area = area
	p.viewport.SetWidth(area.Width)
	p.viewport.SetHeight(min(area.Height, content.Height()))
	p.viewport.SetContentLines(slices.Clone(content.rows))
	p.ScrollTo(top)
}

// Top is the first line on screen.
func (p *Pager) Top() int { return p.viewport.YOffset() }

// ScrollTo brings a line as near to the top as it can come.
func (p *Pager) ScrollTo(line int) { p.viewport.SetYOffset(line) }

// Scroll does an action that scrolls, and reports whether it was one.
func (p *Pager) Scroll(action keymap.Action) bool {
	// The last row may be taken by the count of further lines.
	page := max(p.viewport.Height()-1, 1)
	switch action {
	case keymap.Down, keymap.ScrollDown:
		p.viewport.ScrollDown(1)
	case keymap.Up, keymap.ScrollUp:
		p.viewport.ScrollUp(1)
	case keymap.PageDown, keymap.ScrollPageDown:
		p.viewport.ScrollDown(page)
	case keymap.PageUp, keymap.ScrollPageUp:
		p.viewport.ScrollUp(page)
	case keymap.Top:
		p.viewport.GotoTop()
	case keymap.Bottom:
		p.viewport.GotoBottom()
	default:
		return false
	}
	return true
}

// View draws the lines that fit. The last row says so when there are more.
func (p *Pager) View() Box {
	height := p.viewport.Height()
	box := rendered(p.viewport.View(), nil).Fit(height)
	hidden := p.viewport.TotalLineCount() - p.Top() - height
	if hidden > 0 && height > 1 {
		return Stack(box.Fit(height-1), p.area.Lines(moreLines(hidden+1)))
	}
	return box
}

// Excerpt looks like a Pager at a line, for content that changes on every key and cannot be scrolled meanwhile.
func (a Area) Excerpt(lines []text.Line, top int) Box {
	top = max(min(top, len(lines)-a.Height), 0)
	end := min(top+a.Height, len(lines))
	shown := slices.Clone(lines[top:end])
	if hidden := len(lines) - end; hidden > 0 && len(shown) > 1 {
		shown[len(shown)-1] = moreLines(hidden + 1)
	}
	return a.Lines(shown...)
}

func moreLines(count int) text.Line {
	return text.Of(text.Accent, " ↓ "+words.Plural(count, "more line"))
}
