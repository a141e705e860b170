package detail

import (
	"fmt"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"pooldeck/model"
	"pooldeck/ui/screen"
	"pooldeck/ui/text"
	"pooldeck/ui/widget"
)

// timelineTab merges what pooldeck has seen change with the provider's own events.
type timelineTab struct {
	reader Reader
	events *remote[[]model.Event]
}

func (*timelineTab) title() string { return "Timeline" }

func (t *timelineTab) update(msg tea.Msg, page page) screen.Reply { return t.events.update(msg, page) }

func (t *timelineTab) lines(page page) []text.Line {
	timeline := t.reader.Timeline(page.pool)
	var lines []text.Line
	if len(timeline.Sizes) > 0 {
		lines = append(lines, sizeLine(timeline.Sizes, page.width), nil)
	}
	events := slices.Concat(timeline.Events, t.events.value)
	slices.SortStableFunc(events, func(a, b model.Event) int { return a.Time.Compare(b.Time) })
	for _, event := range slices.Backward(events) {
		lines = append(lines, eventLines(event, page)...)
	}
	if t.events.err != nil {
		problem := "The provider's events cannot be read: " + t.events.err.Error()
		lines = append(lines, text.Wrap(nil, text.Warn, problem, page.width)...)
	}
	if len(events) == 0 {
		lines = append(lines, text.Wrap(nil, text.Dim, "No change has been seen since pooldeck started.", page.width)...)
	}
	return lines
}

func sizeLine(sizes []int, width int) text.Line {
	const roomForWords = 24
	fitting := min(len(sizes), max(width-roomForWords, 1))
	sizes = sizes[len(sizes)-fitting:]
	return text.Of(text.Dim, "size  ").
		Add(text.Accent, widget.Sparkline(sizes)).
		Add(text.Plain, fmt.Sprintf("  %d → %d", sizes[0], sizes[len(sizes)-1]))
}

func eventLines(event model.Event, page page) []text.Line {
	format := time.TimeOnly
	if page.shared.Now().Sub(event.Time) > 24*time.Hour {
		format = "Jan _2  "
	}
	when := text.Of(text.Dim, event.Time.Local().Format(format)+"  ")
	if event.FromProvider {
		return text.Wrap(when, text.Dim, page.pool.Schema.Title+": "+event.Text, page.width)
	}
	return text.Wrap(when, text.Plain, event.Text, page.width)
}
