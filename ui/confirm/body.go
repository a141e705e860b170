package confirm

import (
	"slices"
	"strings"

	"pooldeck/model/diagnostic"
	"pooldeck/model/plan"
	"pooldeck/ui/layout"
	"pooldeck/ui/text"
	"pooldeck/ui/widget"
)

// body is all that the dialog's scrolling part depends on.
type body struct {
	review       *plan.Review
	showRequests bool
	area         layout.Area
}

func (b body) lines() []text.Line {
	var lines []text.Line
	// Other batches name a blocker where they skip its pool.
	if !b.review.IsBatch || b.review.Resumes {
		for _, blocker := range b.review.Blockers {
			lines = append(lines, widget.Warning(blocker.Reason, b.area.Width)...)
		}
	}
	if b.review.IsBatch {
		return append(lines, b.batchLines()...)
	}
	lines = append(lines, b.poolLines(b.review.Pools[0])...)
	return append(lines, widget.Sentences(text.Dim, b.review.Procedure, b.area.Width)...)
}

// batchLines puts the totals first, so that they show on a small screen.
func (b body) batchLines() []text.Line {
	width := b.area.Width
	lines := slices.Concat(
		widget.Sentences(text.Strong, b.review.Totals, width),
		dangerLines(b.review.Dangers, width),
		widget.Sentences(text.Plain, b.review.Procedure, width),
	)
	for _, skip := range b.review.Skipped {
		lines = append(lines, skipLines(skip, width)...)
	}
	isBlank := func(line text.Line) bool { return line == nil }
	for _, planned := range b.review.Pools {
		name := text.Of(text.Strong, planned.Pool.String())
		if planned.IsCanary {
			name = name.Add(text.Accent, "  canary")
		}
		lines = append(lines, nil, name)
		lines = append(lines, slices.DeleteFunc(b.poolLines(planned), isBlank)...)
		lines = append(lines, dangerLines(planned.Dangers, width)...)
	}
	return lines
}

func skipLines(skip plan.Skip, width int) []text.Line {
	role := text.Warn
	if skip.Kind == plan.SkipSettled && len(skip.Warnings()) == 0 {
		role = text.Dim
	}
	reason := strings.Join(append([]string{skip.Reason}, skip.Warnings()...), "; ")
	return text.Wrap(text.Of(role, "skipped "), role, skip.Pool.Short()+": "+reason, width)
}

func dangerLines(dangers []plan.Danger, width int) []text.Line {
	var lines []text.Line
	for _, danger := range dangers {
		lines = append(lines, widget.Warning("Careful: "+danger.Message+".", width)...)
	}
	return lines
}

// dangersInOne leaves more room for the plan above it than a line for each would.
func dangersInOne(dangers []plan.Danger, width int) []text.Line {
	var messages []string
	for _, danger := range dangers {
		messages = append(messages, danger.Message)
	}
	return widget.Warning("Careful: "+strings.Join(messages, "; ")+".", width)
}

// poolLines puts what could hurt before the notes, and a long diff after both.
func (b body) poolLines(planned plan.PoolReview) []text.Line {
	const shortDiff = 8
	width := b.area.Width
	if b.showRequests {
		return requestLines(planned, width)
	}
	var effects []text.Line
	if b.review.Status == plan.ReviewUnchanged {
		effects = append(effects, text.Of(text.Good, "No change: it is so already, and nothing will be sent."))
	}
	findings := planned.Findings
	if planned.HasNumberedSteps() {
		// The steps can fill a small screen, so the reasons why none will be taken come before them.
		for len(findings) > 0 && findings[0].Severity == diagnostic.Refused {
			effects = append(effects, widget.Finding(findings[0], width)...)
			findings = findings[1:]
		}
		effects = append(effects, stepLines(planned.Effects, width)...)
	} else {
		effects = append(effects, widget.Sentences(text.Strong, planned.Effects, width)...)
	}
	effects = append(effects, widget.Sentences(text.Plain, planned.Allocatable, width)...)
	if pods := podLines(planned.Pods, width); len(pods) > 0 {
		effects = slices.Concat(effects, []text.Line{nil}, pods)
		if len(findings) > 0 {
			effects = append(effects, nil)
		}
	}
	for _, finding := range findings {
		effects = append(effects, widget.Finding(finding, width)...)
	}
	diff := diffLines(planned, width)
	switch {
	case len(diff) == 0:
		return effects
	case len(diff) > shortDiff:
		return slices.Concat(effects, []text.Line{nil}, diff)
	}
	return slices.Concat(diff, []text.Line{nil}, effects)
}

// stepLines wraps each step beside its number.
func stepLines(steps []string, width int) []text.Line {
	var lines []text.Line
	for _, step := range steps {
		number, sentence, _ := strings.Cut(step, " ")
		lines = append(lines, text.Wrap(text.Of(text.Accent, number+" "), text.Plain, sentence, width)...)
	}
	return lines
}

func requestLines(planned plan.PoolReview, width int) []text.Line {
	var lines []text.Line
	for _, request := range planned.Requests() {
		for line := range strings.SplitSeq(request, "\n") {
			content := strings.TrimLeft(line, " ")
			lines = append(lines, text.Wrap(text.Space(len(line)-len(content)), text.Plain, content, width)...)
		}
	}
	return lines
}
