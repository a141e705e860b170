package screen

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"pooldeck/ui/text"
)

// Reply is what a screen wants done after a message. The zero value is nothing.
type Reply struct {
	// Cmd runs off the event loop. It may do I/O, and must not touch any screen.
	Cmd tea.Cmd
	// Requests are handled by the root at once and in order. A command's message could arrive after the next key,
	// and text typed ahead for a new screen would then run as commands on the old one.
	Requests []tea.Msg
	// Passed is set when the screen has no use for an action, so that the root may have.
	Passed bool
}

// Pass leaves an action to the root.
func Pass() Reply { return Reply{Passed: true} }

// PassUnless leaves an action to the root if the screen did not use it.
func PassUnless(used bool) Reply { return Reply{Passed: !used} }

// Run asks for commands to be run.
func Run(commands ...tea.Cmd) Reply { return Reply{Cmd: tea.Batch(commands...)} }

// Ask makes requests of the root.
func Ask(requests ...tea.Msg) Reply { return Reply{Requests: requests} }

// Say asks for a message to be flashed in the footer.
func Say(role text.Role, message string) Reply { return Ask(SayMsg{Role: role, Text: message}) }

// Close asks for the screen to be closed.
func Close() Reply { return Ask(CloseMsg{}) }

// And is both replies, in order.
func (r Reply) And(next Reply) Reply {
	return Reply{
		Cmd:      tea.Batch(r.Cmd, next.Cmd),
		Requests: slices.Concat(r.Requests, next.Requests),
		Passed:   r.Passed || next.Passed,
	}
}
