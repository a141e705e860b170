package output

import (
	"bytes"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"pooldeck/model/safetext"
)

// Columns are the rows of a table. No row can be printed before the last is known, so they are kept compactly.
type Columns struct {
	printer *Printer
	widths  []int
	// pages hold whole rows, with a tab between cells and a line break after each row. Clean text has neither.
	pages []*strings.Builder
}

// NewTable starts a table.
func (p *Printer) NewTable() *Columns { return &Columns{printer: p} }

// Table prints rows in aligned columns, measured in terminal cells.
func (p *Printer) Table(rows [][]string) {
	table := p.NewTable()
	for _, row := range rows {
		table.Add(row...)
	}
	table.Print()
}

// Add adds a row. Its last cell widens no column, so a row of one cell is a heading.
func (t *Columns) Add(row ...string) {
	const pageSize = 64 << 10
	if len(t.pages) == 0 || t.pages[len(t.pages)-1].Len() > pageSize-1024 {
		t.pages = append(t.pages, new(strings.Builder))
		t.pages[len(t.pages)-1].Grow(pageSize)
	}
	page := t.pages[len(t.pages)-1]
	for i, cell := range row {
		if i > 0 {
			page.WriteByte('\t')
		}
		cell = t.printer.cell(cell)
		page.WriteString(cell)
		if i == len(t.widths) {
			t.widths = append(t.widths, 0)
		}
		if i < len(row)-1 {
			t.widths[i] = max(t.widths[i], width(cell))
		}
	}
	page.WriteByte('\n')
}

func width(cell string) int {
	if safetext.IsPrintableASCII(cell) {
		return len(cell)
	}
	return ansi.StringWidth(cell)
}

// Print prints the rows.
func (t *Columns) Print() {
	out := t.printer.buffered()
	var line []byte
	for _, page := range t.pages {
		for row := range strings.Lines(page.String()) {
			line = t.align(line[:0], strings.TrimSuffix(row, "\n"))
			_, _ = out.Write(line) // the printer keeps the failure
		}
	}
	_ = out.Flush()
}

func (t *Columns) align(line []byte, row string) []byte {
	const gap = 2
	for column := 0; ; column++ {
		cell, rest, isFollowed := strings.Cut(row, "\t")
		line = append(line, cell...)
		if !isFollowed {
			return append(bytes.TrimRight(line, " "), '\n')
		}
		for range t.widths[column] - width(cell) + gap {
			line = append(line, ' ')
		}
		row = rest
	}
}
