// Package ui is the dashboard's root: it routes keys and messages to the screens and frames what they draw.
// docs/screens.md explains how.
package ui

import (
	"context"
	"fmt"
	"log/slog"
	"reflect"
	"time"

	tea "charm.land/bubbletea/v2"

	"pooldeck/model"
	"pooldeck/ui/detail"
	"pooldeck/ui/editor"
	"pooldeck/ui/fleet"
	"pooldeck/ui/header"
	"pooldeck/ui/kubetool"
	"pooldeck/ui/screen"
	"pooldeck/ui/text"
	"pooldeck/ui/writes"
)

// Root is the Bubble Tea model.
type Root struct {
	ctx     context.Context
	options Options
	state   *screen.State

	// stack is the open screens, the top one last. The first is list, which never closes.
	stack   []screen.Screen
	list    *fleet.Screen
	editor  *editor.Editor
	writes  *writes.Tracker
	batches batches

	header     header.Header
	flash      flash
	alerts     []string
	appearance appearance
	frame      frame

	// typeAhead is set while keys are dropped.
	typeAhead *typeAhead
	burst     burst
	mouse     mouse
	// filters are the earlier ones of each type of screen. They outlive the screens.
	filters map[reflect.Type]*screen.History

	started bool
	// viewed is the pool that the poller knows to be on screen.
	viewed model.Key
	// neededPods names the pools whose pods the poller knows to be needed.
	neededPods string
	// nextTick is when the clock next wakes the screen, and quitAsked when quitting was last refused.
	nextTick, quitAsked time.Time
	// justForced is set while the latest key was the one that forces quitting.
	justForced bool
	// commands are collected during one Update.
	commands []tea.Cmd
}

// New makes the dashboard. Its work stops when the context ends.
func New(ctx context.Context, options Options) *Root {
	state := &screen.State{
		Keys:  options.Keys.WithVendorCLIs(vendorCLIs(options.Catalog.Schemas)),
		Fleet: &model.Fleet{Connecting: true},
		Now:   time.Now(),
		Marks: map[model.Key]bool{},
	}
	shared := state.Shared()
	list := fleet.New(shared, options.Catalog, options.View, detail.NewPane(ctx, shared, options.Details))
	r := &Root{
		ctx:        ctx,
		options:    options,
		state:      state,
		stack:      []screen.Screen{list},
		list:       list,
		editor:     editor.New(ctx, shared, options.Drafts),
		writes:     writes.NewTracker(ctx, options.Applier),
		header:     header.Header{Shared: shared, Mode: options.Mode, Offline: options.Offline},
		appearance: newAppearance(options),
		mouse:      mouse{isTaken: options.Mouse},
		filters:    map[reflect.Type]*screen.History{},
	}
	r.layout()
	return r
}

func vendorCLIs(schemas []*model.Schema) []string {
	var names []string
	for _, schema := range schemas {
		if schema.VendorCLI != "" {
			names = append(names, schema.VendorCLI)
		}
	}
	return names
}

// Close removes the files that were open in an editor. It may be called from any goroutine.
func (r *Root) Close() { r.editor.Close() }

// Fleet is the latest snapshot.
func (r *Root) Fleet() *model.Fleet { return r.state.Fleet }

// Runs are the writes under way.
func (r *Root) Runs() []*writes.Run { return r.writes.Runs() }

// Init asks for the background colour and does not wait for it: some terminals never answer.
func (r *Root) Init() tea.Cmd {
	if r.appearance.followsTerminal {
		return tea.RequestBackgroundColor
	}
	return nil
}

// Update handles a message and all the requests that follow from it, and then lays out the frame. It does no I/O.
func (r *Root) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	r.state.Now = time.Now()
	r.commands = nil
	if isUnusedMouse(msg) {
		r.freezeFrame()
		return r, tea.Batch(r.commands...)
	}
	r.log(msg)
	key, isKey := keyOf(msg)
	absorbed := isKey && r.absorb(key) || r.awaitMore(msg)
	if absorbed {
		return r, tea.Batch(r.commands...)
	}
	r.flushBurst()
	if isKey {
		r.key(key)
	} else {
		r.handle(msg)
	}
	r.layout()
	r.reportViewedPool()
	r.reportNeededPods()
	r.windClock()
	return r, tea.Batch(r.commands...)
}

// handle takes any message but a key. What is not for the root goes to every screen.
func (r *Root) handle(msg tea.Msg) {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		r.frame.width, r.frame.height = msg.Width, msg.Height
		r.scheduleStart()
	case tea.BackgroundColorMsg:
		r.appearance.setBackground(msg.IsDark())
	case tea.ColorProfileMsg:
		r.appearance.setProfile(msg.Profile)
	case tea.MouseClickMsg:
		r.click(text.Point{X: msg.X, Y: msg.Y})
	case tea.MouseWheelMsg:
		r.wheel(msg)
	case startMsg:
		r.start()
	case snapshotMsg:
		r.receive(msg)
	case batchesMsg:
		r.receiveBatches(msg)
	case kubetool.FoundMsg:
		r.apply(kubetool.Open(r.ctx, msg), nil)
	case kubetool.ExitedMsg:
		r.apply(kubetool.Exited(msg), nil)
	case recoveredMsg:
		r.alert(msg.notices...)
	case tickMsg:
		r.fadeFlash()
	case burstPausedMsg: // Update has flushed it
	case pausedMsg:
		r.runAfterPause(msg)
	case writes.ProgressMsg:
		r.run(r.writes.Note(msg))
		r.broadcast(msg)
	case writes.EndedMsg:
		r.endWrite(msg)
	default:
		r.broadcast(msg)
	}
}

func (r *Root) run(commands ...tea.Cmd) { r.commands = append(r.commands, commands...) }

// log records a message's type, and no field but those that the message itself offers.
func (r *Root) log(msg tea.Msg) {
	if !r.options.Log.Enabled(r.ctx, slog.LevelDebug) {
		return
	}
	attrs := []slog.Attr{slog.String("type", fmt.Sprintf("%T", msg))}
	if loggable, ok := msg.(screen.Loggable); ok {
		attrs = append(attrs, loggable.LogAttrs()...)
	}
	r.options.Log.LogAttrs(r.ctx, slog.LevelDebug, "dashboard", attrs...)
}
