package form

import (
	"slices"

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
	// heading is a heading row's text, index is that of a grid's row, and field is a field row's.
	heading text.Line
	index   int
	field   *field
}

// isOpen is true of the cursor's section. Leaving a section folds it.
func (f *Form) isOpen(s *section) bool { return f.allOpen || slices.Contains(s.fields, f.focused()) }

func (f *Form) rowsOf(s *section) []row {
	var rows []row
	if !f.compact {
		for _, line := range f.headingLines(s) {
			rows = append(rows, row{kind: headingRow, section: s, heading: line})
		}
	}
	lines := s.fields
	isOpen := f.isOpen(s)
	if isOpen && s.grid != nil {
		lines = s.lines
		for i := range s.grid.names {
			rows = append(rows, row{kind: gridRow, section: s, index: i})
		}
		// A cell is typed on a line below the grid, which has room for its whole key and what it was.
		if _, _, isInGrid := s.grid.find(f.focused()); isInGrid {
			rows = append(rows, row{kind: fieldRow, section: s, field: f.focused()})
		}
	}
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
	return line.changed() || isRefused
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
