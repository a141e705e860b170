package apply

import (
	"context"
	"slices"
	"time"

	"pooldeck/model"
	"pooldeck/model/describe"
	"pooldeck/model/plan"
	"pooldeck/model/safetext"
	"pooldeck/model/settings"
)

// CheckPods completes a Review that awaits its pods. It always returns one that can be decided on:
// a cluster that cannot be read only leaves the pods unchecked.
func (s *Service) CheckPods(ctx context.Context, review *plan.Review) *plan.Review {
	onlyPods := checklist{eachCluster: []clusterCheck{(*pipeline).checkPods}}
	return review.WithPods(func(plans []*plan.Plan) { s.newPipeline(ctx, plan.Options{}).check(ctx, onlyPods, plans...) })
}

// checkPods predicts what one cluster's plans do to its pods. It reads the cluster only if they could disturb any.
func (p *pipeline) checkPods(ctx context.Context, plans []*plan.Plan) {
	off := p.Inventory.Kubernetes.Off
	for _, planned := range plans {
		planned.Pods = plan.Pods{Checked: true}
		if off != "" {
			planned.Pods = plan.Pods{Unchecked: []string{off}}
		}
	}
	disturbing := slices.DeleteFunc(slices.Clone(plans), func(planned *plan.Plan) bool { return !planned.DisturbsPods() })
	if off != "" || len(disturbing) == 0 {
		return
	}
	if p.options.DeferPods {
		for _, planned := range disturbing {
			planned.Pods = plan.Pods{}
		}
		return
	}
	err := p.predict(ctx, plans)
	if err == nil {
		return
	}
	canIssue := p.Inventory.CanIssueCredential(plans[0].Pool)
	for _, planned := range disturbing {
		planned.Pods = plan.Pods{Unchecked: []string{safetext.Clean(err.Error())}, CanIssue: canIssue}
	}
}

func (p *pipeline) predict(ctx context.Context, plans []*plan.Plan) error {
	// Without the other pools it would be unknown what their autoscalers may add.
	pools, err := p.Inventory.PoolsAround(ctx, plans[0].Pool)
	if err != nil {
		return err
	}
	cluster, err := p.Inventory.Workloads(ctx, pools, slices.ContainsFunc(plans, restartsKubelets))
	if err != nil {
		return err
	}
	plan.PredictPods(cluster, pools, plans)
	unread := cluster.Unread
	for _, planned := range plans {
		planned.Pods.LacksAList = len(planned.Pods.Workloads) > 0 && unread.Budgets+unread.Volumes+unread.Namespaces != ""
	}
	return nil
}

func restartsKubelets(planned *plan.Plan) bool {
	return slices.ContainsFunc(planned.Steps, func(step plan.Step) bool { return step.Effect == settings.KubeletRestart })
}

// holdFinder names the budget and pod that hold a stalled rollout. It reads the cluster only then, and seldom.
type holdFinder struct {
	*Service
	pool   *model.Pool
	held   string
	looked time.Time
}

func (f *holdFinder) annotate(ctx context.Context, operation model.Operation) model.Operation {
	const lookEvery = 30 * time.Second
	if !operation.Stalled(time.Now()) || !operation.Concerns(f.pool) {
		return operation
	}
	if time.Since(f.looked) > lookEvery {
		usage, _ := f.Inventory.WithUsage(ctx, f.pool).Usage() // without it the provider's own words stand alone
		f.held = describe.Held(usage)
		f.looked = time.Now()
	}
	operation.HeldBy = f.held
	return operation
}
