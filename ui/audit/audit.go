// Package audit is the screen of the fleet's findings.
package audit

import (
	tea "charm.land/bubbletea/v2"

	"pooldeck/keymap"
	"pooldeck/model"
	"pooldeck/model/audit"
	"pooldeck/model/plan"
	"pooldeck/model/query"
	"pooldeck/ui/screen"
	"pooldeck/ui/widget"
)

// Locks knows which pools may not be changed.
type Locks interface {
	// Locked says why, or "". It does no I/O.
	Locked(pool *model.Pool) string
}

// Subject is what to audit: the pools that a query matches, by the rules that are not silenced.
type Subject struct {
	Match    query.Query
	Silences []audit.Silence
}

// Screen is the audit screen.
type Screen struct {
	shared  screen.Shared
	locks   Locks
	subject Subject

	// awaited is the audit that is running, or zero. audited is the fleet that the latest one was started on.
	awaited screen.ID
	audited *model.Fleet
	report  *audit.Report
	list    *widget.List[audit.Item]
}

type auditedMsg struct {
	id     screen.ID
	report audit.Report
}

// New starts auditing once it is open.
func New(shared screen.Shared, locks Locks, catalog *query.Catalog, subject Subject) *Screen {
	return &Screen{shared: shared, locks: locks, subject: subject, list: widget.NewList(rows{}, widget.AnyHeight, catalog)}
}

// Scopes include a pool's actions.
func (*Screen) Scopes() []keymap.Scope {
	return []keymap.Scope{keymap.Global, keymap.Move, keymap.Pool, keymap.Audit}
}

// Hints name what is most useful here.
func (s *Screen) Hints() []keymap.Action { return s.list.Hints(keymap.Fix, keymap.Open, keymap.Edit) }

// Takes keys while the filter is being typed.
func (s *Screen) Takes(key screen.KeyMsg) bool { return s.list.Takes(key) }

// NeedsPods is for the rules about pods.
func (s *Screen) NeedsPods() screen.PodsNeed { return screen.NeedPodsOf(s.subject.Match) }

// Selected is the pool of the finding under the cursor.
func (s *Screen) Selected() *model.Pool {
	finding, _ := s.list.Selected()
	return finding.Pool
}

// GroupsInView is that of the setting which the finding under the cursor is about.
func (s *Screen) GroupsInView() []string {
	finding, ok := s.list.Selected()
	if !ok || finding.Pool.Schema.Row(finding.Key) == nil {
		return nil
	}
	return []string{finding.Pool.Schema.Row(finding.Key).Group}
}

// Update audits, moves, filters, opens and fixes.
func (s *Screen) Update(msg tea.Msg) screen.Reply {
	switch msg := msg.(type) {
	case screen.OpenedMsg, screen.FleetMsg:
		return s.auditLatest()
	case auditedMsg:
		if msg.id != s.awaited {
			break
		}
		s.awaited = 0
		s.report = &msg.report
		s.list.Set(msg.report.Items)
		return s.auditLatest()
	case screen.KeyMsg:
		s.list.Type(msg)
	case screen.ActionMsg:
		return s.act(msg.Action)
	case screen.LayoutMsg:
		s.list.Layout(msg.Area, s.title(msg.Area.Width), s.details(msg.Area))
	}
	return screen.Reply{}
}

// auditLatest runs one audit at a time, off the event loop: a large fleet's takes several frames.
func (s *Screen) auditLatest() screen.Reply {
	if s.awaited != 0 || s.audited == s.shared.Fleet() {
		return screen.Reply{}
	}
	s.awaited = screen.NewID()
	s.audited = s.shared.Fleet()
	return screen.Run(runAudit(s.awaited, s.audited, s.subject))
}

func runAudit(id screen.ID, fleet *model.Fleet, subject Subject) tea.Cmd {
	return func() tea.Msg {
		return auditedMsg{id: id, report: audit.Run(fleet, subject.Match, subject.Silences)}
	}
}

func (s *Screen) act(action keymap.Action) screen.Reply {
	switch {
	case action == keymap.Fix:
		return screen.Ask(s.fix())
	case action == keymap.Open && s.Selected() != nil:
		return screen.Ask(screen.ShowPoolMsg{Pool: s.Selected()})
	}
	return s.list.Act(action)
}

// Unavailable says why the finding under the cursor cannot be fixed.
func (s *Screen) Unavailable(action keymap.Action) string {
	if action != keymap.Fix {
		return ""
	}
	refusal, _ := s.fix().(screen.RefuseMsg)
	return refusal.Reason
}

// fix is the request that would mend the finding under the cursor, or says why there is none.
func (s *Screen) fix() tea.Msg {
	finding, ok := s.list.Selected()
	switch {
	case !ok:
		return screen.RefuseMsg{Reason: "There is no finding under the cursor."}
	case len(finding.Edits()) == 0 && !finding.Resumable():
		return screen.RefuseMsg{Reason: "No edit mends this finding."}
	case s.locks.Locked(finding.Pool) != "":
		return screen.RefuseMsg{Reason: "Read-only: " + s.locks.Locked(finding.Pool) + "."}
	case finding.Resumable():
		return screen.ConfirmMsg{
			Title:  "Resume the rollout of " + finding.Pool.Short(),
			Intent: plan.SteerIntent{Pool: finding.Pool, Verb: model.Resume},
		}
	}
	return screen.EditMsg{Pool: finding.Pool, Edits: finding.Edits()}
}
