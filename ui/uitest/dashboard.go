// Package uitest runs the dashboard on hand-built pools, with no terminal and no network.
// The clock is testing/synctest's: it starts at midnight UTC on 2000-01-01, and moves only in Wait.
package uitest

import (
	"context"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	tea "charm.land/bubbletea/v2"

	"pooldeck/keymap"
	"pooldeck/model"
	"pooldeck/ui"
)

// Screens show local times, and frames must not depend on where the tests run.
func init() { time.Local = time.UTC }

// Dashboard stands in for Bubble Tea's event loop. Each of its methods returns once all commands have ended or are waiting.
type Dashboard struct {
	T     *testing.T
	Root  *ui.Root
	Cloud *Cloud
	// Seen holds every message that a command has produced.
	Seen []tea.Msg
	// Draws says whether View is called after each message, as Bubble Tea calls it.
	Draws bool
	// Presses counts the actions that were pressed, and so leaves out typed values and names.
	Presses int

	ctx           context.Context
	messages      chan tea.Msg
	width, height int
}

// Run opens the dashboard at 80x24, with the fleet still to come. Setup may change the options first.
func Run(t *testing.T, test func(*Dashboard), setup ...func(*ui.Options)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		cloud := NewCloud()
		options := cloud.Options()
		for _, change := range setup {
			change(&options)
		}
		d := &Dashboard{T: t, Root: ui.New(ctx, options), Cloud: cloud, Draws: true, ctx: ctx, messages: make(chan tea.Msg)}
		defer func() {
			cancel()
			d.Root.Close()
			time.Sleep(time.Minute) // the timers must fire before the test can end
		}()
		test(d.Resize(80, 24).Wait(100 * time.Millisecond))
	})
}

// Send gives the dashboard a message, and all that follow from it at once.
func (d *Dashboard) Send(msg tea.Msg) *Dashboard {
	d.update(msg)
	return d.Settle()
}

func (d *Dashboard) update(msg tea.Msg) {
	_, command := d.Root.Update(msg)
	if d.Draws {
		d.Root.View()
	}
	d.start(command)
}

// start runs one command at a time, so that their messages come in the same order in every run.
func (d *Dashboard) start(command tea.Cmd) {
	if command == nil {
		return
	}
	go func() {
		msg := command()
		select {
		case d.messages <- msg:
		case <-d.ctx.Done():
		}
	}()
	synctest.Wait()
}

// Settle takes the messages that are ready.
func (d *Dashboard) Settle() *Dashboard {
	for {
		synctest.Wait()
		select {
		case msg := <-d.messages:
			d.receive(msg)
		default:
			return d
		}
	}
}

func (d *Dashboard) receive(msg tea.Msg) {
	switch msg := msg.(type) {
	case nil:
	case tea.BatchMsg:
		for _, command := range msg {
			d.start(command)
		}
	default:
		d.Seen = append(d.Seen, msg)
		d.update(msg)
	}
}

// Wait lets time pass.
func (d *Dashboard) Wait(length time.Duration) *Dashboard {
	over := time.After(length)
	for {
		select {
		case msg := <-d.messages:
			d.receive(msg)
		case <-over:
			return d.Settle()
		}
	}
}

// Rest waits for long enough that a confirmation shows its plan.
func (d *Dashboard) Rest() *Dashboard { return d.Wait(2 * time.Second) }

// Show delivers a snapshot.
func (d *Dashboard) Show(fleet *model.Fleet) *Dashboard {
	d.Cloud.Snapshots <- fleet
	return d.Settle()
}

// Resize changes the terminal's size.
func (d *Dashboard) Resize(width, height int) *Dashboard {
	d.width, d.height = width, height
	return d.Send(tea.WindowSizeMsg{Width: width, Height: height})
}

// Press presses each action's first key.
func (d *Dashboard) Press(actions ...keymap.Action) *Dashboard {
	for _, action := range actions {
		d.Presses++
		d.Send(Key(keymap.Default().Key(action)))
	}
	return d
}

// Type presses a key for each character. A newline is enter.
func (d *Dashboard) Type(text string) *Dashboard {
	for _, character := range text {
		name := string(character)
		if character == '\n' {
			name = "enter"
		}
		d.Send(Key(name))
	}
	return d
}

// Set types a value into one of the form's fields.
func (d *Dashboard) Set(key, value string) *Dashboard {
	return d.Press(keymap.FindField).Type(key + "\n" + value)
}

var namedKeys = map[string]rune{
	"enter": tea.KeyEnter, "esc": tea.KeyEscape, "tab": tea.KeyTab, "backspace": tea.KeyBackspace,
	"up": tea.KeyUp, "down": tea.KeyDown, "left": tea.KeyLeft, "right": tea.KeyRight,
	"home": tea.KeyHome, "end": tea.KeyEnd, "pgup": tea.KeyPgUp, "pgdown": tea.KeyPgDown,
}

// Key is the press of a key, by its name in the key map.
func Key(name string) tea.KeyPressMsg {
	if rest, ok := strings.CutPrefix(name, "ctrl+"); ok {
		return tea.KeyPressMsg{Code: Key(rest).Code, Mod: tea.ModCtrl}
	}
	if rest, ok := strings.CutPrefix(name, "shift+"); ok {
		return tea.KeyPressMsg{Code: Key(rest).Code, Mod: tea.ModShift}
	}
	if code, ok := namedKeys[name]; ok {
		return tea.KeyPressMsg{Code: code}
	}
	if name == "space" {
		name = " "
	}
	return tea.KeyPressMsg{Code: []rune(name)[0], Text: name}
}
