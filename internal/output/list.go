package output

import (
	"bufio"
	"bytes"
	"encoding/json"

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
	if format == JSON {
		list.encoder.SetIndent("  ", "  ")
	}
	return list
}

// Add prints an item.
func (l *List) Add(item any) {
	if l.printer.Err != nil {
		return
	}
	l.encoded.Reset()
	l.printer.Err = l.encoder.Encode(item)
	text := string(bytes.TrimSpace(l.encoded.Bytes()))
	switch {
	case l.format == YAML:
		text = snapshot.YAML("[" + text + "]")
	case l.count == 0:
		l.write("[\n  ")
	default:
		l.write(",\n  ")
	}
	l.write(safetext.EscapeControls(text))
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
