package ui

import (
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"pooldeck/keymap"
	"pooldeck/ui/screen"
	"pooldeck/ui/text"
	"pooldeck/ui/widget"
)

// How long the keyboard must rest before keys are commands again.
const (
	// pauseAfterRefusal follows a key that would have opened an input, so that text is likely to come.
	pauseAfterRefusal = time.Second
	// pauseAfterStrayKey follows a key with no use: a slip, or part of a paste that is not bracketed.
	pauseAfterStrayKey = 400 * time.Millisecond
)

// typeAhead is text that was meant for an input which did not open. It must not run as commands.
type typeAhead struct {
	// reason is the message that says why there is no input.
	reason string
	// pause ends it. If pause is zero, enter does, as it ends a filter.
	pause   time.Duration
	lastKey time.Time
	// midText is set from the first key of a line until enter.
	midText bool
	// keys counts what has been dropped, so that a timer can tell whether more came.
	keys int
}

// ignoreTyping says why a key did nothing, and drops the keys that follow it.
func (r *Root) ignoreTyping(reason string, pause time.Duration) {
	r.typeAhead = &typeAhead{reason: reason, pause: pause, lastKey: r.Session.Now}
	r.Session.Say(text.Warn, reason)
}

// awaitsEnter reports whether keys are being dropped with no time limit, so that the message must stay.
func (r *Root) awaitsEnter() bool { return r.typeAhead != nil && r.typeAhead.pause == 0 }

// dropTypeAhead reports whether it dropped the key or paste.
func (r *Root) dropTypeAhead(msg tea.Msg) bool {
	ahead, name := r.typeAhead, widget.KeyName(msg)
	switch {
	case ahead == nil:
		return false
	case name == "esc", name == "enter" && r.awaitsEnter():
		r.typeAhead = nil
		r.Session.Flash = screen.Notice{}
		return true
	case r.awaitsEnter():
		r.Session.Say(text.Warn, ahead.reason)
		return true
	case r.Session.Now.Sub(ahead.lastKey) >= ahead.pause:
		r.typeAhead = nil
		return false
	}
	ahead.keys++
	// Asking for help, or leaving with a lone q, is a likely answer to the message.
	action := r.Keys.Lookup(name, keymap.Global)
	if action == keymap.Help || action == keymap.Quit && !ahead.midText {
		r.runUnlessMoreFollows(action)
	}
	ahead.lastKey = r.Session.Now
	ahead.midText = name != "enter"
	r.Session.Say(text.Warn, ahead.reason+" What you typed next was ignored.")
	return true
}

func (r *Root) runUnlessMoreFollows(action keymap.Action) {
	ahead, keys := r.typeAhead, r.typeAhead.keys
	r.Session.After(ahead.pause, func() {
		if r.typeAhead != ahead || ahead.keys != keys {
			return
		}
		r.typeAhead = nil
		r.Session.Flash = screen.Notice{}
		r.dispatch(action)
	})
}

// unboundKey answers a key or a paste that is neither text nor an action on the top screen.
func (r *Root) unboundKey(msg tea.Msg) {
	// Forms and dialogs answer for their own keys.
	if !slices.Contains(r.Session.Top().Scopes(), keymap.Global) {
		return
	}
	name := widget.KeyName(msg)
	elsewhere := r.Keys.Lookup(name, keymap.Pool, keymap.List, keymap.Audit, keymap.History)
	reason := name + " does nothing here; " + r.Keys.Key(keymap.Help) + " shows the keys."
	switch {
	case name == "":
		r.Session.Say(text.Warn, "The paste was ignored: nothing here is taking text.")
	case keymap.StartsText(elsewhere):
		r.ignoreTyping(reason, pauseAfterRefusal)
	case widget.Printable(msg):
		r.ignoreTyping(reason, pauseAfterStrayKey)
	default:
		r.Session.Say(text.Warn, reason)
	}
}

// unusedAction answers an action that the top screen has a key for, but no use for now.
func (r *Root) unusedAction(action keymap.Action) {
	reason := r.Keys.Key(action) + " (" + string(action) + ") does nothing here."
	switch action {
	case keymap.Filter:
		r.ignoreTyping("This screen has no filter. What you type is ignored until enter or esc.", 0)
	case keymap.Open:
		r.Session.Say(text.Warn, "There is nothing to open here.")
	default:
		r.ignoreTyping(reason, pauseAfterStrayKey)
	}
}
