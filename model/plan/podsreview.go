package plan

import (
	"slices"

	"pooldeck/model/workload"
)

// AwaitPods marks a Review whose pods are still to be checked, if it would disturb any. Nobody can consent to it.
func (r *Review) AwaitPods() {
	isUnchecked := func(pool PoolReview) bool { return pool.plan.DisturbsPods() && !pool.plan.NeedsPodsToPlan() }
	r.AwaitsPods = r.Status == ReviewReady && slices.ContainsFunc(r.Pools, isUnchecked)
	if r.AwaitsPods {
		r.work.ready = false
	}
}

// WithPods is the Review anew, once check has judged copies of its plans. The Review itself stays as it is.
func (r *Review) WithPods(check func([]*Plan)) *Review {
	checked := r.checkCopies(check)
	checked.Intent = r.Intent
	checked.Options = r.Options
	return checked
}

func (r *Review) checkCopies(check func([]*Plan)) *Review {
	if r.work.Batch == nil {
		plan := r.work.Plan.clone()
		check([]*Plan{plan})
		return ReviewOf(plan)
	}
	batch := *r.work.Batch
	batch.Canaries = slices.Clone(batch.Canaries)
	for i, canary := range batch.Canaries {
		if canary.Plan != nil {
			batch.Canaries[i].Plan = canary.Plan.clone()
		}
	}
	batch.Rest = slices.Clone(batch.Rest)
	for i, plan := range batch.Rest {
		batch.Rest[i] = plan.clone()
	}
	check(batch.Plans())
	return ReviewOfBatch(&batch)
}

// clone copies the parts of a plan that a check may add to.
func (p *Plan) clone() *Plan {
	plan := *p
	plan.Findings = slices.Clone(p.Findings)
	plan.Dangers = slices.Clone(p.Dangers)
	plan.Offers = slices.Clone(p.Offers)
	return &plan
}

// losses names each workload that is a danger, with what becomes of it.
func (p Pods) losses() []string {
	var harms []string
	for _, verdict := range p.Workloads {
		if verdict.Outcome == workload.Stranded || verdict.Outcome == workload.Lost {
			harms = append(harms, verdict.String()+" would be "+string(verdict.Outcome))
		}
		if verdict.LosesVolume {
			harms = append(harms, verdict.String()+" would lose a local volume")
		}
	}
	return harms
}

// harms adds the budgets that are a danger to the losses.
func (p Pods) harms() []string {
	harms := p.losses()
	for _, verdict := range p.Budgets {
		name := "budget " + verdict.Namespace + "/" + verdict.Name
		if verdict.Outcome == workload.Blocks {
			harms = append(harms, name+" would block the drain")
		}
		if verdict.Broken {
			harms = append(harms, name+" would be broken")
		}
	}
	return harms
}

// HarmsBeyond lists the harms that an earlier prediction did not have.
func (p Pods) HarmsBeyond(earlier Pods) []string { return beyond(p.harms(), earlier.harms()) }

// LossesBeyond is HarmsBeyond for a drain of our own. That breaks no budget, but counts all local data.
func (p Pods) LossesBeyond(earlier Pods) []string {
	return beyond(slices.Concat(p.losses(), p.dataLosses()), slices.Concat(earlier.losses(), earlier.dataLosses()))
}

func (p Pods) dataLosses() []string {
	var losses []string
	for _, verdict := range p.Workloads {
		if verdict.LosesData {
			losses = append(losses, verdict.String()+" would lose local data")
		}
	}
	return losses
}

func beyond(now, earlier []string) []string {
	known := map[string]bool{}
	for _, harm := range earlier {
		known[harm] = true
	}
	return slices.DeleteFunc(now, func(harm string) bool { return known[harm] })
}
