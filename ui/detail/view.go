package detail

import (
	"pooldeck/ui/layout"
	"pooldeck/ui/text"
)

func (p *Pane) layout() {
	if p.pool == nil {
		return
	}
	width := p.area.Width
	p.lines = p.tabs[p.current].lines(p.page())
	title := text.Of(text.Strong, " "+p.pool.Short()).Spread(text.Of(text.Dim, p.pool.Schema.Title+" "), width)
	p.head = p.area.Lines(title, p.tabBar(), nil)
	p.foot = p.area.Block(p.search.bar(p.lines, width))
	body := p.body()

	lines := text.Indent(1, p.lines)
	if p.search.needle != "" && !p.showsList() {
		lines = text.Indent(1, p.search.highlight(p.lines))
		// Room below the last line lets any match come to the top.
		missing := min(p.top+body.Height-len(lines), body.Height-1)
		lines = append(lines, make([]text.Line, max(missing, 0))...)
	}
	if !p.focused {
		p.excerpt = body.Excerpt(lines, p.top)
		return
	}
	p.pager.SetLines(body, lines)
	p.pager.ScrollTo(p.top)
	p.top = p.pager.Top()
}

func (p *Pane) body() layout.Area { return p.area.Without(p.head, p.foot) }

// View draws the title, the tabs and the tab's lines.
func (p *Pane) View() layout.Box {
	if p.pool == nil {
		return layout.Box{}
	}
	body := p.excerpt
	if p.focused {
		body = p.pager.View()
	}
	return layout.Stack(p.head, body.Fit(p.body().Height), p.foot)
}

func (p *Pane) tabBar() text.Line {
	var bar text.Line
	first, end := p.tabsInView()
	for i := first; i < end; i++ {
		if i == p.current {
			bar = bar.Add(text.Heading, "["+p.tabs[i].title()+"]")
		} else {
			bar = bar.Add(text.Dim, " "+p.tabs[i].title()+" ")
		}
	}
	return bar.Cut(0, p.area.Width)
}

// tabsInView are the whole tabs that fit, the current one among them.
func (p *Pane) tabsInView() (first, end int) {
	room := p.area.Width - tabWidth(p.tabs[p.current])
	first, end = p.current, p.current+1
	for first > 0 && tabWidth(p.tabs[first-1]) <= room {
		first--
		room -= tabWidth(p.tabs[first])
	}
	// The last tab can do without the blank after it.
	for end < len(p.tabs) && tabWidth(p.tabs[end])-1 <= room {
		room -= tabWidth(p.tabs[end])
		end++
	}
	return first, end
}

func tabWidth(tab tab) int { return len(tab.title()) + len("[]") }
