package app

import (
	"context"
	"strings"

	"pooldeck/internal/apply"
	"pooldeck/internal/inventory"
	"pooldeck/internal/textfile"
	"pooldeck/model"
	"pooldeck/model/journal"
	"pooldeck/model/plan"
	"pooldeck/model/query"
	"pooldeck/providers/parallel"
	"pooldeck/providers/poll"
	"pooldeck/ui"
	"pooldeck/ui/glyph"
)

// Dashboard makes the dashboard, which polls until the context ends.
func (a *App) Dashboard(ctx context.Context, view query.View) *ui.Root {
	// The poller keeps the fleet up to date here, so a plan need not list it again.
	a.Writes.Fleet = func(context.Context) *model.Fleet { return a.Poller.Snapshot() }
	return ui.New(ctx, ui.Options{
		Poller:    poller{a.Poller, a.Inventory},
		Recoverer: a,
		Locks:     a.Writes,
		Details:   poolDetails{a.Inventory, a.Poller, a.Writes},
		Previewer: a.Writes,
		Steering:  a.Writes,
		Reviewer:  reviewer{a.Writes, a.Inventory},
		Applier:   applier{a.Poller, a},
		Batches:   a.Writes,
		Contexts:  a.Inventory,
		Journal:   a.Writes,
		Versions:  a.Inventory,
		Machines:  a.Inventory,
		Templates: templateFiles{},
		Drafts:    draftChecker{a.Writes},

		Keys:     a.Config.Keys,
		Catalog:  a.Catalog,
		Silences: a.Config.Silences,
		Policies: a.Config.Policies,
		View:     view,
		Views:    a.Config.Views,
		Mouse:    a.Config.Mouse,
		Theme:    a.Config.Theme,
		ASCII:    glyph.NeedASCII(),
		Mode:     a.mode(),
		Offline:  a.Hub.Offline,
		Log:      a.Log,
	})
}

// poller also tries again the clusters that could not be reached, when the operator refreshes.
type poller struct {
	*poll.Poller
	inventory *inventory.Inventory
}

func (p poller) Refresh(id model.SourceID) {
	p.inventory.RetryKubernetes()
	p.Poller.Refresh(id)
}

// reviewer has plans from the write path, and temporary credentials from the inventory.
type reviewer struct {
	*apply.Service
	*inventory.Inventory
}

// poolDetails has nodes and events from the inventory, timelines from the poller and locks from the write path.
type poolDetails struct {
	*inventory.Inventory
	*poll.Poller
	*apply.Service
}

// AllowTemporaryCredential also has the cluster read again.
func (d poolDetails) AllowTemporaryCredential(pool *model.Pool) {
	d.Inventory.AllowTemporaryCredential(pool)
	d.Refresh(pool.Source())
}

// applier follows each write to its end. The poller takes the news of it.
type applier struct {
	*poll.Poller
	app *App
}

func (a applier) Apply(ctx context.Context, consent plan.Consent, progress func(plan.Progress)) journal.Entry {
	return a.app.Writes.Run(ctx, consent, apply.RunOptions{Wait: true, Progress: progress})
}

// Detach keeps the demo's work in this process, since its fleet lives here too.
func (a applier) Detach(ctx context.Context, review *plan.Review, consent plan.Consent) journal.Entry {
	if !a.app.options.Demo {
		return a.app.Detach(ctx, review, consent)
	}
	started := make(chan journal.Entry, 2)
	go parallel.Guarded(func() {
		options := apply.RunOptions{Wait: true, Started: func() { started <- detachedEntry(review.Steering.Status) }}
		started <- a.app.Writes.Run(ctx, consent, options)
	})
	entry := <-started
	if entry.Result.OK() {
		entry.Message = "in the demo it runs in this process, and ends with it"
	}
	return entry
}

// templateFiles has no standard input, which is the dashboard's keyboard.
type templateFiles struct{}

func (templateFiles) Template(path string, schema *model.Schema) (*model.Pool, error) {
	return ReadTemplate(path, strings.NewReader(""), schema)
}

type draftChecker struct{ *apply.Service }

func (draftChecker) ReadText(path string) (string, error) {
	return textfile.Read(path, nil, textfile.Small)
}

// mode labels a fleet that is not the operator's live one, or cannot be changed.
func (a *App) mode() string {
	if a.Hub.Offline {
		return "FILE"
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
