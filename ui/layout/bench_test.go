package layout_test

import (
	"slices"
	"testing"

	"charm.land/lipgloss/v2"
	"charm.land/lipgloss/v2/table"

	"pooldeck/ui/layout"
	"pooldeck/ui/text"
	"pooldeck/ui/theme"
)

// BenchmarkByHand sets each part that is drawn by hand beside the library's way, for a 160x48 fleet screen.
func BenchmarkByHand(b *testing.B) {
	const listWidth, paneWidth, cellWidth = 105, 54, 14
	area := layout.Area{Width: 160, Height: 46, Theme: theme.Dark}
	pane := area.WithWidth(paneWidth)
	cells := []string{"checkout", "shop-sg", "north", "● RUNNING", "11/12", "1-20", "1.33.4"}
	row := func() text.Line {
		var line text.Line
		for _, cell := range cells {
			line = line.Join(text.Of(text.Good, cell).Fit(cellWidth))
		}
		return line
	}
	list := slices.Repeat([]text.Line{row()}, area.Height)
	facts := slices.Repeat([]text.Line{text.Of(text.Dim, "Machine     ").Add(text.Plain, "standard-4, 4 CPU 16Gi")}, 22)
	body := area.Splice(text.Block{Lines: list}, listWidth, text.Dim, pane.Lines(facts...))
	header := area.Lines(facts[0])

	measure := func(name string, draw func() string) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				draw()
			}
		})
	}
	measure("rows/hand", func() string {
		lines := make([]text.Line, area.Height)
		for i := range lines {
			lines[i] = row()
		}
		return area.Lines(lines...).String()
	})
	measure("rows/table", func() string {
		style := theme.Dark.Style(text.Good).Width(cellWidth)
		rows := slices.Repeat([][]string{cells}, area.Height)
		return table.New().Rows(rows...).StyleFunc(func(int, int) lipgloss.Style { return style }).Render()
	})
	measure("beside/hand", func() string {
		return area.Splice(text.Block{Lines: list}, listWidth, text.Dim, pane.Lines(facts...)).String()
	})
	measure("beside/join", func() string { return area.Beside(area.Lines(list...), listWidth, pane.Lines(facts...)).String() })
	measure("pane/hand", func() string { return pane.Excerpt(facts, 0).String() })
	measure("pane/viewport", func() string {
		var pager layout.Pager
		pager.SetLines(pane, facts)
		return pager.View().String()
	})
	measure("stack/hand", func() string { return layout.Stack(header, body, header).String() })
	measure("stack/join", func() string {
		return lipgloss.JoinVertical(lipgloss.Left, header.String(), body.String(), header.String())
	})
}
