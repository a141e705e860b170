package detail

import (
	"context"

	tea "charm.land/bubbletea/v2"

	"pooldeck/keymap"
	"pooldeck/model"
	"pooldeck/ui/layout"
	"pooldeck/ui/screen"
)

// Screen is the pane by itself, opened from another screen than the fleet list.
type Screen struct{ *Pane }

// New shows a pool.
func New(ctx context.Context, shared screen.Shared, reader Reader, pool *model.Pool) *Screen {
	pane := NewPane(ctx, shared, reader)
	pane.Show(pool, true)
	return &Screen{pane}
}

// Scopes are those of a pool.
func (*Screen) Scopes() []keymap.Scope {
	return []keymap.Scope{keymap.Global, keymap.Move, keymap.Pool, keymap.Detail}
}

// Viewed is the pool shown.
func (s *Screen) Viewed() *model.Pool { return s.pool }

// View is the pane, taking clicks.
func (s *Screen) View() layout.Box {
	return s.Pane.View().OnClick(func(click layout.Click) []tea.Msg {
		s.ClickAt(click.Point)
		return nil
	})
}

// Update follows the pool, and closes when it is gone.
func (s *Screen) Update(msg tea.Msg) screen.Reply {
	s.jump(msg)
	if _, ok := msg.(screen.FleetMsg); !ok {
		return s.Pane.Update(msg)
	}
	latest := s.shared.Fleet().Find(s.pool.Key)
	if latest == nil {
		return screen.Ask(screen.PoolGoneMsg{Pool: s.pool})
	}
	s.Show(latest, true)
	return screen.Reply{}
}
