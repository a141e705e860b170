// Package output prints for people and for scripts. Nothing that it prints can act on a terminal.
package output

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"pooldeck/model/safetext"
	"pooldeck/model/snapshot"
	"pooldeck/ui/glyph"
)

// Printer writes to one stream, and remembers the first failure.
type Printer struct {
	To  io.Writer
	Err error
	// ASCII, if set, converts the symbols in lines and tables. JSON, YAML and CSV stay exact.
	ASCII *glyph.Converter
	// DataTables says that tables hold only users' data, so that a symbol in one is theirs.
	DataTables bool
}

// Printable makes text safe for one line, in symbols that the terminal has.
func (p *Printer) Printable(text string) string { return p.ASCII.Text(safetext.Clean(text)) }

func (p *Printer) cell(text string) string {
	if p.ASCII != nil && p.DataTables {
		return glyph.Data(safetext.Clean(text))
	}
	return p.Printable(text)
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
		p.Raw(p.Printable(line) + "\n")
	}
}

// Linef prints one line.
func (p *Printer) Linef(format string, args ...any) {
	p.Raw(p.Printable(fmt.Sprintf(format, args...)) + "\n")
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
	p.Raw(safetext.EscapeControls(text))
}
