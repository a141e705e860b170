package apply

import (
	"cmp"
	"context"
	"fmt"
	"hash/crc32"
	"math"
	"slices"
	"strings"
	"time"

	"pooldeck/model"
	"pooldeck/providers/wire"
)

// Batch plans one change for pools that have just been read. Selection says how they were chosen.
func (s *Service) Batch(ctx context.Context, selection string, pools []*model.Pool, change model.Change, soak time.Duration) (*model.Batch, error) {
	batch := &model.Batch{Selection: selection, Change: change, Soak: soak}
	plans := make([]*model.Plan, len(pools))
	wire.Each(pools, func(i int, pool *model.Pool) { plans[i] = s.guard(s.planEdit(ctx, pool, change)) })
	s.arrange(ctx, batch, plans)
	var err error
	batch.Continues, err = s.unfinished(selection, change)
	return batch, err
}

// UndoBatch plans the reverse of each pool's write that has not been undone.
func (s *Service) UndoBatch(ctx context.Context, write model.Write, soak time.Duration) *model.Batch {
	batch := &model.Batch{Selection: write.Target, Soak: soak, Undoes: write.ID}
	var members []model.Write
	for _, member := range slices.Backward(write.Pools) {
		// A rerun can write to one pool twice; the later write is undone first, and the earlier by the next undo.
		if member.Changed() && member.UndoneBy == "" {
			if slices.ContainsFunc(members, func(later model.Write) bool { return later.Key == member.Key }) {
				batch.Skipped = append(batch.Skipped, skipEntry(member, "written twice in this batch; undo again for the earlier write"))
			} else {
				members = append(members, member)
			}
		}
	}
	plans, failures := make([]*model.Plan, len(members)), make([]error, len(members))
	wire.Each(members, func(i int, member model.Write) { plans[i], failures[i] = s.reverse(ctx, member) })
	for i, err := range failures {
		if err != nil {
			batch.Skipped = append(batch.Skipped, skipEntry(members[i], err.Error()))
		}
	}
	s.arrange(ctx, batch, slices.DeleteFunc(plans, func(plan *model.Plan) bool { return plan == nil }))
	return batch
}

func skipEntry(write model.Write, reason string) model.Skip {
	address, _ := model.ParseAddress(write.Target)
	return model.Skip{Pool: address, Reason: reason}
}

// arrange sorts plans into those to run, canary first, and those to skip.
func (s *Service) arrange(ctx context.Context, batch *model.Batch, plans []*model.Plan) {
	s.doubtNoChange(ctx, plans...)
	byCluster := map[clusterKey][]*model.Plan{}
	for _, plan := range plans {
		if len(plan.Steps) > 0 {
			byCluster[clusterOf(plan.Pool)] = append(byCluster[clusterOf(plan.Pool)], plan)
		}
	}
	var clusters [][]*model.Plan
	for _, together := range byCluster {
		clusters = append(clusters, together)
	}
	wire.Each(clusters, func(_ int, together []*model.Plan) {
		operations, _ := s.Operations(ctx, together[0].Pool) // without them the provider still refuses a busy pool
		for _, plan := range together {
			s.vetVersion(ctx, plan)
			if plan.Busy = first(operations, func(o model.Operation) bool { return o.Blocks(plan.Pool) }); plan.Busy == nil {
				s.try(ctx, plan)
			}
		}
	})
	slices.SortFunc(plans, func(a, b *model.Plan) int { return model.ComparePools(a.Pool, b.Pool) })
	for _, plan := range plans {
		skip := model.Skip{Pool: plan.Pool.Address}
		switch {
		case plan.Refused():
			skip.Reason, skip.Postponed = plan.Refusals(), plan.Busy != nil
		case plan.Empty():
			skip.Reason, skip.Settled = "no change", true
		case plan.Busy != nil:
			skip.Reason, skip.Postponed = plan.Busy.Obstacle(), true
		case plan.Pool.State != model.Running && batch.Undoes == "":
			// It could never pass the test that every pool of a batch has to. An undo may be what mends it.
			skip.Reason, skip.Postponed = "it is "+string(plan.Pool.State)+"; change it by itself", true
		default:
			batch.Plans = append(batch.Plans, plan)
			continue
		}
		batch.Skipped = append(batch.Skipped, skip)
	}
	if len(batch.Plans) > 0 {
		canary := slices.MinFunc(batch.Plans, func(a, b *model.Plan) int {
			return cmp.Or(cmp.Compare(canaryRank(a.Pool), canaryRank(b.Pool)), strings.Compare(a.Pool.String(), b.Pool.String()))
		})
		batch.Plans = append([]*model.Plan{canary}, slices.DeleteFunc(batch.Plans, func(plan *model.Plan) bool { return plan == canary })...)
	}
}

// canaryRank prefers the smallest pool that is known to have nodes: an empty one proves nothing.
func canaryRank(pool *model.Pool) int {
	switch size := pool.Size(); {
	case !size.Known:
		return math.MaxInt - 1
	case size.N == 0 || pool.Nodes.Known && pool.Nodes.N == 0:
		return math.MaxInt
	default:
		return size.N
	}
}

type clusterKey struct {
	source       model.SourceID
	location, id string
}

func clusterOf(pool *model.Pool) clusterKey {
	return clusterKey{pool.Source(), pool.Location, pool.Place.Cluster}
}

// BatchOf plans one change for pools that were chosen on a screen, after reading each again.
func (s *Service) BatchOf(ctx context.Context, shown []*model.Pool, change model.Change, soak time.Duration) (*model.Batch, error) {
	keys := crc32.NewIEEE()
	for _, pool := range shown {
		_, _ = keys.Write([]byte(pool.Key))
	}
	selection := fmt.Sprintf("%s (%08x)", model.Plural(len(shown), "marked pool"), keys.Sum32())
	if err := s.Resume(ctx, selection, change, func(model.Progress) {}); err != nil {
		return nil, err
	}
	pools, failures := make([]*model.Pool, len(shown)), make([]error, len(shown))
	wire.Each(shown, func(i int, pool *model.Pool) { pools[i], failures[i] = s.Read(ctx, pool) })
	batch, err := s.Batch(ctx, selection, slices.DeleteFunc(pools, func(pool *model.Pool) bool { return pool == nil }), change, soak)
	for i, failure := range failures {
		if failure != nil {
			batch.Skipped = append(batch.Skipped, model.Skip{Pool: shown[i].Address, Reason: failure.Error(), Postponed: true})
		}
	}
	return batch, err
}
