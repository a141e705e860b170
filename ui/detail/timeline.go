package detail

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"pooldeck/model"
	"pooldeck/model/activity"
	"pooldeck/model/describe"
	"pooldeck/model/journal"
	"pooldeck/model/words"
	"pooldeck/ui/screen"
	"pooldeck/ui/text"
	"pooldeck/ui/widget"
)

// timelineTab merges the provider's operations and events, the journal, and what pooldeck has seen change.
type timelineTab struct {
	reader Reader
	past   *remote[activity.Past]
	events *remote[[]model.Event]
}

func newTimelineTab(ctx context.Context, reader Reader) *timelineTab {
	return &timelineTab{reader: reader, past: newRemote(ctx, reader.Past), events: newRemote(ctx, reader.Events)}
}

func (*timelineTab) title() string { return "Timeline" }

func (*timelineTab) isList() bool { return true }

func (t *timelineTab) update(msg tea.Msg, page page) screen.Reply {
	return t.past.update(msg, page).And(t.events.update(msg, page))
}

func (t *timelineTab) lines(page page) []text.Line {
	seen := t.reader.Timeline(page.pool)
	var lines []text.Line
	if len(seen.Sizes) > 0 {
		lines = append(lines, sizeLine(seen.Sizes, page.width))
	}
	for _, unread := range t.unread() {
		lines = append(lines, widget.Warning(unread, page.width)...)
	}
	events := slices.Concat(seen.Events, t.events.value)
	moments := activity.Timeline(page.pool, t.past.value, page.shared.Fleet().Operations, events)
	day := ""
	for _, moment := range moments {
		told := momentLines(moment, page)
		if !page.showsLines(told) {
			continue
		}
		if next := dayOf(moment.Time, page.shared.Now()); next != day {
			day = next
			if len(lines) > 0 {
				lines = append(lines, nil)
			}
			lines = append(lines, text.Of(text.Heading, day))
		}
		lines = append(lines, told...)
	}
	switch {
	case t.past.readAt.IsZero():
		lines = append(lines, text.Of(text.Dim, "Reading its past…"))
	case len(moments) == 0 && len(t.unread()) == 0:
		const nothing = "The provider lists no operation on it, and the journal no write."
		lines = append(lines, text.Wrap(nil, text.Dim, nothing, page.width)...)
	}
	return lines
}

func (t *timelineTab) unread() []string {
	unread := slices.Clone(t.past.value.Unread)
	if t.past.err != nil {
		unread = append(unread, "Its past cannot be read: "+t.past.err.Error())
	}
	if t.events.err != nil {
		unread = append(unread, "The provider's events cannot be read: "+t.events.err.Error())
	}
	return unread
}

func sizeLine(sizes []int, width int) text.Line {
	const roomForWords = 24
	fitting := min(len(sizes), max(width-roomForWords, 1))
	sizes = sizes[len(sizes)-fitting:]
	return text.Of(text.Dim, "size  ").
		Add(text.Accent, widget.Sparkline(sizes)).
		Add(text.Plain, fmt.Sprintf("  %d → %d", sizes[0], sizes[len(sizes)-1]))
}

func dayOf(when, now time.Time) string {
	const format = "Mon 2 Jan 2006"
	day := when.Local().Format(format)
	switch {
	case when.IsZero():
		return "At an unknown time"
	case day == now.Local().Format(format):
		return "Today"
	case day == now.Local().AddDate(0, 0, -1).Format(format):
		return "Yesterday"
	}
	return day
}

func momentLines(moment activity.Moment, page page) []text.Line {
	when := text.Of(text.Dim, moment.Time.Local().Format(time.TimeOnly)+" ")
	if moment.Time.IsZero() {
		when = text.Space(when.Width())
	}
	switch {
	case moment.Activity != nil:
		return activityLines(when, *moment.Activity, page)
	case moment.Write != nil:
		return writeLines(when, *moment.Write, page)
	case moment.Event.FromProvider:
		return text.Wrap(when.Add(text.Dim, "· "), text.Dim, page.pool.Schema.Title+": "+moment.Event.Text, page.width)
	}
	return text.Wrap(when.Add(text.Dim, "· "), text.Plain, moment.Event.Text, page.width)
}

func activityLines(when text.Line, item activity.Activity, page page) []text.Line {
	now := page.shared.Now()
	glyph, role := widget.OperationLook(item.Operation, now)
	what := item.What()
	if item.Place.Pool == "" {
		what = "the cluster: " + what
	}
	outcome := item.Outcome()
	if item.Total > 0 && item.Status != model.Succeeded {
		outcome += fmt.Sprintf(" at %d/%d nodes", item.Done, item.Total)
	}
	if elapsed, known := item.Elapsed(now); known {
		outcome += " after " + words.Age(elapsed)
	}
	switch {
	case item.Stalled(now):
		outcome += ", stalled: " + describe.Stall(item.Operation, now)
	case item.Status == model.Failed && item.Message != "":
		outcome += ": " + item.Message
	}
	origin := item.ID
	if item.Entry.ID != "" {
		origin = "by " + item.Entry.User + ", entry " + item.Entry.ID + ", " + item.ID
	}
	return story(when.Add(role, glyph+" "), what, role, outcome, origin, page.width)
}

func writeLines(when text.Line, write activity.Write, page page) []text.Line {
	glyph, role := "✖", text.Bad
	switch {
	case write.Result == journal.Sending:
		glyph, role = "◐", text.Busy
	case write.Result.OK():
		glyph, role = "✔", text.Good
	case write.Result == journal.Cancelled || write.Result.Untouched():
		glyph, role = "○", text.Warn
	}
	outcome := strings.TrimSuffix(write.Standing()+": "+write.Message, ": ")
	return story(when.Add(role, glyph+" "), write.What(), role, outcome, "by "+write.User+", entry "+write.ID, page.width)
}

// story says what was changed, and under that how it ended and where it came from.
func story(prefix text.Line, what string, role text.Role, outcome, origin string, width int) []text.Line {
	indent := text.Space(prefix.Width())
	return slices.Concat(
		text.Wrap(prefix, text.Strong, what, width),
		text.Wrap(indent, role, outcome, width),
		text.Wrap(indent, text.Dim, origin, width),
	)
}
