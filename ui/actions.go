package ui

import (
	"fmt"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"pooldeck/keymap"
	"pooldeck/model"
	"pooldeck/model/describe"
	"pooldeck/model/plan"
	"pooldeck/model/safetext"
	"pooldeck/model/settings"
	"pooldeck/ui/audit"
	"pooldeck/ui/compare"
	"pooldeck/ui/confirm"
	"pooldeck/ui/detail"
	"pooldeck/ui/form"
	"pooldeck/ui/help"
	"pooldeck/ui/history"
	"pooldeck/ui/picker"
	"pooldeck/ui/rollouts"
	"pooldeck/ui/screen"
	"pooldeck/ui/sources"
	"pooldeck/ui/text"
)

func (r *Root) selected() *model.Pool {
	if pointer, ok := r.Session.Top().(screen.Pointer); ok {
		return pointer.Selected()
	}
	return nil
}

// dispatch offers an action to the top screen, then does those that are the same everywhere.
func (r *Root) dispatch(action keymap.Action) {
	session, top := r.Session, r.Session.Top()
	if action == keymap.Back && len(session.Alerts) > 0 {
		session.Alerts = session.Alerts[:len(session.Alerts)-1]
		return
	}
	if top.Act(action) {
		return
	}
	switch action {
	case keymap.Back, keymap.Quit:
		if session.Pop(top); top == r.list && action == keymap.Quit {
			r.quit()
		}
	case keymap.Help:
		help.Open(session)
	case keymap.Palette:
		r.palette()
	case keymap.Refresh:
		r.Backend.Refresh(model.SourceID{})
		session.Say(text.Busy, "Reading everything again…")
	case keymap.Columns:
		r.chooseColumn()
	case keymap.ComparePool:
		r.compare()
	case keymap.ShowRollouts, keymap.ShowAudit, keymap.ShowHistory, keymap.ShowSources:
		r.home()
		map[keymap.Action]func(*screen.Session){keymap.ShowRollouts: rollouts.Open, keymap.ShowHistory: history.Open, keymap.ShowSources: sources.Open,
			keymap.ShowAudit: func(s *screen.Session) { audit.Open(s, r.list.View().Query) }}[action](session)
	default:
		if r.Keys.Of(action).Scope == keymap.Pool {
			r.onPool(action)
		} else {
			r.unusedAction(action)
		}
	}
}

// home closes every screen but the fleet list.
func (r *Root) home() {
	if stack := r.Session.Stack(); len(stack) > 1 {
		r.Session.Pop(stack[1])
	}
}

// quit asks twice when it would leave part of a write unsent.
func (r *Root) quit() {
	const secondThoughts = 10 * time.Second
	var left []string
	for _, run := range r.Session.Runs {
		left = append(left, run.NotStarted()...)
	}
	if len(left) == 0 || r.Session.Now.Sub(r.quitting) < secondThoughts {
		r.Session.Do(tea.Quit)
		return
	}
	r.quitting = r.Session.Now
	r.Session.Say(text.Warn, fmt.Sprintf("Press %s again to quit. Not started (%d): %s", r.Keys.Key(keymap.Quit), len(left), strings.Join(left, ", ")))
}

func (r *Root) compare() {
	switch pools := r.Session.Marked(); {
	case len(pools) < 2:
		r.Session.Say(text.Warn, "Mark two or more pools with "+r.Keys.Key(keymap.Mark)+" first.")
	case len(pools) > compare.Most:
		r.Session.Say(text.Warn, fmt.Sprintf("Compare at most %d pools; for more, add the setting as a column with %s.", compare.Most, r.Keys.Key(keymap.Columns)))
	default:
		compare.Open(r.Session, pools)
	}
}

// targets are the marked pools when several are marked in the list, or else the one under the cursor.
func (r *Root) targets() []*model.Pool {
	if r.Session.Top() == r.list && !r.list.InPane() && len(r.Session.Marks) > 1 {
		return r.Session.Marked()
	}
	if pool := r.selected(); pool != nil {
		return []*model.Pool{pool}
	}
	return nil
}

