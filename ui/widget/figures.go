package widget

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"pooldeck/model"
	"pooldeck/model/describe"
	"pooldeck/model/diagnostic"
	"pooldeck/model/kubelet"
	"pooldeck/model/words"
	"pooldeck/ui/text"
)

// Look is the glyph and role of a state, so that it reads without colour too.
func Look(state model.State) (string, text.Role) {
	switch state {
	case model.Running:
		return "●", text.Good
	case model.Reconciling, model.Provisioning:
		return "◐", text.Busy
	case model.Stopping:
		return "○", text.Busy
	case model.Error:
		return "✖", text.Bad
	case model.Degraded:
		return "▲", text.Warn
	}
	return "?", text.Warn
}

// State is a pool's state by glyph and word.
func State(pool *model.Pool) text.Line {
	glyph, role := Look(pool.Phase())
	return text.Of(role, glyph+" "+string(pool.Phase()))
}

// Finding is one of a plan's findings, wrapped.
func Finding(finding diagnostic.Finding, width int) []text.Line {
	look := map[diagnostic.Severity]struct {
		mark string
		role text.Role
	}{diagnostic.Refused: {"✖ ", text.Bad}, diagnostic.Warning: {"▲ ", text.Warn}, diagnostic.Unchecked: {"? unchecked: ", text.Dim}, diagnostic.Note: {"· ", text.Dim}}[finding.Severity]
	return text.Wrap(text.Of(look.role, look.mark), look.role, finding.Message, width)
}

type segment struct {
	amount int64
	glyph  string
	role   text.Role
}

// stacked gives every segment that is not empty at least one cell. The first takes up the slack.
func stacked(total int64, width int, segments ...segment) text.Line {
	if total <= 0 || width <= 0 {
		return nil
	}
	cells, left := make([]int, len(segments)), width
	for i, part := range slices.Backward(segments) {
		if part.amount > 0 {
			cells[i] = min(max(int(float64(part.amount)/float64(total)*float64(width)+0.5), 1), left)
			left -= cells[i]
		}
	}
	if i := slices.IndexFunc(segments, func(part segment) bool { return part.amount > 0 }); i >= 0 {
		cells[i] += left
	}
	var bar text.Line
	for i, part := range segments {
		bar = bar.Add(part.role, strings.Repeat(part.glyph, cells[i]))
	}
	return bar
}

// Progress is a bar of an operation's nodes: done, failed and left. It is empty without counts.
func Progress(operation model.Operation, width int) text.Line {
	return stacked(int64(operation.Total), width, segment{int64(operation.Done), "█", text.Good},
		segment{int64(operation.FailedNodes), "▒", text.Bad}, segment{int64(operation.Left()), "░", text.Dim})
}

// Timing says how long an operation has run, has been still, and may yet take.
func Timing(operation model.Operation, now time.Time) string {
	var parts []string
	if elapsed, known := operation.Elapsed(now); known {
		parts = append(parts, words.Age(elapsed)+" elapsed")
	}
	if operation.InFlight() && operation.Total > 0 {
		parts = append(parts, "no progress seen for "+words.Age(operation.Quiet(now)))
	}
	if left, known := operation.Remaining(now); known {
		parts = append(parts, "~"+words.Age(left)+" left")
	}
	return strings.Join(parts, ", ")
}

// Allocatable draws one node's resources as stacked bars. With figures it also says what each part is.
func Allocatable(allocation kubelet.Allocation, width int, figures bool) []text.Line {
	const labelWidth, amountWidth = 8, 18
	var lines []text.Line
	for _, resource := range describe.Resources {
		share := resource.Of(allocation)
		line := text.Of(text.Plain, resource.Title).Fit(labelWidth)
		switch {
		case !share.Known:
			lines = append(lines, line.Add(text.Dim, "unknown"))
			continue
		case resource.Name == "pods":
			lines = append(lines, line.Add(text.Plain, resource.Show(share, share.Allocatable)))
			continue
		}
		bar := stacked(share.Capacity, min(width-labelWidth-amountWidth, 30), segment{share.Allocatable, "█", text.Good},
			segment{share.Kube, "▓", text.Accent}, segment{share.System, "▒", text.Warn}, segment{share.Eviction, "░", text.Dim})
		lines = append(lines, line.Join(bar).Add(text.Plain, " "+resource.Show(share, share.Allocatable)+" of "+resource.Format(share.Capacity)))
		if figures {
			lines = append(lines, text.Space(labelWidth).Add(text.Dim, fmt.Sprintf("kube %s  system %s  eviction %s",
				resource.Format(share.Kube), resource.Format(share.System), resource.Format(share.Eviction))))
		}
	}
	return append(lines, text.Space(labelWidth).Add(text.Good, "█").Add(text.Dim, " pods ").Add(text.Accent, "▓").Add(text.Dim, " kube ").
		Add(text.Warn, "▒").Add(text.Dim, " system ░ eviction"))
}

// Sparkline draws numbers as heights.
func Sparkline(values []int) string {
	levels, top := []rune("▁▂▃▄▅▆▇█"), max(slices.Max(values), 1)
	var line []rune
	for _, value := range values {
		line = append(line, levels[value*(len(levels)-1)/top])
	}
	return string(line)
}
