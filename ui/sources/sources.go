// Package sources is the screen of each account's and project's health.
package sources

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"pooldeck/keymap"
	"pooldeck/model"
	"pooldeck/model/describe"
	"pooldeck/model/words"
	"pooldeck/ui/layout"
	"pooldeck/ui/screen"
	"pooldeck/ui/text"
	"pooldeck/ui/widget"
)

// Screen is the sources screen.
type Screen struct {
	shared  screen.Shared
	schemas []*model.Schema
	list    *widget.List[model.SourceStatus]
}

// New has the cursor on the first source that fails.
func New(shared screen.Shared, schemas []*model.Schema) *Screen {
	list := widget.NewList(rows{shared}, 1, nil)
	list.Set(shared.Fleet().Sources)
	list.SelectFirst(func(source model.SourceStatus) bool { return source.Problem != "" })
	return &Screen{shared: shared, schemas: schemas, list: list}
}

// Scopes are the screen's own.
func (*Screen) Scopes() []keymap.Scope {
	return []keymap.Scope{keymap.Global, keymap.Move, keymap.Sources}
}

// Hints name what is most useful here.
func (s *Screen) Hints() []keymap.Action { return s.list.Hints(keymap.Retry, keymap.Refresh) }

// Takes keys while the filter is being typed.
func (s *Screen) Takes(key screen.KeyMsg) bool { return s.list.Takes(key) }

// Unavailable says why there is nothing to retry.
func (s *Screen) Unavailable(action keymap.Action) string {
	if _, ok := s.list.Selected(); action == keymap.Retry && !ok {
		return "There is no source under the cursor."
	}
	return ""
}

// Update moves, filters and retries.
func (s *Screen) Update(msg tea.Msg) screen.Reply {
	switch msg := msg.(type) {
	case screen.FleetMsg:
		s.list.Set(s.shared.Fleet().Sources)
	case screen.KeyMsg:
		s.list.Type(msg)
	case screen.ActionMsg:
		source, ok := s.list.Selected()
		if msg.Action == keymap.Retry && ok {
			return screen.Ask(screen.RefreshMsg{Source: source.ID})
		}
		return s.list.Act(msg.Action)
	case screen.LayoutMsg:
		s.list.Layout(msg.Area, s.title(), s.details(msg.Area))
	}
	return screen.Reply{}
}

// View lists the sources, with all that is known of the one under the cursor below.
func (s *Screen) View() layout.Box { return s.list.View() }

func (s *Screen) title() []text.Line {
	lines := []text.Line{text.Of(text.Heading, " Sources")}
	if s.list.Len() == 0 {
		lines = append(lines, nil, text.Of(text.Dim, "  Nobody is signed in."))
	}
	return lines
}

func (s *Screen) details(area layout.Area) layout.Box {
	const nameWidth, leastHeight = 11, 6
	source, ok := s.list.Selected()
	if !ok {
		return layout.Box{}
	}
	i := slices.IndexFunc(s.schemas, func(schema *model.Schema) bool { return schema.Provider == source.ID.Provider })
	var lines []text.Line
	for _, fact := range describe.Facts(source, s.schemas[i]) {
		name := text.Of(text.Dim, " "+fact.Key).Fit(nameWidth)
		lines = append(lines, text.Wrap(name, text.Plain, fact.Text, area.Width-1)...)
	}
	panel := area.Panel(area.Lines(lines...))
	return panel.Fit(max(panel.Height(), leastHeight)).AtMost(area.Height * 2 / 3)
}

// rows describes sources to the list.
type rows struct{ shared screen.Shared }

func (rows) Same(a, b model.SourceStatus) bool { return a.ID == b.ID }

func (rows) Searchable(source model.SourceStatus) (string, *model.Pool) {
	return strings.Join([]string{source.ID.String(), describe.Health(source), source.Problem, source.Caveat}, " "), nil
}

func (r rows) Row(source model.SourceStatus, area layout.Area) []text.Line {
	const healthWidth, poolsWidth = 17, 11
	now := r.shared.Now()
	age := "never read"
	if !source.Loaded.IsZero() {
		age = "read " + words.Age(now.Sub(source.Loaded)) + " ago"
	}
	if source.RetryAt.After(now) {
		age += ", retry in " + words.Age(source.RetryAt.Sub(now))
	}
	name := text.Of(text.Strong, source.ID.String()).Fit(min(area.Width/3+2, 40))
	pools := text.Of(text.Plain, words.Plural(source.Pools, "pool")).Fit(poolsWidth)
	return []text.Line{name.Join(health(source).Fit(healthWidth), pools).Add(text.Dim, age)}
}

func health(source model.SourceStatus) text.Line {
	word := describe.Health(source)
	switch {
	case source.Problem != "":
		return text.Of(text.Bad, "✖ "+word)
	case source.Caveat != "":
		return text.Of(text.Warn, "▲ "+word)
	case source.Loaded.IsZero():
		return text.Of(text.Dim, "○ "+word)
	}
	return text.Of(text.Good, "● "+word)
}
