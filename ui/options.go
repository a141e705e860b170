package ui

import (
	"context"
	"log/slog"

	"pooldeck/keymap"
	"pooldeck/model"
	auditrules "pooldeck/model/audit"
	"pooldeck/model/journal"
	"pooldeck/model/policy"
	"pooldeck/model/query"
	"pooldeck/ui/audit"
	"pooldeck/ui/batch"
	"pooldeck/ui/confirm"
	"pooldeck/ui/detail"
	"pooldeck/ui/editor"
	"pooldeck/ui/form"
	"pooldeck/ui/fromfile"
	"pooldeck/ui/history"
	"pooldeck/ui/kubetool"
	"pooldeck/ui/machines"
	"pooldeck/ui/menu"
	"pooldeck/ui/upgrade"
	"pooldeck/ui/writes"
)

// Poller is the source of snapshots.
type Poller interface {
	// Poll reads the fleet until the context ends.
	Poll(ctx context.Context)
	// Next returns the fleet once it has changed, or nil when the context has ended.
	Next(ctx context.Context) *model.Fleet
	// Refresh reads a source again, or all of them for the zero ID. It does not wait for that.
	Refresh(id model.SourceID)
	// Open names the pool that is being looked at, or nil. It does no I/O.
	Open(pool *model.Pool)
	// WantUsage says whose pods are needed besides, or nil. It does no I/O.
	WantUsage(wanted func(*model.Pool) bool)
}

// Recoverer settles the writes that an earlier process did not see the end of.
type Recoverer interface {
	// Recover returns what to tell the operator of them.
	Recover(ctx context.Context) []string
}

// Batches watches and steers long work, whichever process runs it.
type Batches interface {
	// WatchBatches reports them whenever they change, until the context ends.
	WatchBatches(ctx context.Context, report func([]journal.Status))
	batch.Orderer
}

// Options are what the dashboard is made from.
type Options struct {
	// The root uses these four itself.
	Poller    Poller
	Recoverer Recoverer
	Locks     audit.Locks
	Batches   Batches

	// It hands each of these to the one screen that declares it.
	Details   detail.Reader
	Previewer form.Previewer
	Steering  menu.SteerPreviewer
	Reviewer  confirm.Reviewer
	Applier   writes.Applier
	Journal   history.Journal
	Versions  upgrade.VersionLister
	Machines  machines.Lister
	Templates fromfile.TemplateReader
	Drafts    editor.Checker
	Contexts  kubetool.Locator

	Keys     *keymap.Map
	Catalog  *query.Catalog
	Silences []auditrules.Silence
	Policies []policy.Policy
	View     query.View
	Views    map[string]query.View
	// Mouse says whether the mouse starts out scrolling and clicking, or free for selecting text.
	Mouse bool
	// Theme is auto, dark, light or ascii.
	Theme string
	// ASCII draws without symbols in any theme, for a locale that is not UTF-8.
	ASCII bool
	// Mode labels a fleet that is not live, or cannot be changed. Offline is set for one from files.
	Mode    string
	Offline bool
	// Log gets every message, at debug level.
	Log *slog.Logger
}
