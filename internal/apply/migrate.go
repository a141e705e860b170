package apply

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"pooldeck/model"
	"pooldeck/model/diagnostic"
	"pooldeck/model/journal"
	"pooldeck/model/plan"
	"pooldeck/model/settings"
	"pooldeck/model/workload"
	"pooldeck/providers"
)

// reviewMigration plans what is left of a migration. That follows from the cloud and the cluster as they are,
// so a rerun goes on from wherever the last one ended. The journal adds only what they cannot show.
func (p *pipeline) reviewMigration(ctx context.Context, intent plan.MigrateIntent) (*plan.Review, error) {
	pool, err := p.Inventory.Read(ctx, intent.Pool)
	if err != nil {
		return nil, err
	}
	latest, err := p.latestMigration(pool)
	if err != nil {
		return nil, err
	}
	earlier, err := p.migrationToContinue(latest, pool, intent.To)
	if err != nil {
		return nil, err
	}
	m := &plan.Migration{Latest: latest, Continues: earlier}
	m.Soak, m.Timeout = p.timing(earlier)
	planned := &plan.Plan{Kind: model.MigrateKind, Pool: pool, Change: intent.Change, Migration: m}
	planned.ID = p.idFor(earlier)
	err = p.chooseTarget(ctx, planned, intent)
	if err != nil {
		return nil, err
	}
	if !planned.Refused() {
		p.draftMigration(ctx, planned, intent.Delete)
	}
	review, err := p.reviewPlan(ctx, planned)
	if err == nil && review.Status == plan.ReviewUnchanged && earlier != nil {
		err = p.settle(*earlier)
	}
	return review, err
}

func isMigration(entry journal.Entry) bool { return entry.Migration != nil && entry.Undoes == "" }

// latestMigration is nil for a pool that has had none.
func (s *Service) latestMigration(pool *model.Pool) (*journal.Entry, error) {
	return s.Journal.OfPool(pool.Key).First(func(entry journal.Entry) bool {
		return isMigration(entry) && pool.SameIdentity(&model.Pool{Key: entry.Key, Groups: entry.Groups})
	})
}

// migrationToContinue is the pool's latest one if that is unfinished and has the same target, and else nil.
func (p *pipeline) migrationToContinue(latest *journal.Entry, pool *model.Pool, to string) (*journal.Entry, error) {
	earlier := ifUnfinished(latest)
	if earlier == nil {
		return nil, nil
	}
	err := p.refuseIfRunning(earlier)
	switch {
	case err != nil:
		return nil, err
	case earlier.Migration.IsTo(to):
		return earlier, nil
	case len(earlier.Cordoned())+len(editsToUndo(*earlier)) > 0:
		// A second migration's undo would not know what the first has done to the pool.
		return nil, fmt.Errorf("the migration of %s to %s is unfinished; run it again to finish it, or `pooldeck undo %s` first",
			pool.Short(), earlier.Migration.To, earlier.ID)
	}
	return nil, nil
}

// SettleDeletedMigration reports whether a pool that cannot be found was deleted by its migration to another,
// so that a rerun has nothing left to do. Text is the pool's address, or a suffix of it.
func (s *Service) SettleDeletedMigration(text, to string, options plan.Options) (*journal.Entry, error) {
	entry, err := s.Journal.Newest().First(func(entry journal.Entry) bool {
		isDelete := func(member journal.Entry) bool { return member.Kind == model.DeleteKind && member.Changed() }
		return isMigration(entry) && entry.Migration.IsTo(to) && targetOf(entry).MatchesAddress(text) &&
			slices.ContainsFunc(entry.Pools, isDelete)
	})
	if err != nil || ifUnfinished(entry) == nil {
		return entry, err
	}
	err = s.refuseIfRunning(entry)
	if err != nil {
		return nil, err
	}
	return entry, (&pipeline{Service: s, options: options}).settle(*entry)
}

// draftMigration drafts the steps after the create.
func (p *pipeline) draftMigration(ctx context.Context, planned *plan.Plan, deletes bool) {
	pool, m := planned.Pool, planned.Migration
	switch {
	case pool.State == model.Stopping && deletes:
		planned.Add(diagnostic.Note, "", "it is already being deleted")
		return
	case pool.State == model.Stopping:
		planned.Refuse("", "%s is being deleted", pool.Short())
		return
	}
	view, err := p.viewOf(ctx, pool)
	if err != nil {
		planned.Pods = p.uncheckedPods(pool, err)
		planned.Refuse("", "a migration needs the pool's cluster: %s", planned.Pods.Unchecked[0])
		return
	}
	nodes := view.nodesOf(pool)
	m.NewNodes = nodesToAwait(m, view.nodesOf(m.To))
	p.orderDrains(planned, view.cluster.EmptiestFirst(nodes))
	if len(m.Drain) > 0 {
		checkTargetNodes(planned, view.nodesOf(m.To))
	}
	held := pool
	m.Hold = p.draftHold(pool, len(nodes))
	if m.Hold != nil {
		held = m.Hold.PoolAfter
	}
	empty := p.draftEmpty(held, len(nodes), deletes)
	if !empty.Refused() && !empty.Empty() {
		m.Empty = empty
	}
	if deletes {
		m.Delete, err = p.draftDelete(ctx, plan.DeleteIntent{Pool: pool})
		if err != nil {
			planned.Refuse("", "%v", err)
		}
	}
	keepsNodes := !deletes && (m.Empty == nil || m.Empty.SizeAfter.N > 0)
	if keepsNodes && len(m.Drain) > 0 {
		planned.Add(diagnostic.Warning, "", "%s cannot scale %s to zero, so what is left of it stays cordoned; --delete removes it",
			pool.Schema.Title, pool.Name)
	}
	planned.ShowMigration()
}

