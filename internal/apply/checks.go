package apply

import (
	"context"
	"slices"

	"pooldeck/model"
	"pooldeck/model/diagnostic"
	"pooldeck/model/words"
	"pooldeck/providers"
)

// check adds findings or dangers to a plan, or says that it could not run.
type check func(*pipeline, context.Context, *model.Plan)

// checks run on every plan, in this order. The kubelet's rules and the provider's limits need no I/O,
// so they have already run, while the plan was drafted.
var checks = []check{
	(*pipeline).checkPolicies,
	(*pipeline).checkOptions,
	(*pipeline).checkOperations,
	(*pipeline).checkVersion,
	(*pipeline).checkMisspeltPolicies,
	(*pipeline).checkLastPool,
	(*pipeline).checkWithProvider,
	(*pipeline).checkPods,
}

// checksBeforeSending run again on the plan that is made just before each step is sent.
var checksBeforeSending = []check{
	(*pipeline).checkPolicies,
	(*pipeline).checkPods,
}

// checkOptions refuses an option that the plan would not honour.
func (p *pipeline) checkOptions(_ context.Context, plan *model.Plan) {
	if len(plan.Steps) == 0 {
		return
	}
	title := plan.Pool.Schema.Title
	if p.options.Parallelism > 0 && !p.options.ParallelismIsPreference && plan.MostParallel == 0 {
		plan.Refuse("", "%s offers no choice of pace for this change; leave out --max-parallelism", title)
	}
	if !p.options.NewNodesOnly || plan.Effect() <= model.NewNodesOnly {
		return
	}
	if plan.CanSpareNodes {
		plan.Add(diagnostic.Warning, "", "only labels and taints are kept off existing nodes; the rest of this change reaches them")
		return
	}
	plan.Refuse("", "on %s this change reaches existing nodes too (effect: %s); leave out --new-nodes-only", title, plan.Effect())
}

func (p *pipeline) checkVersion(ctx context.Context, plan *model.Plan) {
	const mostNamed = 5
	i := slices.IndexFunc(plan.Diff, func(diff model.Diff) bool { return diff.Key == model.KeyVersion })
	if i < 0 || plan.Kind != model.EditPlan || plan.Diff[i].Old == plan.Diff[i].New {
		return
	}
	version := plan.Diff[i].New.Text
	offered, err := p.Inventory.Versions(ctx, plan.Pool)
	switch {
	case err != nil || len(offered) == 0:
		plan.Add(diagnostic.Unchecked, model.KeyVersion, "cannot tell whether the provider offers %s", version)
	case !slices.Contains(offered, version):
		newest := offered[:min(len(offered), mostNamed)]
		plan.Refuse(model.KeyVersion, "%s is not offered for this pool; use %s", version, words.Either(newest))
	}
}

// checkWithProvider sends the requests with validateOnly, where the API has it. A busy pool would only say that it is busy.
func (p *pipeline) checkWithProvider(ctx context.Context, plan *model.Plan) {
	if p.ReadOnly != "" || plan.Blocker != nil {
		return
	}
	for _, step := range plan.Steps {
		if step.Trial == nil {
			continue
		}
		source, err := p.Hub.Source(ctx, plan.Pool.Source())
		if err == nil {
			_, err = source.Send(ctx, plan.Pool, *step.Trial)
		}
		switch kind := providers.KindOf(err); {
		case kind == providers.Invalid || kind == providers.Forbidden:
			plan.Refuse("", "%s refuses it: %v", plan.Pool.Schema.Title, err)
			return
		case err != nil:
			plan.Add(diagnostic.Unchecked, "", "the provider could not validate the request: %v", err)
		}
	}
}

func (*pipeline) checkPods(_ context.Context, plan *model.Plan) {
	plan.Pods = model.Pods{Unchecked: []string{"pooldeck does not read the cluster's pods"}}
}

// enforceStrict comes after the checks. In a batch it stops the whole, where a check only leaves one pool out.
func (p *pipeline) enforceStrict(plans ...*model.Plan) {
	for _, plan := range plans {
		if !p.options.Strict || plan.Refused() || len(plan.Steps) == 0 {
			continue
		}
		for _, danger := range plan.Dangers {
			plan.Refuse("", "--strict allows no danger, and %s", danger.Message)
		}
		if !plan.Pods.Checked {
			plan.Refuse("", "--strict needs the pods to be checked, and %s", words.FirstFew(plan.Pods.Unchecked, 3))
		}
	}
}
