package app

import (
	"context"
	"strings"

	"pooldeck/internal/apply"
	"pooldeck/internal/inventory"
	"pooldeck/model"
	"pooldeck/model/journal"
	"pooldeck/model/plan"
	"pooldeck/model/query"
	"pooldeck/providers/poll"
	"pooldeck/ui"
	"pooldeck/ui/glyph"
)

// backend hands the screens the poller and the write path.
type backend struct {
	*poll.Poller
	*apply.Service
	*inventory.Inventory
	app *App
}

func (b backend) Apply(ctx context.Context, consent plan.Consent, progress func(plan.Progress)) journal.Entry {
	return b.Run(ctx, consent, apply.RunOptions{Wait: true, Progress: progress})
}

func (backend) Template(path string, schema *model.Schema) (*model.Pool, error) {
	return ReadTemplate(path, strings.NewReader(""), schema)
}

func (b backend) Unfinished(ctx context.Context) []string { return b.app.Recover(ctx) }

// Dashboard makes the dashboard, which polls until the context ends.
func (a *App) Dashboard(ctx context.Context, view query.View) *ui.Root {
	// The poller keeps the fleet up to date here, so a plan need not list it again.
	a.Writes.Fleet = func(context.Context) *model.Fleet { return a.Poller.Snapshot() }
	return ui.New(ctx, ui.Options{
		Backend:  backend{a.Poller, a.Writes, a.Inventory, a},
		Keys:     a.Config.Keys,
		Catalog:  a.Catalog,
		Silences: a.Config.Silences,
		Policies: a.Config.Policies,
		View:     view,
		Views:    a.Config.Views,
		Theme:    a.Config.Theme,
		ASCII:    glyph.NeedASCII(),
		Mode:     a.mode(),
		Start:    func() { a.Poller.Poll(ctx) },
	})
}

// mode labels a fleet that is not the operator's live one, or cannot be changed.
func (a *App) mode() string {
	if a.Hub.Offline {
		return ui.FileMode
	}
	var labels []string
	if a.options.Demo {
		labels = append(labels, "DEMO")
	}
	if a.options.ReadOnly {
		labels = append(labels, "READ-ONLY")
	}
	return strings.Join(labels, " ")
}
