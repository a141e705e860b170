package cli

import (
	"os"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"

	"pooldeck/internal/output"
	"pooldeck/model"
	"pooldeck/model/plan"
	"pooldeck/model/words"
	"pooldeck/ui/glyph"
)

// meter shows progress: one redrawn line on a terminal that can redraw, and a plain line for each change elsewhere.
type meter struct {
	out    *output.Printer
	screen *os.File
	// named puts the pool's name on each line, for a batch.
	named bool

	mu    sync.Mutex
	last  map[*model.Cluster]string
	drawn bool
}

func (in *invocation) meter(named bool) *meter {
	m := &meter{out: in.out, named: named, last: map[*model.Cluster]string{}}
	if !glyph.DumbTerminal() {
		m.screen = terminal(in.streams.Out)
	}
	return m
}

func (m *meter) show(progress plan.Progress) {
	m.mu.Lock()
	defer m.mu.Unlock()
	text := progress.Text
	if m.named {
		text = progress.Pool.Short() + ": " + text
	}
	if m.screen != nil && progress.Finished == nil && !progress.Lasts {
		width, _, _ := term.GetSize(int(m.screen.Fd()))
		line := m.out.Printable(gauge(progress.Operation) + text)
		line = ansi.Truncate(line, max(width-1, 20), m.out.Printable("…"))
		m.out.Raw("\r" + line + ansi.EraseLineRight)
		m.drawn = true
		return
	}
	m.erase()
	if m.last[progress.Pool.Parent] != text {
		m.last[progress.Pool.Parent] = text
		m.out.Linef("%s", text)
	}
}

func gauge(operation *model.Operation) string {
	const width = 20
	if operation == nil {
		return ""
	}
	var text string
	if operation.Total > 0 {
		done := min(max(operation.Done*width/operation.Total, 0), width)
		text = strings.Repeat("█", done) + strings.Repeat("░", width-done) + " "
	}
	if elapsed, known := operation.Elapsed(time.Now()); known {
		text += words.Age(elapsed) + " "
	}
	if left, known := operation.Remaining(time.Now()); known {
		text += "(~" + words.Age(left) + " left) "
	}
	return text
}

func (m *meter) erase() {
	if m.drawn {
		m.out.Raw("\r" + ansi.EraseLineRight)
		m.drawn = false
	}
}

func (m *meter) finish() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.erase()
}
