package audit

import (
	"strings"

	"pooldeck/model"
	"pooldeck/model/audit"
	"pooldeck/model/diagnostic"
	"pooldeck/ui/layout"
	"pooldeck/ui/text"
)

// View lists the findings, with the pool and the fix of the one under the cursor below.
func (s *Screen) View() layout.Box { return s.list.View() }

func (s *Screen) title(width int) []text.Line {
	title := text.Of(text.Heading, strings.TrimRight(" Audit "+s.subject.Match.Text, " ")+"  ")
	if s.report == nil {
		return []text.Line{title.Add(text.Dim, "working…")}
	}
	return text.Wrap(title, text.Plain, s.report.Summary(), width)
}

func (s *Screen) details(area layout.Area) layout.Box {
	const leastHeight = 3
	finding, ok := s.list.Selected()
	if !ok {
		return layout.Box{}
	}
	lines := text.Wrap(text.Space(1), text.Dim, finding.Pool.String(), area.Width-1)
	var args []string
	for _, edit := range finding.Edits() {
		args = append(args, edit.Args()...)
	}
	if len(args) > 0 {
		lines = append(lines, text.Wrap(text.Of(text.Accent, " fix: "), text.Plain, strings.Join(args, " "), area.Width-1)...)
	}
	if finding.Resumable() {
		lines = append(lines, text.Of(text.Accent, " fix: ").Add(text.Plain, "resume the rollout"))
	}
	panel := area.Panel(area.Lines(lines...))
	return panel.Fit(max(panel.Height(), leastHeight))
}

// rows describes findings to the list.
type rows struct{}

func (rows) Same(a, b audit.Item) bool {
	return a.Pool.Key == b.Pool.Key && a.Rule == b.Rule && a.Same(b.Finding)
}

func (rows) Searchable(finding audit.Item) (string, *model.Pool) {
	words := []string{finding.Pool.String(), finding.Rule, audit.SeverityWord(finding.Severity), finding.Message}
	return strings.Join(words, " "), finding.Pool
}

// Row has the whole reason: beside the pool on a wide screen, and below it on a narrow one.
func (rows) Row(finding audit.Item, area layout.Area) []text.Line {
	const cursorWidth, severityWidth, ruleWidth, poolWidth, besideFrom, indent = 2, 12, 22, 32, 130, 4
	row := severity(finding.Severity).Fit(severityWidth).Join(text.Of(text.Accent, finding.Rule).Fit(ruleWidth))
	pool := text.Of(text.Strong, finding.Pool.Short())
	if area.Width < besideFrom || pool.Width() >= poolWidth {
		reason := text.Wrap(text.Space(indent), text.Plain, finding.Message, area.Width-1)
		return append([]text.Line{row.Join(pool)}, reason...)
	}
	lines := text.Wrap(row.Join(pool.Fit(poolWidth)), text.Plain, finding.Message, area.Width-cursorWidth-1)
	return append(lines[:1], text.Indent(cursorWidth, lines[1:])...)
}

func severity(severity diagnostic.Severity) text.Line {
	word := audit.SeverityWord(severity)
	switch severity {
	case diagnostic.Refused:
		return text.Of(text.Bad, "✖ "+word)
	case diagnostic.Warning:
		return text.Of(text.Warn, "▲ "+word)
	}
	return text.Of(text.Busy, "· "+word)
}
