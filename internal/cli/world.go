package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/user"
	"path/filepath"
	"slices"
	"strings"

	"pooldeck/internal/apply"
	"pooldeck/internal/config"
	"pooldeck/internal/inventory"
	"pooldeck/internal/sandbox"
	"pooldeck/internal/store"
	"pooldeck/model"
	"pooldeck/model/query"
	"pooldeck/model/words"
	"pooldeck/providers"
	"pooldeck/providers/ack"
	acksignin "pooldeck/providers/ack/signin"
	"pooldeck/providers/gke"
	"pooldeck/providers/gkeaws"
	"pooldeck/providers/gkevmware"
	"pooldeck/providers/google"
	googlesignin "pooldeck/providers/google/signin"
	"pooldeck/providers/poll"
	"pooldeck/providers/wire"
)

// register is the one place that names the providers.
func register(alibaba ack.Options, googleOptions google.Options, client *wire.Client) []providers.Provider {
	login := google.NewLogin(googleOptions, client)
	return []providers.Provider{
		ack.New(alibaba, client),
		gke.New(login),
		gkeaws.New(login),
		gkevmware.New(login),
	}
}

// Schemas are the settings tables of every provider.
func Schemas() []*model.Schema {
	var schemas []*model.Schema
	for _, provider := range register(ack.Options{}, google.Options{}, nil) {
		schemas = append(schemas, provider.Schema())
	}
	return schemas
}

func providerNames() []string {
	var names []string
	for _, schema := range Schemas() {
		names = append(names, schema.Provider)
	}
	return names
}

func schemaOf(name string) (*model.Schema, error) {
	i := slices.Index(providerNames(), name)
	if i < 0 {
		return nil, fmt.Errorf("there is no provider %q%s", name, words.Suggest(name, providerNames(), "use "+words.Either(providerNames())))
	}
	return Schemas()[i], nil
}

// world is everything that a command works with. Making it touches neither credentials nor the network.
type world struct {
	*apply.Service
	config  *config.Config
	catalog *query.Catalog
	poller  *poll.Poller
	all     []providers.Provider
	// mode labels a fleet that is not the operator's live one.
	mode string
}

func either(flag, configured []string) []string {
	if len(flag) > 0 {
		return flag
	}
	return configured
}

// trimLists lets a list be typed with a space after each comma.
func (f *globalFlags) trimLists() error {
	for _, list := range [][]string{f.providers, f.projects, f.profiles, f.regions} {
		for i, item := range list {
			list[i] = strings.TrimSpace(item)
			if list[i] == "" || strings.ContainsAny(list[i], "|;，") {
				return fmt.Errorf("%q is not a list of names; write it like a,b", strings.Join(list, ","))
			}
		}
	}
	return nil
}

func (a *app) world() (*world, error) {
	w := &world{catalog: query.NewCatalog(Schemas()), Service: &apply.Service{User: operator(), Journal: store.At(config.StateFolder())}}
	err := a.flags.trimLists()
	if err != nil {
		return nil, err
	}
	if w.config, err = config.Load(a.flags.config, w.catalog); err != nil {
		return nil, err
	}
	sources := w.config.Sources
	if a.flags.demo || len(a.flags.from) > 0 {
		sources = config.Sources{}
	}
	names := either(a.flags.providers, sources.Providers)
	for _, name := range names {
		if _, err := schemaOf(name); err != nil {
			return nil, err
		}
	}
	log, err := a.log()
	if err != nil {
		return nil, err
	}
	client := wire.NewClient(log)
	a.cleanups = append(a.cleanups, client.Close)
	alibaba, googleOptions := a.access(sources)
	if a.flags.demo && len(a.flags.from) > 0 {
		return nil, errors.New("--demo and --from each replace the fleet; use one")
	} else if a.flags.demo {
		if err := a.startDemo(w, &alibaba, &googleOptions); err != nil {
			return nil, err
		}
	}
	w.all = register(alibaba, googleOptions, client)
	hidden := w.Journal.Abandoned
	if w.Hub = providers.NewHub(w.all, names); len(a.flags.from) > 0 {
		if err := a.openSaved(w, names); err != nil {
			return nil, err
		}
		hidden = func() map[model.Key]bool { return nil }
	} else if a.flags.readOnly {
		w.ReadOnly = "pooldeck was started with --read-only"
	}
	w.Policies, w.Interval = w.config.Policies, w.config.Poll.Changing
	w.poller = poll.New(w.Hub, w.config.Poll, hidden)
	w.Inventory = &inventory.Inventory{Hub: w.Hub, Journal: w.Journal}
	w.Fleet = func(ctx context.Context) *model.Fleet {
		ctx, cancel := context.WithTimeout(ctx, readingTime)
		defer cancel()
		return w.poller.Load(ctx)
	}
	return w, nil
}

