package detail

import (
	"slices"

	"pooldeck/keymap"
	"pooldeck/ui/text"
)

// ClickAt changes tab or chooses a tab's row, and reports whether the position was on the bar of tabs.
func (p *Pane) ClickAt(at text.Point) (wasOnTab bool) {
	const tabBarRow = 1
	if p.pool == nil {
		return false
	}
	if at.Y == tabBarRow {
		p.clickTab(at.X)
		return true
	}
	line := p.top + at.Y - p.head.Height()
	isOnLine := at.Y >= p.head.Height() && line < len(p.lines)
	if tab, hasCursor := p.tabs[p.current].(cursorTab); hasCursor && isOnLine {
		tab.chooseLine(line)
	}
	return false
}

func (p *Pane) clickTab(x int) {
	first, end := p.tabsInView()
	for i := first; i < end; i++ {
		x -= tabWidth(p.tabs[i])
		if x < 0 {
			p.goToTab(i)
			return
		}
	}
}

// ScrollBy moves down some rows, or up for a negative number.
func (p *Pane) ScrollBy(rows int) {
	if p.pool == nil {
		return
	}
	if !p.focused {
		p.top = max(min(p.top+rows, len(p.lines)-p.body().Height), 0)
		return
	}
	moves := slices.Repeat([]keymap.Action{keymap.Down}, max(rows, 0))
	if rows < 0 {
		moves = slices.Repeat([]keymap.Action{keymap.Up}, -rows)
	}
	for _, move := range moves {
		p.act(move)
	}
}
