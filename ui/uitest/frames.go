package uitest

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/google/go-cmp/cmp"
)

var update = flag.Bool("update", false, "rewrite the golden frames")

// Frame is the screen without its colours, and then the window's title and the cursor.
// It fails the test if drawing again gives another frame, or if the frame does not fit the terminal.
func (d *Dashboard) Frame() string {
	d.T.Helper()
	view := d.Root.View()
	if again := d.Root.View(); !reflect.DeepEqual(view, again) {
		d.T.Fatalf("a second View differs:\n%s", cmp.Diff(view.Content, again.Content))
	}
	rows := strings.Split(ansi.Strip(view.Content), "\n")
	if len(rows) != d.height {
		d.T.Fatalf("the frame has %d rows, and the terminal %d", len(rows), d.height)
	}
	var frame strings.Builder
	for _, row := range rows {
		if ansi.StringWidth(row) > d.width {
			d.T.Fatalf("a row is wider than %d: %q", d.width, row)
		}
		if strings.Contains(row, "╭") && !strings.Contains(row, "╮") {
			d.T.Fatalf("a dialog has lost its right side: %q", row)
		}
		frame.WriteString(strings.TrimRight(row, " ") + "\n")
	}
	fmt.Fprintf(&frame, "title: %s\n", view.WindowTitle)
	if view.Cursor != nil {
		fmt.Fprintf(&frame, "cursor: %d,%d\n", view.Cursor.X, view.Cursor.Y)
	}
	return frame.String()
}

// Sees fails the test unless the frame holds every phrase.
func (d *Dashboard) Sees(phrases ...string) *Dashboard {
	d.T.Helper()
	frame := d.Frame()
	for _, phrase := range phrases {
		if !strings.Contains(frame, phrase) {
			d.T.Fatalf("the frame lacks %q:\n%s", phrase, frame)
		}
	}
	return d
}

// Lacks fails the test if the frame holds a phrase.
func (d *Dashboard) Lacks(phrase string) *Dashboard {
	d.T.Helper()
	if frame := d.Frame(); strings.Contains(frame, phrase) {
		d.T.Fatalf("the frame holds %q:\n%s", phrase, frame)
	}
	return d
}

// Golden compares the frames at 160x48 and 80x24 with those in testdata, and leaves the terminal at 80x24.
func (d *Dashboard) Golden(name string) *Dashboard {
	d.T.Helper()
	for _, size := range [][2]int{{160, 48}, {80, 24}} {
		got := d.Resize(size[0], size[1]).Lacks(Secret).Frame()
		path := filepath.Join("testdata", fmt.Sprintf("%s-%dx%d.golden", name, size[0], size[1]))
		if *update {
			d.must(os.MkdirAll("testdata", 0o755))
			d.must(os.WriteFile(path, []byte(got), 0o644))
		}
		want, err := os.ReadFile(path)
		d.must(err)
		if diff := cmp.Diff(string(want), got); diff != "" {
			d.T.Errorf("%s differs (-want +got); if that is intended, run the test with -update:\n%s", path, diff)
		}
	}
	return d
}

func (d *Dashboard) must(err error) {
	d.T.Helper()
	if err != nil {
		d.T.Fatal(err)
	}
}
