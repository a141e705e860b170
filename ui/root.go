// Package ui is the dashboard's root: it routes keys and messages to the screens and frames what they draw.
package ui

import (
	"cmp"
	"context"
	"time"
	"unicode"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"

	"pooldeck/keymap"
	"pooldeck/model"
	"pooldeck/model/audit"
	"pooldeck/model/describe"
	"pooldeck/model/policy"
	"pooldeck/model/query"
	"pooldeck/ui/editor"
	"pooldeck/ui/fleet"
	"pooldeck/ui/glyph"
	"pooldeck/ui/screen"
	"pooldeck/ui/text"
	"pooldeck/ui/theme"
	"pooldeck/ui/widget"
)

// Options are what the dashboard is made from.
type Options struct {
	Backend  screen.Backend
	Keys     *keymap.Map
	Catalog  *query.Catalog
	Silences []audit.Silence
	Policies []policy.Policy
	View     query.View
	Views    map[string]query.View
	// Theme is auto, dark, light or ascii.
	Theme string
	// ASCII draws without symbols in any theme, for a locale that is not UTF-8.
	ASCII bool
	// Mode labels a fleet that is not live, or cannot be changed.
	Mode string
	// Start begins the polling. It is called once the first frame is on its way, and may block.
	Start func()
}

// Root is the Bubble Tea model.
type Root struct {
	Options
	Session *screen.Session

	list          *fleet.Screen
	editor        *editor.Editor
	width, height int
	dark, light   bool
	colourless    bool
	summary       summary
	// nextTick is when the clock next wakes the screen.
	nextTick time.Time
	started  bool
	quitting time.Time
	// ascii is nil while symbols are drawn as they are.
	ascii *glyph.Converter
	// typeAhead is set while keys are dropped.
	typeAhead *typeAhead
}

// New makes the dashboard. Set Session.Send before running it.
func New(ctx context.Context, options Options) *Root {
	session := &screen.Session{Backend: options.Backend, Keys: options.Keys, Catalog: options.Catalog, Silences: options.Silences,
		Context: ctx, Fleet: &model.Fleet{Connecting: true}, Now: time.Now(), Marks: map[model.Key]bool{}}
	root := &Root{Options: options, Session: session, list: fleet.New(session, options.View), editor: editor.New(session),
		dark: options.Theme == "dark", light: options.Theme == "light"}
	root.ascii = root.converterFor(session.Fleet)
	session.Push(root.list)
	return root
}

// Close removes the files that were open in an editor. It may be called from any goroutine.
func (r *Root) Close() { r.editor.Close() }

// converterFor spells pooldeck's symbols in ASCII, if they must be, and spares those in the fleet's data.
func (r *Root) converterFor(fleet *model.Fleet) *glyph.Converter {
	if !r.ASCII && r.Theme != "ascii" {
		return nil
	}
	return glyph.NewConverter(glyph.PoolData(fleet.Pools...))
}

// Init asks for the background colour and does not wait for it: some terminals never answer.
func (r *Root) Init() tea.Cmd {
	if r.Theme == "auto" {
		return tea.RequestBackgroundColor
	}
	return nil
}

// Update does no I/O.
func (r *Root) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	r.Session.Now = time.Now()
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		r.width, r.height = msg.Width, msg.Height
		r.start()
	case tea.BackgroundColorMsg:
		if r.Theme == "auto" {
			r.dark, r.light = msg.IsDark(), !msg.IsDark()
		}
	case tea.ColorProfileMsg:
		r.colourless = msg.Profile < colorprofile.ANSI256
	case screen.Then:
		msg()
	case tea.KeyPressMsg, tea.PasteMsg:
		r.key(msg)
	}
	r.list.Resize(r.width)
	r.windClock()
	return r, r.Session.Drain()
}

// start begins all I/O, just after the first frame has been handed to the terminal.
func (r *Root) start() {
	const firstFrame = 20 * time.Millisecond
	if r.started {
		return
	}
	r.started = true
	r.Session.After(firstFrame, func() {
		r.Session.Do(func() tea.Msg { r.Start(); return nil })
		r.awaitFleet()
		r.Session.Go(func() screen.Then {
			notices := r.Backend.Unfinished(r.Session.Context)
			return func() {
				for _, notice := range notices {
					r.Session.Alert(notice)
				}
			}
		})
	})
}

