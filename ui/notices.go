package ui

import (
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"pooldeck/model/safetext"
	"pooldeck/ui/screen"
	"pooldeck/ui/text"
)

// flash is news in the footer. It goes at the next key, or after a while.
type flash struct {
	role  text.Role
	text  string
	since time.Time
}

// tickMsg wakes the screen, so that ages move on.
type tickMsg struct{}

func (r *Root) say(role text.Role, message string) {
	r.flash = flash{role: role, text: message, since: r.state.Now}
}

func (r *Root) fadeFlash() {
	const flashTime = 8 * time.Second
	if r.state.Now.Sub(r.flash.since) > flashTime && !r.awaitsEnter() {
		r.flash = flash{}
	}
}

// alert keeps bad news in view until it is dismissed.
func (r *Root) alert(messages ...string) {
	const most = 20
	r.alerts = append(r.alerts, messages...)
	r.alerts = r.alerts[max(len(r.alerts)-most, 0):]
}

// announce rings the bell and raises a desktop notification.
func (r *Root) announce(message string) {
	const longest = 200
	message = ansi.Truncate(safetext.Clean(message), longest, "...")
	// tea.Notify stays silent unless it recognises the terminal, which over SSH it seldom can.
	r.run(tea.Raw("\a" + ansi.Notify("pooldeck: "+message)))
}

// copy uses OSC 52, which reaches the operator's own clipboard over SSH.
func (r *Root) copy(what, content string) {
	const most = 64 << 10 // terminals drop longer sequences without a word
	if len(content) > most {
		r.say(text.Warn, "The "+what+" is too long for the terminal's clipboard.")
		return
	}
	r.run(tea.SetClipboard(content))
	r.say(text.Good, "Copied the "+what+": "+content)
}

// windClock wakes the screen each second while it may show a running time, and seldom otherwise.
func (r *Root) windClock() {
	_, selectedIsChanging := r.state.Fleet.Active[keyOfPool(r.selected())]
	period := 10 * time.Second
	if r.flash.text != "" || selectedIsChanging || r.header.Summary.Troubled || len(r.stack) > 1 {
		period = time.Second
	}
	due := r.state.Now.Add(period)
	isWound := r.nextTick.After(r.state.Now) && !r.nextTick.After(due)
	if !isWound {
		r.nextTick = due
		r.run(screen.After(period, tickMsg{}))
	}
}