// unavailable says why an action on a pool cannot be done now, or "".
func (r *Root) unavailable(action keymap.Action) string {
	if r.Keys.Of(action).Scope != keymap.Pool {
		return ""
	}
	pools := r.targets()
	switch {
	case r.selected() == nil:
		return "There is no pool under the cursor."
	case action == keymap.YAML || action == keymap.Copy || action == keymap.Mark:
		return ""
	case len(pools) > 1 && action != keymap.Edit && action != keymap.Scale:
		return "Only edit and scale work on several pools; clear the marks with " + r.Keys.Key(keymap.Back) + "."
	}
	reason := ""
	for _, pool := range pools {
		if reason = r.Backend.Locked(pool); reason == "" {
			return ""
		}
	}
	return "Read-only: " + reason + "."
}

func (r *Root) onPool(action keymap.Action) {
	session, pool := r.Session, r.selected()
	reason := r.unavailable(action)
	switch {
	case reason != "" && keymap.StartsText(action):
		session.Refuse(reason)
		return
	case reason != "":
		session.Say(text.Warn, reason)
		return
	}
	switch action {
	case keymap.Edit:
		form.Edit(session, r.targets())
	case keymap.Scale:
		form.Scale(session, r.targets())
	case keymap.EditYAML:
		r.editor.Open(pool)
	case keymap.Clone:
		form.Create(session, pool)
	case keymap.Upgrade:
		r.chooseVersion(pool)
	case keymap.Steer:
		r.chooseVerb(pool)
	case keymap.Delete:
		r.confirm("Delete "+pool.String(), plan.DeleteIntent{Pool: pool})
	case keymap.Copy:
		session.Copy("address", safetext.Clean(pool.String()))
	case keymap.Mark:
		if session.Marks[pool.Key] = !session.Marks[pool.Key]; !session.Marks[pool.Key] {
			delete(session.Marks, pool.Key)
		}
	case keymap.YAML:
		switch top := session.Top().(type) {
		case interface{ ShowYAML() }:
			top.ShowYAML()
		default:
			detail.Open(session, pool).ShowYAML()
		}
	}
}

func (r *Root) confirm(title string, intent plan.Intent) {
	confirm.Open(r.Session, confirm.Request{Title: title, Intent: intent})
}

func (r *Root) chooseVerb(pool *model.Pool) {
	operation, active := r.Session.Fleet.Active[pool.Key]
	title := "Steer " + pool.Short()
	switch {
	case active:
		title += ": " + operation.Kind
	case pool.Unfinished != nil:
		title += ": " + pool.Unfinished.Kind + " " + string(pool.Unfinished.Status)
	default:
		title += ": no rollout seen"
	}
	var offered, others []picker.Item
	for _, verb := range model.Verbs {
		item := picker.Item{Name: string(verb), Unavailable: pool.Schema.CannotSteer(verb), Choose: func() {
			r.confirm(describe.Verb(verb)+" the rollout of "+pool.Short(), plan.SteerIntent{Pool: pool, Verb: verb})
		}}
		if item.Unavailable == "" {
			offered = append(offered, item)
		} else {
			item.Note = "not on " + pool.Schema.Title
			others = append(others, item)
		}
	}
	picker.Open(r.Session, title, append(offered, others...))
}

func (r *Root) chooseVersion(pool *model.Pool) {
	choice := picker.Open(r.Session, "Upgrade "+pool.Short(), nil)
	choice.Waiting = "Asking which versions are offered…"
	r.Session.Go(func() screen.Then {
		versions, err := r.Backend.Versions(r.Session.Context, pool)
		var items []picker.Item
		for _, version := range versions {
			change := plan.Change{Edits: []settings.Edit{{Key: settings.KeyVersion, Value: settings.Is(version)}}}
			item := picker.Item{Name: version, Choose: func() {
				r.confirm("Upgrade "+pool.String(), plan.EditIntent{Pool: pool, Change: change})
			}}
			switch order := model.CompareVersions(version, pool.Version()); {
			case order == 0 && pool.Unfinished != nil:
				item.Note = "current; its rollout is unfinished"
			case order == 0:
				item.Note, item.Unavailable = "current", "The pool already runs this version."
			case order < 0:
				item.Note = "older than the pool's"
			case version == pool.Parent.Version:
				item.Note = "the control plane's"
			}
			items = append(items, item)
		}
		return func() {
			if choice.Set(items); err != nil {
				choice.Waiting = "The versions cannot be read: " + err.Error()
			}
		}
	})
}
