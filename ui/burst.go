package ui

import (
	"time"

	tea "charm.land/bubbletea/v2"

	"pooldeck/ui/screen"
)

// A paste that is not bracketed arrives as one key for each character. Handling and drawing each would take
// seconds for a long one, with ctrl+c waiting behind it. So once a run of characters is long, the rest are
// collected. A screen's work on a piece grows with all the text so far, so a piece is handed over only when the
// keys pause or it doubles the text.
const (
	longRun       = 64
	collectingFor = 15 * time.Millisecond
)

// burst is the run of characters that the top screen is taking as text.
type burst struct {
	length int
	// held has not been handed to the screen yet.
	held []byte
	// timer is the latest one, and heldAtTimer how much was held when it was started.
	timer       screen.ID
	heldAtTimer int
}

// burstPausedMsg comes when the keys may have paused.
type burstPausedMsg struct{ timer screen.ID }

// count takes a key that was not held. One that only edits, such as a tab in the paste, does not end the run.
func (b *burst) count(key screen.KeyMsg, isTaken bool) {
	switch {
	case !isTaken, key.Name == "enter", key.Name == "esc":
		b.length = 0
	case key.IsText():
		b.length++
	}
}

// awaitMore takes a burst's timer unless it is time to hand over what is held, and reports whether it did.
func (r *Root) awaitMore(msg tea.Msg) bool {
	paused, isTimer := msg.(burstPausedMsg)
	if isTimer && paused.timer != r.burst.timer {
		return true
	}
	held := len(r.burst.held)
	isStillComing := held > r.burst.heldAtTimer
	if !isTimer || !isStillComing || held >= r.burst.length {
		return false
	}
	r.startBurstTimer()
	return true
}

func (r *Root) startBurstTimer() {
	r.burst.heldAtTimer = len(r.burst.held)
	r.burst.timer = screen.NewID()
	r.run(screen.After(collectingFor, burstPausedMsg{r.burst.timer}))
}

// absorb takes a character that changes nothing on screen for now, and reports whether it did.
func (r *Root) absorb(key screen.KeyMsg) bool {
	if key.IsPaste() || !key.IsText() {
		return false
	}
	var absorbed bool
	if r.typeAhead != nil {
		// The first key that is dropped changes the message.
		absorbed = r.typeAhead.dropped > 0 && r.dropTypeAhead(key)
	} else {
		absorbed = r.hold(key)
	}
	if absorbed {
		r.freezeFrame()
	}
	return absorbed
}

func (r *Root) hold(key screen.KeyMsg) bool {
	isFirst := len(r.burst.held) == 0
	if r.burst.length < longRun || !screen.Takes(r.Top(), key) {
		return false
	}
	r.burst.held = append(r.burst.held, key.Text...)
	if isFirst {
		r.startBurstTimer()
	}
	return true
}

// flushBurst comes before any other message is handled, so the screen gets everything in order.
func (r *Root) flushBurst() {
	if len(r.burst.held) == 0 {
		return
	}
	piece := screen.KeyMsg{Text: string(r.burst.held)}
	r.burst.length += len(r.burst.held)
	r.burst.held = nil
	r.send(r.Top(), piece)
}
