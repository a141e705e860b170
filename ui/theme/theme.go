// Package theme turns roles into what a terminal shows.
package theme

import (
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"pooldeck/ui/glyph"
	"pooldeck/ui/text"
)

// Theme keeps the terminal's own background, and never says anything by colour alone.
type Theme struct {
	// sequences hold each role's escape sequence, plain and selected.
	sequences [2][text.Roles]string
	ascii     *glyph.Converter
}

// palette is colours by number. An empty selection is drawn in reverse video.
type palette struct {
	dim, accent, good, busy, warn, bad, marked, selection string
}

var (
	// Neutral uses the terminal's own sixteen colours, for when its background is not known.
	Neutral = build(palette{"8", "4", "2", "6", "3", "1", "5", ""})
	// Dark is for a dark background.
	Dark = build(palette{"245", "75", "78", "81", "214", "203", "213", "237"})
	// Light is for a light one.
	Light = build(palette{"243", "25", "28", "31", "130", "160", "127", "253"})
)

func build(p palette) *Theme {
	plain := lipgloss.NewStyle()
	colour := func(number string) lipgloss.Style { return plain.Foreground(lipgloss.Color(number)) }
	styles := [text.Roles]lipgloss.Style{
		text.Plain: plain, text.Dim: colour(p.dim), text.Strong: plain.Bold(true), text.Accent: colour(p.accent),
		text.Heading: colour(p.accent).Bold(true), text.Good: colour(p.good), text.Busy: colour(p.busy), text.Warn: colour(p.warn),
		text.Bad: colour(p.bad).Bold(true), text.Marked: colour(p.marked).Bold(true), text.Inverse: plain.Reverse(true),
		text.Badge: colour(p.accent).Reverse(true).Bold(true), text.Alarm: colour(p.warn).Reverse(true).Bold(true),
	}
	if p.selection == "" {
		styles[text.Dim] = plain.Faint(true) // colour 8 is the background itself in some schemes
	}
	theme := &Theme{}
	for role, style := range styles {
		selected := style.Background(lipgloss.Color(p.selection))
		if p.selection == "" {
			selected = plain.Reverse(true)
		}
		// Styling a mark once and keeping what precedes it spares each frame thousands of Render calls.
		theme.sequences[0][role], _, _ = strings.Cut(style.Render("@"), "@")
		theme.sequences[1][role], _, _ = strings.Cut(selected.Render("@"), "@")
	}
	return theme
}

// With returns the theme with its symbols converted to ASCII or, for nil, as they are.
func (t Theme) With(ascii *glyph.Converter) *Theme {
	t.ascii = ascii
	return &t
}

// Render draws lines, cut to a width.
func (t *Theme) Render(lines []text.Line, width int) string {
	var frame strings.Builder
	frame.Grow(len(lines) * (width + 64))
	for y, line := range lines {
		if y > 0 {
			frame.WriteByte('\n')
		}
		current := ""
		for _, span := range line.Clip(width) {
			sequence := t.sequences[0][span.Role]
			if span.Selected {
				sequence = t.sequences[1][span.Role]
			}
			if sequence != current {
				if current != "" {
					frame.WriteString(ansi.ResetStyle)
				}
				frame.WriteString(sequence)
				current = sequence
			}
			frame.WriteString(t.Glyphs(span.Text))
		}
		if current != "" {
			frame.WriteString(ansi.ResetStyle)
		}
	}
	return frame.String()
}

// Glyphs replaces the symbols that the theme does without.
func (t *Theme) Glyphs(text string) string { return t.ascii.Cells(text) }
