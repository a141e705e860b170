package screen

import (
	"fmt"
	"log/slog"

	"pooldeck/keymap"
	"pooldeck/model"
	"pooldeck/model/journal"
	"pooldeck/model/plan"
	"pooldeck/model/settings"
	"pooldeck/ui/text"
)

// OpenMsg puts a screen on top.
type OpenMsg struct{ Screen Screen }

// LogAttrs names the screen's type.
func (m OpenMsg) LogAttrs() []slog.Attr {
	return []slog.Attr{slog.String("screen", fmt.Sprintf("%T", m.Screen))}
}

// CloseMsg closes a screen and any above it. Without a Screen it closes the one that asks.
type CloseMsg struct{ Screen Screen }

// PoolGoneMsg closes the screen that asks, and says why, unless that would also close a form or a dialog above it.
type PoolGoneMsg struct{ Pool *model.Pool }

// DoMsg does an action as if its key had been pressed.
type DoMsg struct{ Action keymap.Action }

// ShowPoolMsg opens a pool's details.
type ShowPoolMsg struct{ Pool *model.Pool }

// EditMsg opens the form for a pool, with some edits already typed in.
type EditMsg struct {
	Pool  *model.Pool
	Edits []settings.Edit
}

// CreateMsg opens the form for a new pool. A template without a name came from a file.
type CreateMsg struct{ Template *model.Pool }

// MigrateMsg asks where a pool's pods should go. A new pool starts with the edits.
type MigrateMsg struct {
	Pool   *model.Pool
	Edits  []settings.Edit
	Delete bool
}

// ShowBatchMsg opens the screen of a batch, a migration or a drain.
type ShowBatchMsg struct{ ID string }

// ContinueBatchMsg opens the confirmation for what is left of one that stopped.
type ContinueBatchMsg struct{ Status journal.Status }

// ConfirmMsg opens the confirmation, the only way to a write.
type ConfirmMsg struct {
	Title  string
	Intent plan.Intent
	// From comes back in a SentMsg. It may be zero.
	From ID
}

// LogAttrs names the kind of write.
func (m ConfirmMsg) LogAttrs() []slog.Attr {
	return []slog.Attr{slog.String("intent", fmt.Sprintf("%T", m.Intent))}
}

// MarkMsg marks or unmarks pools.
type MarkMsg struct {
	Pools  []*model.Pool
	Marked bool
}

// ClearMarksMsg unmarks every pool.
type ClearMarksMsg struct{}

// RefreshMsg reads a source again now, or all of them for the zero ID.
type RefreshMsg struct{ Source model.SourceID }

// SayMsg flashes a message in the footer.
type SayMsg struct {
	Role text.Role
	Text string
}

// RefuseMsg says why a key did not open its form or dialog. Text typed ahead for that is then dropped.
type RefuseMsg struct{ Reason string }

// AlertMsg keeps bad news in view until it is dismissed.
type AlertMsg struct{ Text string }

// AnnounceMsg rings the bell and raises a desktop notification.
type AnnounceMsg struct{ Text string }

// CopyMsg puts text on the operator's clipboard. What says what it is.
type CopyMsg struct{ What, Content string }
