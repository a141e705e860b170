// Package upgrade is the picker of the versions that a pool can have.
package upgrade

import (
	"context"

	tea "charm.land/bubbletea/v2"

	"pooldeck/model"
	"pooldeck/model/plan"
	"pooldeck/model/settings"
	"pooldeck/ui/picker"
	"pooldeck/ui/screen"
)

// VersionLister asks a provider what it offers.
type VersionLister interface {
	Versions(ctx context.Context, pool *model.Pool) ([]string, error)
}

// Dialog is a picker that fills itself.
type Dialog struct {
	*picker.Picker
	ctx    context.Context
	id     screen.ID
	lister VersionLister
	pool   *model.Pool
}

type listedMsg struct {
	id       screen.ID
	versions []string
	err      error
}

// For is the dialog for one pool, or for several.
func For(ctx context.Context, lister VersionLister, pools []*model.Pool) screen.Screen {
	if len(pools) > 1 {
		return NewMarked(ctx, lister, pools)
	}
	return New(ctx, lister, pools[0])
}

// New asks for the versions once it is open.
func New(ctx context.Context, lister VersionLister, pool *model.Pool) *Dialog {
	return &Dialog{Picker: picker.New("Upgrade "+pool.Short(), nil), ctx: ctx, id: screen.NewID(), lister: lister, pool: pool}
}

// Update fills the picker, and leaves the rest to it.
func (d *Dialog) Update(msg tea.Msg) screen.Reply {
	switch msg := msg.(type) {
	case screen.OpenedMsg:
		d.Set(nil, "Asking which versions are offered…")
		return screen.Run(list(d.ctx, d.id, d.lister, d.pool))
	case listedMsg:
		if msg.id == d.id {
			d.receive(msg)
		}
	}
	return d.Picker.Update(msg)
}

func list(ctx context.Context, id screen.ID, lister VersionLister, pool *model.Pool) tea.Cmd {
	return func() tea.Msg {
		versions, err := lister.Versions(ctx, pool)
		return listedMsg{id: id, versions: versions, err: err}
	}
}

func (d *Dialog) receive(msg listedMsg) {
	var items []picker.Item
	for _, version := range msg.versions {
		items = append(items, versionItem(d.pool, version))
	}
	d.Set(items, msg.status())
}

func (m listedMsg) status() string {
	if m.err != nil {
		return "The versions cannot be read: " + m.err.Error()
	}
	return ""
}

func changeTo(version string) plan.Change {
	return plan.Change{Edits: []settings.Edit{{Key: settings.KeyVersion, Value: settings.Is(version)}}}
}

func versionItem(pool *model.Pool, version string) picker.Item {
	change := changeTo(version)
	request := screen.ConfirmMsg{Title: "Upgrade " + pool.String(), Intent: plan.EditIntent{Pool: pool, Change: change}}
	item := picker.Item{Name: version, Request: request}
	order := model.CompareVersions(version, pool.Version())
	switch {
	case order == 0 && pool.Unfinished != nil:
		item.Note = "current; its rollout is unfinished"
	case order == 0:
		item.Note = "current"
		item.Unavailable = "It is the current version."
	case order < 0:
		item.Note = "older than the pool's"
	case version == pool.Parent.Version:
		item.Note = "the control plane's"
	}
	return item
}