func (a *app) access(sources config.Sources) (ack.Options, google.Options) {
	instance, endpoint := a.flags.instanceCredentials || sources.InstanceCredentials, os.Getenv("POOLDECK_ACK_ENDPOINT")
	return ack.Options{
			SignIn:             acksignin.Options{Profiles: either(a.flags.profiles, sources.Profiles), InstanceCredentials: instance},
			ConfiguredProfiles: sources.Profiles,
			Regions:            either(a.flags.regions, sources.ACKRegions), Endpoint: cmp.Or(endpoint, sources.Endpoint), ECSEndpoint: cmp.Or(endpoint, sources.ECSEndpoint),
		}, google.Options{
			SignIn:   googlesignin.Options{InstanceCredentials: instance, Impersonate: sources.Impersonate},
			Projects: either(a.flags.projects, sources.Projects), Regions: either(a.flags.regions, sources.Regions),
		}
}

// startDemo points the real providers at a sandbox in this process, with a journal that is thrown away.
func (a *app) startDemo(w *world, alibaba *ack.Options, googleOptions *google.Options) error {
	if len(a.flags.profiles) > 0 {
		return errors.New("--demo has one made-up account; leave out --profile")
	}
	server, err := sandbox.Start(sandbox.Options{})
	if err != nil {
		return err
	}
	a.cleanups = append(a.cleanups, server.Close)
	state, err := a.tempFolder()
	if err != nil {
		return err
	}
	alibaba.Account = acksignin.Static(sandbox.AccessKeyID, sandbox.AccessKeySecret)
	alibaba.Endpoint, alibaba.ECSEndpoint = server.URL(), server.URL()
	googleOptions.Account, googleOptions.Endpoint = googlesignin.Static(sandbox.AccessToken), server.URL()
	googleOptions.Projects = either(a.flags.projects, server.Projects())
	w.Journal, w.mode = store.At(state), "DEMO"
	return nil
}

func (a *app) tempFolder() (string, error) {
	folder, err := os.MkdirTemp("", "pooldeck-")
	if err == nil {
		a.cleanups = append(a.cleanups, func() { _ = os.RemoveAll(folder) })
	}
	return folder, err
}

func (a *app) log() (*slog.Logger, error) {
	const startAgainAt = 16 << 20
	if !a.flags.debug {
		return slog.New(slog.DiscardHandler), nil
	}
	path, mode := filepath.Join(config.StateFolder(), "pooldeck.log"), os.O_WRONLY|os.O_CREATE|os.O_APPEND
	if info, err := os.Stat(path); err == nil && info.Size() > startAgainAt {
		mode |= os.O_TRUNC
	}
	_ = os.MkdirAll(filepath.Dir(path), 0o700) // opening the file reports the failure
	file, err := os.OpenFile(path, mode, 0o600)
	if err != nil {
		return nil, fmt.Errorf("cannot open the log: %w; set XDG_STATE_HOME to a folder that you can write to", err)
	}
	a.cleanups = append(a.cleanups, func() { _ = file.Close() })
	return slog.New(slog.NewTextHandler(file, &slog.HandlerOptions{Level: slog.LevelDebug})), nil
}

// operator says who is writing. People share bastion accounts, so it adds what else is known.
func operator() string {
	name := cmp.Or(os.Getenv("USER"), "unknown")
	if account, err := user.Current(); err == nil {
		name = account.Username
	}
	host, _ := os.Hostname()
	name += "@" + host
	if via := os.Getenv("SUDO_USER"); via != "" {
		name += " (sudo by " + via + ")"
	}
	if client, _, _ := strings.Cut(os.Getenv("SSH_CONNECTION"), " "); client != "" {
		name += " from " + client
	}
	return name
}

// open makes the world and first reports any write that a dead process left unfinished.
func (a *app) open(ctx context.Context) (*world, error) {
	w, err := a.world()
	if err != nil {
		return nil, err
	}
	for _, notice := range w.recover(ctx) {
		a.err.Lines("pooldeck: " + notice)
	}
	return w, nil
}

func (w *world) recover(ctx context.Context) []string {
	if w.Hub.Offline {
		return nil
	}
	notices, err := w.Recover(ctx)
	if err != nil {
		notices = append(notices, err.Error())
	}
	return notices
}
