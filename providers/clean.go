package providers

import (
	"context"
	"errors"
	"sync"

	"pooldeck/model"
	"pooldeck/model/plan"
	"pooldeck/model/safetext"
	"pooldeck/model/settings"
)

// cleanSource is the one place where a source's messages and errors lose their secrets and control
// characters. Pools keep the provider's own bytes, since requests are built from them.
type cleanSource struct {
	Source
	schema *model.Schema

	mu sync.Mutex
	// raw is the JSON of each pool that has been seen, which holds the secrets that a message may quote.
	raw map[model.Place]settings.Packed
}

func newCleanSource(source Source, schema *model.Schema) *cleanSource {
	return &cleanSource{Source: source, schema: schema, raw: map[model.Place]settings.Packed{}}
}

func (s *cleanSource) remember(pools ...*model.Pool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.raw) == 0 {
		s.raw = make(map[model.Place]settings.Packed, len(pools))
	}
	for _, pool := range pools {
		s.raw[pool.Place] = pool.Raw
	}
}

// secretsAt lists a pool's secrets, or all of its cluster's when the pool is not known.
func (s *cleanSource) secretsAt(place model.Place) []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if raw, known := s.raw[place]; known {
		return s.schema.SecretsIn(raw.JSON())
	}
	var secrets []string
	for other, raw := range s.raw {
		if other.Location == place.Location && other.Cluster == place.Cluster {
			secrets = append(secrets, s.schema.SecretsIn(raw.JSON())...)
		}
	}
	return secrets
}

func (s *cleanSource) text(text string, place model.Place) string {
	if text == "" {
		return ""
	}
	return settings.CleanMessage(text, s.secretsAt(place))
}

func (s *cleanSource) failure(err error, place model.Place) error {
	if err == nil {
		return nil
	}
	cleaned := &Error{Message: s.text(err.Error(), place)}
	if failure, ok := errors.AsType[*Error](err); ok {
		cleaned.Kind = failure.Kind
		cleaned.RetryAfter = failure.RetryAfter
	}
	return cleaned
}

func (s *cleanSource) operation(operation model.Operation) model.Operation {
	operation.Kind = safetext.Clean(operation.Kind)
	operation.Stage = s.text(operation.Stage, operation.Place)
	operation.Message = s.text(operation.Message, operation.Place)
	operation.WaitReason = s.text(operation.WaitReason, operation.Place)
	return operation
}

func (s *cleanSource) listing(listing Listing, err error) (Listing, error) {
	s.remember(listing.Pools...)
	listing.Caveat = settings.CleanMessage(listing.Caveat, nil)
	for i, gap := range listing.Gaps {
		listing.Gaps[i].Err = s.failure(gap.Err, model.Place{Location: gap.Location, Cluster: gap.Cluster})
	}
	return listing, s.failure(err, model.Place{})
}

func (s *cleanSource) List(ctx context.Context) (Listing, error) {
	listing, err := s.Source.List(ctx)
	for _, pool := range listing.Pools {
		pool.Prepare()
	}
	if err == nil && len(listing.Gaps) == 0 {
		s.forgetAllBut(listing.Pools)
	}
	return s.listing(listing, err)
}

// forgetAllBut keeps a long watch from holding every pool that there ever was.
func (s *cleanSource) forgetAllBut(pools []*model.Pool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.raw) > 2*len(pools) {
		clear(s.raw)
		for _, pool := range pools {
			s.raw[pool.Place] = pool.Raw
		}
	}
}

func (s *cleanSource) Lookup(ctx context.Context, location, cluster string) (Listing, error) {
	return s.listing(s.Source.Lookup(ctx, location, cluster))
}

func (s *cleanSource) Read(ctx context.Context, pool *model.Pool) (*model.Pool, error) {
	fresh, err := s.Source.Read(ctx, pool)
	if err != nil {
		return nil, s.failure(err, pool.Place)
	}
	s.remember(fresh)
	return fresh, nil
}

