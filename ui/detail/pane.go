// Package detail shows one pool, in tabs.
package detail

import (
	"context"
	"slices"

	tea "charm.land/bubbletea/v2"

	"pooldeck/keymap"
	"pooldeck/model"
	"pooldeck/ui/layout"
	"pooldeck/ui/screen"
	"pooldeck/ui/text"
	"pooldeck/ui/widget"
)

// Pane is the detail pane. It is part of the fleet screen, and a screen of its own elsewhere.
type Pane struct {
	ctx    context.Context
	shared screen.Shared
	reader Reader

	pool    *model.Pool
	focused bool
	tabs    []tab
	current int
	search  search
	// searches are the earlier ones, which are kept apart from the list's filters.
	searches screen.History
	// top is the first line on screen, or the one that the next layout should bring there.
	top int

	area       layout.Area
	lines      []text.Line
	head, foot layout.Box
	// The body is in the pager while the pane has the focus, and is the excerpt while it has not.
	pager   layout.Pager
	excerpt layout.Box
}

// NewPane shows nothing yet.
func NewPane(ctx context.Context, shared screen.Shared, reader Reader) *Pane {
	return &Pane{ctx: ctx, shared: shared, reader: reader, tabs: newTabs(ctx, reader)}
}

// Show says which pool to show, which may be nil, and whether the pane has the focus.
func (p *Pane) Show(pool *model.Pool, focused bool) {
	isSamePool := pool != nil && p.pool != nil && pool.Key == p.pool.Key
	if !isSamePool {
		p.tabs = newTabs(p.ctx, p.reader)
		p.top = 0
	}
	p.pool = pool
	p.focused = focused
	if !focused {
		p.search.input = nil
	}
}

// Selected is the pool shown, or nil.
func (p *Pane) Selected() *model.Pool { return p.pool }

// Hints name what is most useful now.
func (p *Pane) Hints() []keymap.Action {
	switch {
	case p.search.input != nil:
		return widget.FilterHints()
	case p.search.needle != "" && !p.showsList():
		return []keymap.Action{keymap.NextMatch, keymap.PrevMatch, keymap.Back, keymap.Help}
	}
	hints := []keymap.Action{
		keymap.NextTab, keymap.Edit, keymap.Scale, keymap.YAML, keymap.Filter, keymap.Back, keymap.Help,
		keymap.Upgrade, keymap.Steer,
	}
	switch tab := p.tabs[p.current].(type) {
	case *kubeletTab:
		return slices.Insert(hints, 1, keymap.RunningKubelet)
	case *nodesTab:
		return tab.hints()
	}
	return hints
}

// Unavailable says why an action would do nothing now.
func (p *Pane) Unavailable(action keymap.Action) string {
	canIssue := p.pool != nil && p.pool.ClusterUsage != nil && p.pool.ClusterUsage.CanIssue
	switch {
	case nodeActions[action] != "":
		return p.cannotActOnNodes(nodeActions[action])
	case action == keymap.IssueCredential && !canIssue:
		return "No temporary credential is needed or offered for this cluster."
	case (action == keymap.NextMatch || action == keymap.PrevMatch) && p.search.needle == "":
		return "There is no search; in an open pool " + p.shared.Key(keymap.Filter) + " starts one."
	}
	return ""
}

// Takes keys while a search is being typed.
func (p *Pane) Takes(screen.KeyMsg) bool { return p.search.input != nil }

// Update changes tabs, scrolls and searches, and hands other messages to the tabs.
func (p *Pane) Update(msg tea.Msg) screen.Reply {
	switch msg := msg.(type) {
	case screen.KeyMsg:
		msg.History = &p.searches
		edited := p.search.edit(msg)
		switch {
		case edited && p.showsList():
			p.top = 0
		case edited:
			p.find(0, 1)
		}
		return screen.Reply{}
	case screen.ActionMsg:
		return p.act(msg.Action)
	case screen.LayoutMsg:
		p.area = msg.Area
		reply := p.tell(p.tabs[p.current], msg)
		p.layout()
		if tab, isNodes := p.tabs[p.current].(*nodesTab); isNodes && tab.seek() {
			tab.layout(p.page())
			p.scrollToCursor(tab)
			p.layout()
		}
		return reply
	}
	var reply screen.Reply
	for _, tab := range p.tabs {
		reply = reply.And(p.tell(tab, msg))
	}
	return reply
}

