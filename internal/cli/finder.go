package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"pooldeck/internal/app"
	"pooldeck/internal/inventory"
	"pooldeck/model"
	"pooldeck/model/journal"
	"pooldeck/model/safetext"
	"pooldeck/providers"
)

// finder resolves addresses. It lists the fleet only for a suffix, and only once.
type finder struct {
	*invocation
	app    *app.App
	listed *model.Fleet
}

func (f *finder) completeness() error {
	if f.listed == nil {
		return nil
	}
	return completeness(f.listed)
}

func (f *finder) list(ctx context.Context) (fleet *model.Fleet, err error) {
	if f.listed == nil {
		f.listed, err = f.fleet(ctx, f.app)
	}
	return f.listed, err
}

func (in *invocation) fullAddress(text string) (model.Address, bool) {
	address, ok := model.ParseAddress(text)
	return address, ok && slices.Contains(in.clouds.Names(), address.Provider)
}

func (f *finder) find(ctx context.Context, text string) (*model.Pool, error) {
	address, full := f.fullAddress(text)
	if !full {
		fleet, err := f.list(ctx)
		if err != nil {
			return nil, err
		}
		hidden := inventory.Matching(text, fleet.Hidden)
		if len(hidden) > 0 && len(inventory.Matching(text, fleet.Pools)) == 0 {
			return nil, f.abandoned(text, hidden[0])
		}
		return inventory.Pick(text, fleet.Pools)
	}
	ctx, done := f.reading(ctx)
	defer done()
	pool, err := f.app.Inventory.FindAsListed(ctx, address)
	if err == nil && f.app.Abandoned()[pool.Key] {
		return nil, f.abandoned(text, pool)
	}
	return pool, err
}

// abandoned says how to bring a hidden pool back.
func (f *finder) abandoned(text string, pool *model.Pool) error {
	id := "ENTRY"
	hidIt := func(entry journal.Entry) bool { return entry.Kind == model.AbandonKind && entry.Changed() }
	entry, _ := f.app.Journal.OfPool(pool.Key).First(hidIt) // without the journal, the advice names no entry
	if entry != nil {
		id = entry.ID
	}
	return &inventory.Missing{
		Text: text, Advice: " in view: it was abandoned, and still runs. `pooldeck undo " + id + "` shows it again",
	}
}

// toRead finds a pool to show.
func (f *finder) toRead(ctx context.Context, text string) (*model.Pool, error) {
	pool, err := f.find(ctx, text)
	if _, full := f.fullAddress(text); err == nil && full {
		ctx, done := f.reading(ctx)
		defer done()
		pool, err = f.app.Inventory.Read(ctx, pool)
	}
	mayBeInUnreadSource := matchesNoPool(err) && f.completeness() != nil
	if mayBeInUnreadSource || unreadable(err) {
		return nil, &exit{exitIncomplete, err.Error()}
	}
	return pool, err
}

// matchesNoPool tells an address that fits nothing from one that fits several pools, and from other failures.
func matchesNoPool(err error) bool {
	missing, isMissing := errors.AsType[*inventory.Missing](err)
	return isMissing && len(missing.Candidates) == 0
}

// toWrite finds a pool to change. A suffix might mean a pool in a source that could not be read.
func (f *finder) toWrite(ctx context.Context, text string) (*model.Pool, error) {
	pool, err := f.find(ctx, text)
	if _, full := f.fullAddress(text); full || f.completeness() == nil {
		return pool, err
	}
	const heading = "%q might also mean a pool that could not be listed, so nothing was changed. Give the full address:"
	lines := []string{fmt.Sprintf(heading, text)}
	for _, match := range f.listed.Pools {
		if match.MatchesAddress(text) {
			lines = append(lines, "  "+f.commandWith(text, match.String()))
		}
	}
	if len(lines) == 1 {
		lines = append(lines, "  "+f.commandWith(text, "PROVIDER/SCOPE/LOCATION/CLUSTER/POOL"))
	}
	return nil, errors.New(strings.Join(lines, "\n"))
}

// commandWith is this invocation with another address in place of a suffix.
func (in *invocation) commandWith(suffix, address string) string {
	args := slices.Clone(in.args)
	// From the end, because a pool may share its name with the command.
	for i := len(args) - 1; i >= 0; i-- {
		if args[i] == suffix || args[i] == "--like="+suffix {
			args[i] = strings.TrimSuffix(args[i], suffix) + address
			break
		}
	}
	return safetext.ShellCommand(append([]string{"pooldeck"}, args...)...)
}

// unreadable reports whether a failure lies with the source rather than with what was asked of it.
func unreadable(err error) bool {
	switch providers.KindOf(err) {
	case 0, providers.Invalid, providers.NotFound, providers.Conflict: // zero: not a provider's error
		return false
	}
	return true
}

// newAddress completes the address of a pool to be. A bare name goes beside the pool that it copies.
func (f *finder) newAddress(ctx context.Context, text string, like *model.Pool) (model.Address, error) {
	if address, full := f.fullAddress(text); full {
		return address, nil
	}
	slash := strings.LastIndexByte(text, '/')
	cluster := text[:max(slash, 0)]
	name := text[slash+1:]
	var homes []*model.Pool
	switch {
	case like != nil && (cluster == "" || like.MatchesAddress(cluster+"/"+like.Name)):
		homes = []*model.Pool{like}
	case cluster != "":
		fleet, err := f.list(ctx)
		if err != nil {
			return model.Address{}, err
		}
		if fleet.Complete() {
			homes = clustersCalled(cluster, fleet.Pools)
		}
	}
	if len(homes) != 1 {
		return model.Address{}, fmt.Errorf(
			"cannot tell which cluster %q is in; give the full address, PROVIDER/SCOPE/LOCATION/CLUSTER/POOL", text)
	}
	address := homes[0].Address
	address.Cluster = homes[0].Place.Cluster
	address.Name = name
	return address, nil
}

// clustersCalled returns one pool of each cluster that a suffix names.
func clustersCalled(suffix string, pools []*model.Pool) []*model.Pool {
	var found []*model.Pool
	for _, pool := range pools {
		if pool.MatchesAddress(suffix+"/"+pool.Name) && !slices.ContainsFunc(found, pool.SameCluster) {
			found = append(found, pool)
		}
	}
	return found
}
