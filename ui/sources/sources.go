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
	"pooldeck/ui/screen"
	"pooldeck/ui/text"
	"pooldeck/ui/widget"
)

// Screen is the sources screen.
type Screen struct {
	session *screen.Session
	filter  *widget.Filter
	// sources are those that pass the filter. The cursor is among these.
	sources []model.SourceStatus
	cursor  widget.Cursor
}

// Open shows the screen, with the cursor on the first source that fails.
func Open(session *screen.Session) {
	s := &Screen{session: session, sources: session.Fleet.Sources}
	s.filter = widget.NewFilter(nil, s.refilter)
	s.cursor.Keep(slices.IndexFunc(s.sources, func(source model.SourceStatus) bool { return source.Problem != "" }), len(s.sources))
	session.Push(s)
}

// FleetChanged keeps the cursor on its source.
func (s *Screen) FleetChanged() {
	index := s.narrow()
	s.cursor.Keep(index, len(s.sources))
}

func (s *Screen) refilter() {
	index := s.narrow()
	s.cursor.Refilter(index, len(s.sources))
}

// narrow applies the filter, and returns where the cursor's source is now, or -1.
func (s *Screen) narrow() int {
	var was model.SourceID
	if len(s.sources) > 0 {
		was = s.sources[s.cursor.Index].ID
	}
	s.sources = nil
	for _, source := range s.session.Fleet.Sources {
		row := strings.Join([]string{source.ID.String(), describe.Health(source), source.Problem, source.Caveat}, " ")
		if s.filter.Matches(row, nil) {
			s.sources = append(s.sources, source)
		}
	}
	return slices.IndexFunc(s.sources, func(source model.SourceStatus) bool { return source.ID == was })
}

// Scopes are the screen's own.
func (*Screen) Scopes() []keymap.Scope {
	return []keymap.Scope{keymap.Global, keymap.Move, keymap.Sources}
}

// Hints name what is most useful here.
func (s *Screen) Hints() []keymap.Action { return s.filter.Hints(keymap.Retry, keymap.Refresh) }

// Type takes keys while the filter is being typed.
func (s *Screen) Type(msg tea.Msg) bool { return s.filter.Type(msg) }

// Act moves, filters and retries.
func (s *Screen) Act(action keymap.Action) bool {
	if action != keymap.Retry || len(s.sources) == 0 {
		return s.filter.Act(action) || s.cursor.Move(action, len(s.sources))
	}
	id := s.sources[s.cursor.Index].ID
	s.session.Backend.Refresh(id)
	s.session.Say(text.Busy, "Reading "+id.String()+" again…")
	return true
}

// Draw lists the sources, with all that is known of the one under the cursor below.
func (s *Screen) Draw(width, height int) (block text.Block) {
	block.Add(text.Of(text.Heading, " Sources"))
	block.Append(s.filter.Draw(len(s.sources), len(s.session.Fleet.Sources), width))
	if len(s.session.Fleet.Sources) == 0 {
		block.Add(nil, text.Of(text.Dim, "  Nobody is signed in."))
	}
	if len(s.sources) == 0 {
		return block
	}
	chosen := s.sources[s.cursor.Index]
	schemas := s.session.Catalog.Schemas
	bottom := text.Block{Lines: []text.Line{text.Of(text.Dim, strings.Repeat("─", width))}}
	for _, fact := range describe.Facts(chosen, schemas[slices.IndexFunc(schemas, func(schema *model.Schema) bool { return schema.Provider == chosen.ID.Provider })]) {
		bottom.Add(text.Wrap(text.Of(text.Dim, " "+fact.Key).Fit(11), text.Plain, fact.Text, width-1)...)
	}
	bottom.Fill(min(max(len(bottom.Lines), 6), height*2/3))
	room := height - len(bottom.Lines)
	from, to := s.cursor.Window(len(s.sources), room-len(block.Lines))
	for i := from; i < to; i++ {
		block.Add(s.cursor.Row(i, s.line(s.sources[i], width), width))
	}
	block.Fill(room)
	block.Append(bottom)
	return block
}

func (s *Screen) line(source model.SourceStatus, width int) text.Line {
	health, age := text.Of(text.Good, "● "+describe.Health(source)), "never read"
	switch {
	case source.Problem != "":
		health = text.Of(text.Bad, "✖ "+describe.Health(source))
	case source.Caveat != "":
		health = text.Of(text.Warn, "▲ "+describe.Health(source))
	case source.Loaded.IsZero():
		health = text.Of(text.Dim, "○ "+describe.Health(source))
	}
	if !source.Loaded.IsZero() {
		age = "read " + words.Age(s.session.Now.Sub(source.Loaded)) + " ago"
	}
	if source.RetryAt.After(s.session.Now) {
		age += ", retry in " + words.Age(source.RetryAt.Sub(s.session.Now))
	}
	return text.Of(text.Strong, source.ID.String()).Fit(min(width/3+2, 40)).Join(health.Fit(17), text.Of(text.Plain, words.Plural(source.Pools, "pool")).Fit(11)).Add(text.Dim, age)
}
