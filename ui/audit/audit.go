// Package audit is the screen of the fleet's findings.
package audit

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"pooldeck/keymap"
	"pooldeck/model"
	"pooldeck/model/audit"
	"pooldeck/model/diagnostic"
	"pooldeck/model/plan"
	"pooldeck/model/query"
	"pooldeck/ui/confirm"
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
	filter  *widget.Filter
	// shown are the findings that pass the filter. The cursor is among these.
	shown  []audit.Item
	cursor widget.Cursor
}

// Open audits the pools that a query matches.
func Open(session *screen.Session, match query.Query) {
	s := &Screen{session: session, match: match}
	s.filter = widget.NewFilter(session.Catalog, s.refilter)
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
			s.report, s.running = &report, false
			index := s.narrow()
			s.cursor.Keep(index, len(s.shown))
			s.FleetChanged()
		}
	})
}

func (s *Screen) refilter() {
	index := s.narrow()
	s.cursor.Refilter(index, len(s.shown))
}

// narrow applies the filter, and returns where the cursor's finding is now, or -1.
func (s *Screen) narrow() int {
	if s.report == nil {
		return -1
	}
	was := s.finding()
	s.shown = nil
	for _, finding := range s.report.Items {
		row := strings.Join([]string{finding.Pool.String(), finding.Rule, audit.SeverityWord(finding.Severity), finding.Message}, " ")
		if s.filter.Matches(row, finding.Pool) {
			s.shown = append(s.shown, finding)
		}
	}
	return slices.IndexFunc(s.shown, func(f audit.Item) bool {
		return was != nil && f.Pool.Key == was.Pool.Key && f.Rule == was.Rule && f.Message == was.Message
	})
}

func (s *Screen) finding() *audit.Item {
	if len(s.shown) == 0 {
		return nil
	}
	return &s.shown[s.cursor.Index]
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
func (s *Screen) Hints() []keymap.Action { return s.filter.Hints(keymap.Fix, keymap.Open, keymap.Edit) }

// Type takes keys while the filter is being typed.
func (s *Screen) Type(msg tea.Msg) bool { return s.filter.Type(msg) }

// Act moves, filters, opens and fixes.
func (s *Screen) Act(action keymap.Action) bool {
	finding := s.finding()
	switch {
	case action == keymap.Fix:
		s.fix(finding)
	case action == keymap.Open && finding != nil:
		detail.Open(s.session, finding.Pool)
	default:
		return s.filter.Act(action) || s.cursor.Move(action, len(s.shown))
	}
	return true
}

func (s *Screen) fix(finding *audit.Item) {
	switch {
	case finding == nil:
		s.session.Refuse("There is no finding under the cursor.")
	case len(finding.Edits()) == 0 && !finding.Resumable():
		s.session.Refuse("No edit mends this finding.")
	case s.session.Backend.Locked(finding.Pool) != "":
		s.session.Refuse("Read-only: " + s.session.Backend.Locked(finding.Pool) + ".")
	case finding.Resumable():
		intent := plan.SteerIntent{Pool: finding.Pool, Verb: model.Resume}
		confirm.Open(s.session, confirm.Request{Title: "Resume the rollout of " + finding.Pool.Short(), Intent: intent})
	default:
		form.Edit(s.session, []*model.Pool{finding.Pool}, finding.Edits()...)
	}
}

// Draw lists the findings, with the whole of the one under the cursor below.
func (s *Screen) Draw(width, height int) (block text.Block) {
	const severityWidth, ruleWidth, bottomHeight = 12, 20, 5
	title := text.Of(text.Heading, strings.TrimRight(" Audit "+s.match.Text, " ")+"  ")
	if s.report == nil {
		block.Add(title.Add(text.Dim, "working…"))
		block.Append(s.filter.Draw(0, 0, width))
		return block
	}
	block.Add(text.Wrap(title, text.Plain, s.report.Summary(), width)...)
	block.Append(s.filter.Draw(len(s.shown), len(s.report.Items), width))
	chosen := s.finding()
	if chosen == nil {
		return block
	}
	bottom := text.Block{Lines: append([]text.Line{text.Of(text.Dim, strings.Repeat("─", width))}, text.Wrap(text.Space(1), text.Plain, chosen.Message, width-1)...)}
	if len(chosen.Edits()) > 0 {
		var args []string
		for _, edit := range chosen.Edits() {
			args = append(args, edit.Args()...)
		}
		bottom.Add(text.Of(text.Accent, " fix: ").Add(text.Plain, strings.Join(args, " ")))
	}
	if chosen.Resumable() {
		bottom.Add(text.Of(text.Accent, " fix: ").Add(text.Plain, "resume the rollout"))
	}
	bottom.Fill(max(len(bottom.Lines), bottomHeight))
	room := height - len(bottom.Lines)
	from, to := s.cursor.Window(len(s.shown), room-len(block.Lines))
	for i := from; i < to; i++ {
		finding := s.shown[i]
		severity := map[diagnostic.Severity]text.Line{diagnostic.Refused: text.Of(text.Bad, "✖ critical"), diagnostic.Warning: text.Of(text.Warn, "▲ warning"), diagnostic.Note: text.Of(text.Busy, "· notice")}[finding.Severity]
		block.Add(s.cursor.Row(i, severity.Fit(severityWidth).Join(text.Of(text.Plain, finding.Rule).Fit(ruleWidth),
			text.Of(text.Strong, finding.Pool.Short()).Fit(min(width/3, 34))).Add(text.Dim, " "+finding.Message), width))
	}
	block.Fill(room)
	block.Append(bottom)
	return block
}
