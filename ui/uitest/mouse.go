package uitest

import (
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
)

// find is where a phrase first stands on screen.
func (d *Dashboard) find(phrase string) (x, y int) {
	d.T.Helper()
	for y, row := range strings.Split(d.Sees(phrase).Frame(), "\n") {
		if before, _, found := strings.Cut(row, phrase); found {
			return ansi.StringWidth(before), y
		}
	}
	return 0, 0
}

// ClickAt presses and releases the left button on a cell.
func (d *Dashboard) ClickAt(x, y int) *Dashboard {
	at := tea.Mouse{X: x, Y: y, Button: tea.MouseLeft}
	return d.Send(tea.MouseClickMsg(at)).Send(tea.MouseReleaseMsg(at))
}

// Click clicks on a phrase, and waits until the next click would not be a double one.
func (d *Dashboard) Click(phrase string) *Dashboard {
	d.T.Helper()
	return d.ClickAt(d.find(phrase)).Wait(time.Second)
}

// DoubleClick clicks twice where a phrase stands.
func (d *Dashboard) DoubleClick(phrase string) *Dashboard {
	d.T.Helper()
	x, y := d.find(phrase)
	return d.ClickAt(x, y).ClickAt(x, y)
}

// Wheel turns the wheel over a phrase: down some notches, or up for a negative number.
func (d *Dashboard) Wheel(phrase string, notches int) *Dashboard {
	d.T.Helper()
	x, y := d.find(phrase)
	button := tea.MouseWheelDown
	if notches < 0 {
		button, notches = tea.MouseWheelUp, -notches
	}
	for range notches {
		d.Send(tea.MouseWheelMsg{X: x, Y: y, Button: button})
	}
	return d
}
