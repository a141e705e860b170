// Package app lists the clouds, and wires them to the poller, the inventory, the write path and the dashboard.
package app

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"slices"
	"time"

	"pooldeck/internal/apply"
	"pooldeck/internal/config"
	"pooldeck/internal/inventory"
	"pooldeck/internal/store"
	"pooldeck/model"
	"pooldeck/model/query"
	"pooldeck/providers"
	"pooldeck/providers/poll"
)

// LongestSilence is how long a command goes on reading without any reply.
const LongestSilence = 15 * time.Second

// Options are the operator's choices that apply to every command.
type Options struct {
	Demo, ReadOnly, InstanceCredentials, Debug bool
	NoKubernetes                               bool
	// Kubeconfig is empty for the usual files.
	Kubeconfig string
	// ConfigFile is empty for the usual one.
	ConfigFile string
	// From names saved files to open in place of the clouds.
	From               []string
	Providers, Regions []string
	// Scopes holds the values of each vendor's own flag.
	Scopes map[*providers.Vendor][]string

	// Args are the flags that made these options, for a background pooldeck to be started with.
	Args []string
	// Stdin stands for a file called "-". Notify is told of the lines of a file that were skipped.
	Stdin  io.Reader
	Notify func(message string)
}

// App is everything that a command works with.
type App struct {
	Clouds    Clouds
	Config    *config.Config
	Catalog   *query.Catalog
	Hub       *providers.Hub
	Poller    *poll.Poller
	Inventory *inventory.Inventory
	Journal   *store.Journal
	Writes    *apply.Service
	Log       *slog.Logger

	options Options
	// providers are those of all the clouds, also of the ones that are not being listed.
	providers []providers.Provider
	cleanups  []func()
}

// New touches neither credentials nor the network. The caller must call Close.
func New(clouds Clouds, options Options) (*App, error) {
	if options.Demo && len(options.From) > 0 {
		return nil, errors.New("--demo and --from each replace the fleet; use one")
	}
	a := &App{Clouds: clouds, options: options, Catalog: query.NewCatalog(clouds.Schemas())}
	err := a.wire()
	if err != nil {
		a.Close()
		return nil, err
	}
	return a, nil
}

// Close stops what New started.
func (a *App) Close() {
	for _, cleanup := range slices.Backward(a.cleanups) {
		cleanup()
	}
}

func (a *App) wire() (err error) {
	a.Config, err = config.Load(a.options.ConfigFile, a.Catalog, a.Clouds.Vendors())
	if err != nil {
		return err
	}
	a.Log, err = a.openLog()
	if err != nil {
		return err
	}
	a.Journal, err = a.openJournal()
	if err != nil {
		return err
	}
	a.Hub, err = a.openHub()
	if err != nil {
		return err
	}
	a.Inventory = &inventory.Inventory{Hub: a.Hub, Journal: a.Journal, Kubernetes: a.kubernetes()}
	a.Poller = poll.New(a.Hub, a.Config.Poll, a.Abandoned, a.Inventory.Usage)
	a.Writes = &apply.Service{
		Hub:       a.Hub,
		Inventory: a.Inventory,
		Journal:   a.Journal,
		Policies:  a.Config.Policies,
		Fleet:     a.LoadFleet,
		ReadOnly:  a.readOnlyReason(),
		User:      a.operator(),
		Interval:  a.Config.Poll.Changing,
	}
	return nil
}

// LoadFleet reads every source's pools once.
func (a *App) LoadFleet(ctx context.Context) *model.Fleet {
	ctx, cancel := providers.WithPatience(ctx, LongestSilence)
	defer cancel()
	return a.Poller.Load(ctx)
}

// Abandoned lists the pools to hide. Saved files are shown whole.
func (a *App) Abandoned() map[model.Key]bool {
	if a.Hub.Offline {
		return nil
	}
	return a.Journal.Abandoned()
}

func (a *App) readOnlyReason() string {
	switch {
	case a.Hub.Offline:
		return "pools opened with --from are read-only"
	case a.options.ReadOnly:
		return "pooldeck was started with --read-only"
	}
	return ""
}

// Recover settles the writes that a dead process left unfinished, and returns what to tell the operator.
func (a *App) Recover(ctx context.Context) []string {
	if a.Hub.Offline {
		return nil
	}
	notices, err := a.Writes.Recover(ctx)
	if err != nil {
		notices = append(notices, err.Error())
	}
	return notices
}
