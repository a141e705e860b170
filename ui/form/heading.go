package form

import (
	"fmt"
	"strings"

	"pooldeck/model/settings"
	"pooldeck/ui/text"
)

// headingLines have a grid's column titles, or say what a folded section holds.
func (f *Form) headingLines(s *section) []text.Line {
	const titleWidth, tallFrom, mostWhenTall = 26, 30, 3
	if f.isOpen(s) {
		title := text.Of(text.Dim, " - ").Add(text.Heading, s.title)
		if s.grid != nil {
			title = f.gridHeading(title, s.grid)
		}
		return []text.Line{title}
	}
	title := text.Of(text.Dim, " + ").Add(text.Accent, s.title)
	title = title.Fit(max(titleWidth, title.Width()+1))
	if f.fieldArea.Height < tallFrom {
		return []text.Line{title.Add(text.Dim, summary(s))}
	}
	const more = " …"
	lines := text.Wrap(title, text.Dim, summary(s), f.fieldArea.Width-len(more))
	if len(lines) > mostWhenTall {
		lines = lines[:mostWhenTall]
		lines[mostWhenTall-1] = lines[mostWhenTall-1].Add(text.Dim, more)
	}
	return lines
}

// summary is a section's set values. Those that were changed have lines of their own.
func summary(s *section) string {
	var values []string
	lastKey := ""
	unset := 0
	for _, line := range s.fields {
		switch {
		case line.changed() || line.kind == addField:
		case line.varies:
			values = append(values, shortLabel(line)+" differs")
		case !line.original.Set:
			unset++
		case line.key == lastKey: // a list's next item
			values[len(values)-1] += "," + line.text
		default:
			lastKey = line.key
			values = append(values, shortLabel(line)+"="+line.text)
		}
	}
	if len(values) == 0 && unset > 0 {
		return fmt.Sprintf("%d not set", unset)
	}
	return strings.Join(values, "  ")
}

// shortLabel leaves out the first part of a key, which its section's title says.
func shortLabel(line *field) string {
	_, rest, hasParts := strings.Cut(line.key, ".")
	if hasParts && line.row.Group != settings.GroupSize {
		return rest
	}
	return line.key
}
