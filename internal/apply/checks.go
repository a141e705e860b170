package apply

import (
	"context"
	"slices"

	"pooldeck/model"
	"pooldeck/model/diagnostic"
	"pooldeck/model/plan"
	"pooldeck/model/settings"
	"pooldeck/model/words"
	"pooldeck/providers"
)

// check adds findings or dangers to a plan, or says that it could not run.
type check func(*pipeline, context.Context, *plan.Plan)

// clusterCheck judges together all the plans that would change one cluster,
// so that none counts on what another takes away.
type clusterCheck func(*pipeline, context.Context, []*plan.Plan)

// checklist is what a pipeline runs, in this order.
type checklist struct {
	eachPlan    []check
	eachCluster []clusterCheck
}

// checks run before a Review is shown. The kubelet's rules and the provider's limits need no I/O,
// so they have already run, while the plan was drafted.
var checks = checklist{
	eachPlan: []check{
		(*pipeline).checkPolicies,
		(*pipeline).checkRename,
		(*pipeline).checkOptions,
		(*pipeline).checkOperations,
		(*pipeline).checkVersion,
		(*pipeline).checkMachineTypes,
		(*pipeline).checkMisspeltPolicies,
		(*pipeline).checkWithProvider,
	},
	eachCluster: []clusterCheck{
		(*pipeline).checkNewNamesDiffer,
		(*pipeline).checkWhatRemains,
		(*pipeline).checkPods,
	},
}

// checksBeforeSending run again on the plan that is made just before each step is sent.
var checksBeforeSending = checklist{
	eachPlan:    []check{(*pipeline).checkPolicies, (*pipeline).checkRename},
	eachCluster: []clusterCheck{(*pipeline).checkPods},
}

// checksOfMigration are for a migration as a whole, and checksOfParts for the pool that it creates.
var (
	checksOfMigration = checklist{
		eachPlan: []check{
			(*pipeline).checkPolicies, (*pipeline).checkOptions, (*pipeline).checkOperations, (*pipeline).checkMisspeltPolicies,
		},
		eachCluster: []clusterCheck{(*pipeline).checkPods},
	}
	checksOfParts = []check{(*pipeline).checkPolicies, (*pipeline).checkMachineTypes, (*pipeline).checkWithProvider}
)

// checkOptions refuses an option that the plan would not honour.
func (p *pipeline) checkOptions(_ context.Context, planned *plan.Plan) {
	if len(planned.Steps) == 0 {
		return
	}
	title := planned.Pool.Schema.Title
	if p.options.Parallelism > 0 && !p.options.ParallelismIsPreference && planned.MostParallel == 0 {
		planned.Refuse("", "%s offers no choice of pace for this change; leave out --max-parallelism", title)
	}
	if !p.options.NewNodesOnly || planned.Effect() <= settings.NewNodesOnly {
		return
	}
	if planned.CanSpareNodes {
		planned.Add(diagnostic.Warning, "",
			"only labels and taints are kept off existing nodes; the rest of this change reaches them")
		return
	}
	planned.Refuse("", "on %s this change reaches existing nodes too (effect: %s); leave out --new-nodes-only",
		title, planned.Effect())
}

func (p *pipeline) checkVersion(ctx context.Context, planned *plan.Plan) {
	const mostNamed = 5
	i := slices.IndexFunc(planned.Diff, func(diff settings.Diff) bool { return diff.Key == settings.KeyVersion })
	if i < 0 || planned.Kind != model.EditKind || planned.Diff[i].Old == planned.Diff[i].New {
		return
	}
	version := planned.Diff[i].New.Text
	offered, err := p.versionsOf(ctx, planned.Pool)
	switch {
	case err != nil || len(offered) == 0:
		planned.Add(diagnostic.Unchecked, settings.KeyVersion, "cannot tell whether the provider offers %s", version)
	case !slices.Contains(offered, version):
		newest := offered[:min(len(offered), mostNamed)]
		planned.Refuse(settings.KeyVersion, "%s is not offered for this pool; use %s", version, words.Either(newest))
	}
}

// checkWithProvider sends the requests with validateOnly, where the API has it.
// It leaves a busy pool alone, since the provider would only answer that it is busy.
func (p *pipeline) checkWithProvider(ctx context.Context, planned *plan.Plan) {
	if p.ReadOnly != "" || planned.Blocker != nil {
		return
	}
	for _, step := range planned.Steps {
		if step.Trial == nil {
			continue
		}
		source, err := p.Hub.Source(ctx, planned.Pool.Source())
		if err == nil {
			_, err = source.Send(ctx, planned.Pool, *step.Trial)
		}
		switch kind := providers.KindOf(err); {
		case kind == providers.Invalid || kind == providers.Forbidden:
			planned.Refuse("", "%s refuses it: %v", planned.Pool.Schema.Title, err)
			return
		case err != nil:
			planned.Add(diagnostic.Unchecked, "", "the provider could not validate the request: %v", err)
		}
	}
}

// enforceStrict refuses, under --strict, any plan with a danger or with unchecked pods.
// In a batch it runs after the skipped pools are set aside, so its refusal stops the whole batch.
func (p *pipeline) enforceStrict(plans ...*plan.Plan) {
	for _, planned := range plans {
		if !p.options.Strict || planned.Refused() || len(planned.Steps) == 0 {
			continue
		}
		planned.Strict = true
		for _, danger := range planned.Dangers {
			planned.Refuse("", "--strict allows no danger, and %s", danger.Message)
		}
		if !planned.Pods.FullyRead() {
			planned.Refuse("", "--strict needs the pods to be checked, and %s", words.FirstFew(planned.Pods.Unchecked, 3))
		}
	}
}
