package problems

import (
	"fmt"
	"slices"
	"time"

	"pooldeck/keymap"
	"pooldeck/model"
	"pooldeck/model/problem"
	"pooldeck/model/words"
	"pooldeck/ui/layout"
	"pooldeck/ui/text"
	"pooldeck/ui/widget"
)

// View lists the pools, with all that is wrong with the one under the cursor below.
func (s *Screen) View() layout.Box { return s.list.View() }

func (s *Screen) title(width int) []text.Line {
	title := text.Of(text.Heading, " Problems")
	if s.survey == nil {
		return []text.Line{title.Add(text.Dim, "  looking…")}
	}
	title = title.Add(text.Plain, fmt.Sprintf("  %d of %s", len(s.survey.items), words.Plural(s.survey.matching, "pool")))
	if !s.match.Empty() {
		title = title.Add(text.Accent, " matching "+s.match.Text)
	}
	title = title.Add(text.Dim, ", problems only, worst first")
	lines := []text.Line{title.Spread(s.tally(), width)}
	blindSpots := s.blindSpots()
	if len(blindSpots) > 0 {
		lines = append(lines, text.Indent(1, widget.Warning("There may be more: "+words.All(blindSpots)+".", width-1))...)
	}
	switch {
	case len(s.survey.items) > 0:
	case len(blindSpots) > 0:
		lines = append(lines, nil, text.Of(text.Dim, "  No problem is known."))
	default:
		advice := " " + s.shared.Key(keymap.ShowAudit) + " looks for risky settings."
		lines = append(lines, nil, text.Of(text.Good, "  ✔ No pool has a problem.").Add(text.Dim, advice))
	}
	return lines
}

// tally counts the pools by their worst problem.
func (s *Screen) tally() text.Line {
	counts := map[problem.Kind]int{}
	for _, each := range s.survey.items {
		counts[each.Worst().Kind]++
	}
	var line text.Line
	for _, kind := range append(slices.Clone(problem.Kinds), problem.Stale) {
		if counts[kind] > 0 {
			glyph, role := lookOf(kind)
			line = line.Add(role, fmt.Sprintf("%s %d %s  ", glyph, counts[kind], kind))
		}
	}
	return line
}

// blindSpots name what could not be read, and so might hide a problem.
func (s *Screen) blindSpots() []string {
	fleet := s.shared.Fleet()
	var spots []string
	if unread := len(fleet.Unread()); unread > 0 {
		spots = append(spots, words.Plural(unread, "source")+" not read")
	} else if fleet.Connecting {
		spots = append(spots, "sources still loading")
	}
	if fleet.OperationsUnread() {
		spots = append(spots, "some operations not read")
	}
	if s.survey.nodesUnread > 0 {
		spots = append(spots, "the ready nodes of "+words.Plural(s.survey.nodesUnread, "pool")+" unknown")
	}
	if s.survey.undecided > 0 {
		spots = append(spots, words.Plural(s.survey.undecided, "pool")+" that the filter cannot judge")
	}
	return spots
}

// details keeps the next action in view, however long the causes are.
func (s *Screen) details(area layout.Area) layout.Box {
	const usualHeight, labelWidth = 7, 16
	selected, ok := s.list.Selected()
	if !ok {
		return layout.Box{}
	}
	fact := func(label text.Line, role text.Role, value string) []text.Line {
		return text.Wrap(text.Space(1).Join(label).Fit(labelWidth), role, value, area.Width-1)
	}
	lines := []text.Line{text.Of(text.Strong, " "+selected.Pool.String()).Spread(stateOf(selected.Pool), area.Width-1)}
	for i, each := range selected.Problems {
		// The failed operation that dates the worst problem has been named already.
		if i > 0 && each.Kind == problem.Unfinished && each.Since.Equal(selected.Worst().Since) && !each.Since.IsZero() {
			continue
		}
		_, role := lookOf(each.Kind)
		lines = append(lines, fact(text.Of(role, string(each.Kind)), text.Plain, each.Cause)...)
		if i == 0 {
			lines = append(lines, fact(text.Of(text.Dim, "since"), text.Plain, sinceOf(selected, s.shared.Now()))...)
		}
	}
	advice, role := selected.next.advice, text.Accent
	if reason := s.locks.Locked(selected.Pool); reason != "" && selected.next.writes {
		advice, role = advice+" (read-only: "+reason+")", text.Dim
	}
	key := text.Of(text.Dim, "next ").Add(text.Badge, " "+s.shared.Key(keymap.Fix)+" ")
	next := area.Lines(fact(key, role, advice)...)
	causes := area.Panel(area.Lines(lines...))
	height := min(max(causes.Height()+next.Height(), usualHeight), area.Height/2)
	return layout.Stack(causes.AtMost(height-next.Height()), next).Fit(height)
}

func stateOf(pool *model.Pool) text.Line {
	if pool.Unfinished != nil && !pool.Changing() {
		return widget.State(pool).Add(text.Warn, " unfinished")
	}
	return widget.State(pool)
}

func sinceOf(selected item, now time.Time) string {
	clock := func(when time.Time) string {
		format := "15:04"
		if now.Sub(when) >= 24*time.Hour {
			format = "2 Jan 15:04"
		}
		return when.Local().Format(format) + ", " + words.Age(now.Sub(when)) + " ago"
	}
	worst := selected.Worst()
	switch {
	case !worst.Since.IsZero():
		return clock(worst.Since) + ", when " + worst.Evidence
	case !selected.FirstSeen.IsZero():
		return "unknown; pooldeck first saw it at " + clock(selected.FirstSeen)
	}
	return "unknown"
}
