package ui

import (
	"fmt"

	tea "charm.land/bubbletea/v2"

	"pooldeck/keymap"
	"pooldeck/model"
	"pooldeck/ui/audit"
	"pooldeck/ui/compare"
	"pooldeck/ui/help"
	"pooldeck/ui/history"
	"pooldeck/ui/menu"
	"pooldeck/ui/problems"
	"pooldeck/ui/rollouts"
	"pooldeck/ui/screen"
	"pooldeck/ui/sources"
	"pooldeck/ui/text"
)

// dispatch offers an action to the top screen, then does those that are the same everywhere.
func (r *Root) dispatch(action keymap.Action) {
	msg := screen.ActionMsg{Action: action}
	r.log(msg)
	if action == keymap.Back && len(r.alerts) > 0 {
		r.alerts = r.alerts[:len(r.alerts)-1]
		return
	}
	scope := r.state.Keys.Of(action).Scope
	passed := scope == keymap.Anywhere || r.send(r.Top(), msg)
	switch {
	case !passed:
	case scope == keymap.Pool:
		r.actOnPool(action)
	default:
		r.actAnywhere(action)
	}
}

func (r *Root) actAnywhere(action keymap.Action) {
	shared, catalog := r.state.Shared(), r.options.Catalog
	switch action {
	case keymap.ForceQuit:
		r.quit(action)
	case keymap.Suspend:
		r.run(tea.Suspend)
	case keymap.Mouse:
		r.toggleMouse()
	case keymap.ShowBatch:
		r.showBatch()
	case keymap.Back:
		r.close(r.Top())
	case keymap.Quit:
		if r.Top() == r.list {
			r.quit(action)
		}
		r.close(r.Top())
	case keymap.Help:
		r.open(help.New(r.state.Keys, r.Top().Scopes(), r.reasons()))
	case keymap.Palette:
		r.open(r.palette())
	case keymap.Refresh:
		r.refresh(model.SourceID{})
	case keymap.Columns:
		r.open(menu.Columns(catalog, r.list.Columns()))
	case keymap.ComparePool:
		r.compare()
	case keymap.Problems:
		r.switchTo(problems.New(shared, r.options.Locks, catalog, r.options.Journal, r.list.Showing().Query))
	case keymap.ShowRollouts:
		r.switchTo(rollouts.New(shared, catalog, r.options.Journal).StartOn(r.selectedIfChanged()))
	case keymap.ShowAudit:
		subject := audit.Subject{Match: r.list.Showing().Query, Silences: r.options.Silences}
		r.switchTo(audit.New(shared, r.options.Locks, catalog, subject))
	case keymap.ShowHistory:
		r.switchTo(history.New(shared, r.options.Journal))
	case keymap.ShowSources:
		r.switchTo(sources.New(shared, catalog.Schemas))
	default:
		r.unusedAction(action)
	}
}

// selectedIfChanged is the pool under the cursor while a write of this dashboard is changing it, or nil.
func (r *Root) selectedIfChanged() *model.Pool {
	if pool := r.selected(); pool != nil && r.writes.IsChanging(pool.Key) {
		return pool
	}
	return nil
}

// switchTo opens a screen straight above the fleet list.
func (r *Root) switchTo(next screen.Screen) {
	r.goHome()
	r.open(next)
}

func (r *Root) compare() {
	if reason := r.cannotCompare(); reason != "" {
		r.say(text.Warn, reason)
		return
	}
	if len(r.state.Marks) < 2 {
		r.open(compare.Choose(r.state.Shared(), r.options.Previewer, r.selected()))
		return
	}
	r.open(compare.Marked(r.state.Shared(), r.options.Previewer, r.marked(), r.selected()))
}

func (r *Root) cannotCompare() string {
	switch marked := len(r.state.Marks); {
	case marked < 2 && r.selected() == nil:
		return "Mark two or more pools with " + r.keyFor(keymap.Mark) + " first."
	case marked > compare.Most:
		return fmt.Sprintf("Compare at most %d pools; for more, add the setting as a column with %s.",
			compare.Most, r.keyFor(keymap.Columns))
	}
	return ""
}
