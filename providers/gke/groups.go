package gke

import (
	"context"
	"hash/maphash"
	"math"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"pooldeck/model"
	"pooldeck/model/rawjson"
	"pooldeck/model/settings"
	"pooldeck/providers"
	"pooldeck/providers/google"
	"pooldeck/providers/internal/wire"
	"pooldeck/providers/parallel"
)

// A pool does not state its size: its instance group managers do, one for each zone.
const (
	groupFields  = "name,targetSize,currentActions/none"
	countingTime = 15 * time.Second
)

type group struct {
	target, idle settings.Count
}

// groupSet holds managers by ZONE/NAME. A large project's set is kept between listings, so it is packed:
// it has a hash for each name, and counts of the API's own 32 bits, with -1 for unknown.
type groupSet map[uint64]struct{ target, idle int32 }

var nameSeed = maphash.MakeSeed()

func (set groupSet) get(name string) group {
	packed, isListed := set[maphash.String(nameSeed, name)]
	if !isListed {
		return group{}
	}
	return group{target: unpackCount(packed.target), idle: unpackCount(packed.idle)}
}

func (set groupSet) put(name string, item rawjson.Node) {
	set[maphash.String(nameSeed, name)] = struct{ target, idle int32 }{
		target: packCount(item.Member("targetSize")),
		idle:   packCount(item.Member("currentActions").Member("none")),
	}
}

func packCount(field rawjson.Node) int32 {
	count := settings.ParseCount(field.Result().String())
	if !count.Known || count.N < 0 || count.N > math.MaxInt32 {
		return -1
	}
	return int32(count.N)
}

func unpackCount(packed int32) settings.Count {
	if packed < 0 {
		return settings.Count{}
	}
	return settings.Counted(int(packed))
}

// groupListing is all of a project's managers. It is never changed.
type groupListing struct {
	pages       []wire.Fingerprint
	groups      groupSet
	unreachable []string
}

// allGroups decodes the listing only if it differs from the last one.
func (s *source) allGroups(ctx context.Context) (groupSet, error) {
	pages, err := s.groupPages(ctx)
	var fingerprints []wire.Fingerprint
	for _, page := range pages {
		fingerprints = append(fingerprints, wire.FingerprintOf(page))
	}
	listing := s.lastGroups.Load()
	if listing == nil || !slices.Equal(listing.pages, fingerprints) {
		listing = &groupListing{pages: fingerprints, groups: groupSet{}}
		for _, page := range pages {
			malformed := wire.Outlined(page, listing.addPage)
			if malformed != nil {
				return listing.groups, malformed
			}
		}
		s.lastGroups.Store(listing)
	}
	if err == nil && len(listing.unreachable) > 0 {
		err = providers.Errorf(providers.Unavailable, "Compute could not reach %s", strings.Join(listing.unreachable, ", "))
	}
	return listing.groups, err
}

// groupPages also returns those that came before a failure.
func (s *source) groupPages(ctx context.Context) ([]string, error) {
	ctx, cancel := wire.Optional(ctx, countingTime)
	defer cancel()
	call := google.Call{API: google.Compute, Path: wire.Path("projects", s.project, "aggregated", "instanceGroupManagers"),
		Query: url.Values{"maxResults": {"500"}, "returnPartialSuccess": {"true"},
			"fields": {"nextPageToken,unreachables,items/*/instanceGroupManagers(" + groupFields + ")"}}}
	var pages []string
	err := s.login.Pages(ctx, call, func(page gjson.Result) error {
		pages = append(pages, page.Raw)
		return nil
	})
	return pages, err
}

func (l *groupListing) addPage(root rawjson.Node) error {
	for _, scope := range root.Member("unreachables").Result().Array() {
		l.unreachable = append(l.unreachable, strings.Clone(path.Base(wire.Text(scope))))
	}
	for scope, managers := range root.Member("items").Children() {
		for _, item := range managers.Member("instanceGroupManagers").Children() {
			l.groups.put(strings.TrimPrefix(scope, "zones/")+"/"+item.Member("name").Text(), item)
		}
	}
	return nil
}

