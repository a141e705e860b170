package confirm

import (
	"strings"

	"pooldeck/ui/screen"
	"pooldeck/ui/text"
	"pooldeck/ui/writes"
)

// enterCancels reports whether the selected button is Cancel. An empty name counts as that.
func (d *Dialog) enterCancels() bool {
	return d.focus == onCancel || d.focus == onName && d.name.Value() == ""
}

func (d *Dialog) nameIsRight() bool {
	return strings.TrimSpace(d.name.Value()) == d.review.Confirmation
}

// choose does what the selected button says.
func (d *Dialog) choose() screen.Reply {
	switch {
	case d.enterCancels() || !d.canGoOn():
		return screen.Close()
	case d.isBlocked():
		return d.waitForIdle()
	case d.review.AwaitsPods && d.nameIsRight():
		d.applyQueued = true
		return screen.Reply{}
	}
	consent, err := d.review.Confirm(d.name.Value())
	if err != nil {
		d.focus = onName
		return screen.Say(text.Warn, "Type "+d.review.Confirmation+" exactly to go on.")
	}
	d.begin(sending)
	start := screen.Ask(writes.StartMsg{Run: d.awaited, Review: d.review, Consent: consent})
	if d.review.Steering != nil {
		return d.leave().And(start) // long work has a screen of its own
	}
	// The dialog, and the form under it, stay until the provider has taken the request.
	d.status = []string{"Reading the pool once more, then sending…"}
	return start
}

func (d *Dialog) leave() screen.Reply {
	return screen.Ask(screen.CloseMsg{}, screen.SentMsg{From: d.request.From})
}

func (d *Dialog) progressed(msg writes.ProgressMsg) screen.Reply {
	isAccepted := msg.Run == d.awaited && msg.Progress.Operation != nil
	if !isAccepted {
		return screen.Reply{}
	}
	return d.leave().And(screen.Say(text.Busy, d.review.Pools[0].Pool.Short()+": accepted; following it"))
}

// ended is for a write that ends before any request of it is accepted, or that needs none.
func (d *Dialog) ended(msg writes.EndedMsg) screen.Reply {
	switch {
	case msg.Run != d.awaited:
	case msg.Result.Result.OK():
		return d.leave()
	default:
		d.stop(msg.Result.Report()...)
	}
	return screen.Reply{}
}
