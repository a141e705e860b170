package ui

import (
	"cmp"

	tea "charm.land/bubbletea/v2"

	"pooldeck/keymap"
	"pooldeck/model"
	"pooldeck/ui/confirm"
	"pooldeck/ui/detail"
	"pooldeck/ui/fleet"
	"pooldeck/ui/form"
	"pooldeck/ui/machines"
	"pooldeck/ui/menu"
	"pooldeck/ui/screen"
	"pooldeck/ui/text"
	"pooldeck/ui/writes"
)

// grant does what a screen asks. A request that is not for the root goes to every screen.
func (r *Root) grant(request tea.Msg, sender screen.Screen) {
	shared := r.state.Shared()
	switch request := request.(type) {
	case screen.OpenMsg:
		r.open(request.Screen)
	case screen.CloseMsg:
		r.close(cmp.Or(request.Screen, sender))
	case screen.PoolGoneMsg:
		if sender == r.Top() {
			r.say(text.Warn, request.Pool.Short()+" is gone.")
			r.close(sender)
		}
	case screen.ShowPoolMsg:
		r.showPool(request.Pool)
	case screen.EditMsg:
		r.open(form.Edit(shared, r.options.Previewer, []*model.Pool{request.Pool}, request.Edits...))
	case screen.CreateMsg:
		r.open(form.Create(shared, r.options.Previewer, request.Template))
	case screen.MigrateMsg:
		r.open(menu.Migrate(request, r.state.Fleet, r.state.Batches))
	case menu.MigrateToNewMsg:
		r.open(form.Migrate(shared, r.options.Previewer, request.MigrateMsg, request.Name))
	case screen.ShowBatchMsg:
		r.openBatch(request.ID)
	case screen.ContinueBatchMsg:
		r.continueBatch(request.Status)
	case form.PickMachineMsg:
		r.open(machines.New(r.ctx, r.options.Machines, request.Question))
	case form.PickVersionMsg:
		r.open(form.NewVersionPicker(r.ctx, r.options.Versions, request))
	case screen.ConfirmMsg:
		r.confirm(request)
	case fleet.ShowViewMsg, fleet.ShowClusterMsg, fleet.GoToPoolMsg:
		r.goHome()
		r.send(r.list, request)
	case screen.DoMsg:
		r.dispatch(request.Action)
	case reachMsg:
		r.reach(request.action)
	case quitMsg:
		r.quit(keymap.Quit)

	case writes.StartMsg:
		r.startWrite(request)
	case screen.MarkMsg:
		r.mark(request.Pools, request.Marked)
	case screen.ClearMarksMsg:
		clear(r.state.Marks)
	case screen.RefreshMsg:
		r.refresh(request.Source)

	case screen.SayMsg:
		r.say(request.Role, request.Text)
	case screen.RefuseMsg:
		r.ignoreTyping(request.Reason, pauseAfterRefusal)
	case screen.AlertMsg:
		r.alert(request.Text)
	case screen.AnnounceMsg:
		r.announce(request.Text)
	case screen.CopyMsg:
		r.copy(request.What, request.Content)
	default:
		r.broadcast(request)
	}
}

func (r *Root) showPool(pool *model.Pool) {
	r.open(detail.New(r.ctx, r.state.Shared(), r.options.Details, pool))
}

func (r *Root) confirm(request screen.ConfirmMsg) {
	r.open(confirm.New(r.ctx, r.state.Shared(), r.options.Reviewer, request))
}

func (r *Root) mark(pools []*model.Pool, marked bool) {
	for _, pool := range pools {
		if marked {
			r.state.Marks[pool.Key] = true
		} else {
			delete(r.state.Marks, pool.Key)
		}
	}
}

// marked lists the marked pools, in address order.
func (r *Root) marked() []*model.Pool {
	var pools []*model.Pool
	for _, pool := range r.state.Fleet.Pools {
		if r.state.Marks[pool.Key] {
			pools = append(pools, pool)
		}
	}
	return pools
}