func groupPath(project, name string) string {
	zone, name, _ := strings.Cut(name, "/")
	return wire.Path("projects", project, "zones", zone, "instanceGroupManagers", name)
}

// groupsOf leaves out the managers that cannot be read, and returns one of the failures.
func (s *source) groupsOf(ctx context.Context, names []string) (groupSet, error) {
	ctx, cancel := wire.Optional(ctx, countingTime/3)
	defer cancel()
	var mu sync.Mutex
	var failure error
	groups := groupSet{}
	parallel.Each(names, func(_ int, name string) {
		call := google.Call{API: google.Compute, Path: groupPath(s.project, name), Query: url.Values{"fields": {groupFields}}}
		item, err := s.login.Read(ctx, call)
		mu.Lock()
		defer mu.Unlock()
		switch {
		case err == nil:
			groups.put(name, rawjson.Parse(item.Raw))
		case providers.KindOf(err) != providers.NotFound:
			failure = err
		}
	})
	return groups, failure
}

func zoneOfGroup(name string) string {
	zone, _, _ := strings.Cut(name, "/")
	return zone
}

// servingGroups are those whose nodes make up the pool's size. During a blue-green upgrade it lists two sets.
func servingGroups(pool *model.Pool) []string {
	if len(pool.Groups) <= zoneCount(pool, pool.Settings) {
		return pool.Groups
	}
	upgrade := gjson.Get(pool.Raw.JSON(), blueGreenInfoPath)
	spare := "greenInstanceGroupUrls"
	if phase := upgrade.Get("phase").Str; phase == soaking || phase == deletingBlue {
		spare = "blueInstanceGroupUrls"
	}
	var spareGroups []string
	for _, link := range upgrade.Get(spare).Array() {
		spareGroups = append(spareGroups, groupName(link.Str))
	}
	return without(pool.Groups, spareGroups)
}

// count gives a pool its size, in place of any that it had. One missing manager makes it unknown, not smaller.
// Failure is why managers may be missing.
func count(pool *model.Pool, groups groupSet, failure error, settingsAre sharing) {
	names := servingGroups(pool)
	if len(names) == 0 {
		return
	}
	pool.Nodes = settings.Count{}
	pool.Uneven = nil
	pool.Unread.Size = ""
	targets := make([]int, 0, 4)
	size := 0
	idle := settings.Counted(0)
	for _, name := range names {
		found := groups.get(name)
		if !found.target.Known {
			pool.Settings = withSize(pool.Settings, settings.Value{}, settings.Value{}, settingsAre)
			if failure != nil {
				pool.Unread.Size = failure.Error()
			}
			return
		}
		targets = append(targets, found.target.N)
		size += found.target.N
		idle = settings.Count{N: idle.N + found.idle.N, Known: idle.Known && found.idle.Known}
	}
	var perZone settings.Value
	switch {
	case slices.Min(targets) != slices.Max(targets):
		pool.Uneven = slices.Clone(targets)
	case len(names) == zoneCount(pool, pool.Settings):
		perZone = settings.Number(targets[0])
	}
	pool.Settings = withSize(pool.Settings, settings.Number(size), perZone, settingsAre)
	if idle.Known {
		pool.Nodes = idle
	}
}

// sharing says whether another reading of a pool may hold the same slice of settings.
type sharing bool

const (
	shared   sharing = true
	unshared sharing = false
)

// withSize copies the values only if they are shared, and change.
func withSize(values settings.Values, size, perZone settings.Value, valuesAre sharing) settings.Values {
	if values.Get(settings.KeySize) == size && values.Get(keySizePerZone) == perZone {
		return values
	}
	if valuesAre == shared || cap(values) < len(values)+2 {
		values = append(make(settings.Values, 0, len(values)+2), values...)
	}
	return values.Put(settings.KeySize, size).Put(keySizePerZone, perZone)
}
