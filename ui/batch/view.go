package batch

import (
	"cmp"
	"fmt"
	"strings"

	"pooldeck/keymap"
	"pooldeck/model"
	"pooldeck/model/journal"
	"pooldeck/model/words"
	"pooldeck/ui/layout"
	"pooldeck/ui/text"
	"pooldeck/ui/widget"
)

// View draws how far the batch has come above its items.
func (s *Screen) View() layout.Box { return s.list.View() }

func (s *Screen) layout(area layout.Area) {
	s.rows.nameWidth = 0
	for _, item := range s.status.Items {
		s.rows.nameWidth = max(s.rows.nameWidth, min(nameOf(item).Width()+2, area.Width/2))
	}
	s.list.Layout(area, s.title(area), layout.Box{})
}

func (s *Screen) title(area layout.Area) []text.Line {
	const widestBar = 40
	status, now := s.status, s.shared.Now()
	glyph, role := widget.BatchLook(status)
	standing := text.Of(role, glyph+" "+status.Standing()+" ")
	heading := text.Of(text.Heading, " Batch").Add(text.Strong, "  "+status.Title).Clip(area.Width - standing.Width() - 2)
	lines := []text.Line{heading.Spread(standing, area.Width), text.Of(text.Dim, " "+s.origin()), nil}

	barWidth := min(area.Width/3, widestBar)
	count := fmt.Sprintf("  %d of %d done", status.Done(), len(status.Items))
	progress := text.Space(1).Join(widget.BatchProgress(area.Theme, status, barWidth)).Add(text.Strong, count)
	if status.State != journal.Interrupted {
		progress = progress.Add(text.Dim, ", in "+words.Age(cmp.Or(status.Ended, now).Sub(status.Started)))
	}
	lines = append(lines, progress)
	if left, isSoaking := status.SoakLeft(now); isSoaking {
		served := model.Operation{Done: int((status.SoakLength - left).Seconds()), Total: max(int(status.SoakLength.Seconds()), 1)}
		lines = append(lines, text.Space(1).Join(widget.Progress(area.Theme, served, barWidth)).
			Add(text.Busy, "  soaking, "+words.Countdown(left)+" left").
			Add(text.Dim, " of "+words.Span(status.SoakLength)))
	}
	noteRole, note := s.note()
	if !status.State.IsLive() {
		noteRole = role
	}
	return append(append(lines, text.Wrap(text.Space(1), noteRole, note, area.Width-1)...), nil)
}

func (s *Screen) origin() string {
	parts := []string{"entry " + s.status.ID}
	if s.status.User != "" {
		parts = append(parts, "by "+s.status.User)
	}
	if s.status.Detached {
		parts = append(parts, "in the background")
	}
	return strings.Join(parts, ", ")
}

// note says what becomes of the batch from here, or how it ended.
func (s *Screen) note() (text.Role, string) {
	switch state := s.status.State; {
	case !state.IsLive():
		return text.Plain, s.status.Doing(s.shared.Now())
	case state == journal.Paused:
		return text.Warn, "Nothing more starts until " + s.shared.Key(keymap.PauseBatch) + " resumes it."
	case state != journal.Running:
		return text.Warn, "Nothing more starts. What the provider has taken goes on to its end."
	case s.status.Detached:
		return text.Dim, "It goes on if you quit, or the link drops."
	}
	return text.Dim, "It goes on if you leave this screen, and stops with the pooldeck that runs it."
}

// rows describes items to the list.
type rows struct{ nameWidth int }

func (*rows) Same(a, b journal.Item) bool { return a.ID == b.ID }

func (*rows) Searchable(item journal.Item) (string, *model.Pool) {
	return item.Name + " " + string(item.State) + " " + item.Text, nil
}

func nameOf(item journal.Item) text.Line {
	name := text.Of(text.Plain, item.Name)
	if item.IsCanary {
		name = name.Add(text.Accent, " canary")
	}
	return name
}

// Row puts news that is too long for its column on lines of its own.
func (r *rows) Row(item journal.Item, area layout.Area) []text.Line {
	const cursorWidth, indent = 2, 6
	glyph, role := look(item.State)
	start := text.Of(role, glyph+" ").Join(nameOf(item))
	column := start.Fit(cursorWidth + r.nameWidth)
	if start.Width() < column.Width() && cursorWidth+column.Width()+text.Width(item.Text) <= area.Width {
		return []text.Line{column.Add(role, item.Text)}
	}
	if item.Text == "" {
		return []text.Line{start}
	}
	return append([]text.Line{start}, text.Wrap(text.Space(indent), role, item.Text, area.Width)...)
}

func look(state journal.ItemState) (glyph string, role text.Role) {
	switch state {
	case journal.ItemWaiting:
		return "·", text.Dim
	case journal.ItemDone:
		return "✔", text.Good
	case journal.ItemFailed:
		return "✖", text.Bad
	}
	return "◐", text.Busy
}
