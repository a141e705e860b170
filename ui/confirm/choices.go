package confirm

import (
	"slices"
	"time"

	"pooldeck/keymap"
	"pooldeck/model"
	"pooldeck/model/plan"
	"pooldeck/model/words"
	"pooldeck/ui/picker"
	"pooldeck/ui/screen"
	"pooldeck/ui/text"
)

// choices are the actions that shape long work, or swap the plan for a gentler one.
var choices = []keymap.Action{
	keymap.ChooseSoak, keymap.ChooseCanary, keymap.Detach, keymap.DeleteOldPool, keymap.EmptiestNodes, keymap.MigrateInstead,
}

func isChoice(action keymap.Action) bool { return slices.Contains(choices, action) }

// chosenMsg is an answer from the picker of soaks or of canaries.
type chosenMsg struct {
	id     screen.ID
	soak   *time.Duration
	canary string
}

// offers reports whether a choice applies to the review on screen.
func (d *Dialog) offers(action keymap.Action) bool {
	if !d.showsReview() {
		return false
	}
	steering := d.review.Steering
	_, isMigration := d.request.Intent.(plan.MigrateIntent)
	switch action {
	case keymap.ChooseSoak:
		return steering != nil && len(steering.Canaries) > 0
	case keymap.ChooseCanary:
		return steering != nil && len(steering.Canaries) > 1
	case keymap.Detach:
		return steering != nil
	case keymap.DeleteOldPool:
		return isMigration
	case keymap.EmptiestNodes:
		return d.offer(model.RemoveKind) != nil
	case keymap.MigrateInstead:
		return d.offer(model.MigrateKind) != nil
	}
	return false
}

func whereItApplies(choice keymap.Action) string {
	switch choice {
	case keymap.EmptiestNodes:
		return "That is offered when a pool of ACK or GKE gets a lower size, and its pods have been checked."
	case keymap.MigrateInstead:
		return "That is offered when a delete, or a change that replaces nodes, would move pods."
	case keymap.DeleteOldPool:
		return "That is for a migration."
	}
	return "That is for a batch or a migration."
}

func (d *Dialog) offer(kind model.WriteKind) *plan.Offer {
	i := slices.IndexFunc(d.review.Offers, func(offer plan.Offer) bool { return offer.Kind == kind })
	if i < 0 {
		return nil
	}
	return &d.review.Offers[i]
}

// makeChoice plans again after any change, so that all that is shown is of one plan.
func (d *Dialog) makeChoice(action keymap.Action) screen.Reply {
	pool := d.review.Pools[0].Pool
	switch action {
	case keymap.ChooseSoak:
		return screen.Ask(screen.OpenMsg{Screen: d.soakPicker()})
	case keymap.ChooseCanary:
		return screen.Ask(screen.OpenMsg{Screen: d.canaryPicker()})
	case keymap.MigrateInstead:
		_, deletes := d.request.Intent.(plan.DeleteIntent)
		edits := d.offer(model.MigrateKind).Change.Edits
		return d.leave().And(screen.Ask(screen.MigrateMsg{Pool: pool, Edits: edits, Delete: deletes}))
	case keymap.EmptiestNodes:
		target := plan.NodeTarget{Pool: pool, Names: d.offer(model.RemoveKind).Nodes}
		d.request.Intent = plan.NodeIntent{Kind: model.RemoveKind, Targets: []plan.NodeTarget{target}}
	case keymap.DeleteOldPool:
		intent := d.request.Intent.(plan.MigrateIntent)
		intent.Delete = !intent.Delete
		d.request.Intent = intent
	case keymap.Detach:
		d.options.Detach = !d.options.Detach
	}
	return d.plan(replanning)
}

func (d *Dialog) takeChoice(msg chosenMsg) screen.Reply {
	if msg.id != d.awaited {
		return screen.Reply{}
	}
	if msg.soak != nil {
		d.options.Soak = msg.soak
	} else {
		d.options.Canary = msg.canary
	}
	return d.plan(replanning)
}

func (d *Dialog) soakPicker() *picker.Picker {
	id, now := d.awaited, d.review.Steering.Soak
	itemOf := func(soak time.Duration) picker.Item {
		return picker.Item{Name: words.Span(soak), IsOn: soak == now, Request: chosenMsg{id: id, soak: &soak}}
	}
	items := []picker.Item{itemOf(now)} // first, so that enter alone changes nothing
	for _, soak := range []time.Duration{30 * time.Second, 2 * time.Minute, 10 * time.Minute, 30 * time.Minute, 0} {
		if soak != now {
			items = append(items, itemOf(soak))
		}
	}
	return picker.NewOpenEnded("How long to watch the canary", items, func(typed string) picker.Item {
		soak, err := time.ParseDuration(typed)
		if err != nil || soak < 0 {
			return picker.Item{Name: typed, Unavailable: "Write it like 90s, 5m or 1h."}
		}
		return itemOf(soak)
	})
}

func (d *Dialog) canaryPicker() *picker.Picker {
	var items []picker.Item
	for i, name := range d.review.Steering.Canaries {
		items = append(items, picker.Item{Name: name, IsOn: i == 0, Request: chosenMsg{id: d.awaited, canary: name}})
	}
	return picker.New("What goes first, as the canary", items)
}

// choiceLines name each choice that applies with its key, as many to a line as fit.
func (d *Dialog) choiceLines(width int) []text.Line {
	var lines []text.Line
	for _, action := range choices {
		if !d.offers(action) {
			continue
		}
		choice := text.Of(text.Accent, d.shared.Key(action)).Add(text.Plain, " "+d.describeChoice(action))
		last := len(lines) - 1
		if last >= 0 && lines[last].Width()+2+choice.Width() <= width {
			lines[last] = lines[last].Join(text.Space(2), choice)
		} else {
			lines = append(lines, choice)
		}
	}
	return lines
}

func (d *Dialog) describeChoice(action keymap.Action) string {
	switch action {
	case keymap.ChooseSoak:
		return "soak " + words.Span(d.review.Steering.Soak)
	case keymap.ChooseCanary:
		return "canary"
	case keymap.Detach:
		return "detach: " + yesOrNo(d.options.Detach)
	case keymap.DeleteOldPool:
		return "delete: " + yesOrNo(d.request.Intent.(plan.MigrateIntent).Delete)
	case keymap.EmptiestNodes:
		return d.offer(model.RemoveKind).Text + " instead"
	}
	return "migrate instead: " + d.offer(model.MigrateKind).Text
}

func yesOrNo(holds bool) string {
	if holds {
		return "yes"
	}
	return "no"
}
