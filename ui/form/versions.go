package form

import (
	"context"

	tea "charm.land/bubbletea/v2"

	"pooldeck/model"
	"pooldeck/model/plan"
	"pooldeck/ui/picker"
	"pooldeck/ui/screen"
)

// VersionLister asks a provider what it offers.
type VersionLister interface {
	Versions(ctx context.Context, pool *model.Pool) ([]string, error)
}

// PickVersionMsg asks for the picker of versions.
type PickVersionMsg struct {
	pool    *model.Pool
	form    screen.ID
	present string
}

// VersionPicker fills itself with the versions on offer.
type VersionPicker struct {
	*picker.Picker
	ctx      context.Context
	id       screen.ID
	lister   VersionLister
	question PickVersionMsg
}

type versionsMsg struct {
	id       screen.ID
	versions []string
	err      error
}

// NewVersionPicker asks for the versions once it is open.
func NewVersionPicker(ctx context.Context, lister VersionLister, question PickVersionMsg) *VersionPicker {
	return &VersionPicker{Picker: picker.New("version", nil), ctx: ctx, id: screen.NewID(), lister: lister, question: question}
}

// Update fills the picker, and leaves the rest to it.
func (p *VersionPicker) Update(msg tea.Msg) screen.Reply {
	switch msg := msg.(type) {
	case screen.OpenedMsg:
		p.Set(nil, "Asking which versions are offered…")
		return screen.Run(listVersions(p.ctx, p.id, p.lister, p.question.pool))
	case versionsMsg:
		if msg.id == p.id {
			p.receive(msg)
		}
	}
	return p.Picker.Update(msg)
}

func listVersions(ctx context.Context, id screen.ID, lister VersionLister, pool *model.Pool) tea.Cmd {
	return func() tea.Msg {
		versions, err := lister.Versions(ctx, pool)
		return versionsMsg{id: id, versions: versions, err: err}
	}
}

func (p *VersionPicker) receive(msg versionsMsg) {
	var items []picker.Item
	for _, version := range msg.versions {
		item := picker.Item{Name: version, IsOn: version == p.question.present, Request: pickedMsg{p.question.form, version}}
		if version == p.question.pool.Parent.Version {
			item.Note = "the control plane's"
		}
		items = append(items, item)
	}
	items = append(items, picker.Item{
		Name: plan.ClusterVersion, Note: "the newest offered, up to the control plane's",
		Request: pickedMsg{p.question.form, plan.ClusterVersion},
	})
	status := ""
	if msg.err != nil {
		status = "The versions cannot be read: " + msg.err.Error() + ". You can still type one in the form."
	}
	p.Set(items, status)
}
