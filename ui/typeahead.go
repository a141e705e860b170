package ui

import (
	"slices"
	"time"

	"pooldeck/keymap"
	"pooldeck/ui/screen"
	"pooldeck/ui/text"
)

// How long the keyboard must rest before keys are commands again.
const (
	// pauseAfterRefusal follows a key that would have opened an input, so that text is likely to come.
	pauseAfterRefusal = time.Second
	// pauseAfterStrayKey follows a key with no use: a slip, or part of a paste that is not bracketed.
	pauseAfterStrayKey = 400 * time.Millisecond
	// untilEnter is no pause at all: enter ends it, as it ends a filter.
	untilEnter time.Duration = 0
)

// typeAhead is text that was meant for an input which did not open. It must not run as commands.
type typeAhead struct {
	// reason is the message that says why there is no input.
	reason  string
	pause   time.Duration
	lastKey time.Time
	dropped int
	// midText is set from the first key of a line until enter.
	midText bool
	// awaited is the timer that the latest key started, or zero.
	awaited screen.ID
}

// pausedMsg comes a pause after a dropped key that may have been meant as a command.
type pausedMsg struct {
	id     screen.ID
	action keymap.Action
}

// ignoreTyping says why a key did nothing, and drops the keys that follow it.
func (r *Root) ignoreTyping(reason string, pause time.Duration) {
	r.typeAhead = &typeAhead{reason: reason, pause: pause, lastKey: r.state.Now}
	r.say(text.Warn, reason)
}

func (r *Root) stopIgnoringTyping() {
	r.typeAhead = nil
	r.flash = flash{}
}

// awaitsEnter reports whether keys are being dropped with no time limit, so that the message must stay.
func (r *Root) awaitsEnter() bool { return r.typeAhead != nil && r.typeAhead.pause == untilEnter }

// dropTypeAhead reports whether it dropped the key or paste.
func (r *Root) dropTypeAhead(key screen.KeyMsg) bool {
	ahead := r.typeAhead
	switch {
	case ahead == nil:
		return false
	case key.Name == "esc", key.Name == "enter" && r.awaitsEnter():
		r.stopIgnoringTyping()
		return true
	case r.awaitsEnter():
		ahead.dropped++
		r.say(text.Warn, ahead.reason+" What you typed next was ignored.")
		return true
	case r.state.Now.Sub(ahead.lastKey) >= ahead.pause:
		r.typeAhead = nil
		return false
	}
	ahead.dropped++
	ahead.awaited = 0
	// Asking for help, or leaving with a lone q, is a likely answer to the message. It counts unless more follows.
	action := r.state.Keys.Lookup(key.Name, keymap.Global)
	if action == keymap.Help || action == keymap.Quit && !ahead.midText {
		ahead.awaited = screen.NewID()
		r.run(screen.After(ahead.pause, pausedMsg{id: ahead.awaited, action: action}))
	}
	ahead.lastKey = r.state.Now
	ahead.midText = key.Name != "enter"
	r.say(text.Warn, ahead.reason+" What you typed next was ignored.")
	return true
}

func (r *Root) runAfterPause(msg pausedMsg) {
	if r.typeAhead != nil && r.typeAhead.awaited == msg.id {
		r.stopIgnoringTyping()
		r.dispatch(msg.action)
	}
}

// unboundKey answers a key or a paste that is neither text nor an action on the top screen.
func (r *Root) unboundKey(key screen.KeyMsg) {
	// Forms and dialogs answer for their own keys.
	if !slices.Contains(r.Top().Scopes(), keymap.Global) {
		return
	}
	elsewhere := r.state.Keys.Lookup(key.Name, keymap.Pool, keymap.List, keymap.Audit, keymap.History)
	reason := key.Name + " does nothing here; " + r.keyFor(keymap.Help) + " shows the keys."
	switch {
	case key.IsPaste():
		r.say(text.Warn, "The paste was ignored: nothing here is taking text.")
	case keymap.StartsText(elsewhere):
		r.ignoreTyping(reason, pauseAfterRefusal)
	case key.IsText():
		r.ignoreTyping(reason, pauseAfterStrayKey)
	default:
		r.say(text.Warn, reason)
	}
}

// unusedAction answers an action that the top screen has a key for, but no use for now.
func (r *Root) unusedAction(action keymap.Action) {
	reason := r.unavailable(action)
	switch {
	case reason != "":
		r.ignoreTyping(reason, pauseAfterStrayKey)
	case action == keymap.Filter:
		r.ignoreTyping("This screen has no filter. What you type is ignored until enter or esc.", untilEnter)
	case action == keymap.Open:
		r.say(text.Warn, "There is nothing to open here.")
	default:
		r.ignoreTyping(r.keyFor(action)+" ("+string(action)+") does nothing here.", pauseAfterStrayKey)
	}
}
