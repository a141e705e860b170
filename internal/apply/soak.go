package apply

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"pooldeck/model"
	"pooldeck/model/plan"
	"pooldeck/model/settings"
	"pooldeck/model/words"
)

// readyNodes prefers the node list, because a pool's own count can include nodes that never joined.
func (s *Service) readyNodes(ctx context.Context, pool *model.Pool) settings.Count {
	if !pool.Schema.ListsNodes {
		return pool.Nodes
	}
	nodes, err := s.Inventory.Nodes(ctx, pool)
	if err != nil || len(nodes) == 0 {
		return pool.Nodes
	}
	ready := len(slices.DeleteFunc(nodes, func(node model.Instance) bool { return !node.Healthy }))
	if pool.Nodes.Known {
		ready = min(ready, pool.Nodes.N)
	}
	return settings.Counted(ready)
}

// soak watches the canary. It passes only on a good reading taken after the time is up.
func (r *batchRun) soak(ctx context.Context, canary plan.Canary) error {
	source, err := r.Hub.Source(ctx, canary.Pool.Source())
	if err != nil {
		return err
	}
	defer r.steering.beginSoak(string(canary.Key), r.batch.Soak)()
	r.options.Progress(plan.Progress{Pool: canary.Pool, Text: "soaking for " + words.Span(r.batch.Soak)})
	var verdict error
	err = r.pollSteered(ctx, r.steering, r.soakInterval(r.steering), func(ctx context.Context) (bool, error) {
		_, err := r.steering.proceed(ctx)
		if err != nil {
			return true, err
		}
		over := r.steering.soakIsOver()
		pool, err := source.Read(ctx, canary.Pool)
		if err != nil {
			return false, err
		}
		verdict = r.checkCanary(ctx, pool, canary.Ready)
		if errors.Is(verdict, errUncounted) {
			return false, verdict // like a failed read, this is tried again
		}
		return over || verdict != nil, nil
	})
	if errors.Is(err, errStopped) {
		return err
	}
	if err != nil {
		return errors.New(whyWaitEnded(ctx, err))
	}
	return verdict
}

// soakInterval looks less often as a soak goes on, since a change that breaks something mostly does so early.
func (s *Service) soakInterval(steering *steering) func() time.Duration {
	start := time.Now()
	return func() time.Duration { return min(s.slowed(time.Since(start)/2), steering.soakLeft()) }
}

// checkCanary fails unless the pool is RUNNING and has kept its ready nodes.
func (s *Service) checkCanary(ctx context.Context, pool *model.Pool, expectedReady int) error {
	err := checkHealth(pool)
	if err != nil {
		return err
	}
	if pool.State != model.Running {
		return fmt.Errorf("the pool is %s", pool.State)
	}
	return s.checkReadyNodes(ctx, pool, expectedReady)
}

var errUncounted = errors.New("its ready nodes cannot be counted")

// checkReadyNodes fails if the pool has fewer ready nodes than expected, unless its autoscaler meant that.
func (s *Service) checkReadyNodes(ctx context.Context, pool *model.Pool, expected int) error {
	if size := pool.Size(); size.Known && pool.Autoscaled() {
		expected = min(expected, size.N)
	}
	switch ready := s.readyNodes(ctx, pool); {
	case ready.N >= expected:
		return nil
	case !ready.Known:
		return errUncounted
	default:
		return fmt.Errorf("it has %s ready, down from %d", words.Plural(ready.N, "node"), expected)
	}
}
