// Package audit is the screen of the fleet's findings.
package audit

import (
	"slices"
	"strings"

	"pooldeck/keymap"
	"pooldeck/model"
	"pooldeck/model/audit"
	"pooldeck/model/query"
	"pooldeck/ui/detail"
	"pooldeck/ui/form"
	"pooldeck/ui/screen"
	"pooldeck/ui/text"
	"pooldeck/ui/widget"
)

// Screen is the audit screen.
type Screen struct {
	session *screen.Session
	match   query.Query
	report  *audit.Report
	// audited is the fleet that the latest audit was started on.
	audited *model.Fleet
	running bool
	cursor  widget.Cursor
}

// Open audits the pools that a query matches.
func Open(session *screen.Session, match query.Query) {
	s := &Screen{session: session, match: match}
	session.Push(s)
	s.FleetChanged()
}

// FleetChanged audits again, off the event loop and one at a time.
func (s *Screen) FleetChanged() {
	fleet := s.session.Fleet
	if s.running || s.audited == fleet || !s.session.Showing(s) {
		return
	}
	s.running, s.audited = true, fleet
	s.session.Go(func() screen.Then {
		report := audit.Run(fleet, s.match, s.session.Silences)
		return func() {
			was := s.finding()
			s.report, s.running = &report, false
			s.cursor.Keep(slices.IndexFunc(report.Findings, func(f audit.Finding) bool {
				return was != nil && f.Pool.Key == was.Pool.Key && f.Rule == was.Rule && f.Reason == was.Reason
			}), len(report.Findings))
			s.FleetChanged()
		}
	})
}

func (s *Screen) finding() *audit.Finding {
	if s.report == nil || len(s.report.Findings) == 0 {
		return nil
	}
	return &s.report.Findings[s.cursor.Index]
}

// Selected is the pool of the finding under the cursor.
func (s *Screen) Selected() *model.Pool {
	if finding := s.finding(); finding != nil {
		return finding.Pool
	}
	return nil
}

// Scopes include a pool's actions.
func (*Screen) Scopes() []keymap.Scope {
	return []keymap.Scope{keymap.Global, keymap.Move, keymap.Pool, keymap.Audit}
}

// Hints name what is most useful here.
func (*Screen) Hints() []keymap.Action {
	return []keymap.Action{keymap.Fix, keymap.Open, keymap.Edit, keymap.Back, keymap.Help}
}

// Act moves, opens and fixes.
func (s *Screen) Act(action keymap.Action) bool {
	finding := s.finding()
	switch {
	case finding == nil:
		return false
	case action == keymap.Open:
		detail.Open(s.session, finding.Pool)
	case action != keymap.Fix:
		return s.cursor.Move(action, len(s.report.Findings))
	case len(finding.Fix) == 0:
		s.session.Say(text.Warn, "No edit mends this finding.")
	case s.session.Backend.Locked(finding.Pool) != "":
		s.session.Say(text.Warn, "Read-only: "+s.session.Backend.Locked(finding.Pool)+".")
	default:
		form.Edit(s.session, []*model.Pool{finding.Pool}, finding.Fix...)
	}
	return true
}

// Draw lists the findings, with the whole of the one under the cursor below.
func (s *Screen) Draw(width, height int) (block text.Block) {
	const severityWidth, ruleWidth, bottomHeight = 12, 19, 5
	title := text.Of(text.Heading, strings.TrimRight(" Audit "+s.match.Text, " ")+"  ")
	if s.report == nil {
		block.Add(title.Add(text.Dim, "working…"))
		return block
	}
	block.Add(text.Wrap(title, text.Plain, s.report.Summary(), width)...)
	chosen := s.finding()
	if chosen == nil {
		return block
	}
	bottom := text.Block{Lines: append([]text.Line{text.Of(text.Dim, strings.Repeat("─", width))}, text.Wrap(text.Space(1), text.Plain, chosen.Reason, width-1)...)}
	if len(chosen.Fix) > 0 {
		var args []string
		for _, edit := range chosen.Fix {
			args = append(args, edit.Args()...)
		}
		bottom.Add(text.Of(text.Accent, " fix: ").Add(text.Plain, strings.Join(args, " ")))
	}
	bottom.Fill(max(len(bottom.Lines), bottomHeight))
	room := height - len(bottom.Lines)
	from, to := s.cursor.Window(len(s.report.Findings), room-len(block.Lines))
	for i := from; i < to; i++ {
		finding := s.report.Findings[i]
		severity := map[audit.Severity]text.Line{audit.Critical: text.Of(text.Bad, "✖ critical"), audit.Warning: text.Of(text.Warn, "▲ warning"), audit.Notice: text.Of(text.Busy, "· notice")}[finding.Severity]
		block.Add(s.cursor.Row(i, severity.Fit(severityWidth).Join(text.Of(text.Plain, finding.Rule).Fit(ruleWidth),
			text.Of(text.Strong, finding.Pool.Short()).Fit(min(width/3, 34))).Add(text.Dim, " "+finding.Reason), width))
	}
	block.Fill(room)
	block.Append(bottom)
	return block
}
