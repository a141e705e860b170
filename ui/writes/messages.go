package writes

import (
	"log/slog"

	"pooldeck/model/journal"
	"pooldeck/model/plan"
	"pooldeck/ui/screen"
)

// StartMsg asks for a write. The screen that asks picks the ID, and so knows the news that is its own.
type StartMsg struct {
	Run     screen.ID
	Review  *plan.Review
	Consent plan.Consent
}

// LogAttrs gives the size of the write.
func (m StartMsg) LogAttrs() []slog.Attr {
	return []slog.Attr{slog.Int64("run", int64(m.Run)), slog.Int("pools", len(m.Review.Pools))}
}

// ProgressMsg is news of a write under way.
type ProgressMsg struct {
	Run      screen.ID
	Progress plan.Progress
}

// LogAttrs names the run.
func (m ProgressMsg) LogAttrs() []slog.Attr { return []slog.Attr{slog.Int64("run", int64(m.Run))} }

// EndedMsg is a write's last message.
type EndedMsg struct {
	Run    screen.ID
	Result journal.Entry
}

// LogAttrs gives the outcome, and where the journal has more.
func (m EndedMsg) LogAttrs() []slog.Attr {
	return []slog.Attr{
		slog.Int64("run", int64(m.Run)),
		slog.String("entry", m.Result.ID),
		slog.String("outcome", string(m.Result.Result)),
	}
}
