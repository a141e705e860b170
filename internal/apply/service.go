// Package apply is the only path by which pooldeck changes anything:
// it re-reads, plans, journals, sends, follows and reads back.
package apply

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"pooldeck/internal/journal"
	"pooldeck/model"
	"pooldeck/model/query"
	"pooldeck/providers"
)

// Deletion is what a delete does to the pools that a policy matches.
type Deletion string

// The deletion policies.
const (
	Delete  Deletion = "DELETE"
	Abandon Deletion = "ABANDON"
	Prevent Deletion = "PREVENT"
)

// Deletions lists the policies, the strictest last.
var Deletions = []Deletion{Delete, Abandon, Prevent}

// Policy protects the pools that a query on their address matches.
type Policy struct {
	Match    query.Query
	Deletion Deletion
	ReadOnly bool
}

// Service plans and runs writes.
type Service struct {
	Hub      *providers.Hub
	Journal  *journal.Journal
	Policies []Policy
	// Scopes names every scope through which a pool has been listed. It may be nil.
	Scopes func(*model.Pool) []string
	// ReadOnly says why nothing at all may be sent, if so.
	ReadOnly string
	// Rehearsal lets plans be made while ReadOnly holds. They still cannot be run.
	Rehearsal bool
	User      string
	// Interval is the longest pause between two looks at an operation.
	Interval time.Duration
}

// Locked says why a pool cannot be changed, or "" when it can.
func (s *Service) Locked(pool *model.Pool) string {
	if s.ReadOnly != "" && !s.Rehearsal {
		return s.ReadOnly
	}
	for _, policy := range s.Policies {
		if policy.ReadOnly && s.covers(policy, pool) {
			return fmt.Sprintf("the policy for %q makes %s read-only", policy.Match.Text, pool.Short())
		}
	}
	return pool.ReadOnly
}

// covers tries each of a pool's addresses: the fleet shows only one when two profiles reach its account.
func (s *Service) covers(policy Policy, pool *model.Pool) bool {
	return policy.Match.Matches(pool) || s.Scopes != nil && slices.ContainsFunc(s.Scopes(pool), func(scope string) bool {
		twin := *pool
		twin.Scope = scope
		return policy.Match.Matches(&twin)
	})
}

// deletion is the strictest policy that matches.
func (s *Service) deletion(pool *model.Pool) Policy {
	strictest := Policy{Deletion: Delete}
	for _, policy := range s.Policies {
		if slices.Index(Deletions, policy.Deletion) > slices.Index(Deletions, strictest.Deletion) && s.covers(policy, pool) {
			strictest = policy
		}
	}
	return strictest
}

// guard holds a plan to the policies.
func (s *Service) guard(plan *model.Plan) *model.Plan {
	if reason := s.Locked(plan.Pool); reason != "" {
		// Advice on mending the change is of no use when no change can be made.
		plan.Findings = slices.DeleteFunc(plan.Findings, func(f model.Finding) bool { return f.Severity == model.Refusal })
		plan.Refuse("", "%s", reason)
	}
	if policy := s.deletion(plan.Pool); plan.Empties && policy.Deletion == Prevent {
		plan.Refuse("", "the policy for %q is PREVENT: %s cannot be deleted or scaled to zero until the configuration says otherwise",
			policy.Match.Text, plan.Pool.Short())
	}
	if plan.Refused() {
		plan.Steps, plan.Danger = nil, nil
	}
	return plan
}

// Missing is the failure to find exactly one pool.
type Missing struct {
	Text       string
	Candidates []*model.Pool
	// Advice is the next step when there is no candidate.
	Advice string
}

func (m *Missing) Error() string {
	if len(m.Candidates) == 0 {
		return fmt.Sprintf("there is no pool %q%s", m.Text, m.Advice)
	}
	lines := []string{fmt.Sprintf("%q is ambiguous; use one of:", m.Text)}
	for _, pool := range m.Candidates {
		address := pool.String()
		if slices.ContainsFunc(m.Candidates, func(other *model.Pool) bool { return other != pool && other.Address == pool.Address }) {
			address = pool.ByID()
		}
		lines = append(lines, "  "+address)
	}
	return strings.Join(lines, "\n")
}

// Pick finds the one pool that an address or a suffix names.
func Pick(text string, pools []*model.Pool) (*model.Pool, error) {
	matches := slices.DeleteFunc(slices.Clone(pools), func(pool *model.Pool) bool { return !pool.Answers(text) })
	if len(matches) == 1 {
		return matches[0], nil
	}
	missing := &Missing{Text: text, Candidates: matches}
	if len(matches) == 0 {
		var names []string
		for _, pool := range pools {
			parts := strings.Split(pool.String(), "/")
			names = append(names, strings.Join(parts[max(len(parts)-1-strings.Count(text, "/"), 0):], "/"))
		}
		slices.Sort(names)
		missing.Advice = model.Suggest(text, slices.Compact(names), "`pooldeck list` shows what there is")
	}
	return nil, missing
}

// lookup lists the cluster of an address, whole or not at all.
func (s *Service) lookup(ctx context.Context, address model.Address) (providers.Listing, error) {
	source, err := s.Hub.Source(ctx, address.Source())
	if err != nil {
		return providers.Listing{}, err
	}
	listing, err := source.Lookup(ctx, address.Location, address.Cluster)
	if err == nil && len(listing.Gaps) > 0 {
		err = listing.Gaps[0].Err
	}
	if err != nil {
		return providers.Listing{}, fmt.Errorf("cannot read %s: %w", address.Source(), err)
	}
	return listing, nil
}

