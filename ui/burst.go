package ui

import (
	"time"

	"pooldeck/ui/screen"
)

// A paste that is not bracketed arrives as one key for each character. Handling and drawing each would take
// seconds for a long one, with ctrl+c waiting behind it. So once a run of characters is long, the rest are
// collected and handed over in pieces.
const (
	longRun       = 64
	collectingFor = 15 * time.Millisecond
)

// burst is the run of characters that the top screen is taking as text.
type burst struct {
	length int
	// held has not been handed to the screen yet.
	held []byte
}

type burstEndedMsg struct{}

func (b *burst) count(continuesRun bool) {
	if continuesRun {
		b.length++
	} else {
		b.length = 0
	}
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
	// A space that is kept pressed steps through a field's choices.
	mayBeCommand := isFirst && key.Name == "space"
	if r.burst.length < longRun || mayBeCommand || !screen.Takes(r.Top(), key) {
		return false
	}
	if isFirst {
		r.run(screen.After(collectingFor, burstEndedMsg{}))
	}
	r.burst.held = append(r.burst.held, key.Text...)
	return true
}

// flushBurst comes before any other message is handled, so the screen gets everything in order.
func (r *Root) flushBurst() {
	if len(r.burst.held) == 0 {
		return
	}
	piece := screen.KeyMsg{Text: string(r.burst.held)}
	r.burst.held = nil
	r.send(r.Top(), piece)
}