// orderDrains starts with the canary: the operator's, that of the earlier run, or one of its own choice.
func (p *pipeline) orderDrains(planned *plan.Plan, emptiestFirst []*workload.Node) {
	m := planned.Migration
	for _, node := range emptiestFirst {
		if !node.Cordoned {
			m.Cordon = append(m.Cordon, node.Name)
		}
		if node.HasPodsToLeave() {
			m.Drain = append(m.Drain, node.Name)
		}
	}
	var earlier journal.MigrationRecord
	if m.Continues != nil {
		earlier = *m.Continues.Migration
	}
	switch chosen := p.options.Canary; {
	case earlier.Soaked: // no soak is left
	case len(earlier.Workloads) > 0:
		m.Canary = earlier.Canary
	case chosen != "" && !slices.Contains(m.Drain, chosen):
		planned.Refuse("", "the canary must be a node of %s that has pods to move, and %q is not", planned.Pool.Short(), chosen)
	case len(m.Drain) > 0:
		m.Canary = cmp.Or(chosen, firstWithReadyReplica(emptiestFirst), m.Drain[0])
	}
	if i := slices.Index(m.Drain, m.Canary); i > 0 {
		m.Drain = slices.Insert(slices.Delete(m.Drain, i, i+1), 0, m.Canary)
	}
}

// firstWithReadyReplica is "" if no node has one. The soak of a node without one would prove nothing.
func firstWithReadyReplica(nodes []*workload.Node) string {
	i := slices.IndexFunc(nodes, (*workload.Node).HasReadyReplica)
	if i < 0 {
		return ""
	}
	return nodes[i].Name
}

// draftHold stops a pool's autoscaler. It is nil for a pool that cannot grow.
func (p *pipeline) draftHold(pool *model.Pool, nodes int) *plan.Plan {
	least, most := pool.Settings.Count(settings.KeyMin), pool.Settings.Count(settings.KeyMax)
	if !pool.Autoscaled() || least == most {
		return nil
	}
	off := p.draftSizing(pool, settings.Edit{Key: settings.KeyAutoscaling, Value: settings.Is("false")})
	if !off.Refused() && off.Effect() != settings.Resized {
		return off
	}
	// Some clouds have only limits, and some may return to an old size when autoscaling ends. Equal limits do as well.
	size := settings.Number(max(pool.Size().N, pool.Nodes.N, nodes, least.N))
	pinned := p.draftSizing(pool, settings.Edit{Key: settings.KeyMin, Value: size}, settings.Edit{Key: settings.KeyMax, Value: size})
	if pinned.Refused() && nodes == 0 {
		return nil // nothing is to be drained, and the cloud takes no maximum of 0
	}
	return pinned
}

// draftEmpty scales a pool to zero or, where the cloud does not allow that, to one node.
func (p *pipeline) draftEmpty(pool *model.Pool, nodes int, deletes bool) *plan.Plan {
	toSize := func(size int) *plan.Plan {
		edits := []settings.Edit{{Key: settings.KeySize, Value: settings.Number(size)}}
		if pool.Autoscaled() {
			edits = append(edits, settings.Edit{Key: settings.KeyAutoscaling, Value: settings.Is("false")})
		}
		return p.draftSizing(pool, edits...)
	}
	planned := toSize(0)
	if planned.Refused() && !deletes && nodes > 1 {
		planned = toSize(1)
	}
	if len(planned.Steps) > 0 && len(pool.Uneven) > 0 {
		// A size must divide by the zones, so undo gives each as many nodes as the fullest had.
		even := settings.Number(slices.Max(pool.Uneven) * len(pool.Uneven))
		planned.Steps[len(planned.Steps)-1].Reverse = []settings.Edit{{Key: settings.KeySize, Value: even}}
	}
	return planned
}

func (p *pipeline) draftSizing(pool *model.Pool, edits ...settings.Edit) *plan.Plan {
	return providers.PlanEdit(p.Hub.Provider(pool.Provider), pool, plan.Change{Edits: edits})
}

// checkPart runs on a part of a migration the checks that do not depend on the parts before it.
func (p *pipeline) checkPart(ctx context.Context, part *plan.Plan) {
	p.checkEachPlan(ctx, checksOfParts, []*plan.Plan{part})
}