func (p *Pane) tell(tab tab, msg tea.Msg) screen.Reply {
	updater, ok := tab.(updater)
	if !ok || p.pool == nil {
		return screen.Reply{}
	}
	return updater.update(msg, p.page())
}

func (p *Pane) page() page {
	const margins = 2
	return page{
		shared: p.shared, pool: p.pool, width: p.area.Width - margins, theme: p.area.Theme,
		brief: !p.focused, needle: p.search.needle,
	}
}

func (p *Pane) showsList() bool {
	tab, mayBe := p.tabs[p.current].(listTab)
	return mayBe && tab.isList()
}

func (p *Pane) act(action keymap.Action) screen.Reply {
	if kind := nodeActions[action]; kind != "" {
		return p.actOnNodes(kind)
	}
	switch action {
	case keymap.NextTab:
		p.goToTab(p.current + 1)
	case keymap.PrevTab:
		p.goToTab(p.current - 1)
	case keymap.YAML:
		p.goToTab(slices.IndexFunc(p.tabs, isTab[*yamlTab]))
	case keymap.RunningKubelet:
		p.toggleRunningKubelet()
	case keymap.IssueCredential:
		return p.issueCredential()
	case keymap.Filter:
		p.search.input = widget.NewFilterInput(p.search.needle)
	case keymap.NextMatch:
		p.find(p.top+1, 1)
	case keymap.PrevMatch:
		p.find(p.top-1, -1)
	case keymap.Back:
		wasSearching := p.search.needle != ""
		p.search = search{}
		return screen.PassUnless(wasSearching || p.offerToCursor(action))
	case keymap.Refresh:
		p.tabs = newTabs(p.ctx, p.reader)
		return screen.Pass() // for the root to read the fleet again too
	default:
		if p.offerToCursor(action) {
			break
		}
		scrolled := p.pager.Scroll(action)
		if !scrolled {
			return screen.Pass()
		}
		p.top = p.pager.Top()
	}
	return screen.Reply{}
}

// offerToCursor reports whether the tab took an action. If so, it scrolls to the tab's cursor.
func (p *Pane) offerToCursor(action keymap.Action) bool {
	tab, hasCursor := p.tabs[p.current].(cursorTab)
	if !hasCursor || !tab.act(action, p.cursorRoom()) {
		return false
	}
	p.scrollToCursor(tab)
	return true
}

// cursorRoom leaves out the last row, which may count further lines.
func (p *Pane) cursorRoom() int { return p.body().Height - 1 }

func (p *Pane) scrollToCursor(tab cursorTab) {
	first, last := tab.cursorLines()
	p.top = min(max(p.top, last+1-p.cursorRoom()), first)
}

func isTab[Tab tab](candidate tab) bool {
	_, ok := candidate.(Tab)
	return ok
}

func (p *Pane) toggleRunningKubelet() {
	p.goToTab(slices.IndexFunc(p.tabs, isTab[*kubeletTab]))
	next := &kubeletTab{}
	if p.tabs[p.current].(*kubeletTab).running == nil {
		next.running = newRunningKubelet(p.ctx, p.reader)
	}
	p.tabs[p.current] = next
}

func (p *Pane) issueCredential() screen.Reply {
	pool, reader := p.pool, p.reader
	if reason := p.Unavailable(keymap.IssueCredential); reason != "" {
		return screen.Say(text.Dim, reason)
	}
	allow := func() tea.Msg {
		reader.AllowTemporaryCredential(pool)
		return nil
	}
	return screen.Say(text.Busy, "Asking "+pool.Schema.Title+" for a temporary credential…").And(screen.Run(allow))
}

func (p *Pane) goToTab(index int) {
	p.current = (index + len(p.tabs)) % len(p.tabs)
	p.top = 0
}

func (p *Pane) find(from, direction int) {
	index, found := p.search.find(p.lines, from, direction)
	if !found {
		return
	}
	p.top = index
	if tab, hasCursor := p.tabs[p.current].(cursorTab); hasCursor {
		tab.chooseLine(index)
	}
}
