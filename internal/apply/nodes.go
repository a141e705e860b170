package apply

import (
	"context"
	"fmt"
	"slices"

	"pooldeck/model"
	"pooldeck/model/diagnostic"
	"pooldeck/model/journal"
	"pooldeck/model/plan"
	"pooldeck/model/safetext"
	"pooldeck/model/words"
	"pooldeck/providers"
	"pooldeck/providers/parallel"
)

// reviewNodes makes a plan for each pool that has some of the nodes. Those of several pools run as a batch.
func (p *pipeline) reviewNodes(ctx context.Context, intent plan.NodeIntent) (*plan.Review, error) {
	if len(intent.Targets) == 0 {
		return nil, fmt.Errorf("no node is named, so there is nothing to %s", intent.Kind)
	}
	plans := make([]*plan.Plan, len(intent.Targets))
	failures := make([]error, len(intent.Targets))
	parallel.Each(intent.Targets, func(i int, target plan.NodeTarget) {
		target.Pool, failures[i] = p.Inventory.Read(ctx, target.Pool)
		if failures[i] == nil {
			plans[i] = p.draftNodesLeft(ctx, intent.Kind, target)
		}
	})
	for _, err := range failures {
		if err != nil {
			return nil, err
		}
	}
	if len(plans) == 1 {
		return p.reviewPlan(ctx, plans[0])
	}
	return p.reviewNodesOfPools(ctx, intent.Kind, plans), nil
}

// reviewNodesOfPools skips no pool that refuses: the operator named each node.
func (p *pipeline) reviewNodesOfPools(ctx context.Context, kind model.WriteKind, plans []*plan.Plan) *plan.Review {
	p.check(ctx, checks, plans...)
	p.enforceStrict(plans...)
	batch := &plan.Batch{ID: p.idFor(nil), Detached: p.options.Detach}
	var names []string
	for _, planned := range plans {
		names = append(names, planned.NodeNames...)
		switch {
		case planned.Empty():
			skip := plan.Skip{Pool: planned.Pool.Address, Kind: plan.SkipSettled, Reason: "no change", Plan: planned}
			batch.Skipped = append(batch.Skipped, skip)
			continue
		case planned.MustWait():
			planned.Refuse("", "%s; try again when it has ended", planned.Blocker.Reason)
		}
		batch.Rest = append(batch.Rest, planned)
	}
	batch.Selection = string(kind) + " " + plan.NameNodes(names)
	return plan.ReviewOfBatch(batch)
}

// poolNodes is a pool's nodes, as far as a write to them has to know.
type poolNodes struct {
	nodes []model.Node
	// kubeErr and cloudErr say why Kubernetes, or the cloud, has not listed them.
	kubeErr, cloudErr error
}

func (p *pipeline) nodesOf(ctx context.Context, kind model.WriteKind, pool *model.Pool) poolNodes {
	var found poolNodes
	var instances []model.Instance
	if pool.Schema.ListsNodes {
		instances, found.cloudErr = p.Inventory.Nodes(ctx, pool)
	}
	if kind.IsOnlyKubernetes() {
		found.cloudErr = nil // its list only adds the machines that have not joined
	}
	view, err := p.viewOf(ctx, pool)
	found.kubeErr = err
	found.nodes = model.JoinNodes(view.nodesOf(pool), err == nil, instances)
	slices.SortFunc(found.nodes, model.CompareNodes)
	return found
}

// draftNodes drafts a write to some nodes of a fresh reading of their pool.
func (p *pipeline) draftNodes(ctx context.Context, kind model.WriteKind, target plan.NodeTarget) *plan.Plan {
	return p.draftFoundNodes(kind, target, p.nodesOf(ctx, kind, target.Pool))
}

