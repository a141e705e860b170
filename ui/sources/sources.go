// Package sources is the screen of each account's and project's health.
package sources

import (
	"slices"
	"strings"

	"pooldeck/keymap"
	"pooldeck/model"
	"pooldeck/ui/screen"
	"pooldeck/ui/text"
	"pooldeck/ui/widget"
)

// Screen is the sources screen.
type Screen struct {
	session *screen.Session
	sources []model.SourceStatus
	cursor  widget.Cursor
}

// Open shows the screen, with the cursor on the first source that fails.
func Open(session *screen.Session) {
	s := &Screen{session: session, sources: session.Fleet.Sources}
	s.cursor.Keep(slices.IndexFunc(s.sources, func(source model.SourceStatus) bool { return source.Problem != "" }), len(s.sources))
	session.Push(s)
}

// FleetChanged keeps the cursor on its source.
func (s *Screen) FleetChanged() {
	index := slices.IndexFunc(s.session.Fleet.Sources, func(source model.SourceStatus) bool {
		return len(s.sources) > 0 && source.ID == s.sources[s.cursor.Index].ID
	})
	s.sources = s.session.Fleet.Sources
	s.cursor.Keep(index, len(s.sources))
}

// Scopes are the screen's own.
func (*Screen) Scopes() []keymap.Scope {
	return []keymap.Scope{keymap.Global, keymap.Move, keymap.Sources}
}

// Hints name what is most useful here.
func (*Screen) Hints() []keymap.Action {
	return []keymap.Action{keymap.Retry, keymap.Refresh, keymap.Back, keymap.Help}
}

// Act moves and retries.
func (s *Screen) Act(action keymap.Action) bool {
	if action != keymap.Retry || len(s.sources) == 0 {
		return s.cursor.Move(action, len(s.sources))
	}
	id := s.sources[s.cursor.Index].ID
	s.session.Backend.Refresh(id)
	s.session.Say(text.Busy, "Reading "+id.String()+" again…")
	return true
}

// Draw lists the sources, with all that is known of the one under the cursor below.
func (s *Screen) Draw(width, height int) (block text.Block) {
	block.Add(text.Of(text.Heading, " Sources"))
	if len(s.sources) == 0 {
		block.Add(nil, text.Of(text.Dim, "  Nobody is signed in."))
		return block
	}
	chosen := s.sources[s.cursor.Index]
	schemas := s.session.Catalog.Schemas
	bottom := text.Block{Lines: []text.Line{text.Of(text.Dim, strings.Repeat("─", width))}}
	for _, fact := range chosen.Facts(schemas[slices.IndexFunc(schemas, func(schema *model.Schema) bool { return schema.Provider == chosen.ID.Provider })]) {
		bottom.Add(text.Wrap(text.Of(text.Dim, " "+fact.Key).Fit(11), text.Plain, fact.Text, width-1)...)
	}
	bottom.Fill(min(max(len(bottom.Lines), 6), height*2/3))
	room := height - len(bottom.Lines)
	from, to := s.cursor.Window(len(s.sources), room-1)
	for i := from; i < to; i++ {
		block.Add(s.cursor.Row(i, s.line(s.sources[i], width), width))
	}
	block.Fill(room)
	block.Append(bottom)
	return block
}

func (s *Screen) line(source model.SourceStatus, width int) text.Line {
	health, age := text.Of(text.Good, "● "+source.Health()), "never read"
	switch {
	case source.Problem != "":
		health = text.Of(text.Bad, "✖ "+source.Health())
	case source.Caveat != "":
		health = text.Of(text.Warn, "▲ "+source.Health())
	case source.Loaded.IsZero():
		health = text.Of(text.Dim, "○ "+source.Health())
	}
	if !source.Loaded.IsZero() {
		age = "read " + model.Age(s.session.Now.Sub(source.Loaded)) + " ago"
	}
	if source.RetryAt.After(s.session.Now) {
		age += ", retry in " + model.Age(source.RetryAt.Sub(s.session.Now))
	}
	return text.Of(text.Strong, source.ID.String()).Fit(min(width/3+2, 40)).Join(health.Fit(17), text.Of(text.Plain, model.Plural(source.Pools, "pool")).Fit(11)).Add(text.Dim, age)
}
