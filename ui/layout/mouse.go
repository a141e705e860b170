package layout

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"pooldeck/ui/text"
)

// Click is a press of the left button, at a position within the box that takes it.
type Click struct {
	text.Point
	IsDouble bool
}

// region is a part of a box that takes the mouse. It has one of the two handlers.
type region struct {
	// A width of zero reaches to the right edge.
	left, top, width, height int

	click func(Click) []tea.Msg
	wheel func(at text.Point, rows int)
}

// OnClick makes a copy of the box take clicks, wherever it is then placed. The root calls the handler during
// its Update and grants the requests that it returns, so the handler may change its screen.
func (b Box) OnClick(handler func(Click) []tea.Msg) Box {
	b.regions = append(slices.Clip(b.regions), region{height: b.Height(), click: handler})
	return b
}

// OnWheel is OnClick for the wheel, where moving up and down as the keys do is not enough. Rows are negative for up.
func (b Box) OnWheel(handler func(at text.Point, rows int)) Box {
	b.regions = append(slices.Clip(b.regions), region{height: b.Height(), wheel: handler})
	return b
}

// Click hands a click to the innermost part that takes it, and reports whether there is one.
func (b Box) Click(click Click) (requests []tea.Msg, taken bool) {
	for _, region := range b.regions {
		at, isInside := region.locate(click.Point)
		if isInside && region.click != nil {
			return region.click(Click{Point: at, IsDouble: click.IsDouble}), true
		}
	}
	return nil, false
}

// Wheel is Click for the wheel.
func (b Box) Wheel(pointer text.Point, rows int) (taken bool) {
	for _, region := range b.regions {
		at, isInside := region.locate(pointer)
		if isInside && region.wheel != nil {
			region.wheel(at, rows)
			return true
		}
	}
	return false
}

func (r region) locate(point text.Point) (at text.Point, isInside bool) {
	at = text.Point{X: point.X - r.left, Y: point.Y - r.top}
	isInRows := at.Y >= 0 && at.Y < r.height
	isInColumns := at.X >= 0 && (r.width == 0 || at.X < r.width)
	return at, isInRows && isInColumns
}

// regionsAt are the box's regions once it has been placed, and held to a width unless that is zero.
func (b Box) regionsAt(x, y, width int) []region {
	placed := slices.Clone(b.regions)
	for i := range placed {
		region := &placed[i]
		if region.width == 0 && width > 0 {
			region.width = width - region.left
		}
		region.left += x
		region.top += y
	}
	return placed
}

// regionsAbove are the box's regions once it has been cut to a height.
func (b Box) regionsAbove(height int) []region {
	cut := slices.Clone(b.regions)
	for i := range cut {
		cut[i].height = min(cut[i].height, height-cut[i].top)
	}
	return cut
}