func (p *pipeline) draftFoundNodes(kind model.WriteKind, target plan.NodeTarget, found poolNodes) *plan.Plan {
	pool := target.Pool
	nodes, err := pickNodes(target, found.nodes)
	whyNoKubernetes := ""
	if found.kubeErr != nil {
		whyNoKubernetes = safetext.Clean(found.kubeErr.Error())
	}
	planned := &plan.Plan{Kind: kind, Pool: pool, NodeNames: target.Names}
	switch {
	case found.kubeErr != nil && (kind.IsOnlyKubernetes() || !pool.Schema.ListsNodes):
		planned.Refuse("", "a %s needs the pool's cluster: %s", kind, whyNoKubernetes)
	case found.cloudErr != nil:
		planned.Refuse("", "the pool's machines cannot be listed: %v", found.cloudErr)
	case err != nil:
		planned.Refuse("", "%v", err)
	default:
		planned = providers.PlanNodes(p.Hub.Provider(pool.Provider), pool, kind, nodes, whyNoKubernetes)
	}
	if found.kubeErr != nil {
		planned.Pods = p.uncheckedPods(pool, found.kubeErr)
	}
	return planned
}

func pickNodes(target plan.NodeTarget, all []model.Node) ([]model.Node, error) {
	if target.WholePool {
		return all, nil
	}
	var picked []model.Node
	for _, name := range target.Names {
		isCalled := func(node model.Node) bool { return node.IsCalled(name) }
		i := slices.IndexFunc(all, isCalled)
		switch {
		case i < 0:
			advice := words.Suggest(name, plan.NamesOf(all), "`pooldeck nodes "+target.Pool.Short()+"` lists them")
			return nil, fmt.Errorf("%s has no node %q%s", target.Pool.Short(), name, advice)
		case !slices.ContainsFunc(picked, isCalled):
			picked = append(picked, all[i])
		}
	}
	return picked, nil
}

// draftOnSurvivors drafts a cordon or an uncordon of those among some nodes that still exist.
func (p *pipeline) draftOnSurvivors(
	ctx context.Context, kind model.WriteKind, pool *model.Pool, names []string,
) *plan.Plan {
	found := p.nodesOf(ctx, kind, pool)
	isGone := func(name string) bool {
		return !slices.ContainsFunc(found.nodes, func(node model.Node) bool { return node.Name == name && node.Kube != nil })
	}
	survivors := slices.DeleteFunc(slices.Clone(names), isGone)
	if len(names) == 0 || found.kubeErr == nil && len(survivors) == 0 {
		return &plan.Plan{Kind: kind, Pool: pool}
	}
	return p.draftFoundNodes(kind, plan.NodeTarget{Pool: pool, Names: survivors}, found)
}

// draftNodesUndo puts back the cordons that an entry changed.
func (p *pipeline) draftNodesUndo(ctx context.Context, pool *model.Pool, entry journal.Entry) *plan.Plan {
	if entry.Kind == model.UncordonKind {
		return p.draftOnSurvivors(ctx, model.CordonKind, pool, entry.Steps[0].Nodes)
	}
	planned := p.draftOnSurvivors(ctx, model.UncordonKind, pool, entry.Cordoned())
	if entry.Kind != model.CordonKind {
		planned.Add(diagnostic.Note, "", "pods that were evicted stay where they are now")
	}
	return planned
}

// whyNoNodesUndo is "" for a write to nodes that left a cordon to put back.
func whyNoNodesUndo(entry journal.Entry) string {
	switch {
	case entry.Kind == model.UncordonKind || len(entry.Cordoned()) > 0:
		return ""
	case entry.Kind == model.RemoveKind:
		return "a removed node cannot be brought back. Add new ones with `pooldeck set " + entry.Target + " size=+N`"
	case entry.Kind == model.RepairKind:
		return "a repair cannot be undone"
	}
	return "its nodes were cordoned before it. `pooldeck node uncordon` lets pods onto them again"
}

// cordonNotice tells the operator of the nodes that a write leaves cordoned, or is "".
func cordonNotice(nodes []string, entryID string) string {
	const mostNamed = 10
	if len(nodes) == 0 {
		return ""
	}
	return fmt.Sprintf("Left cordoned: %s; `pooldeck undo %s` uncordons", words.FirstFew(nodes, mostNamed), entryID)
}

// sentences joins those that are not empty.
func sentences(all ...string) string {
	joined := ""
	for _, sentence := range all {
		if joined != "" && sentence != "" {
			joined += ". "
		}
		joined += sentence
	}
	return joined
}
