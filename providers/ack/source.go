package ack

import (
	"cmp"
	"context"
	"strings"
	"sync"
	"time"

	"pooldeck/model"
	"pooldeck/model/plan"
	"pooldeck/providers"
	"pooldeck/providers/ack/signin"
	"pooldeck/providers/internal/cache"
	"pooldeck/providers/internal/wire"
)

// source reads and writes through one profile.
type source struct {
	options options
	http    *wire.Client
	limits  *rateLimits
	account *signin.Account
	lookups lookups

	mu sync.Mutex
	// clusters are all that have been seen. ACK's list can leave one out, so only its own "not found" drops it.
	clusters map[string]*model.Cluster
	tasks    map[string]*task
	memo     cache.Memo
}

func (s *source) SignIn() model.SignIn {
	return model.SignIn{Identity: s.account.Identity(), Origin: s.account.Origin()}
}

func poolPath(pool *model.Pool) string {
	return wire.Path("clusters", pool.Place.Cluster, "nodepools", pool.Place.Pool)
}

func (s *source) detail(ctx context.Context, pool *model.Pool) (*model.Pool, error) {
	reply, err := s.read(ctx, pool.Location, plan.Request{Action: "DescribeClusterNodePoolDetail", Path: poolPath(pool)})
	if err != nil {
		return nil, err
	}
	return readPool(reply, pool.Scope, pool.Parent)
}

func (s *source) Read(ctx context.Context, pool *model.Pool) (*model.Pool, error) {
	fresh, err := s.detail(ctx, pool)
	if err != nil {
		return nil, err
	}
	s.learnMachines(ctx, []*model.Pool{fresh})
	return fresh, nil
}

func (*source) Versions(_ context.Context, pool *model.Pool) ([]string, error) {
	return []string{pool.Parent.Version}, nil
}

func (s *source) Send(ctx context.Context, pool *model.Pool, request plan.Request) (model.Operation, error) {
	if meansEveryNode(request) {
		return model.Operation{}, providers.Errorf(providers.Invalid, "%s names no node, and is not sent", request.Action)
	}
	reply, err := s.exchange(ctx, pool.Location, request)
	if err != nil {
		return model.Operation{}, err
	}
	if strings.HasPrefix(request.Path, "/tasks/") {
		return model.Operation{}, nil // steering defines no reply
	}
	body, err := reply.JSON()
	operation := model.Operation{
		ID:          wire.Text(body.Get("task_id")),
		Source:      pool.Source(),
		Place:       pool.Place,
		ClusterName: pool.Cluster,
		PoolName:    pool.Name,
		Kind:        "update",
		Status:      model.InProgress,
		Started:     time.Now(),
	}
	operation.Place.Pool = cmp.Or(wire.Text(body.Get("nodepool_id")), pool.Place.Pool)
	s.remember(operation.ID, task{pool: operation.Place.Pool})
	return operation, err
}
