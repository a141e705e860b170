package problems

import (
	"strings"
	"time"

	"pooldeck/model"
	"pooldeck/model/problem"
	"pooldeck/model/words"
	"pooldeck/ui/layout"
	"pooldeck/ui/screen"
	"pooldeck/ui/text"
)

const rowHeight = 2

// rows describes pools with problems to the list.
type rows struct{ shared screen.Shared }

func (rows) Same(a, b item) bool { return a.Pool.Key == b.Pool.Key }

func (rows) Searchable(each item) (string, *model.Pool) {
	parts := []string{each.Pool.String()}
	for _, found := range each.Problems {
		parts = append(parts, string(found.Kind), found.Cause)
	}
	return strings.Join(parts, " "), each.Pool
}

// Row has the problem, the pool, its nodes and the age on one line, and the cause on the next.
func (r rows) Row(each item, area layout.Area) []text.Line {
	const cursorWidth, kindWidth, widestName, cloudWidth, nodesWidth, ageWidth = 2, 16, 38, 11, 17, 9
	const indent, roomForAdviceFrom = 4, 30
	worst := each.Worst()
	glyph, role := lookOf(worst.Kind)
	name := text.Of(text.Strong, each.Pool.Short())
	if r.shared.IsMarked(each.Pool) {
		name = text.Of(text.Marked, "◆ "+each.Pool.Short())
	}
	nameWidth := min(area.Width-cursorWidth-kindWidth-cloudWidth-nodesWidth-ageWidth, widestName)
	title := text.Of(role, glyph+" "+string(worst.Kind)).Fit(kindWidth).Join(
		name.Clip(nameWidth-1).Fit(nameWidth),
		text.Of(text.Dim, each.Pool.Provider).Fit(cloudWidth),
		nodesOf(each.Pool).Fit(nodesWidth),
		text.Of(text.Plain, ageOf(each, r.shared.Now())).Fit(ageWidth),
	)
	if area.Width-title.Width() >= roomForAdviceFrom {
		title = title.Add(text.Accent, " → "+each.next.advice)
	}
	return []text.Line{title, text.Space(indent).Add(text.Plain, worst.Cause)}
}

func lookOf(kind problem.Kind) (string, text.Role) {
	switch kind {
	case problem.Error:
		return "✖", text.Bad
	case problem.Unfinished:
		return "○", text.Warn
	case problem.UnknownState:
		return "?", text.Warn
	case problem.Stale:
		return "◌", text.Dim
	}
	return "▲", text.Warn
}

// ageOf is a lower bound where nothing says when the problem began.
func ageOf(each item, now time.Time) string {
	switch since := each.Worst().Since; {
	case !since.IsZero():
		return words.Age(now.Sub(since))
	case !each.FirstSeen.IsZero():
		return "≥" + words.Age(now.Sub(each.FirstSeen))
	}
	return "?"
}

// nodesOf is a bar of the ready nodes among the pool's size.
func nodesOf(pool *model.Pool) text.Line {
	const barWidth = 8
	ready, size := pool.Ready(), pool.Size()
	figures := " " + ready.String() + "/" + size.String()
	if !ready.Known || size.N == 0 {
		return text.Of(text.Dim, strings.Repeat("·", barWidth)+figures)
	}
	// Rounding down leaves a cell for even one missing node.
	readyCells := min(ready.N*barWidth/size.N, barWidth)
	return text.Of(text.Good, strings.Repeat("█", readyCells)).
		Add(text.Bad, strings.Repeat("░", barWidth-readyCells)).
		Add(text.Plain, figures)
}
