package confirm

import (
	"pooldeck/keymap"
	"pooldeck/model"
	"pooldeck/ui/layout"
	"pooldeck/ui/text"
	"pooldeck/ui/widget"
)

// View keeps the title and the buttons in view, and scrolls what is between.
func (d *Dialog) View() layout.Box { return layout.Stack(d.head, d.pager.View(), d.foot) }

func (d *Dialog) showsReview() bool { return d.stage == reviewing || d.stage == replanning }

func (d *Dialog) layout(area layout.Area) {
	if !d.showsReview() {
		d.head = titleBox(area, d.request.Title)
		d.foot = layout.Box{}
		d.inPager = body{}
		d.pager.SetLines(area.Without(d.head), d.statusLines(area.Width))
		return
	}
	d.head = titleBox(area, d.review.Title+"?")
	d.foot = area.Block(d.controls(area.Width))
	// A large batch has thousands of lines, which must not be made again for every letter of the name.
	wanted := body{review: d.review, showRequests: d.showRequests, area: area.Without(d.head, d.foot)}
	if wanted != d.inPager {
		d.inPager = wanted
		d.pager.SetLines(wanted.area, wanted.lines())
	}
}

func titleBox(area layout.Area, title string) layout.Box {
	return area.Lines(append(text.Wrap(nil, text.Heading, title, area.Width), nil)...)
}

func (d *Dialog) statusLines(width int) []text.Line {
	switch d.stage {
	case planning:
		return []text.Line{text.Of(text.Dim, "Reading the pool and working out what would happen…")}
	case stopped:
		return widget.Sentences(text.Bad, d.status, width)
	}
	return widget.Sentences(text.Dim, d.status, width)
}

// controls are the name to type, with the dangers that call for it, and the buttons.
func (d *Dialog) controls(width int) text.Block {
	var block text.Block
	block.Add(nil)
	if pools := d.lockedOut(); len(pools) > 0 {
		offer := d.shared.Key(keymap.CheckPods) + " asks " + pools[0].Schema.Title + " for a temporary credential, and checks the pods."
		block.Add(text.Wrap(nil, text.Accent, offer, width)...)
	}
	block.Add(d.choiceLines(width)...)
	if d.asksForName() {
		if !d.review.IsBatch && len(d.review.Dangers) > 0 {
			block.Add(dangersInOne(d.review.Dangers, width)...)
		}
		block.Add(text.Wrap(nil, text.Warn, d.review.Prompt+".", width)...)
		prompt := text.Of(text.Accent, "> ")
		typed, x := d.name.View(width - 2*prompt.Width())
		if d.focus == onName && d.stage == reviewing {
			block.AddWithCursor(prompt.Join(typed), prompt.Width()+x)
		} else {
			block.Add(prompt.Join(typed))
		}
	}
	block.Add(d.buttons())
	return block
}

func (d *Dialog) buttons() text.Line {
	if !d.canGoOn() {
		return button("Back", true, true)
	}
	cancel := "Cancel"
	if !d.review.IsBatch && d.review.Pools[0].Verb == model.Cancel {
		cancel = "Leave it running"
	}
	apply := "Apply"
	if d.isBlocked() {
		apply = "Wait for it, then review again"
	}
	gap := text.Space(2)
	if d.stage == replanning {
		return button(cancel, false, false).Join(gap, button(apply, false, false), gap).Add(text.Busy, "Planning again…")
	}
	enterApplies := d.focus == onApply || d.focus == onName && d.nameIsRight()
	buttons := button(cancel, d.enterCancels(), true).Join(gap, button(apply, enterApplies, d.nameIsRight()))
	switch {
	case d.applyQueued:
		return buttons.Join(gap).Add(text.Busy, "Applying once the pods are checked…")
	case d.review.AwaitsPods:
		return buttons.Join(gap).Add(text.Busy, "Checking the pods…")
	}
	return buttons
}

func button(label string, selected, enabled bool) text.Line {
	switch {
	case selected:
		return text.Of(text.Badge, "[ "+label+" ]")
	case enabled:
		return text.Of(text.Plain, "  "+label+"  ")
	}
	return text.Of(text.Dim, "  "+label+"  ")
}
