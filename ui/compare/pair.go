package compare

import (
	"maps"
	"slices"

	tea "charm.land/bubbletea/v2"

	"pooldeck/keymap"
	"pooldeck/model"
	"pooldeck/model/like"
	"pooldeck/model/plan"
	"pooldeck/model/settings"
	"pooldeck/ui/screen"
	"pooldeck/ui/text"
	"pooldeck/ui/widget"
)

// Pair compares two pools or two clusters, and copies the differences that the operator picks.
type Pair struct {
	shared    screen.Shared
	previewer like.Previewer
	subject   subject
	showAll   bool

	pairs []pair
	rows  []pairRow
	// picks holds the value that each picked setting had, so that a pick is dropped if its source moves on.
	picks map[pick]settings.Value
	// confirmation is the latest that was opened, and confirming the pool that it would change.
	confirmation screen.ID
	confirming   model.Key

	// The widths are worked out by layout.
	keyWidth, cellWidth int
	list                *widget.List[pairRow]
}

func newPair(shared screen.Shared, previewer like.Previewer, of subject) *Pair {
	return &Pair{shared: shared, previewer: previewer, subject: of}
}

// Scopes are those of a comparison.
func (*Pair) Scopes() []keymap.Scope { return scopes }

// Hints name what is most useful here.
func (p *Pair) Hints() []keymap.Action {
	return p.list.Hints(keymap.PickDifference, keymap.PickAll, keymap.Open, keymap.NextTab, keymap.ShowAll)
}

// HintLabel renames the borrowed keys.
func (*Pair) HintLabel(action keymap.Action) string {
	switch action {
	case keymap.Open:
		return "apply"
	case keymap.NextTab:
		return "swap"
	}
	return ""
}

// Takes keys while the filter is being typed.
func (p *Pair) Takes(key screen.KeyMsg) bool { return p.list.Takes(key) }

// Update moves, filters, picks and applies.
func (p *Pair) Update(msg tea.Msg) screen.Reply {
	switch msg := msg.(type) {
	case screen.OpenedMsg:
		p.picks = map[pick]settings.Value{}
		p.list = widget.NewList(pairRows{p}, widget.AnyHeight, nil)
		p.compareLatest()
	case screen.FleetMsg:
		if !slices.Equal(p.pairs, p.subject.pairsIn(p.shared.Fleet())) {
			p.compareLatest()
		}
	case screen.SentMsg:
		if msg.From == p.confirmation {
			maps.DeleteFunc(p.picks, func(id pick, _ settings.Value) bool { return id.target == p.confirming })
		}
	case screen.KeyMsg:
		p.list.Type(msg)
	case screen.ActionMsg:
		return p.act(msg.Action)
	case screen.LayoutMsg:
		p.layout(msg.Area)
	}
	return screen.Reply{}
}

func (p *Pair) compareLatest() {
	p.pairs = p.subject.pairsIn(p.shared.Fleet())
	p.rows = nil
	for _, each := range p.pairs {
		rows := each.rows(p.showAll)
		if p.subject.isClusters {
			p.rows = append(p.rows, pairRow{pair: each, isHeading: true, settings: rows})
		}
		p.rows = append(p.rows, rows...)
	}
	earlier := p.picks
	p.picks = map[pick]settings.Value{}
	for _, row := range p.rows {
		value, wasPicked := earlier[row.id()]
		if wasPicked && row.obstacle() == "" && row.difference.Value == value {
			p.picks[row.id()] = value
		}
	}
	p.list.Set(p.rows)
}

func (p *Pair) act(action keymap.Action) screen.Reply {
	if reason := p.Unavailable(action); reason != "" {
		return screen.Say(text.Warn, reason)
	}
	selected, _ := p.list.Selected()
	switch action {
	case keymap.ShowAll:
		p.showAll = !p.showAll
		p.compareLatest()
	case keymap.NextTab, keymap.PrevTab:
		p.subject.target, p.subject.source = p.subject.source, p.subject.target
		p.compareLatest()
	case keymap.PickDifference:
		if selected.isHeading {
			p.toggle(ordinary(p.shownOf(selected.pair)))
		} else {
			p.toggle([]pairRow{selected})
		}
	case keymap.PickAll:
		p.toggle(ordinary(p.list.Shown()))
	case keymap.Open:
		return p.apply(selected)
	default:
		return p.list.Act(action)
	}
	return screen.Reply{}
}

// Unavailable says why there is nothing to pick or to apply.
func (p *Pair) Unavailable(action keymap.Action) string {
	const nothingToCopy = "None of these differences can be copied."
	selected, ok := p.list.Selected()
	switch {
	case action == keymap.Open && len(p.picks) == 0:
		return "Pick differences with " + p.shared.Key(keymap.PickDifference) + " first."
	case action == keymap.PickAll && len(ordinary(p.list.Shown())) == 0:
		return nothingToCopy
	case action != keymap.PickDifference:
		return ""
	case !ok || selected.isHeading && len(ordinary(p.shownOf(selected.pair))) == 0:
		return nothingToCopy
	case !selected.isHeading && selected.obstacle() != "":
		return selected.Key + " cannot be copied: " + selected.obstacle() + "."
	}
	return ""
}

func ordinary(rows []pairRow) []pairRow {
	return slices.DeleteFunc(slices.Clone(rows), func(row pairRow) bool { return !row.isOrdinary() })
}

func (p *Pair) shownOf(of pair) []pairRow {
	return slices.DeleteFunc(slices.Clone(p.list.Shown()), func(row pairRow) bool { return row.pair != of })
}

func (p *Pair) isPicked(row pairRow) bool {
	_, isPicked := p.picks[row.id()]
	return isPicked
}

// toggle picks the rows or, if all are picked, none.
func (p *Pair) toggle(rows []pairRow) {
	anyUnpicked := slices.ContainsFunc(rows, func(row pairRow) bool { return !p.isPicked(row) })
	for _, row := range rows {
		if anyUnpicked {
			p.picks[row.id()] = row.difference.Value
		} else {
			delete(p.picks, row.id())
		}
	}
}

func (p *Pair) pickedOf(of pair) []like.Difference {
	var picked []like.Difference
	for _, row := range p.rows {
		if row.pair == of && p.isPicked(row) {
			picked = append(picked, *row.difference)
		}
	}
	return picked
}

// nextToApply is the pair under the cursor if it has picks, and else the first that has. There must be one.
func (p *Pair) nextToApply(selected pairRow) pair {
	if len(p.pickedOf(selected.pair)) > 0 {
		return selected.pair
	}
	return p.rows[slices.IndexFunc(p.rows, p.isPicked)].pair
}

// apply opens the confirmation for one pool. Each pool has its own edits, so each is confirmed by itself.
func (p *Pair) apply(selected pairRow) screen.Reply {
	next := p.nextToApply(selected)
	change := like.Request{Source: next.source, Target: next.target}.Picked(p.pickedOf(next), p.previewer)
	p.confirmation = screen.NewID()
	p.confirming = next.target.Key
	return screen.Ask(screen.ConfirmMsg{
		Title:  "Make " + next.target.Short() + " like " + next.source.Short(),
		Intent: plan.EditIntent{Pool: next.target, Change: change},
		From:   p.confirmation,
	})
}
