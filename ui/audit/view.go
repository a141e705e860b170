package audit

import (
	"strings"

	"pooldeck/model"
	"pooldeck/model/audit"
	"pooldeck/model/diagnostic"
	"pooldeck/ui/layout"
	"pooldeck/ui/text"
)

// View lists the findings, with the whole of the one under the cursor below.
func (s *Screen) View() layout.Box { return s.list.View() }

func (s *Screen) title(width int) []text.Line {
	title := text.Of(text.Heading, strings.TrimRight(" Audit "+s.subject.Match.Text, " ")+"  ")
	if s.report == nil {
		return []text.Line{title.Add(text.Dim, "working…")}
	}
	return text.Wrap(title, text.Plain, s.report.Summary(), width)
}

func (s *Screen) details(area layout.Area) layout.Box {
	const leastHeight = 5
	finding, ok := s.list.Selected()
	if !ok {
		return layout.Box{}
	}
	lines := text.Wrap(text.Space(1), text.Plain, finding.Message, area.Width-1)
	var args []string
	for _, edit := range finding.Edits() {
		args = append(args, edit.Args()...)
	}
	if len(args) > 0 {
		lines = append(lines, text.Of(text.Accent, " fix: ").Add(text.Plain, strings.Join(args, " ")))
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

func (rows) Row(finding audit.Item, area layout.Area) []text.Line {
	const severityWidth, ruleWidth, widestName = 12, 20, 34
	rule := text.Of(text.Plain, finding.Rule).Fit(ruleWidth)
	pool := text.Of(text.Strong, finding.Pool.Short()).Fit(min(area.Width/3, widestName))
	row := severity(finding.Severity).Fit(severityWidth).Join(rule, pool).Add(text.Dim, " "+finding.Message)
	return []text.Line{row}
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
