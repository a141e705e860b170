// Package text lays out styled text in terminal cells. Every span is cleaned as it is made,
// so nothing from a cloud or a user can act on the terminal.
package text

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"pooldeck/model/safetext"
)

// Role is what a piece of text is. The theme decides how that looks.
type Role uint8

// The roles.
const (
	Plain Role = iota
	Dim
	Strong
	Accent
	Heading
	Good
	Busy
	Warn
	Bad
	Marked
	Badge
	Alarm
	Inverse
	Roles // how many there are
)

// Span is text in one role.
type Span struct {
	Text     string
	Role     Role
	Selected bool
	width    int
}

// Line is one row of the screen, or part of one. Its methods leave the receiver as it is.
type Line []Span

// Width counts cells.
func Width(text string) int {
	for i := range len(text) {
		if text[i] >= 0x80 {
			return ansi.StringWidth(text)
		}
	}
	return len(text)
}

// Of starts a line.
func Of(role Role, text string) Line { return Line(nil).Add(role, text) }

// Add appends text.
func (l Line) Add(role Role, text string) Line {
	if text == "" {
		return l
	}
	text = safetext.Clean(text)
	return append(l[:len(l):len(l)], Span{Text: text, Role: role, width: Width(text)})
}

// Join appends other lines.
func (l Line) Join(others ...Line) Line {
	l = l[:len(l):len(l)]
	for _, other := range others {
		l = append(l, other...)
	}
	return l
}

// Width counts cells.
func (l Line) Width() (cells int) {
	for _, span := range l {
		cells += span.width
	}
	return cells
}

func (l Line) String() string {
	var plain strings.Builder
	for _, span := range l {
		plain.WriteString(span.Text)
	}
	return plain.String()
}

var blanks = strings.Repeat(" ", 512)

// Space is blank cells.
func Space(cells int) Line {
	switch {
	case cells <= 0:
		return nil
	case cells > len(blanks):
		return Line{{Text: strings.Repeat(" ", cells), width: cells}}
	}
	return Line{{Text: blanks[:cells], width: cells}}
}

// Cut keeps the cells from start up to end. Half of a wide character becomes a blank.
func (l Line) Cut(start, end int) Line {
	var kept Line
	at := 0
	for _, span := range l {
		from, to := max(start-at, 0), min(end-at, span.width)
		if at += span.width; from >= to {
			continue
		}
		if to-from < span.width {
			head := ansi.Truncate(span.Text, to, "")
			skipped := ansi.Truncate(head, from, "")
			gap := 0
			if Width(skipped) < from {
				skipped = ansi.Truncate(head, from+1, "")
				gap = max(Width(skipped)-from, 0)
			}
			span.Text = blanks[:gap] + strings.TrimPrefix(head, skipped)
			span.Text += blanks[:min(max(to-from-Width(span.Text), 0), len(blanks))]
			span.width = to - from
		}
		kept = append(kept, span)
	}
	return kept
}

// Clip shortens a line that is too long, and marks the cut.
func (l Line) Clip(width int) Line {
	if l.Width() <= width {
		return l
	}
	if width <= 0 {
		return nil
	}
	return l.Cut(0, width-1).Add(Dim, "…")
}

// Fit clips or pads to a width.
func (l Line) Fit(width int) Line {
	l = l.Clip(width)
	return l.Join(Space(width - l.Width()))
}

// Spread puts right at the end of the width, if there is room for both.
func (l Line) Spread(right Line, width int) Line {
	if gap := width - l.Width() - right.Width(); gap >= 2 {
		return l.Join(Space(gap), right)
	}
	return l.Clip(width)
}

// Select marks the line as the one under the cursor.
func (l Line) Select() Line {
	selected := make(Line, len(l))
	for i, span := range l {
		span.Selected = true
		selected[i] = span
	}
	return selected
}

// As gives the whole line one role.
func (l Line) As(role Role) Line {
	return Line{{Text: l.String(), Role: role, width: l.Width()}}
}

