package ui

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"pooldeck/ui/screen"
)

// Top is the screen that gets keys.
func (r *Root) Top() screen.Screen { return r.stack[len(r.stack)-1] }

// open takes effect at once, so the very next key goes to the new screen.
func (r *Root) open(next screen.Screen) {
	r.stack = append(r.stack, next)
	r.send(next, screen.OpenedMsg{})
}

// close closes a screen and any above it. The fleet list stays.
func (r *Root) close(closing screen.Screen) {
	index := slices.Index(r.stack, closing)
	if index < 1 {
		return
	}
	closed := slices.Clone(r.stack[index:])
	r.stack = slices.Delete(r.stack, index, len(r.stack))
	for _, each := range closed {
		r.send(each, screen.ClosedMsg{})
	}
}

// goHome closes every screen but the fleet list.
func (r *Root) goHome() {
	if len(r.stack) > 1 {
		r.close(r.stack[1])
	}
}

// send gives a screen a message, does what it asks, and reports whether it passed the message on.
func (r *Root) send(to screen.Screen, msg tea.Msg) (passed bool) {
	reply := to.Update(msg)
	r.apply(reply, to)
	return reply.Passed
}

// broadcast gives a message to every open screen, and to the editor.
func (r *Root) broadcast(msg tea.Msg) {
	for _, each := range slices.Clone(r.stack) {
		// One screen's reply may close those above it.
		if slices.Contains(r.stack, each) {
			r.send(each, msg)
		}
	}
	r.apply(r.editor.Update(msg), nil)
}

// apply queues a reply's command, and grants its requests in order. The editor's have no sender.
func (r *Root) apply(reply screen.Reply, sender screen.Screen) {
	r.run(reply.Cmd)
	for _, request := range reply.Requests {
		r.log(request)
		r.grant(request, sender)
	}
}
