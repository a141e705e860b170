// Picture runs the demo in a pseudo-terminal and saves what it draws as the README's picture.
// Run it from the repository's root:
//
//	go run ./internal/tools/picture
package main

import (
	"errors"
	"fmt"
	"html"
	"image/color"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
)

const (
	columns, rows         = 150, 30
	cellWidth, cellHeight = 8, 17
	margin                = 10
	ink, paper            = "#d8dee9", "#14171c"
)

// A scene waits for text and then types.
var scenes = []struct{ sees, types string }{
	{"4/4 sources", "/cluster=shop-sg,prod-*,ml-us,plant-*,aws-west\r"},
	{" of 50", "jjjj\tl"},
	{"Eviction", ""},
}

type terminal struct {
	mu     sync.Mutex
	screen *vt.Emulator
}

func (t *terminal) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.screen.Write(p)
}

func (t *terminal) shows(text string) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return strings.Contains(t.screen.String(), text)
}

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	folder, err := os.MkdirTemp("", "pooldeck-picture-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	binary := filepath.Join(folder, "pooldeck")
	if out, err := exec.Command("go", "build", "-o", binary, ".").CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, out)
	}
	demo := exec.Command(binary, "--demo")
	demo.Env = []string{"HOME=" + folder, "TMPDIR=" + folder, "TERM=xterm-256color", "COLORTERM=truecolor"}
	tty, err := pty.StartWithSize(demo, &pty.Winsize{Cols: columns, Rows: rows})
	if err != nil {
		return err
	}
	defer func() { _, _ = demo.Process.Kill(), demo.Wait() }()
	term := &terminal{screen: vt.NewEmulator(columns, rows)}
	go func() { _, _ = io.Copy(term, tty) }()
	go func() { _, _ = io.Copy(tty, term.screen) }()

	tick, deadline := time.Tick(100*time.Millisecond), time.Now().Add(20*time.Second)
	for _, scene := range scenes {
		for <-tick; !term.shows(scene.sees); <-tick {
			if time.Now().After(deadline) {
				return errors.New("the demo never showed " + scene.sees)
			}
		}
		if _, err := tty.WriteString(scene.types); err != nil {
			return err
		}
	}
	term.mu.Lock()
	defer term.mu.Unlock()
	return os.WriteFile("docs/dashboard.svg", []byte(svg(term.screen)), 0o644)
}

func hex(c color.Color, otherwise string) string {
	if c == nil {
		return otherwise
	}
	r, g, b, _ := c.RGBA()
	return fmt.Sprintf("#%02x%02x%02x", r>>8, g>>8, b>>8)
}

// svg gives every word its own x, so that the columns hold in any font.
func svg(screen *vt.Emulator) string {
	blank := func(x, y int) bool { return strings.TrimSpace(screen.CellAt(x, y).Content) == "" }
	var out strings.Builder
	fmt.Fprintf(&out, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="%d %d %d %d" font-family="DejaVu Sans Mono,Menlo,Consolas,monospace" font-size="13.3">`+"\n",
		-margin, -margin, columns*cellWidth+2*margin, rows*cellHeight+2*margin)
	fmt.Fprintf(&out, `<rect x="%d" y="%d" width="100%%" height="100%%" rx="6" fill="%s"/>`+"\n", -margin, -margin, paper)
	for y := range rows {
		for x := 0; x < columns; {
			start, style := x, screen.CellAt(x, y).Style
			var word string
			for ; x < columns && screen.CellAt(x, y).Style.Equal(&style) && (x == start || blank(x, y) == blank(start, y)); x += max(screen.CellAt(x, y).Width, 1) {
				word += screen.CellAt(x, y).Content
			}
			front, back, weight := hex(style.Fg, ink), hex(style.Bg, paper), ""
			if style.Attrs&uv.AttrReverse != 0 {
				front, back = back, front
			}
			if style.Attrs&uv.AttrBold != 0 {
				weight = ` font-weight="bold"`
			}
			if back != paper {
				fmt.Fprintf(&out, `<rect x="%d" y="%d" width="%d" height="%d" fill="%s"/>`, start*cellWidth, y*cellHeight, (x-start)*cellWidth, cellHeight, back)
			}
			if !blank(start, y) {
				fmt.Fprintf(&out, `<text x="%d" y="%d" fill="%s"%s>%s</text>`, start*cellWidth, y*cellHeight+13, front, weight, html.EscapeString(word))
			}
		}
		out.WriteString("\n")
	}
	return out.String() + "</svg>\n"
}
