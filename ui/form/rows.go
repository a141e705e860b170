package form

import (
	"fmt"
	"slices"
	"strings"

	"pooldeck/model/diagnostic"
	"pooldeck/ui/text"
)

type rowKind int

const (
	headingRow rowKind = iota
	gridRow
	fieldRow
)

// row is a line of the list of fields.
type row struct {
	kind    rowKind
	section *section
	// index is that of a grid's row, and field is a field row's.
	index int
	field *field
}

// isRoomy reports whether there is room for a folded section to keep its grid and the lines of its set values.
func (f *Form) isRoomy() bool { return f.fieldArea.Height >= 30 }

// isOpen is true of the cursor's section. Leaving a section folds it.
func (f *Form) isOpen(s *section) bool { return f.allOpen || slices.Contains(s.fields, f.focused()) }

func (f *Form) showsGrid(s *section) bool { return s.grid != nil && (f.isOpen(s) || f.isRoomy()) }

func (f *Form) rowsOf(s *section) []row {
	var rows []row
	if !f.compact {
		rows = append(rows, row{kind: headingRow, section: s})
	}
	lines := s.fields
	if f.showsGrid(s) {
		lines = s.lines
		for i := range s.grid.names {
			rows = append(rows, row{kind: gridRow, section: s, index: i})
		}
		// A cell is typed on a line below the grid, which has room for its whole key and what it was.
		if _, _, isInGrid := s.grid.find(f.focused()); isInGrid {
			rows = append(rows, row{kind: fieldRow, section: s, field: f.focused()})
		}
	}
	isOpen := f.isOpen(s)
	for _, line := range lines {
		if isOpen || f.showsWhenFolded(line) {
			rows = append(rows, row{kind: fieldRow, section: s, field: line})
		}
	}
	return rows
}

// showsWhenFolded never hides a change, nor what stands in the way of one.
func (f *Form) showsWhenFolded(line *field) bool {
	isRefused := line.kind == valueField && slices.ContainsFunc(f.plan.Findings, func(finding diagnostic.Finding) bool {
		return finding.Key == line.key && finding.Severity == diagnostic.Refused
	})
	return line.changed() || isRefused || f.isRoomy() && line.wasSet()
}

// scroll brings as much of a newly entered section into view as fits, and always the cursor.
func (f *Form) scroll() {
	height := f.fieldArea.Height
	show := func(first, last int) { f.top = min(max(f.top, last+1-height), first) }
	here := f.sectionOf(f.focused())
	heading := slices.IndexFunc(f.rows, func(r row) bool { return r.section == here })
	cursor := slices.IndexFunc(f.rows, func(r row) bool { return r.field == f.focused() })
	_, _, isInGrid := here.grid.find(f.focused())
	if here.title != f.scrolledTo {
		f.scrolledTo = here.title
		show(heading, heading+len(f.rowsOf(here))-1)
	}
	if isInGrid || cursor == heading+1 {
		show(heading, cursor)
	}
	show(cursor, cursor)
	f.top = max(min(f.top, len(f.rows)-height), 0)
}

// headingLine has a grid's column titles, or says what a folded section holds.
func (f *Form) headingLine(s *section) text.Line {
	const titleWidth = 26
	sign := " + "
	if f.isOpen(s) {
		sign = " - "
	}
	title := text.Of(text.Dim, sign).Add(text.Heading, s.title)
	switch {
	case f.showsGrid(s):
		return f.gridHeading(title, s.grid)
	case f.isOpen(s):
		return title
	}
	var values []string
	listed := ""
	unset := 0
	for _, line := range s.fields {
		switch {
		case line.original.Set && !line.changed() && line.kind == itemField && line.key == listed:
			values[len(values)-1] += "," + line.text
		case line.original.Set && !line.changed():
			listed = line.key
			values = append(values, shortLabel(line)+"="+line.text)
		case line.kind == valueField && !f.showsWhenFolded(line):
			unset++
		}
	}
	title = title.Fit(max(titleWidth, title.Width()+1))
	switch {
	case len(values) > 0 && !f.isRoomy():
		return title.Add(text.Dim, strings.Join(values, " "))
	case unset > 0:
		return title.Add(text.Dim, fmt.Sprintf("%d not set", unset))
	}
	return title
}

// shortLabel leaves out the first part of a key, which its section's title says.
func shortLabel(line *field) string {
	_, rest, hasParts := strings.Cut(line.key, ".")
	if hasParts {
		return rest
	}
	return line.key
}
