package widget

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"charm.land/bubbles/v2/progress"

	"pooldeck/model"
	"pooldeck/model/describe"
	"pooldeck/model/kubelet"
	"pooldeck/ui/text"
	"pooldeck/ui/theme"
)

// cellsFor is a share of a bar. A share that is not empty gets at least one cell.
func cellsFor(amount, total int64, width int) int {
	if amount <= 0 {
		return 0
	}
	return max(int(math.Round(float64(amount)/float64(total)*float64(width))), 1)
}

// Progress is a bar of an operation's nodes: failed, done and left. It is empty without counts.
func Progress(theme *theme.Theme, operation model.Operation, width int) text.Line {
	if operation.Total <= 0 || width <= 0 {
		return nil
	}
	failedCells := min(cellsFor(int64(operation.FailedNodes), int64(operation.Total), width), width)
	bar := progress.New(
		progress.WithWidth(width-failedCells),
		progress.WithFillCharacters('█', '░'),
		progress.WithColors(theme.Style(text.Good).GetForeground()),
		progress.WithoutPercentage(),
	)
	bar.EmptyColor = theme.Style(text.Dim).GetForeground()
	done := float64(operation.Done) / float64(max(operation.Done+operation.Left(), 1))
	return text.Of(text.Bad, strings.Repeat("▒", failedCells)).Join(text.Bar(bar, done))
}

type segment struct {
	amount int64
	glyph  string
	role   text.Role
}

// stacked is a bar of several parts. The first that is not empty takes up the slack.
func stacked(total int64, width int, segments []segment) text.Line {
	if total <= 0 || width <= 0 {
		return nil
	}
	cells := make([]int, len(segments))
	left := width
	for i, part := range slices.Backward(segments) {
		cells[i] = min(cellsFor(part.amount, total, width), left)
		left -= cells[i]
	}
	first := slices.IndexFunc(segments, func(part segment) bool { return part.amount > 0 })
	if first >= 0 {
		cells[first] += left
	}
	var bar text.Line
	for i, part := range segments {
		bar = bar.Add(part.role, strings.Repeat(part.glyph, cells[i]))
	}
	return bar
}

// Allocatable draws one node's resources as stacked bars. With figures it also says what each part is.
func Allocatable(allocation kubelet.Allocation, width int, figures bool) []text.Line {
	const labelWidth, amountWidth, widestBar = 8, 18, 30
	var lines []text.Line
	for _, resource := range describe.Resources {
		share := resource.Of(allocation)
		label := text.Of(text.Plain, resource.Title).Fit(labelWidth)
		if !share.Known {
			lines = append(lines, label.Add(text.Dim, "unknown"))
			continue
		}
		allocatable := resource.Show(share, share.Allocatable)
		if resource.Name == "pods" { // a count, of which nothing is reserved
			lines = append(lines, label.Add(text.Plain, allocatable))
			continue
		}
		bar := stacked(share.Capacity, min(width-labelWidth-amountWidth, widestBar), []segment{
			{share.Allocatable, "█", text.Good},
			{share.Kube, "▓", text.Accent},
			{share.System, "▒", text.Warn},
			{share.Eviction, "░", text.Dim},
		})
		lines = append(lines, label.Join(bar).Add(text.Plain, " "+allocatable+" of "+resource.Format(share.Capacity)))
		if figures {
			parts := fmt.Sprintf("kube %s  system %s  eviction %s",
				resource.Format(share.Kube), resource.Format(share.System), resource.Format(share.Eviction))
			lines = append(lines, text.Space(labelWidth).Add(text.Dim, parts))
		}
	}
	legend := text.Space(labelWidth).
		Add(text.Good, "█").Add(text.Dim, " pods ").
		Add(text.Accent, "▓").Add(text.Dim, " kube ").
		Add(text.Warn, "▒").Add(text.Dim, " system ░ eviction")
	return append(lines, legend)
}

// Sparkline draws numbers as heights.
func Sparkline(values []int) string {
	levels := []rune("▁▂▃▄▅▆▇█")
	highest := max(slices.Max(values), 1)
	var line []rune
	for _, value := range values {
		line = append(line, levels[value*(len(levels)-1)/highest])
	}
	return string(line)
}

// Requests draws what pods request as bars of what their nodes leave for them.
func Requests(requests []describe.Request, width int) []text.Line {
	const labelWidth, figuresWidth, widestBar = 8, 25, 30
	var lines []text.Line
	for _, request := range requests {
		bar := requestBar(request, min(width-labelWidth-figuresWidth, widestBar))
		lines = append(lines, text.Of(text.Plain, request.Title).Fit(labelWidth).Join(bar).Add(text.Plain, " "+request.String()))
	}
	return lines
}

// SmallRequest is a bar and a percentage, for a table's cell.
func SmallRequest(request describe.Request) text.Line {
	const barWidth = 4
	return requestBar(request, barWidth).Add(text.Plain, fmt.Sprintf("%4.0f%%", request.Percent()))
}

func requestBar(request describe.Request, width int) text.Line {
	const nearlyFull = 90
	role := text.Good
	if request.Percent() >= nearlyFull {
		role = text.Warn
	}
	requested := min(request.Requested, request.Allocatable)
	return stacked(request.Allocatable, width, []segment{
		{requested, "█", role},
		{request.Allocatable - requested, "░", text.Dim},
	})
}
