package form

import (
	"slices"

	"pooldeck/keymap"
	"pooldeck/model/words"
	"pooldeck/ui/layout"
	"pooldeck/ui/text"
	"pooldeck/ui/widget"
)

const (
	sideBySideFrom = 130
	titleHeight    = 1
)

func (f *Form) layout(area layout.Area) {
	const tallestPanel, widestFields, widestKey = 9, 100, 46
	f.area = area
	body := area.WithHeight(area.Height - titleHeight)
	switch {
	case f.compact:
		f.fieldArea = area.WithHeight(len(f.fields))
	case area.Width >= sideBySideFrom:
		f.fieldArea = body.WithWidth(min(area.Width*3/5, widestFields))
	default:
		// The panel keeps one height, so that the fields do not jump as findings come and go.
		f.fieldArea = body.WithHeight(body.Height - min(tallestPanel, body.Height/2))
	}

	f.rows = nil
	for _, section := range f.sections {
		f.rows = append(f.rows, f.rowsOf(section)...)
	}
	f.keyWidth = 0
	for _, line := range f.fields {
		f.keyWidth = max(f.keyWidth, min(text.Width(label(line))+2, f.fieldArea.Width*3/5, widestKey))
	}
	f.scroll()
}

// View puts the fields beside, or above, what they would do.
func (f *Form) View() layout.Box {
	fields := f.fieldArea.Block(f.fieldLines()).OnClick(f.click).Fit(f.fieldArea.Height).OnWheel(f.wheel)
	if f.compact {
		return f.dialog(fields)
	}
	title := f.area.Lines(f.titleLine())
	body := f.area.Without(title)
	if f.area.Width >= sideBySideFrom {
		side := body.WithWidth(body.Width - f.fieldArea.Width - 1)
		return layout.Stack(title, body.Beside(fields, f.fieldArea.Width, f.sidePanel(side)))
	}
	return layout.Stack(title, fields, f.bottomPanel(body.Without(fields)))
}

func (f *Form) titleLine() text.Line {
	changes := words.Plural(f.countChanges(), "change")
	if f.closing {
		return text.Of(text.Alarm, " Press "+f.shared.Key(keymap.CloseForm)+" again to throw away "+changes+". ")
	}
	return text.Of(text.Heading, " "+f.title).Spread(text.Of(text.Accent, changes+" "), f.area.Width)
}

// dialog keeps room for two lines of consequences, so that it does not grow at the first key.
func (f *Form) dialog(fields layout.Box) layout.Box {
	const leastConsequences = 2
	consequences := f.area.Lines(f.consequences(f.area.Width)...)
	advice := text.Indent(gutter, widget.Sentences(text.Dim, f.scaleAdvice(), f.area.Width-gutter))
	return layout.Stack(
		f.area.Lines(text.Of(text.Heading, f.title), nil),
		fields,
		f.area.Lines(advice...),
		f.area.Lines(nil),
		consequences.Fit(max(consequences.Height(), leastConsequences)),
	)
}

func (f *Form) sidePanel(area layout.Area) layout.Box {
	width := area.Width - 2
	lines := slices.Concat(
		f.help(width),
		[]text.Line{nil, text.Of(text.Heading, "Allocatable per node")},
		f.allocatable(width, true),
		[]text.Line{nil},
		f.consequences(width),
	)
	return area.Lines(text.Indent(1, lines)...)
}

// bottomPanel ends with the bars for CPU and memory, if the words leave room for them.
func (f *Form) bottomPanel(area layout.Area) layout.Box {
	const ruleHeight, barsHeight = 1, 2
	width := area.Width - 2
	content := area.Lines(text.Indent(1, append(f.help(width), f.consequences(width)...))...)
	roomForWords := area.Height - ruleHeight - barsHeight
	if content.Height() <= roomForWords {
		bars := f.allocatable(width, false)[:barsHeight]
		content = layout.Stack(content.Fit(roomForWords), area.Lines(text.Indent(1, bars)...))
	}
	return area.Panel(content).Fit(area.Height)
}
