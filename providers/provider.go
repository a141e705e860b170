// Package providers says what pooldeck needs of a cloud, and holds what is the same for all of them.
package providers

import (
	"context"

	"github.com/tidwall/gjson"

	"pooldeck/model"
	"pooldeck/model/plan"
)

// Provider is one node pool API.
type Provider interface {
	Planner
	Account
	// Open reads one saved JSON object. It returns nil for one that is not this provider's.
	Open(saved gjson.Result) ([]*model.Pool, error)
	Source(ctx context.Context, scope string) (Source, error)
}

// Planner turns changes into requests. It does no I/O.
type Planner interface {
	Schema() *model.Schema
	PlanEdit(draft *plan.Draft)
	// Template is a pool's JSON without what is output-only, provider-owned, or of no use in a cluster.
	Template(pool *model.Pool, in *model.Cluster) string
	PlanCreate(draft *plan.Draft)
	PlanDelete(draft *plan.Draft)
	// PlanSteer is given the pool's latest operation, which may have ended, and one of the schema's verbs.
	PlanSteer(draft *plan.Draft, latest model.Operation)
}

// Source reads and writes the pools of one account or project. It is safe for concurrent use.
type Source interface {
	SignIn() model.SignIn
	List(ctx context.Context) (Listing, error)
	// Lookup lists only the clusters with a name or ID. There may be none.
	Lookup(ctx context.Context, location, cluster string) (Listing, error)
	Read(ctx context.Context, pool *model.Pool) (*model.Pool, error)
	// Operations lists what is in flight, or ended lately, in the clusters. It may return some with an error.
	Operations(ctx context.Context, clusters []*model.Cluster) ([]model.Operation, error)
	Follow(ctx context.Context, operation model.Operation) (model.Operation, error)
	// Send makes one attempt and never repeats it. The operation's ID is empty when the reply names none.
	Send(ctx context.Context, pool *model.Pool, request plan.Request) (model.Operation, error)
	// Versions lists the versions that the provider offers for the pool.
	Versions(ctx context.Context, pool *model.Pool) ([]string, error)
}

// NodeLister is a source that can list a pool's machines.
type NodeLister interface {
	Nodes(ctx context.Context, pool *model.Pool) ([]model.Instance, error)
}

// PoolCompleter is a source that can make many pools of a Lookup as whole as Read would, in fewer requests.
type PoolCompleter interface {
	// CompletePools changes the pools in place. It reports false if each has to be read by itself.
	CompletePools(ctx context.Context, pools []*model.Pool) bool
}

// EventLister is a source that keeps events of its own.
type EventLister interface {
	Events(ctx context.Context, pool *model.Pool) ([]model.Event, error)
}

// MachineLister is a source that can say which machine types a pool's zones offer.
// What it learns of a type, the provider's plans use from then on.
type MachineLister interface {
	// MachineTypes lists the types that any of the pool's zones offers.
	MachineTypes(ctx context.Context, pool *model.Pool) ([]model.MachineType, error)
	// MachineType fails with NotFound only when it is certain that none of the pool's zones offers the type.
	// It is called several times for one plan, so it remembers its answers for a while.
	MachineType(ctx context.Context, pool *model.Pool, name string) (model.MachineType, error)
}

// Listing is what a source holds.
type Listing struct {
	Clusters []*model.Cluster
	Pools    []*model.Pool
	Gaps     []Gap
	// Caveat is something missing that leaves the list of pools whole.
	Caveat string
}

// Gap is a part of a source that could not be read. Empty fields cover everything.
type Gap struct {
	Location, Cluster string
	Err               error
}

// Covers reports whether a pool would have been in the part that is missing.
func (g Gap) Covers(place model.Place) bool {
	return (g.Location == "" || g.Location == place.Location) && (g.Cluster == "" || g.Cluster == place.Cluster)
}

// Priority orders requests where a provider limits their rate.
type Priority int

// The priorities, most urgent first.
const (
	Operator Priority = iota
	Watch
	Background
)

type priorityKey struct{}

// WithPriority marks the requests made under a context.
func WithPriority(ctx context.Context, priority Priority) context.Context {
	return context.WithValue(ctx, priorityKey{}, priority)
}

// PriorityOf is Operator unless the context says otherwise.
func PriorityOf(ctx context.Context) Priority {
	priority, _ := ctx.Value(priorityKey{}).(Priority)
	return priority
}

// NodeInspector is a source whose nodes can differ from their pool's template, while a kubelet edit reaches them all.
type NodeInspector interface {
	// InspectNodes returns the pool with the least Machine that its template or any of its nodes offers.
	// With an error it returns what it could learn.
	InspectNodes(ctx context.Context, pool *model.Pool) (*model.Pool, error)
}

// Connection is a source as the Hub hands it out: with every optional method, and with clean messages.
type Connection interface {
	Source
	PoolCompleter
	NodeLister
	EventLister
	MachineLister
	KubeLocator
	NodeInspector
}

// ScopeResolver is a provider on which one cluster can be reached under several scopes.
type ScopeResolver interface {
	// OtherScopes lists the other scopes that reach the pool. Finding out takes requests, so it may leave
	// out any that the search does not want. An error means that one which is wanted may be missing.
	OtherScopes(ctx context.Context, pool *model.Pool, search ScopeSearch) ([]string, error)
}

// ScopeNamer is a provider on which a scope has a usual name, and others.
type ScopeNamer interface {
	// UsualScope is the pool's scope by its usual name, as far as the pool's cluster tells it.
	UsualScope(pool *model.Pool) string
}

// ScopeSearch says which scopes are worth a request.
type ScopeSearch struct {
	// Text is the query that the scopes will be tried on.
	Text string
	// Matches reports whether the query would match the pool under a scope.
	Matches func(scope string) bool
}
