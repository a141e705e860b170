package apply

import (
	"context"
	"slices"

	"pooldeck/model"
	"pooldeck/model/diagnostic"
	"pooldeck/model/journal"
	"pooldeck/model/plan"
)

// draftNodesLeft drafts a write to nodes so that it finishes an earlier run of the same command, if there was one.
func (p *pipeline) draftNodesLeft(ctx context.Context, kind model.WriteKind, target plan.NodeTarget) *plan.Plan {
	found := p.nodesOf(ctx, kind, target.Pool)
	if kind == model.RemoveKind && found.cloudErr == nil {
		return p.draftRemovalLeft(ctx, target, found)
	}
	planned := p.draftFoundNodes(kind, target, found)
	if kind != model.RepairKind {
		return planned
	}
	for _, node := range found.nodes {
		if node.Kube != nil && node.Kube.Cordoned && p.wasCordonedForRepair(target.Pool, node.Name) {
			planned.UncordonAfterRepair(node.Name)
		}
	}
	return planned
}

// wasCordonedForRepair reports whether the journal's last word on a node's cordon is a repair that was cut short.
func (p *pipeline) wasCordonedForRepair(pool *model.Pool, node string) bool {
	// Without the journal the node stays cordoned, which is safe.
	latest, _ := p.Journal.OfPool(pool.Key).First(func(entry journal.Entry) bool {
		return entry.SentStep(model.CordonKind, node) != nil || entry.SentStep(model.UncordonKind, node) != nil
	})
	if latest == nil || latest.Kind != model.RepairKind || latest.UndoneBy != "" {
		return false
	}
	uncordon := latest.SentStep(model.UncordonKind, node)
	return uncordon == nil || uncordon.Result != journal.Done
}

// draftRemovalLeft leaves out the nodes that have been removed already, or are being removed.
func (p *pipeline) draftRemovalLeft(ctx context.Context, target plan.NodeTarget, found poolNodes) *plan.Plan {
	names := target.Names
	if target.WholePool {
		names = plan.NamesOf(found.nodes)
	}
	var removed, left []string
	for _, name := range names {
		if p.isRemoved(ctx, target.Pool, name, found.nodes) {
			removed = append(removed, name)
		} else {
			left = append(left, name)
		}
	}
	if len(removed) == 0 {
		return p.draftFoundNodes(model.RemoveKind, target, found)
	}
	planned := &plan.Plan{Kind: model.RemoveKind, Pool: target.Pool, NodeNames: removed}
	if len(left) > 0 {
		planned = p.draftFoundNodes(model.RemoveKind, plan.NodeTarget{Pool: target.Pool, Names: left}, found)
	}
	planned.Add(diagnostic.Note, "", "already removed, or being removed: %s", plan.NameNodes(removed))
	return planned
}

// isRemoved needs the journal for a machine that the cloud does not list, since its name may only be misspelt.
func (p *pipeline) isRemoved(ctx context.Context, pool *model.Pool, name string, nodes []model.Node) bool {
	i := slices.IndexFunc(nodes, func(node model.Node) bool { return node.IsCalled(name) && node.Instance != nil })
	isListed := i >= 0
	if isListed && nodes[i].Instance.IsBeingDeleted {
		return true
	}
	removal, _ := p.Journal.OfPool(pool.Key).First(func(entry journal.Entry) bool { // without it, none is known
		return entry.SentStep(model.RemoveKind, name) != nil
	})
	if removal == nil {
		return false
	}
	if !isListed {
		return true
	}
	operations, _ := p.operationsOf(ctx, pool) // checkOperations reports the failure
	inFlight := operations.Blocker(pool)
	return inFlight != nil && inFlight.ID == removal.SentStep(model.RemoveKind, name).Operation
}

// PoolThatRemoved is the address of the pool that the journal shows a node to have been removed from, or "".
func (s *Service) PoolThatRemoved(node string) (string, error) {
	address := ""
	_, err := s.Journal.Newest().First(func(entry journal.Entry) bool {
		for _, write := range journal.Flatten([]journal.Entry{entry}) {
			if write.SentStep(model.RemoveKind, node) != nil {
				address = write.TargetByID
			}
		}
		return address != ""
	})
	return address, err
}
