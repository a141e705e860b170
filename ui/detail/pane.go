// Package detail shows one pool, in tabs.
package detail

import (
	"strings"

	tea "charm.land/bubbletea/v2"

	"pooldeck/keymap"
	"pooldeck/model"
	"pooldeck/model/words"
	"pooldeck/ui/screen"
	"pooldeck/ui/text"
	"pooldeck/ui/widget"
)

type tab int

const (
	overviewTab tab = iota
	kubeletTab
	labelsTab
	nodesTab
	timelineTab
	yamlTab
	tabs
)

var tabNames = [tabs]string{"Overview", "Kubelet", "Labels", "Nodes", "Timeline", "YAML"}

// Pane is the detail pane. It is part of the fleet screen, and a screen of its own elsewhere.
type Pane struct {
	// Glance shortens the overview while the cursor is only passing by.
	Glance bool

	session *screen.Session
	pool    *model.Pool
	visible bool
	tab     tab
	scroll  widget.Scroll

	extras extras
	yaml   yamlCache

	search   *widget.Input
	needle   string
	lastSeen []text.Line
}

// NewPane shows nothing yet.
func NewPane(session *screen.Session) *Pane { return &Pane{session: session} }

// Point says which pool to show, and whether the pane is on screen.
func (p *Pane) Point(pool *model.Pool, visible bool) {
	if pool == nil || p.pool == nil || pool.Key != p.pool.Key {
		p.scroll, p.extras = widget.Scroll{}, extras{}
	}
	if p.pool, p.visible = pool, visible; visible {
		p.session.Backend.Open(pool)
	} else {
		p.session.Backend.Open(nil)
	}
	p.load()
}

// Selected is the pool shown, or nil.
func (p *Pane) Selected() *model.Pool { return p.pool }

// ShowYAML goes to the last tab.
func (p *Pane) ShowYAML() { p.show(yamlTab) }

func (p *Pane) show(next tab) {
	p.tab, p.scroll = (next+tabs)%tabs, widget.Scroll{}
	p.load()
}

// Hints name what is most useful now.
func (p *Pane) Hints() []keymap.Action {
	if p.needle != "" {
		return []keymap.Action{keymap.NextMatch, keymap.PrevMatch, keymap.Back, keymap.Help}
	}
	return []keymap.Action{keymap.NextTab, keymap.Edit, keymap.Scale, keymap.YAML, keymap.Filter, keymap.Back, keymap.Help, keymap.Upgrade, keymap.Steer}
}

// Act does the pane's own actions.
func (p *Pane) Act(action keymap.Action) bool {
	switch {
	case action == keymap.NextTab:
		p.show(p.tab + 1)
	case action == keymap.PrevTab:
		p.show(p.tab - 1)
	case action == keymap.Filter:
		p.search = widget.NewInput(p.needle)
	case action == keymap.NextMatch:
		p.find(p.scroll.Offset+1, 1)
	case action == keymap.PrevMatch:
		p.find(p.scroll.Offset-1, -1)
	case action == keymap.Back && p.needle != "":
		p.needle = ""
	case action == keymap.Refresh:
		p.extras = extras{}
		p.load()
		return false
	default:
		return p.scroll.Move(action)
	}
	return true
}

// Type takes keys while a search is being typed.
func (p *Pane) Type(msg tea.Msg) bool {
	if p.search == nil {
		return false
	}
	switch widget.KeyName(msg) {
	case "enter":
		p.search = nil
	case "esc":
		p.search, p.needle = nil, ""
	default:
		p.search.Update(msg)
		p.needle = strings.ToLower(p.search.Value())
		p.find(0, 1)
	}
	return true
}

func (p *Pane) matches(line text.Line) bool {
	return p.needle != "" && strings.Contains(strings.ToLower(line.String()), p.needle)
}

// find scrolls to the first match from a line on, wrapping round.
func (p *Pane) find(from, direction int) {
	count := len(p.lastSeen)
	for n := range count {
		if i := ((from+n*direction)%count + count) % count; p.matches(p.lastSeen[i]) {
			p.scroll.Offset = i
			return
		}
	}
}

// Draw draws the title, the tabs and the tab's lines.
func (p *Pane) Draw(width, height int) (block text.Block) {
	if p.pool == nil {
		return block
	}
	block.Add(text.Of(text.Strong, " "+p.pool.Short()).Spread(text.Of(text.Dim, p.pool.Schema.Title+" "), width), p.tabBar(width), nil)
	p.lastSeen = p.lines(width - 2)
	var bottom text.Block
	if p.search != nil || p.needle != "" {
		bottom = p.searchBar(width)
	}
	room := height - len(block.Lines) - len(bottom.Lines)
	lines := p.lastSeen
	if p.needle != "" {
		// Room below the last line lets any match come to the top.
		lines = append(lines[:len(lines):len(lines)], make([]text.Line, max(min(p.scroll.Offset+room-len(lines), room-1), 0))...)
	}
	for _, line := range p.scroll.Window(lines, room) {
		if p.matches(line) {
			line = line.As(text.Alarm)
		}
		block.Add(text.Space(1).Join(line).Clip(width))
	}
	block.Fill(height - len(bottom.Lines))
	block.Append(bottom)
	return block
}

func (p *Pane) searchBar(width int) (block text.Block) {
	found := 0
	for _, line := range p.lastSeen {
		if p.matches(line) {
			found++
		}
	}
	count := text.Of(text.Dim, words.Plural(found, "matching line")+" ")
	if p.search == nil {
		block.Add(text.Of(text.Heading, " / ").Add(text.Strong, p.needle).Spread(count, width))
		return block
	}
	line, x := p.search.Draw(width - 3)
	block.AddAt(text.Of(text.Heading, " / ").Join(line).Spread(count, width), x+3)
	return block
}

func (p *Pane) tabBar(width int) text.Line {
	var bar text.Line
	end := 0
	for i, name := range tabNames {
		if tab(i) == p.tab {
			bar = bar.Add(text.Heading, "["+name+"]")
			end = bar.Width()
		} else {
			bar = bar.Add(text.Dim, " "+name+" ")
		}
	}
	start := max(end-width, 0)
	return bar.Cut(start, start+width)
}

func (p *Pane) lines(width int) []text.Line {
	switch p.tab {
	case kubeletTab:
		return kubeletLines(p.pool, width)
	case labelsTab:
		return labelLines(p.pool, width)
	case nodesTab:
		return p.nodeLines(width)
	case timelineTab:
		return p.timelineLines(width)
	case yamlTab:
		return p.yaml.lines(p.pool, width)
	}
	return p.overviewLines(width)
}

// Screen is the pane by itself, opened from another screen than the fleet list.
type Screen struct{ *Pane }

// Open shows a pool.
func Open(session *screen.Session, pool *model.Pool) *Screen {
	opened := &Screen{NewPane(session)}
	opened.Point(pool, true)
	session.Push(opened)
	return opened
}

// Scopes are those of a pool.
func (*Screen) Scopes() []keymap.Scope {
	return []keymap.Scope{keymap.Global, keymap.Move, keymap.Pool, keymap.Detail}
}

// FleetChanged follows the pool, and closes when it is gone.
func (s *Screen) FleetChanged() {
	if pool := s.session.Fleet.Find(s.pool.Key); pool != nil {
		s.Point(pool, true)
	} else if s.session.Top() == s {
		s.session.Say(text.Warn, s.pool.Short()+" is gone.")
		s.session.Pop(s)
	}
}
