// Package fromfile asks for the file that describes a new pool.
package fromfile

import (
	"strings"

	tea "charm.land/bubbletea/v2"

	"pooldeck/keymap"
	"pooldeck/model"
	"pooldeck/ui/layout"
	"pooldeck/ui/screen"
	"pooldeck/ui/text"
	"pooldeck/ui/widget"
)

// TemplateReader reads the description of a new pool from a file.
type TemplateReader interface {
	Template(path string, schema *model.Schema) (*model.Pool, error)
}

// Dialog takes a path, and opens the form with what the file holds.
type Dialog struct {
	reader TemplateReader
	// sibling is a pool of the cluster that the new one goes in.
	sibling *model.Pool
	path    *widget.Input
	// awaited is the read under way, or zero. problem is why the last one failed.
	awaited screen.ID
	problem error
	area    layout.Area
}

type readMsg struct {
	id       screen.ID
	template *model.Pool
	err      error
}

// New makes a pool in another's cluster.
func New(reader TemplateReader, sibling *model.Pool) *Dialog {
	return &Dialog{reader: reader, sibling: sibling, path: widget.NewInput("")}
}

// Scopes is empty: every key is text.
func (*Dialog) Scopes() []keymap.Scope { return nil }

// Hints is empty; the dialog names its keys itself.
func (*Dialog) Hints() []keymap.Action { return nil }

// Takes every key, also while the file is read, so that keys typed ahead are not taken for commands.
func (*Dialog) Takes(screen.KeyMsg) bool { return true }

// DialogWidth is that of a small dialog.
func (*Dialog) DialogWidth(available int) int { return min(available, 70) }

// Update edits the path and reads the file.
func (d *Dialog) Update(msg tea.Msg) screen.Reply {
	switch msg := msg.(type) {
	case screen.KeyMsg:
		return d.key(msg)
	case readMsg:
		if msg.id == d.awaited {
			return d.receive(msg)
		}
	case screen.LayoutMsg:
		d.area = msg.Area
	}
	return screen.Reply{}
}

func (d *Dialog) key(key screen.KeyMsg) screen.Reply {
	path := strings.TrimSpace(d.path.Value())
	switch {
	case key.Name == "esc":
		return screen.Close()
	case d.awaited != 0:
		return screen.Say(text.Warn, "What you typed was ignored: the file is still being read.")
	case key.Name == "enter" && path != "":
		d.awaited = screen.NewID()
		return screen.Run(read(d.awaited, d.reader, path, d.sibling.Schema))
	default:
		d.path.Update(key)
	}
	return screen.Reply{}
}

func read(id screen.ID, reader TemplateReader, path string, schema *model.Schema) tea.Cmd {
	return func() tea.Msg {
		template, err := reader.Template(path, schema)
		return readMsg{id: id, template: template, err: err}
	}
}

func (d *Dialog) receive(msg readMsg) screen.Reply {
	d.awaited = 0
	d.problem = msg.err
	if msg.err != nil {
		return screen.Reply{}
	}
	template := *msg.template
	template.Address = d.sibling.Address
	template.Place = d.sibling.Place
	template.Parent = d.sibling.Parent
	template.Name = ""
	return screen.Ask(screen.CloseMsg{}, screen.CreateMsg{Template: &template})
}

// View draws the input, and below it what to type or what went wrong.
func (d *Dialog) View() layout.Box {
	width := d.area.Width
	title := text.Of(text.Heading, "New pool in "+d.sibling.Cluster).Spread(text.Of(text.Dim, "enter read  esc close"), width)
	role := text.Dim
	note := "Type the path of a file in the form that `pooldeck get POOL -o yaml` prints."
	switch {
	case d.awaited != 0:
		note = "Reading…"
	case d.problem != nil:
		role = text.Warn
		note = d.problem.Error()
	}
	return layout.Stack(
		d.area.Lines(title),
		d.area.Block(d.path.Prompted(text.Of(text.Accent, ": "), nil, width)),
		d.area.Lines(text.Wrap(text.Space(2), role, note, width)...),
	)
}
