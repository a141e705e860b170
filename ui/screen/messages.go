package screen

import (
	"log/slog"

	tea "charm.land/bubbletea/v2"

	"pooldeck/keymap"
	"pooldeck/ui/layout"
)

// Loggable is a message with fields that --debug may log. Of any other, only the type is logged.
// Attributes must hold no secret, no pool's JSON, and nothing that was typed or pasted.
type Loggable interface {
	LogAttrs() []slog.Attr
}

// OpenedMsg is a screen's first message.
type OpenedMsg struct{}

// ClosedMsg is its last.
type ClosedMsg struct{}

// LayoutMsg goes to the visible screens after every other message, and so before every View.
// It is where a screen works out its window, its column widths and whatever else depends on its size.
type LayoutMsg struct{ Area layout.Area }

// BatchesMsg says that Shared has newer batches.
type BatchesMsg struct{}

// FleetMsg tells every open screen that Shared has a newer fleet.
type FleetMsg struct{}

// ActionMsg is a key, by its meaning on the top screen.
type ActionMsg struct{ Action keymap.Action }

// LogAttrs names the action.
func (m ActionMsg) LogAttrs() []slog.Attr {
	return []slog.Attr{slog.String("action", string(m.Action))}
}

// KeyMsg is a key or a paste for a TextInput.
type KeyMsg struct {
	// Name is the key's name in the key map. It is empty for a paste.
	Name string
	// Text is what the key or the paste would insert.
	Text string
	// Press is the key as Bubble Tea gave it.
	Press tea.KeyPressMsg
	// Action is what the key does while a filter is typed, and History is the top screen's earlier filters.
	Action  keymap.Action
	History *History
}

// IsPaste reports whether the message is a piece of text rather than one key.
func (m KeyMsg) IsPaste() bool { return m.Name == "" }

// IsText reports whether the message inserts text rather than giving a command.
func (m KeyMsg) IsText() bool { return m.IsPaste() || m.Text != "" }

// SentMsg tells the screen that asked for a confirmation that its write is on its way.
type SentMsg struct{ From ID }
