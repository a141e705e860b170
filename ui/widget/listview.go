package widget

import (
	tea "charm.land/bubbletea/v2"

	"pooldeck/keymap"
	"pooldeck/ui/layout"
	"pooldeck/ui/screen"
	"pooldeck/ui/text"
)

// AnyHeight is the row height of a list whose rows each take the lines that they need.
const AnyHeight = 0

// Layout gives the rows what the title, the filter and the details leave of the area.
func (l *List[T]) Layout(area layout.Area, title []text.Line, details layout.Box) {
	filter := l.filter.View(len(l.shown), len(l.all), area.Width)
	l.head = layout.Stack(area.Lines(title...), area.Block(filter))
	l.details = details
	l.rowArea = area.Without(l.head, details)
	if l.rowHeight != AnyHeight {
		l.cursor.Layout(len(l.shown), max(l.rowArea.Height/l.rowHeight, 1))
		return
	}
	l.cursor.LayoutUneven(len(l.shown), l.rowArea.Height, l.heightOf)
}

func (l *List[T]) heightOf(index int) int { return len(l.items.Row(l.shown[index], l.rowArea)) }

// View draws the page. Its rows take clicks.
func (l *List[T]) View() layout.Box {
	var lines []text.Line
	from, to := l.cursor.Window()
	for i := from; i < to; i++ {
		row := l.items.Row(l.shown[i], l.rowArea)
		lines = append(lines, l.cursor.Row(i, row[0], l.rowArea.Width))
		lines = append(lines, row[1:]...)
	}
	rows := l.rowArea.Lines(lines...).OnClick(l.click)
	return layout.Stack(l.head, rows.Fit(l.rowArea.Height), l.details)
}

// click selects a row. A double click opens it.
func (l *List[T]) click(click layout.Click) []tea.Msg {
	from, to := l.cursor.Window()
	below := 0
	for i := from; i < to; i++ {
		below += l.heightOf(i)
		if click.Y < below {
			l.cursor.Index = i
			break
		}
	}
	if click.IsDouble && l.filter.input == nil {
		return []tea.Msg{screen.DoMsg{Action: keymap.Open}}
	}
	return nil
}
