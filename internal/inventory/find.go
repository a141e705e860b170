package inventory

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"pooldeck/model"
	"pooldeck/model/words"
	"pooldeck/providers"
)

// Missing is the failure to find exactly one pool.
type Missing struct {
	Text       string
	Candidates []*model.Pool
	// Advice is the next step when there is no candidate.
	Advice string
	// Neighbours are the pools of the cluster that a full address named. NoCluster is set when there is no such cluster.
	Neighbours []*model.Pool
	NoCluster  bool
}

func (m *Missing) Error() string {
	if len(m.Candidates) == 0 {
		return fmt.Sprintf("there is no pool %q%s", m.Text, m.Advice)
	}
	lines := []string{fmt.Sprintf("%q is ambiguous; use one of:", m.Text)}
	for _, pool := range m.Candidates {
		isNamesake := func(other *model.Pool) bool { return other != pool && other.Address == pool.Address }
		address := pool.String()
		if slices.ContainsFunc(m.Candidates, isNamesake) {
			address = pool.ByID()
		}
		lines = append(lines, "  "+address)
	}
	return strings.Join(lines, "\n")
}

// Matching lists the pools that an address or a suffix names.
func Matching(text string, pools []*model.Pool) []*model.Pool {
	return slices.DeleteFunc(slices.Clone(pools), func(pool *model.Pool) bool { return !pool.MatchesAddress(text) })
}

// Pick finds the one pool that an address or a suffix names. Its error is a *Missing.
func Pick(text string, pools []*model.Pool) (*model.Pool, error) {
	matches := Matching(text, pools)
	if len(matches) == 1 {
		return matches[0], nil
	}
	missing := &Missing{Text: text, Candidates: matches, Neighbours: pools}
	if len(matches) == 0 {
		missing.Advice = words.Suggest(text, suffixes(pools, 1+strings.Count(text, "/")), "`pooldeck list` shows what there is")
	}
	return nil, missing
}

// suffixes lists the pools' addresses, each cut to its last so many parts.
func suffixes(pools []*model.Pool, length int) []string {
	var all []string
	for _, pool := range pools {
		parts := strings.Split(pool.String(), "/")
		all = append(all, strings.Join(parts[max(len(parts)-length, 0):], "/"))
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// Find resolves a full address without listing any other cluster. The pool's size may be unread.
func (inv *Inventory) Find(ctx context.Context, address model.Address) (*model.Pool, error) {
	listing, err := inv.Cluster(ctx, address)
	if err != nil {
		return nil, err
	}
	return pickIn(listing, address)
}

func pickIn(listing providers.Listing, address model.Address) (*model.Pool, error) {
	// An API may take a wildcard or a zone for the location, and answer with a cluster that is elsewhere.
	if len(listing.Clusters) == 0 || listing.Clusters[0].Location != address.Location {
		advice := fmt.Sprintf(": %s has no cluster %s in %s", address.Source(), address.Cluster, address.Location)
		return nil, &Missing{Text: address.String(), NoCluster: true, Advice: advice}
	}
	return Pick(address.String(), listing.Pools)
}

// FindAsListed is Find for an address that someone typed. The pool comes back as listings give it, so that
// the journal and the abandoned pools know it whether its project was named by number or by ID.
func (inv *Inventory) FindAsListed(ctx context.Context, address model.Address) (*model.Pool, error) {
	pool, err := inv.Find(ctx, address)
	if err != nil {
		return nil, err
	}
	namer, hasUsualScope := inv.Hub.Provider(address.Provider).(providers.ScopeNamer)
	if !hasUsualScope || namer.UsualScope(pool) == address.Scope {
		return pool, nil
	}
	address.Scope = namer.UsualScope(pool)
	return inv.Find(ctx, address)
}
