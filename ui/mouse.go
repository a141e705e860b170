package ui

import (
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"pooldeck/keymap"
	"pooldeck/ui/layout"
	"pooldeck/ui/screen"
	"pooldeck/ui/text"
)

// mouse is whether the dashboard takes the mouse from the terminal, and the latest click.
type mouse struct {
	isTaken   bool
	clickedAt text.Point
	clickedOn screen.Screen
	clicked   time.Time
}

// mode never asks for movement without a button, so a mouse that is only passing by costs nothing.
func (m mouse) mode() tea.MouseMode {
	if m.isTaken {
		return tea.MouseModeCellMotion
	}
	return tea.MouseModeNone
}

// isUnusedMouse reports whether a message is a drag, a release or another button, none of which change anything.
func isUnusedMouse(msg tea.Msg) bool {
	switch msg := msg.(type) {
	case tea.MouseClickMsg:
		return msg.Button != tea.MouseLeft
	case tea.MouseWheelMsg:
		return msg.Button != tea.MouseWheelUp && msg.Button != tea.MouseWheelDown
	case tea.MouseMotionMsg, tea.MouseReleaseMsg:
		return true
	}
	return false
}

func (r *Root) toggleMouse() {
	r.mouse.isTaken = !r.mouse.isTaken
	if r.mouse.isTaken {
		r.say(text.Good, "The mouse scrolls and clicks; "+r.keyFor(keymap.Mouse)+" frees it for selecting text.")
	} else {
		r.say(text.Good, "The mouse is free for selecting text; "+r.keyFor(keymap.Mouse)+" takes it back.")
	}
}

// click goes to the part of the top screen that is under it. A confirmation has no such part: it takes only keys.
func (r *Root) click(at text.Point) {
	const doubleClickTime = 400 * time.Millisecond
	if !r.mouse.isTaken {
		return
	}
	top, last := r.Top(), r.mouse
	isDouble := at == last.clickedAt && top == last.clickedOn && r.state.Now.Sub(last.clicked) < doubleClickTime
	r.mouse = mouse{isTaken: true}
	if !isDouble {
		r.mouse = mouse{isTaken: true, clickedAt: at, clickedOn: top, clicked: r.state.Now}
	}
	if slices.Contains(top.Scopes(), keymap.Confirm) {
		r.say(text.Dim, "A confirmation takes only keys: "+r.keyFor(keymap.NextButton)+" chooses, "+
			r.keyFor(keymap.Choose)+" confirms.")
		return
	}
	r.layout() // text that was held may just have been handed over
	requests, _ := r.draw().Click(layout.Click{Point: at, IsDouble: isDouble})
	if !r.awaitsEnter() {
		r.stopIgnoringTyping()
	}
	r.apply(screen.Ask(requests...), top)
}

// wheel goes to the part that is under it, if that takes it, and otherwise moves as the keys do.
func (r *Root) wheel(msg tea.MouseWheelMsg) {
	const rowsANotch = 3
	if !r.mouse.isTaken {
		return
	}
	rows, move, scroll := rowsANotch, keymap.Down, keymap.ScrollDown
	if msg.Button == tea.MouseWheelUp {
		rows, move, scroll = -rowsANotch, keymap.Up, keymap.ScrollUp
	}
	top := r.Top()
	r.layout() // as for a click
	taken := r.draw().Wheel(text.Point{X: msg.X, Y: msg.Y}, rows)
	switch {
	case taken:
		return
	case slices.Contains(top.Scopes(), keymap.Confirm):
		move = scroll
	case !slices.Contains(top.Scopes(), keymap.Move):
		return
	}
	for range rowsANotch {
		r.send(top, screen.ActionMsg{Action: move})
	}
}
