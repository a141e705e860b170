package ui

import (
	"pooldeck/keymap"
	"pooldeck/model"
	"pooldeck/model/plan"
	"pooldeck/model/safetext"
	"pooldeck/ui/editor"
	"pooldeck/ui/form"
	"pooldeck/ui/fromfile"
	"pooldeck/ui/kubetool"
	"pooldeck/ui/menu"
	"pooldeck/ui/problems"
	"pooldeck/ui/screen"
	"pooldeck/ui/text"
	"pooldeck/ui/upgrade"
)

// selected is the pool under the top screen's cursor, or nil.
func (r *Root) selected() *model.Pool {
	if selector, ok := r.Top().(screen.PoolSelector); ok {
		return selector.Selected()
	}
	return nil
}

func (r *Root) selectedNode() string {
	if selector, ok := r.Top().(screen.NodeSelector); ok {
		return selector.SelectedNode()
	}
	return ""
}

func (r *Root) groupsInView() []string {
	if viewer, ok := r.Top().(screen.GroupViewer); ok {
		return viewer.GroupsInView()
	}
	return nil
}

// targets are the marked pools when several are marked in the list, or else the one under the cursor.
func (r *Root) targets() []*model.Pool {
	_, onProblems := r.Top().(*problems.Screen)
	onList := r.Top() == r.list && !r.list.InPane()
	marksApply := (onList || onProblems) && len(r.state.Marks) > 1
	if marksApply {
		return r.marked()
	}
	return []*model.Pool{r.selected()}
}

// unavailableOnPool says why an action on a pool cannot be done now, or "".
func (r *Root) unavailableOnPool(action keymap.Action) string {
	onlyReads := action == keymap.YAML || action == keymap.Copy || action == keymap.Mark || action == keymap.KubeTool
	switch {
	case r.selected() == nil:
		return noPool
	case onlyReads:
		return ""
	}
	pools := r.targets()
	worksOnSeveral := action == keymap.Edit || action == keymap.Scale || action == keymap.Upgrade
	if len(pools) > 1 && !worksOnSeveral {
		return "Only edit, scale and upgrade work on several pools; clear the marks with " + r.keyFor(keymap.Back) + "."
	}
	// A batch skips its locked pools, so one that is not locked is enough.
	reason := ""
	for _, pool := range pools {
		reason = r.options.Locks.Locked(pool)
		if reason == "" {
			return ""
		}
	}
	return "Read-only: " + reason + "."
}

func (r *Root) actOnPool(action keymap.Action) {
	reason := r.unavailable(action)
	switch {
	case reason != "" && keymap.StartsText(action):
		r.ignoreTyping(reason, pauseAfterRefusal)
		return
	case reason != "":
		r.say(text.Warn, reason)
		return
	}
	shared, pool := r.state.Shared(), r.selected()
	switch action {
	case keymap.Edit:
		r.open(form.Edit(shared, r.options.Previewer, r.targets()).OpenOn(r.groupsInView()))
	case keymap.Scale:
		r.open(form.Scale(shared, r.options.Previewer, r.targets()))
	case keymap.Clone:
		r.open(form.Create(shared, r.options.Previewer, pool))
	case keymap.Create:
		r.open(fromfile.New(r.options.Templates, pool))
	case keymap.EditYAML:
		r.apply(r.editor.Update(editor.EditMsg{Pool: pool}), nil)
	case keymap.Upgrade:
		r.open(upgrade.For(r.ctx, r.options.Versions, r.targets()))
	case keymap.Steer:
		r.open(menu.Steer(r.options.Steering, pool, r.state.Fleet))
	case keymap.Migrate:
		r.grant(screen.MigrateMsg{Pool: pool}, nil)
	case keymap.KubeTool:
		target := kubetool.Target{Pool: pool, Node: r.selectedNode(), ReadOnly: r.options.Locks.Locked(pool) != ""}
		r.apply(kubetool.Find(r.ctx, r.options.Contexts, target), nil)
	case keymap.Delete:
		r.confirm(screen.ConfirmMsg{Title: "Delete " + pool.String(), Intent: plan.DeleteIntent{Pool: pool}})
	case keymap.Copy:
		r.copy("address", safetext.Clean(pool.String()))
	case keymap.Mark:
		r.mark([]*model.Pool{pool}, !shared.IsMarked(pool))
	case keymap.YAML:
		r.showPool(pool)
		r.send(r.Top(), screen.ActionMsg{Action: action})
	}
}