// Wrap breaks text into lines of a width, after a prefix on the first and as much indent on the rest.
func Wrap(prefix Line, role Role, text string, width int) []Line {
	const longest = 4000 // a 256 KiB annotation would take longer to wrap than a frame lasts
	if len(text) > longest {
		text = strings.ToValidUTF8(text[:longest], "") + "…"
	}
	room := max(width-prefix.Width(), 8)
	if text = safetext.Clean(text); Width(text) <= room {
		return []Line{prefix.Add(role, text)}
	}
	var lines []Line
	for text != "" {
		part := ansi.Truncate(text, room, "")
		// A hyphen is no place to break: it is usually inside a name.
		if end := strings.LastIndexAny(part, " ,"); len(part) < len(text) && text[len(part)] != ' ' && end > 0 {
			part = strings.TrimRight(part[:end+1], " ")
		}
		if part == "" || !strings.HasPrefix(text, part) {
			part = text
		}
		lines, prefix = append(lines, prefix.Add(role, part)), Space(prefix.Width())
		text = strings.TrimLeft(text[len(part):], " ")
	}
	return lines
}

// Point is a cell's position.
type Point struct {
	X, Y int
}

// Block is lines, and where the cursor stands in them if something is being typed.
type Block struct {
	Lines  []Line
	Cursor *Point
}

// Add appends lines.
func (b *Block) Add(lines ...Line) { b.Lines = append(b.Lines, lines...) }

// AddAt appends a line with the cursor in it.
func (b *Block) AddAt(line Line, x int) {
	b.Cursor = &Point{x, len(b.Lines)}
	b.Add(line)
}

// Append puts another block below.
func (b *Block) Append(below Block) {
	if below.Cursor != nil {
		b.Cursor = &Point{below.Cursor.X, below.Cursor.Y + len(b.Lines)}
	}
	b.Add(below.Lines...)
}

// Fill pads or cuts the block to a height.
func (b *Block) Fill(height int) {
	height = max(height, 0)
	for len(b.Lines) < height {
		b.Lines = append(b.Lines, nil)
	}
	if b.Lines = b.Lines[:height]; b.Cursor != nil && b.Cursor.Y >= height {
		b.Cursor = nil
	}
}

// Beside puts two blocks side by side, with a rule between them.
func Beside(left Block, leftWidth int, rule Role, right Block, height int) Block {
	left.Fill(height)
	right.Fill(height)
	both, bar := Block{Cursor: left.Cursor}, Of(rule, "│")
	if right.Cursor != nil {
		both.Cursor = &Point{right.Cursor.X + leftWidth + 1, right.Cursor.Y}
	}
	for i := range left.Lines {
		both.Add(left.Lines[i].Fit(leftWidth).Join(bar, right.Lines[i]))
	}
	return both
}

// Float draws a framed dialog over a dimmed screen. Inner is the width of the dialog's content.
func Float(under Block, dialog Block, inner, width int) Block {
	framed := []Line{Of(Accent, "╭"+strings.Repeat("─", inner+2)+"╮")}
	for _, line := range dialog.Lines {
		framed = append(framed, Of(Accent, "│ ").Join(line.Fit(inner)).Add(Accent, " │"))
	}
	framed = append(framed, Of(Accent, "╰"+strings.Repeat("─", inner+2)+"╯"))
	left, top := max(width-inner-4, 0)/2, max(len(under.Lines)-len(framed), 0)/3
	var all Block
	for y, line := range under.Lines {
		if line = line.As(Dim); y >= top && y < top+len(framed) {
			line = line.Fit(width)
			line = line.Cut(0, left-1).Fit(left).Join(framed[y-top], Space(1), line.Cut(left+inner+5, width)).Cut(0, width)
		}
		all.Add(line)
	}
	if dialog.Cursor != nil {
		all.Cursor = &Point{dialog.Cursor.X + left + 2, dialog.Cursor.Y + top + 1}
	}
	return all
}
