package editor

import (
	tea "charm.land/bubbletea/v2"

	"pooldeck/keymap"
	"pooldeck/model"
	"pooldeck/ui/layout"
	"pooldeck/ui/screen"
	"pooldeck/ui/text"
)

// waitingDialog stays up around the editor's run, so that keys typed for the editor are not taken for commands.
type waitingDialog struct {
	pool *model.Pool
	area layout.Area
}

func (*waitingDialog) Scopes() []keymap.Scope { return nil }

func (*waitingDialog) Hints() []keymap.Action { return nil }

func (*waitingDialog) Takes(screen.KeyMsg) bool { return true }

func (*waitingDialog) DialogWidth(available int) int { return min(available, 70) }

func (d *waitingDialog) Update(msg tea.Msg) screen.Reply {
	switch msg := msg.(type) {
	case screen.KeyMsg:
		if msg.Name == "esc" {
			return screen.Close()
		}
	case screen.LayoutMsg:
		d.area = msg.Area
	}
	return screen.Reply{}
}

func (d *waitingDialog) View() layout.Box {
	return d.area.Lines(text.Of(text.Heading, "Editing "+d.pool.Short()), nil, text.Of(text.Dim, "Waiting for the editor…"))
}
