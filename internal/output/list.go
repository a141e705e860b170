package output

import (
	"bufio"
	"bytes"
	"encoding/json"

	"github.com/tidwall/pretty"

	"pooldeck/model/safetext"
	"pooldeck/model/snapshot"
)

// recording writes to a printer's stream, and leaves the first failure with the printer.
type recording struct{ printer *Printer }

func (r recording) Write(text []byte) (written int, _ error) {
	if r.printer.Err == nil {
		written, r.printer.Err = r.printer.To.Write(text)
	}
	return written, r.printer.Err
}

func (p *Printer) buffered() *bufio.Writer { return bufio.NewWriterSize(recording{p}, 64<<10) }

// List prints a JSON or YAML list as Value would, holding one item at a time.
type List struct {
	printer *Printer
	format  Format
	out     *bufio.Writer
	encoded bytes.Buffer
	encoder *json.Encoder
	count   int
}

// List starts a list, which End must end.
func (p *Printer) List(format Format) *List {
	list := &List{printer: p, format: format, out: p.buffered()}
	list.encoder = json.NewEncoder(&list.encoded)
	list.encoder.SetEscapeHTML(false)
	return list
}

// Add prints an item.
func (l *List) Add(item any) {
	if l.printer.Err != nil {
		return
	}
	l.encoded.Reset()
	l.printer.Err = l.encoder.Encode(item)
	switch {
	case l.format == YAML:
		l.write(safetext.EscapeControls(snapshot.YAML("[" + l.encoded.String() + "]")))
	case l.count == 0:
		l.write("[\n  ")
	default:
		l.write(",\n  ")
	}
	if l.format == JSON {
		// This lays it out as the encoder would, in a third of the time.
		indented := pretty.PrettyOptions(l.encoded.Bytes(), &pretty.Options{Prefix: "  ", Indent: "  "})
		l.write(safetext.EscapeControls(string(bytes.TrimSpace(indented))))
	}
	l.count++
}

// End prints what closes the list.
func (l *List) End() {
	switch {
	case l.count == 0:
		l.write("[]\n")
	case l.format == JSON:
		l.write("\n]\n")
	}
	_ = l.out.Flush() // the printer keeps the failure
}

func (l *List) write(text string) {
	_, _ = l.out.WriteString(text) // the printer keeps the failure
}