func (r *Root) awaitFleet() {
	r.Session.Go(func() screen.Then {
		next := r.Backend.Next(r.Session.Context)
		if next == nil {
			return func() {}
		}
		summary := summarise(next, r.Policies)
		ascii := r.converterFor(next)
		return func() {
			r.summary, r.ascii = summary, ascii
			r.receive(next)
			r.awaitFleet()
		}
	})
}

func (r *Root) receive(next *model.Fleet) {
	session, before := r.Session, r.Session.Fleet
	session.Fleet = next
	for key, operation := range before.Active {
		if next.Active[key].ID != operation.ID && session.Marks[key] && !session.Watching(key) {
			r.announceEnd(operation)
		}
	}
	if len(session.Marks) > 0 {
		kept := map[model.Key]bool{}
		for _, pool := range session.Marked() {
			kept[pool.Key] = true
		}
		session.Marks = kept
	}
	for _, open := range append([]screen.Screen{}, session.Stack()...) {
		if follower, ok := open.(screen.Follower); ok {
			follower.FleetChanged()
		}
	}
}

func (r *Root) announceEnd(operation model.Operation) {
	operation.Status = "ended"
	for _, known := range r.Session.Fleet.Operations {
		if known.ID == operation.ID {
			operation = known
		}
	}
	message := describe.Target(operation) + ": " + describe.Progress(operation, r.Session.Now)
	if r.Session.Announce(message); operation.Status == model.Failed {
		r.Session.Alert(message + " (" + operation.ID + ")")
	} else {
		r.Session.Say(text.Good, message)
	}
}

func (r *Root) key(msg tea.Msg) {
	name := widget.KeyName(msg)
	// A slow link delivers esc and the next key together, which reads as alt and that key.
	if key, ok := msg.(tea.KeyPressMsg); ok && key.Mod&tea.ModAlt != 0 && !widget.EditsWords(name) && r.Keys.Lookup(name, r.Keys.Scopes()...) == "" {
		if key.Mod &^= tea.ModAlt; key.Mod&tea.ModCtrl == 0 && unicode.IsPrint(key.Code) {
			key.Text = string(cmp.Or(key.ShiftedCode, key.Code))
		}
		r.key(tea.KeyPressMsg{Code: tea.KeyEscape})
		r.key(key)
		return
	}
	switch r.Keys.Lookup(name, keymap.Anywhere) {
	case keymap.ForceQuit:
		r.Session.Do(tea.Quit)
		return
	case keymap.Suspend:
		r.Session.Do(tea.Suspend)
		return
	}
	dropped := r.dropTypeAhead(msg)
	if dropped {
		return
	}
	r.Session.Flash = screen.Notice{}
	r.route(msg)
	if r.Session.Flash.Refusal {
		r.ignoreTyping(r.Session.Flash.Text, pauseAfterRefusal)
	}
}

// route gives a key or a paste to the top screen, as text or else as an action.
func (r *Root) route(msg tea.Msg) {
	top := r.Session.Top()
	if typist, ok := top.(screen.Typist); ok && typist.Type(msg) {
		return
	}
	action := r.Keys.Lookup(widget.KeyName(msg), top.Scopes()...)
	if action == "" {
		r.unboundKey(msg)
		return
	}
	r.dispatch(action)
}

// windClock wakes the screen each second while it shows a running time, and seldom otherwise.
func (r *Root) windClock() {
	session, period := r.Session, 10*time.Second
	_, pointsAtActive := session.Fleet.Active[keyOf(r.selected())]
	if session.Flash.Text != "" || pointsAtActive || r.summary.troubled || len(session.Stack()) > 1 {
		period = time.Second
	}
	due := session.Now.Add(period)
	if r.nextTick.After(session.Now) && !r.nextTick.After(due) {
		return
	}
	r.nextTick = due
	session.After(period, func() {
		if session.Now.Sub(session.Flash.Since) > flashTime && !r.awaitsEnter() {
			session.Flash = screen.Notice{}
		}
	})
}

func keyOf(pool *model.Pool) model.Key {
	if pool == nil {
		return ""
	}
	return pool.Key
}

func (r *Root) theme() *theme.Theme { return r.colours().With(r.ascii) }

func (r *Root) colours() *theme.Theme {
	switch {
	case r.colourless:
		return theme.Neutral
	case r.dark:
		return theme.Dark
	case r.light:
		return theme.Light
	}
	return theme.Neutral
}