func (s *cleanSource) CompletePools(ctx context.Context, pools []*model.Pool) bool {
	completer, ok := s.Source.(PoolCompleter)
	return ok && completer.CompletePools(ctx, pools)
}

func (s *cleanSource) Operations(ctx context.Context, clusters []*model.Cluster) ([]model.Operation, error) {
	operations, err := s.Source.Operations(ctx, clusters)
	for i, operation := range operations {
		operations[i] = s.operation(operation)
	}
	return operations, s.failure(err, model.Place{})
}

func (s *cleanSource) Follow(ctx context.Context, operation model.Operation) (model.Operation, error) {
	followed, err := s.Source.Follow(ctx, operation)
	return s.operation(followed), s.failure(err, operation.Place)
}

func (s *cleanSource) Send(ctx context.Context, pool *model.Pool, request plan.Request) (model.Operation, error) {
	s.remember(pool) // a pool that is being created has not been read
	operation, err := s.Source.Send(ctx, pool, request)
	return s.operation(operation), s.failure(err, pool.Place)
}

func (s *cleanSource) Versions(ctx context.Context, pool *model.Pool) ([]string, error) {
	versions, err := s.Source.Versions(ctx, pool)
	return versions, s.failure(err, pool.Place)
}

func (s *cleanSource) Nodes(ctx context.Context, pool *model.Pool) ([]model.Instance, error) {
	lister, ok := s.Source.(NodeLister)
	if !ok {
		return nil, Errorf(Invalid, "this source does not list nodes")
	}
	nodes, err := lister.Nodes(ctx, pool)
	for i := range nodes {
		nodes[i].Problem = s.text(nodes[i].Problem, pool.Place)
	}
	return nodes, s.failure(err, pool.Place)
}

// Events is empty for a source that keeps none.
func (s *cleanSource) Events(ctx context.Context, pool *model.Pool) ([]model.Event, error) {
	lister, ok := s.Source.(EventLister)
	if !ok {
		return nil, nil
	}
	events, err := lister.Events(ctx, pool)
	for i := range events {
		events[i].Text = s.text(events[i].Text, pool.Place)
	}
	return events, s.failure(err, pool.Place)
}

func (s *cleanSource) MachineTypes(ctx context.Context, pool *model.Pool) ([]model.MachineType, error) {
	lister, ok := s.Source.(MachineLister)
	if !ok {
		return nil, Errorf(Invalid, "%s has no call that lists machine types", s.schema.Title)
	}
	offered, err := lister.MachineTypes(ctx, pool)
	return offered, s.failure(err, pool.Place)
}

func (s *cleanSource) MachineType(ctx context.Context, pool *model.Pool, name string) (model.MachineType, error) {
	lister, ok := s.Source.(MachineLister)
	if !ok {
		return model.MachineType{}, Errorf(Invalid, "%s has no call that lists machine types", s.schema.Title)
	}
	offered, err := lister.MachineType(ctx, pool, name)
	return offered, s.failure(err, pool.Place)
}

func (s *cleanSource) LocateKube(ctx context.Context, pools []*model.Pool) (KubeLocation, error) {
	locator, ok := s.Source.(KubeLocator)
	if !ok {
		return KubeLocation{Advice: "name one under kubernetes.contexts"}, nil
	}
	location, err := locator.LocateKube(ctx, pools)
	return location, s.failure(err, pools[0].Place)
}

// InspectNodes returns the pool itself for a source whose listing says all that there is to know.
func (s *cleanSource) InspectNodes(ctx context.Context, pool *model.Pool) (*model.Pool, error) {
	inspector, ok := s.Source.(NodeInspector)
	if !ok {
		return pool, nil
	}
	inspected, err := inspector.InspectNodes(ctx, pool)
	return inspected, s.failure(err, pool.Place)
}
