// Package output prints for people and for scripts. Nothing that it prints can act on a terminal.
package output

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"pooldeck/model"
	"pooldeck/model/snapshot"
)

// Printer writes to one stream, and remembers the first failure.
type Printer struct {
	To  io.Writer
	Err error
}

// Raw writes text that is already safe.
func (p *Printer) Raw(text string) {
	if p.Err == nil {
		_, p.Err = io.WriteString(p.To, text)
	}
}

// Lines prints text, keeping only its line breaks.
func (p *Printer) Lines(text string) {
	for line := range strings.SplitSeq(text, "\n") {
		p.Raw(model.Clean(line) + "\n")
	}
}

// Linef prints one line.
func (p *Printer) Linef(format string, args ...any) {
	p.Raw(model.Clean(fmt.Sprintf(format, args...)) + "\n")
}

// Table prints rows in aligned columns, measured in terminal cells.
func (p *Printer) Table(rows [][]string) {
	var widths []int
	for _, row := range rows {
		for i := range row {
			if row[i] = model.Clean(row[i]); i == len(widths) {
				widths = append(widths, 0)
			}
			if len(row) > 1 {
				widths[i] = max(widths[i], ansi.StringWidth(row[i]))
			}
		}
	}
	var table strings.Builder
	for _, row := range rows {
		var line strings.Builder
		for i, cell := range row {
			if line.WriteString(cell); i < len(row)-1 {
				line.WriteString(strings.Repeat(" ", widths[i]-ansi.StringWidth(cell)+2))
			}
		}
		table.WriteString(strings.TrimRight(line.String(), " ") + "\n")
	}
	p.Raw(table.String())
}

// Format is a value of -o.
type Format string

// The formats.
const (
	Table    Format = "table"
	Wide     Format = "wide"
	JSON     Format = "json"
	YAML     Format = "yaml"
	CSV      Format = "csv"
	RawJSON  Format = "raw"
	JSONLine Format = "line"
)

// Structured reports whether the format is for programs.
func (f Format) Structured() bool { return f == JSON || f == YAML }

// Value prints a value as JSON, or as YAML of the same shape.
func (p *Printer) Value(format Format, value any) {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	if format != JSONLine {
		encoder.SetIndent("", "  ")
	}
	if err := encoder.Encode(value); err != nil {
		p.Err = err
		return
	}
	text := encoded.String()
	if format == YAML {
		text = snapshot.YAML(text)
	}
	// Both encoders leave some controls and direction overrides as they are, always inside double quotes.
	var escaped strings.Builder
	escaped.Grow(len(text))
	for _, r := range text {
		if r != '\n' && model.Unsafe(r) {
			fmt.Fprintf(&escaped, `\u%04x`, r)
		} else {
			escaped.WriteRune(r)
		}
	}
	p.Raw(escaped.String())
}
