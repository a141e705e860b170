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
	"pooldeck/model/words"
)

// CheckPods completes a Review that awaits its pods. It always returns one that can be decided on:
// a cluster that cannot be read only leaves the pods unchecked.
func (s *Service) CheckPods(ctx context.Context, review *plan.Review) *plan.Review {
	onlyPods := checklist{eachCluster: []clusterCheck{(*pipeline).checkPods}}
	return review.WithPods(func(plans []*plan.Plan) { s.newPipeline(ctx, plan.Options{}).check(ctx, onlyPods, plans...) })
}

// checkPods predicts what one cluster's plans do to its pods. It reads the cluster only if they could disturb any.
func (p *pipeline) checkPods(ctx context.Context, plans []*plan.Plan) {
	defer refuseUncheckedMigration(plans)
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
	if p.options.DeferPods && !disturbing[0].NeedsPodsToPlan() {
		for _, planned := range disturbing {
			planned.Pods = plan.Pods{}
		}
		return
	}
	err := p.predict(ctx, plans)
	if err == nil {
		return
	}
	for _, planned := range disturbing {
		planned.Pods = p.uncheckedPods(planned.Pool, err)
	}
}

func (p *pipeline) uncheckedPods(pool *model.Pool, why error) plan.Pods {
	return plan.Pods{Unchecked: []string{safetext.Clean(why.Error())}, CanIssue: p.Inventory.CanIssueCredential(pool)}
}

func refuseUncheckedMigration(plans []*plan.Plan) {
	for _, planned := range plans {
		if planned.MovesPool() && !planned.Pods.Checked {
			planned.Refuse("", "a migration needs its pods checked, and %s", words.FirstFew(planned.Pods.Unchecked, 1))
		}
	}
}

func (p *pipeline) predict(ctx context.Context, plans []*plan.Plan) error {
	read := p.viewOf
	if slices.ContainsFunc(plans, restartsKubelets) {
		read = func(ctx context.Context, pool *model.Pool) (clusterView, error) { return p.readView(ctx, pool, true) }
	}
	view, err := read(ctx, plans[0].Pool)
	if err != nil {
		return err
	}
	plan.PredictPods(view.cluster, view.pools, plans)
	if len(plans) == 1 {
		plans[0].AddOffers(view.cluster)
	}
	unread := view.cluster.Unread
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
