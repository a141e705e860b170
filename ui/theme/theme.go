// Package theme turns roles into what a terminal shows.
package theme

import (
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"pooldeck/ui/glyph"
	"pooldeck/ui/text"
)

// Theme keeps the terminal's own background, and never says anything by colour alone. It is never changed.
type Theme struct {
	styles *[text.Roles]lipgloss.Style
	// plain and selected hold the escape sequence that starts each role.
	plain, selected [text.Roles]string
	// ascii is nil while symbols are drawn as they are.
	ascii *glyph.Converter
}

// palette is colours by number. Without a selection colour, the cursor's row is in reverse video.
type palette struct {
	dim, accent, good, busy, warn, bad, marked, selection string
}

var (
	// Neutral uses the terminal's own sixteen colours, for when its background is not known.
	// It dims by faint text, since colour 8 is the background itself in some schemes.
	Neutral = build(palette{accent: "4", good: "2", busy: "6", warn: "3", bad: "1", marked: "5"})
	// Dark is for a dark background.
	Dark = build(palette{
		dim: "245", accent: "75", good: "78", busy: "81", warn: "214", bad: "203", marked: "213", selection: "237",
	})
	// Light is for a light one.
	Light = build(palette{
		dim: "243", accent: "25", good: "28", busy: "31", warn: "130", bad: "160", marked: "127", selection: "253",
	})
)

func build(p palette) *Theme {
	plain := lipgloss.NewStyle()
	colour := func(number string) lipgloss.Style { return plain.Foreground(lipgloss.Color(number)) }
	styles := [text.Roles]lipgloss.Style{
		text.Plain:   plain,
		text.Dim:     colour(p.dim),
		text.Strong:  plain.Bold(true),
		text.Accent:  colour(p.accent),
		text.Heading: colour(p.accent).Bold(true),
		text.Good:    colour(p.good),
		text.Busy:    colour(p.busy),
		text.Warn:    colour(p.warn),
		text.Bad:     colour(p.bad).Bold(true),
		text.Marked:  colour(p.marked).Bold(true),
		text.Badge:   colour(p.accent).Reverse(true).Bold(true),
		text.Alarm:   colour(p.warn).Reverse(true).Bold(true),
		text.Inverse: plain.Reverse(true),
	}
	if p.dim == "" {
		styles[text.Dim] = plain.Faint(true)
	}
	theme := &Theme{styles: &styles}
	for role, style := range styles {
		selected := style.Background(lipgloss.Color(p.selection))
		if p.selection == "" {
			selected = plain.Reverse(true)
		}
		theme.plain[role] = openingSequence(style)
		theme.selected[role] = openingSequence(selected)
	}
	return theme
}

// openingSequence is what a style puts before its text. Keeping it spares each frame a Render call for every cell.
func openingSequence(style lipgloss.Style) string {
	sequence, _, _ := strings.Cut(style.Render("@"), "@")
	return sequence
}

// With returns the theme with its symbols converted to ASCII or, for nil, as they are.
func (t Theme) With(ascii *glyph.Converter) *Theme {
	t.ascii = ascii
	return &t
}

// Style is a role's style, for Lip Gloss and Bubbles to draw their own parts in.
func (t *Theme) Style(role text.Role) lipgloss.Style { return t.styles[role] }

// Border is the lines that frame a dialog and divide panes.
func (t *Theme) Border() lipgloss.Border {
	if t.ascii != nil {
		return lipgloss.ASCIIBorder()
	}
	return lipgloss.RoundedBorder()
}

// Render styles a line.
func (t *Theme) Render(line text.Line) string {
	const roomForSequences = 64
	var styled strings.Builder
	styled.Grow(line.Width() + roomForSequences)
	current := ""
	for _, span := range line {
		sequence := t.plain[span.Role]
		if span.Selected {
			sequence = t.selected[span.Role]
		}
		if sequence != current {
			if current != "" {
				styled.WriteString(ansi.ResetStyle)
			}
			styled.WriteString(sequence)
			current = sequence
		}
		styled.WriteString(t.Glyphs(span.Content()))
	}
	if current != "" {
		styled.WriteString(ansi.ResetStyle)
	}
	return styled.String()
}

// Glyphs replaces the symbols that the theme does without.
func (t *Theme) Glyphs(text string) string { return t.ascii.Cells(text) }