// Find resolves a full address without listing any other cluster. The pool's size may be unread.
func (s *Service) Find(ctx context.Context, address model.Address) (*model.Pool, error) {
	listing, err := s.lookup(ctx, address)
	if err != nil {
		return nil, err
	}
	if len(listing.Clusters) == 0 {
		return nil, &Missing{Text: address.String(), Advice: fmt.Sprintf(": %s has no cluster %s in %s", address.Source(), address.Cluster, address.Location)}
	}
	return Pick(address.String(), listing.Pools)
}

// Read reads a pool again, and fails if it is no longer the same pool.
func (s *Service) Read(ctx context.Context, pool *model.Pool) (*model.Pool, error) {
	source, err := s.Hub.Source(ctx, pool.Source())
	if err != nil {
		return nil, err
	}
	fresh, err := source.Read(ctx, pool)
	switch {
	case providers.KindOf(err) == providers.NotFound:
		return nil, providers.Errorf(providers.NotFound, "%s no longer exists", pool)
	case err != nil:
		return nil, fmt.Errorf("cannot read %s: %w", pool, err)
	case !pool.Is(fresh):
		return nil, providers.Errorf(providers.Conflict, "%s was recreated since it was shown, and is another pool now; look at it again", pool)
	}
	return fresh, nil
}

// Operations lists those of the pool's cluster, newest first.
func (s *Service) Operations(ctx context.Context, pool *model.Pool) ([]model.Operation, error) {
	source, err := s.Hub.Source(ctx, pool.Source())
	if err != nil {
		return nil, err
	}
	operations, err := source.Operations(ctx, []*model.Cluster{pool.Parent})
	s.claim(operations, pool)
	slices.SortStableFunc(operations, func(a, b model.Operation) int { return b.Started.Compare(a.Started) })
	return operations, err
}

// everyWrite is the journal's entries and those inside its batches, or none if it cannot be read.
func (s *Service) everyWrite() []model.Write {
	writes, _ := s.Journal.Read()
	var all []model.Write
	for _, write := range writes {
		all = append(append(all, write), write.Pools...)
	}
	return all
}

// claim ties to a pool the operations that the provider does not, but that the journal shows we started on it.
func (s *Service) claim(operations []model.Operation, pool *model.Pool) {
	unowned := func(o model.Operation) bool { return o.Place.Pool == "" && !o.BlocksCluster }
	if !slices.ContainsFunc(operations, unowned) {
		return
	}
	ours := map[string]bool{}
	for _, write := range s.everyWrite() { // without the journal they stay with the cluster
		for _, step := range write.Steps {
			ours[step.Operation] = ours[step.Operation] || write.TargetByID == pool.ByID()
		}
	}
	for i, operation := range operations {
		if unowned(operation) && ours[operation.ID] {
			operations[i].Place, operations[i].PoolName = pool.Place, pool.Name
		}
	}
}

func first(operations []model.Operation, wanted func(model.Operation) bool) *model.Operation {
	if i := slices.IndexFunc(operations, wanted); i >= 0 {
		return &operations[i]
	}
	return nil
}

// latest is the operation in flight on the pool, or else its last one, or nil.
func latest(operations []model.Operation, pool *model.Pool) *model.Operation {
	if running := first(operations, func(o model.Operation) bool { return o.Concerns(pool) && o.InFlight() }); running != nil {
		return running
	}
	return first(operations, func(o model.Operation) bool { return o.Concerns(pool) })
}

// blocker is nil when none is known. An account that may not list operations can still write.
func (s *Service) blocker(ctx context.Context, pool *model.Pool) *model.Operation {
	operations, _ := s.Operations(ctx, pool)
	return first(operations, func(o model.Operation) bool { return o.Blocks(pool) })
}

// Versions lists the versions that the pool could move to, newest first.
func (s *Service) Versions(ctx context.Context, pool *model.Pool) ([]string, error) {
	source, err := s.Hub.Source(ctx, pool.Source())
	if err != nil {
		return nil, err
	}
	versions, err := source.Versions(ctx, pool)
	if err != nil {
		return nil, err
	}
	versions = slices.DeleteFunc(versions, func(version string) bool { return version == "" })
	slices.SortFunc(versions, func(a, b string) int { return model.CompareVersions(b, a) })
	return slices.Compact(versions), nil
}

// Nodes lists a pool's machines, those with problems first.
func (s *Service) Nodes(ctx context.Context, pool *model.Pool) ([]model.Node, error) {
	source, err := s.Hub.Source(ctx, pool.Source())
	if err != nil {
		return nil, err
	}
	lister, ok := source.(providers.NodeLister)
	if !ok {
		return nil, providers.Errorf(providers.Invalid, "this source does not list nodes")
	}
	nodes, err := lister.Nodes(ctx, pool)
	healthy := func(node model.Node) string { return fmt.Sprint(node.Ready, node.Problem == "", node.Name) }
	slices.SortFunc(nodes, func(a, b model.Node) int { return strings.Compare(healthy(a), healthy(b)) })
	return nodes, err
}

// Events lists the provider's own events for a pool, where it keeps any.
func (s *Service) Events(ctx context.Context, pool *model.Pool) ([]model.Event, error) {
	source, err := s.Hub.Source(ctx, pool.Source())
	if lister, ok := source.(providers.EventLister); ok {
		return lister.Events(ctx, pool)
	}
	return nil, err
}
