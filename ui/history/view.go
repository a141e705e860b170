package history

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"pooldeck/model"
	"pooldeck/model/journal"
	"pooldeck/model/settings"
	"pooldeck/model/words"
	"pooldeck/ui/layout"
	"pooldeck/ui/screen"
	"pooldeck/ui/text"
)

// View lists the entries, with the whole of the one under the cursor below.
func (s *Screen) View() layout.Box { return s.list.View() }

func (s *Screen) title(width int) []text.Line {
	lines := []text.Line{text.Of(text.Heading, " History").Add(text.Dim, "  newest first")}
	switch {
	case s.err == nil && s.list.Len() >= journal.MostOnScreen:
		lines[0] = lines[0].Add(text.Dim, "; `pooldeck history` also lists any older entries")
	case s.err != nil:
		return append(lines, text.Wrap(text.Of(text.Bad, " ✖ "), text.Bad, s.err.Error(), width)...)
	case s.wasRead && s.list.Len() == 0:
		return append(lines, nil, text.Of(text.Dim, "  Nothing has been written yet."))
	}
	return lines
}

func (s *Screen) details(area layout.Area) layout.Box {
	const mostRows = 10
	entry, ok := s.list.Selected()
	if !ok {
		return layout.Box{}
	}
	when := entry.Time.Local().Format(time.DateTime)
	lines := []text.Line{text.Of(text.Dim, " entry "+entry.ID+" by "+entry.User+", "+when)}
	for _, line := range append(entry.Report(), entry.Summary()) {
		lines = append(lines, text.Wrap(text.Space(1), text.Plain, line, area.Width-1)...)
	}
	for _, step := range entry.Steps {
		if step.Operation != "" {
			lines = append(lines, text.Wrap(text.Space(1), text.Dim, step.Title+": "+step.Operation, area.Width-1)...)
		}
	}
	return area.Panel(area.Lines(lines...)).Fit(min(area.Height/2, mostRows))
}

// rows describes entries to the list.
type rows struct{ shared screen.Shared }

func (rows) Same(a, b journal.Entry) bool { return a.ID == b.ID }

func (rows) Searchable(entry journal.Entry) (string, *model.Pool) {
	parts := []string{entry.ID, entry.Target, entry.Standing(), entry.Summary(), entry.User, entry.Message}
	return strings.Join(parts, " "), nil
}

func (r rows) Row(entry journal.Entry, area layout.Area) []text.Line {
	const ageWidth, standingWidth, widestTarget = 7, 17, 34
	age := text.Of(text.Dim, words.Age(r.shared.Now().Sub(entry.Time))).Fit(ageWidth)
	standing := text.Of(roleOf(entry.Result), entry.Standing()).Fit(standingWidth)
	target := text.Of(text.Strong, shortTarget(entry)).Fit(min(area.Width/3, widestTarget))
	return []text.Line{age.Join(standing, target, text.Space(1), summaryOf(entry))}
}

// summaryOf leads with what the operator asked for, and only counts what pooldeck added to it.
func summaryOf(entry journal.Entry) text.Line {
	changes := entry.ChangesAskedFirst()
	firstAdded := slices.IndexFunc(changes, func(diff settings.Diff) bool { return diff.Note != "" })
	if entry.Kind != model.EditKind || firstAdded <= 0 {
		return text.Of(text.Plain, entry.Summary())
	}
	entry.Steps = []journal.StepRecord{{Changes: changes[:firstAdded]}}
	added := fmt.Sprintf("  +%d carried along", len(changes)-firstAdded)
	return text.Of(text.Plain, entry.Summary()).Add(text.Dim, added)
}

func roleOf(result journal.Result) text.Role {
	switch {
	case result == journal.Sending:
		return text.Busy
	case result.OK():
		return text.Good
	case result == journal.Cancelled:
		return text.Warn
	}
	return text.Bad
}

// shortTarget is indented for a pool of a batch.
func shortTarget(entry journal.Entry) string {
	target := entry.Target
	if address, ok := model.ParseAddress(target); ok && entry.Kind != model.BatchKind {
		target = address.Short()
	}
	if entry.Batch != "" {
		return "  " + target
	}
	return target
}
