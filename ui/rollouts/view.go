package rollouts

import (
	"fmt"
	"strings"
	"time"

	"pooldeck/model"
	"pooldeck/model/activity"
	"pooldeck/model/describe"
	"pooldeck/ui/layout"
	"pooldeck/ui/text"
	"pooldeck/ui/widget"
)

// View lists the operations, with all that is known of the one under the cursor below.
func (s *Screen) View() layout.Box { return s.list.View() }

func (s *Screen) title() []text.Line {
	const mostCaveats = 2
	fleet := s.shared.Fleet()
	lines := []text.Line{s.totals()}
	for _, source := range fleet.Sources {
		if source.Caveat != "" && len(lines) <= mostCaveats {
			lines = append(lines, text.Of(text.Warn, " ▲ "+source.ID.String()+": "+source.Caveat))
		}
	}
	if err := s.origins.Err(); err != nil {
		lines = append(lines, text.Of(text.Warn, " ▲ "+err.Error()))
	}
	if s.list.Len() == 0 {
		lines = append(lines, nil, text.Of(text.Dim, "  Nothing is in flight."))
	}
	return lines
}

func (s *Screen) totals() text.Line {
	inFlight := 0
	counts := map[standing]int{}
	for _, item := range s.items {
		counts[standingOf(item.Operation, s.shared.Now())]++
		if item.InFlight() {
			inFlight++
		}
	}
	line := text.Of(text.Heading, " Rollouts").
		Add(text.Plain, fmt.Sprintf("  %d in flight", inFlight)).
		Add(text.Dim, fmt.Sprintf(", %d ended in the last hour", len(s.items)-inFlight))
	if counts[stalled] > 0 {
		line = line.Add(text.Warn, fmt.Sprintf("  ▲ %d stalled", counts[stalled]))
	}
	if counts[failed] > 0 {
		line = line.Add(text.Bad, fmt.Sprintf("  ✖ %d failed", counts[failed]))
	}
	return line
}

func (s *Screen) details(area layout.Area) layout.Box {
	const height, mostRows, labelWidth = 6, 12, 11
	item, ok := s.list.Selected()
	if !ok {
		return layout.Box{}
	}
	now := s.shared.Now()
	var lines []text.Line
	facts := operationFacts(item.Activity, now)
	if item.batch != nil {
		facts = batchFacts(*item.batch, now)
	}
	for _, fact := range facts {
		if fact.value != "" {
			label := text.Of(text.Dim, " "+fact.label).Fit(labelWidth)
			lines = append(lines, text.Wrap(label, fact.role, fact.value, area.Width-1)...)
		}
	}
	panel := area.Panel(area.Lines(lines...))
	return panel.Fit(min(max(panel.Height(), height), area.Height/2, mostRows))
}

// fact is a line of the details. One with no value is left out.
type fact struct {
	label string
	role  text.Role
	value string
}

func operationFacts(item activity.Activity, now time.Time) []fact {
	_, role := widget.OperationLook(item.Operation, now)
	facts := []fact{
		{"held by", role, describe.Stall(item.Operation, now)},
		{"provider", role, item.Message},
		{"operation", text.Plain, providerWords(item.Operation)},
		{"changes", text.Plain, changesOf(item)},
		{"time", text.Plain, widget.Timing(item.Operation, now)},
	}
	if item.Entry.ID != "" {
		facts = append(facts, fact{"started", text.Plain, "by " + item.Entry.User + ", journal entry " + item.Entry.ID})
	}
	return facts
}

// providerWords are what to look for in the provider's own console.
func providerWords(operation model.Operation) string {
	named := operation.Kind
	if operation.Stage != "" && operation.InFlight() {
		named += ", " + operation.Stage
	}
	return operation.ID + " (" + named + ") in " + operation.Source.String()
}

func changesOf(item activity.Activity) string {
	if item.Entry.Kind != model.EditKind {
		return ""
	}
	var parts []string
	for _, diff := range item.Changes {
		parts = append(parts, fmt.Sprintf("%s %s → %s", diff.Key, diff.Old, diff.New))
	}
	return strings.Join(parts, ", ")
}
