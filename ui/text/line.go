// Package text is the one way by which words reach the screen. A span's text can be set only through
// Line.Add, which cleans it, so nothing from a cloud or a user can act on the terminal.
package text

import (
	"slices"
	"strings"

	"charm.land/bubbles/v2/progress"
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

// Span is clean text in one role.
type Span struct {
	Role     Role
	Selected bool

	// hasColours is set for a progress bar, which brings its own.
	hasColours bool
	text       string
	width      int
}

// Content is what to send to the terminal for the span.
func (s Span) Content() string { return s.text }

func (s Span) plain() string {
	if s.hasColours {
		return ansi.Strip(s.text)
	}
	return s.text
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

// Bar is a progress bar as part of a line.
func Bar(bar progress.Model, fraction float64) Line {
	drawn := bar.ViewAs(fraction)
	return Line{{text: drawn, width: ansi.StringWidth(drawn), hasColours: true}}
}

var blanks = strings.Repeat(" ", 512)

// Space is blank cells.
func Space(cells int) Line {
	if cells <= 0 {
		return nil
	}
	return Line{Blanks(cells)}
}

// Blanks is Space for appending to a line in place. Cells must not be negative.
func Blanks(cells int) Span {
	if cells > len(blanks) {
		return Span{text: strings.Repeat(" ", cells), width: cells}
	}
	return Span{text: blanks[:cells], width: cells}
}

// Add cleans text and appends it.
func (l Line) Add(role Role, text string) Line {
	if text == "" {
		return l
	}
	text = safetext.Clean(text)
	return append(slices.Clip(l), Span{Role: role, text: text, width: Width(text)})
}

// Join appends other lines.
func (l Line) Join(others ...Line) Line {
	l = slices.Clip(l)
	for _, other := range others {
		l = append(l, other...)
	}
	return l
}

// Width counts cells.
func (l Line) Width() int {
	cells := 0
	for i := range l {
		cells += l[i].width
	}
	return cells
}

func (l Line) String() string {
	var plain strings.Builder
	for _, span := range l {
		plain.WriteString(span.plain())
	}
	return plain.String()
}

// Select marks the line as the one under the cursor.
func (l Line) Select() Line {
	selected := slices.Clone(l)
	for i := range selected {
		selected[i].Selected = true
	}
	return selected
}

// As gives the whole line one role.
func (l Line) As(role Role) Line {
	return Line{{Role: role, text: l.String(), width: l.Width()}}
}
