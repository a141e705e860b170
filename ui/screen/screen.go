// Package screen is what the screens share: the session, their stack, and the backend that they talk to.
package screen

import (
	"context"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"pooldeck/keymap"
	"pooldeck/model"
	"pooldeck/model/audit"
	"pooldeck/model/query"
	"pooldeck/model/safetext"
	"pooldeck/ui/text"
)

// Screen is one layer of the dashboard. Only the top one gets keys.
type Screen interface {
	// Scopes are those whose actions the screen takes now.
	Scopes() []keymap.Scope
	// Act does an action and reports whether it was the screen's to do.
	Act(action keymap.Action) bool
	Draw(width, height int) text.Block
	// Hints are the actions to name in the footer.
	Hints() []keymap.Action
}

// Typist is a screen that sometimes takes keys as text.
type Typist interface {
	// Type is offered each key press and paste before any action, and reports whether it took it.
	Type(msg tea.Msg) bool
}

// Follower is a screen that keeps something derived from the fleet.
type Follower interface {
	FleetChanged()
}

// Pointer is a screen with a pool under its cursor, which may be nil.
type Pointer interface {
	Selected() *model.Pool
}

// Dialog is a screen that floats over the one below.
type Dialog interface {
	// Width is that of its content, or zero while it wants the whole screen.
	Width(available int) int
}

// Closer is a screen with work to stop when it goes.
type Closer interface {
	Close()
}

// Then is the end of background work. It runs on the event loop, where it may touch screens.
type Then func()

// Notice is a line of news in the footer or, when it is bad, under the header.
type Notice struct {
	Role  text.Role
	Text  string
	Since time.Time
	// Refusal is set when the notice stands in for an input that did not open.
	Refusal bool
}

// Session is the state that every screen can see. Only the event loop touches it.
type Session struct {
	Backend  Backend
	Keys     *keymap.Map
	Catalog  *query.Catalog
	Silences []audit.Silence
	// Context ends with the program. Send delivers a message from any goroutine.
	Context context.Context
	Send    func(tea.Msg)

	Fleet *model.Fleet
	Now   time.Time
	Marks map[model.Key]bool
	// Flash fades; Alerts stay until they are dismissed.
	Flash  Notice
	Alerts []Notice
	Runs   []*Run

	stack    []Screen
	commands []tea.Cmd
}

// Push opens a screen. It takes effect at once, so the very next key goes to it.
func (s *Session) Push(next Screen) { s.stack = append(s.stack, next) }

// Pop closes a screen and any above it. The first screen stays.
func (s *Session) Pop(screen Screen) {
	i := slices.Index(s.stack, screen)
	if i < 1 {
		return
	}
	for _, closing := range s.stack[i:] {
		if closer, ok := closing.(Closer); ok {
			closer.Close()
		}
	}
	s.stack = slices.Delete(s.stack, i, len(s.stack))
}

// Stack is the open screens, the top one last.
func (s *Session) Stack() []Screen { return s.stack }

// Top is the screen that gets keys.
func (s *Session) Top() Screen { return s.stack[len(s.stack)-1] }

// Showing reports whether a screen is still open, so that a late reply can be dropped.
func (s *Session) Showing(screen Screen) bool { return slices.Contains(s.stack, screen) }

// Do queues a command.
func (s *Session) Do(command tea.Cmd) { s.commands = append(s.commands, command) }

// Go runs work off the event loop, and what it returns on it.
func (s *Session) Go(work func() Then) { s.Do(func() tea.Msg { return work() }) }

// After runs then on the event loop after a delay.
func (s *Session) After(delay time.Duration, then Then) {
	s.Do(tea.Tick(delay, func(time.Time) tea.Msg { return then }))
}

// Drain hands over the queued commands.
func (s *Session) Drain() tea.Cmd {
	commands := s.commands
	s.commands = nil
	return tea.Batch(commands...)
}

// Say flashes a message in the footer.
func (s *Session) Say(role text.Role, message string) {
	s.Flash = Notice{Role: role, Text: message, Since: s.Now}
}

// Refuse says why a key did not open its form or dialog. Text typed ahead for that is then dropped.
func (s *Session) Refuse(reason string) {
	s.Flash = Notice{Role: text.Warn, Text: reason, Since: s.Now, Refusal: true}
}

// Alert keeps bad news in view until it is dismissed.
func (s *Session) Alert(message string) {
	const most = 20
	s.Alerts = append(s.Alerts[max(len(s.Alerts)+1-most, 0):], Notice{Role: text.Bad, Text: message, Since: s.Now})
}

// Announce rings the bell and raises a desktop notification.
func (s *Session) Announce(message string) {
	const longest = 200
	// tea.Notify stays silent unless it recognises the terminal, which over SSH it seldom can.
	s.Do(tea.Raw("\a" + ansi.Notify("pooldeck: "+ansi.Truncate(safetext.Clean(message), longest, "..."))))
}

// Copy uses OSC 52, which reaches the operator's own clipboard over SSH.
func (s *Session) Copy(what, content string) {
	const most = 64 << 10 // terminals drop longer sequences without a word
	if len(content) > most {
		s.Say(text.Warn, "The "+what+" is too long for the terminal's clipboard.")
		return
	}
	s.Do(tea.SetClipboard(content))
	s.Say(text.Good, "Copied the "+what+": "+content)
}

// Marked lists the marked pools, in address order.
func (s *Session) Marked() []*model.Pool {
	return slices.DeleteFunc(slices.Clone(s.Fleet.Pools), func(pool *model.Pool) bool { return !s.Marks[pool.Key] })
}
