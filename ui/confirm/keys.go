package confirm

import (
	"cmp"
	"strings"

	"pooldeck/keymap"
	"pooldeck/model/plan"
	"pooldeck/ui/screen"
	"pooldeck/ui/text"
)

// Takes the keys that come before a plan is on screen, in order to drop them, and then the typed name.
func (d *Dialog) Takes(key screen.KeyMsg) bool {
	action := d.shared.Action(key, keymap.Confirm)
	if isChoice(action) && !d.offers(action) {
		action = "" // these keys also edit a line
	}
	editsName := key.IsText() || action == "" || key.Name == "left" || key.Name == "right"
	isForName := d.focus == onName && editsName
	switch d.stage {
	case planning:
		return action != keymap.Dismiss
	case replanning:
		return isForName || action == ""
	case reviewing:
		return isForName
	}
	return false
}

func (d *Dialog) key(key screen.KeyMsg) screen.Reply {
	d.applyQueued = false
	if d.stage == reviewing {
		d.name.Update(key)
		return screen.Reply{}
	}
	return d.dropTypeAhead()
}

func (d *Dialog) dropTypeAhead() screen.Reply {
	d.lastKey = d.shared.Now()
	return screen.Say(text.Warn, "What you typed was ignored: it came before the plan was on screen.")
}

func (d *Dialog) act(action keymap.Action) screen.Reply {
	d.applyQueued = false
	scrolled := d.pager.Scroll(action)
	switch {
	case scrolled:
	case action == keymap.Dismiss, action == keymap.Choose && d.stage == stopped:
		return screen.Close()
	case d.stage == replanning:
		// Only the options can change. Any other key counts as typed ahead.
		ignored := d.dropTypeAhead()
		adjusted := d.adjust(action)
		if adjusted.Cmd != nil {
			return adjusted
		}
		return ignored
	case d.stage == reviewing && action == keymap.Choose:
		return d.choose()
	case d.stage == reviewing && action == keymap.CheckPods:
		return d.allowCredentials() // a write to nodes is refused until its cluster can be reached
	case d.stage == reviewing && d.offers(action):
		return d.makeChoice(action)
	case d.stage == reviewing && isChoice(action):
		return screen.Say(text.Warn, whereItApplies(action))
	case d.stage == reviewing && d.canGoOn():
		return d.actOnReview(action)
	}
	return screen.Reply{}
}

func (d *Dialog) actOnReview(action keymap.Action) screen.Reply {
	switch action {
	case keymap.NextButton:
		d.focus = d.nextFocus()
	case keymap.Requests:
		d.showRequests = !d.showRequests
		d.pager.ScrollTo(0)
	case keymap.CopySet:
		return d.copy("pooldeck", plan.PoolReview.Command)
	case keymap.CopyVendor:
		return d.copy(d.vendorCLI(), plan.PoolReview.VendorCommand)
	default:
		return d.adjust(action)
	}
	return screen.Reply{}
}

func (d *Dialog) nextFocus() focus {
	switch {
	case d.focus == onApply:
		return onCancel
	case d.focus == onCancel && d.asksForName():
		return onName
	}
	return onApply
}

// vendorCLI names the command that the review's pools have equivalents in.
func (d *Dialog) vendorCLI() string {
	for _, planned := range d.review.Pools {
		if name := planned.Pool.Schema.VendorCLI; name != "" {
			return name
		}
	}
	return "vendor CLI"
}

func (d *Dialog) copy(tool string, commandOf func(plan.PoolReview) string) screen.Reply {
	var commands []string
	for _, planned := range d.review.Pools {
		command := commandOf(planned)
		if command == "" {
			return screen.Say(text.Warn, "There is no "+tool+" command for this change to "+planned.Pool.Short()+".")
		}
		commands = append(commands, command)
	}
	return screen.Ask(screen.CopyMsg{What: tool + " command", Content: strings.Join(commands, " &&\n")})
}

// adjust changes an option and plans again, so that all that is shown is of one plan.
func (d *Dialog) adjust(action keymap.Action) screen.Reply {
	pace := cmp.Or(d.options.Parallelism, d.review.Parallelism)
	switch {
	case action == keymap.NewOnly && d.review.CanSpareNodes:
		d.options.NewNodesOnly = !d.options.NewNodesOnly
	case action == keymap.MoreAtOnce && pace < d.review.MostParallel:
		d.options.Parallelism = pace + 1
	case action == keymap.LessAtOnce && pace > 1:
		d.options.Parallelism = pace - 1
	default:
		return screen.Reply{}
	}
	return d.plan(replanning)
}

// Hints name what can be done with this plan.
func (d *Dialog) Hints() []keymap.Action {
	if !d.showsReview() || !d.canGoOn() {
		return []keymap.Action{keymap.Dismiss}
	}
	hints := []keymap.Action{keymap.NextButton, keymap.Choose, keymap.Dismiss, keymap.Requests, keymap.CopySet}
	if len(d.review.Pools) > 0 && d.review.Pools[0].VendorCommand() != "" {
		hints = append(hints, keymap.CopyVendor)
	}
	if d.review.MostParallel > 0 {
		hints = append(hints, keymap.MoreAtOnce, keymap.LessAtOnce)
	}
	if d.review.CanSpareNodes {
		hints = append(hints, keymap.NewOnly)
	}
	return hints
}

// HintLabel names the vendor's command.
func (d *Dialog) HintLabel(action keymap.Action) string {
	if action == keymap.CopyVendor {
		return d.vendorCLI()
	}
	return ""
}
