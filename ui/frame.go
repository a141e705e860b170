package ui

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"pooldeck/ui/layout"
	"pooldeck/ui/screen"
)

// frame is where everything goes on the terminal. layout works it out, and View only reads it.
type frame struct {
	width, height int
	head, foot    layout.Box
	hints         layout.HintBar
	// body is the room between them.
	body layout.Area
	// dialogWidth is zero unless the top screen floats. overList is set when the fleet list shows around it.
	dialogWidth int
	overList    bool
	// frozen is the whole view, while keys arrive that change nothing in it.
	frozen *tea.View
}

// layout shares out the terminal, and tells the visible screens what they have.
func (r *Root) layout() {
	const narrowestDialog, lowestBody = 20, 10
	f := &r.frame
	f.frozen = nil
	area := layout.Area{Width: f.width, Height: f.height, Theme: r.appearance.theme}
	banners := area.Lines(append(r.header.Banners(r.alerts, f.width), r.batchBanner(area)...)...).AtMost(f.height / 4)
	f.head = layout.Stack(area.Lines(r.header.Line(f.width)), banners)
	f.foot = r.footer(area).AtMost(max(f.height/4, 1))
	f.body = area.Without(f.head, f.foot)

	available := f.width - layout.DialogFrameWidth
	f.dialogWidth = dialogWidth(r.Top(), available)
	if f.dialogWidth <= narrowestDialog || f.body.Height <= lowestBody {
		f.dialogWidth = 0
		r.send(r.Top(), screen.LayoutMsg{Area: f.body})
		return
	}
	// Scraps of a form, or of anything around a dialog as wide as the screen, would read as part of the plan.
	isWholeScreen := func(open screen.Screen) bool { return dialogWidth(open, available) == 0 }
	f.overList = !slices.ContainsFunc(r.stack[1:], isWholeScreen) && f.dialogWidth < available
	if f.overList {
		r.send(r.list, screen.LayoutMsg{Area: f.body})
	}
	inside := f.body.WithWidth(f.dialogWidth).WithHeight(f.body.Height - layout.DialogFrameHeight)
	r.send(r.Top(), screen.LayoutMsg{Area: inside})
}

func dialogWidth(s screen.Screen, available int) int {
	if dialog, ok := s.(screen.Dialog); ok {
		return dialog.DialogWidth(available)
	}
	return 0
}

// freezeFrame keeps the view until the next layout.
func (r *Root) freezeFrame() {
	if r.frame.frozen == nil {
		r.layout()
		r.frame.frozen = new(r.View())
	}
}

// draw is the whole terminal. It changes nothing.
func (r *Root) draw() layout.Box {
	f := &r.frame
	body := r.Top().View()
	if f.dialogWidth > 0 {
		var backdrop layout.Box
		if f.overList {
			backdrop = r.list.View()
		}
		body = f.body.Float(backdrop, body, f.dialogWidth)
	}
	return layout.Stack(f.head, body.Fit(f.body.Height), f.foot).Fit(f.height)
}

// View draws the frame. It changes nothing.
func (r *Root) View() tea.View {
	f := &r.frame
	if f.frozen != nil {
		return *f.frozen
	}
	whole := r.draw()
	view := tea.NewView(whole.String())
	view.MouseMode = r.mouse.mode()
	view.AltScreen = true
	view.WindowTitle = r.appearance.theme.Glyphs(r.title())
	if at := whole.Cursor(); at != nil && at.X >= 0 && at.X < f.width {
		view.Cursor = tea.NewCursor(at.X, at.Y)
	}
	return view
}
