package cli_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
	"github.com/tidwall/sjson"

	"pooldeck/internal/app"
	"pooldeck/internal/sandbox"
	"pooldeck/keymap"
	"pooldeck/model/query"
	"pooldeck/model/safetext"
	"pooldeck/ui"
	"pooldeck/ui/confirm"
	"pooldeck/ui/uitest"
)

// loop stands in for Bubble Tea's event loop, so that a test sees every frame.
type loop struct {
	*ui.Root
	ctx      context.Context
	messages chan tea.Msg
}

func newLoop(t *testing.T) *loop {
	ctx, cancel := context.WithCancel(t.Context())
	a, err := app.New(app.BuiltIn, app.Options{})
	must(t, err)
	t.Cleanup(a.Close)
	view, err := a.Catalog.View(query.ViewSpec{})
	must(t, err)
	l := &loop{Root: a.Dashboard(ctx, view), ctx: ctx, messages: make(chan tea.Msg)}
	t.Cleanup(func() {
		cancel()
		for _, run := range l.Runs() {
			<-run.Done()
		}
	})
	return l
}

func (l *loop) send(msg tea.Msg) {
	select {
	case l.messages <- msg:
	case <-l.ctx.Done():
	}
}

func (l *loop) run(command tea.Cmd) {
	if command == nil {
		return
	}
	go func() {
		switch msg := command().(type) {
		case tea.BatchMsg:
			for _, each := range msg {
				l.run(each)
			}
		case nil:
		default:
			l.send(msg)
		}
	}()
}

func (l *loop) update(msg tea.Msg) {
	_, command := l.Update(msg)
	l.run(command)
}

// settle takes what background work has to say for up to a moment.
func (l *loop) settle(patience time.Duration) {
	select {
	case msg := <-l.messages:
		l.update(msg)
	case <-time.After(patience):
	}
}

func TestRandomKeysPastesAndSizesBreakNothingAndConfirmNothing(t *testing.T) {
	defer func(quiet time.Duration) { confirm.Quiet = quiet }(confirm.Quiet)
	confirm.Quiet = 0
	keys := strings.Fields("backspace 0 1 3 9 池 enter enter enter enter esc esc tab tab down j j e s D C x")
	for _, binding := range keymap.Default().Bindings {
		keys = append(keys, binding.Keys...)
	}
	// Single keys seldom get far, so some come in phrases that nearly make an edit.
	phrases := []string{"esc esc esc esc g j j j s 9 enter x x x x tab enter", "esc esc esc j s 1 2 enter x x x x tab enter", "esc esc space j space = e", "esc esc esc w", "esc esc esc a f", "esc esc esc H u", "esc esc i", "esc esc esc ?"}
	pastes := []string{"web", "6", "\r\t\r", "team=x", hostile, strings.Repeat("很长", 300), "size>3", "kubelet.maxPods", "👩‍👩‍👧 e\u0301"}
	sizes := [][2]int{{1, 1}, {2, 40}, {13, 5}, {40, 12}, {80, 24}, {80, 24}, {80, 24}, {131, 9}, {160, 48}, {200, 50}}
	seen := map[string]bool{}
	for seed := range uint64(6) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			c, random := newCloud(t), rand.New(rand.NewPCG(seed, 1))
			t.Setenv("TMPDIR", t.TempDir())
			c.unjudged = true
			c.Mutate("shop-sg/checkout", func(raw string) string {
				raw, _ = sjson.Set(raw, "kubernetes_config.labels.-1", map[string]string{"key": hostile, "value": hostile})
				raw, _ = sjson.Set(raw, "nodepool_info.name", hostile)
				return raw
			})
			c.StartRollout("shop-sg/search", sandbox.Script{Stall: true, Duration: time.Millisecond})
			l, size := newLoop(t), sizes[4]
			l.update(tea.WindowSizeMsg{Width: size[0], Height: size[1]})
			var queued []string
			frame := l.View()
			for step := range 1000 {
				runs, plainly := len(l.Runs()), size[0] >= 80 && size[1] >= 24
				if len(queued) == 0 {
					queued = []string{keys[random.IntN(len(keys))]}
					if random.IntN(15) == 0 {
						queued = strings.Fields(phrases[random.IntN(len(phrases))])
					}
				}
				var msg tea.Msg = uitest.Key(queued[0])
				queued = queued[1:]
				switch random.IntN(40) {
				case 0:
					size = sizes[random.IntN(len(sizes))]
					msg = tea.WindowSizeMsg{Width: size[0], Height: size[1]}
				case 1, 2:
					msg = tea.PasteMsg{Content: pastes[random.IntN(len(pastes))]}
				}
				_, confirming := l.Top().(*confirm.Dialog)
				l.update(msg)
				if len(l.Runs()) > runs {
					seen["a write"] = true
					before := ansi.Strip(frame.Content)
					if key, _ := msg.(tea.KeyPressMsg); !confirming || key.Code != tea.KeyEnter || plainly && !strings.Contains(before, "[ Apply ]") {
						t.Fatalf("step %d: %v started a write from\n%s", step, msg, before)
					}
				}
				if _, confirming = l.Top().(*confirm.Dialog); confirming || l.Fleet().Loading() {
					l.settle(5 * time.Millisecond)
				}
				l.settle(0)
				seen[fmt.Sprintf("%T", l.Top())] = true
				frame = l.View()
				checkFrame(t, frame, size)
			}
			entries := c.run("history", "-o", "json").json().Get("[#.steps,#.pools.#.steps]|@flatten:{\"deep\":true}|#").Int()
			if writes := len(c.Writes()); int64(writes) > entries+int64(len(l.Runs())) {
				t.Errorf("%d writes were sent, and the journal knows of %d", writes, entries)
			}
		})
	}
	for _, want := range strings.Split("a write,*form.Form,*confirm.Dialog,*picker.Picker,*audit.Screen,*rollouts.Screen,*history.Screen,*sources.Screen,*help.Screen", ",") {
		if !seen[want] {
			t.Errorf("the keys never reached %s", want)
		}
	}
}

func checkFrame(t *testing.T, view tea.View, size [2]int) {
	t.Helper()
	lines := strings.Split(view.Content, "\n")
	if len(lines) > size[1] || view.Cursor != nil && (view.Cursor.X >= size[0] || view.Cursor.Y >= size[1]) {
		t.Fatalf("at %v: %d lines, cursor %+v", size, len(lines), view.Cursor)
	}
	for _, line := range append(lines, "") {
		withoutColours := colours.ReplaceAllString(line, "")
		if ansi.StringWidth(line) > size[0] || strings.ContainsFunc(withoutColours+view.WindowTitle, safetext.Unsafe) {
			t.Fatalf("at %v: a line is %d wide, or holds a control character: %q", size, ansi.StringWidth(line), line)
		}
	}
}

var colours = regexp.MustCompile("\x1b\\[[0-9;]*m")
