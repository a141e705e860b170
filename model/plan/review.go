package plan

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"pooldeck/model"
	"pooldeck/model/diagnostic"
	"pooldeck/model/words"
)

// ReviewStatus says what can be done with a Review.
type ReviewStatus int

// The statuses.
const (
	// ReviewReady can be consented to and run.
	ReviewReady ReviewStatus = iota
	// ReviewUnchanged has nothing to do.
	ReviewUnchanged
	// ReviewBlocked has to be made again once its blockers have ended.
	ReviewBlocked
	ReviewRefused
)

// Blocker is an operation in flight that a write to a pool has to wait for.
type Blocker struct {
	Pool      *model.Pool
	Operation model.Operation
	Reason    string
}

// Review is all that the operator must see before a write. The dashboard, the terminal and JSON only draw it.
type Review struct {
	Title  string
	Status ReviewStatus
	// Pools has one item, or for a batch one for each pool that would change, in order.
	Pools []PoolReview
	// Dangers are those of all the pools.
	Dangers []Danger
	// Blockers may be waited for whatever the status. Resumes is set when they are the batch's own.
	Blockers []Blocker
	Resumes  bool
	// AwaitsPods is set while the pods are still to be checked.
	AwaitsPods bool
	// Confirmation is the text to type, if any, and Prompt asks for it.
	Confirmation, Prompt string

	// IsBatch is set for many pools, or for a query that matched one. The fields below are a batch's.
	IsBatch   bool
	Totals    []string
	Procedure []string
	Skipped   []Skip
	Timeout   time.Duration

	// Parallelism is how many kubelets restart at a time, up to MostParallel. Both are 0 where there is no choice.
	Parallelism, MostParallel int
	// CanSpareNodes is set when Options.NewNodesOnly would make a difference.
	CanSpareNodes bool

	work *Work
}

// PoolReview is the part of a Review that concerns one pool.
type PoolReview struct {
	Pool     *model.Pool
	Title    string
	Kind     model.WriteKind
	Verb     model.Verb
	IsCanary bool
	Diff     []DiffRow
	// Effects say what each step does to the nodes.
	Effects     []string
	Allocatable []string
	Dangers     []Danger
	Findings    []diagnostic.Finding
	Pods        Pods

	plan *Plan
}

// ReviewOf shows one pool's plan. The plan must not be changed afterwards.
func ReviewOf(plan *Plan) *Review {
	review := &Review{Title: plan.Title(), Dangers: plan.Dangers, work: &Work{Plan: plan}}
	review.addPool(plan, false)
	if plan.Blocker != nil && !plan.Refused() {
		review.Blockers = []Blocker{*plan.Blocker}
	}
	switch {
	case plan.Refused():
		review.Status = ReviewRefused
	case plan.MustWait():
		review.Status = ReviewBlocked
	case plan.Empty():
		review.Status = ReviewUnchanged
	case len(plan.Dangers) > 0:
		// Several clusters may each have a pool of this name.
		review.Confirmation = plan.Pool.Short()
		review.Prompt = "Type " + review.Confirmation + " to confirm"
	}
	review.work.ready = review.Status == ReviewReady
	return review
}

// ReviewOfBatch shows a batch. The batch must not be changed afterwards.
func ReviewOfBatch(batch *Batch) *Review {
	plans := batch.Plans()
	review := &Review{
		Title: "Apply to " + words.Plural(len(plans), "pool"), IsBatch: true, Totals: totalsByEffect(plans), Dangers: dangersByRule(plans),
		Skipped: batch.Skipped, Timeout: batch.Timeout, Blockers: batch.Awaits, Resumes: len(batch.Awaits) > 0, work: &Work{Batch: batch},
	}
	for i, plan := range plans {
		review.addPool(plan, len(plans) > 1 && i < len(plans)-len(batch.Rest))
	}
	for _, skip := range batch.Skipped {
		if !review.Resumes && skip.Plan != nil && skip.Plan.Blocker != nil && !skip.Plan.Refused() {
			review.Blockers = append(review.Blockers, *skip.Plan.Blocker)
		}
	}
	switch {
	case review.Resumes:
		review.Status = ReviewBlocked
	case slices.ContainsFunc(plans, (*Plan).Refused):
		review.Status = ReviewRefused
	case len(plans) > 0:
		review.Procedure = batch.procedure()
		review.Confirmation = strconv.Itoa(len(plans))
		review.Prompt = "Type the number of pools (" + review.Confirmation + ") to confirm"
	case batch.CountSkipped(SkipPostponed) > 0, batch.CountSkipped(SkipRefused) > 0 && !batch.finishesEarlierRun():
		review.Status = ReviewRefused
	case len(batch.Skipped) > 0 && len(batch.Skipped) == batch.CountSkipped(SkipUndecided) && !batch.finishesEarlierRun():
		review.Status = ReviewRefused
	default:
		review.Status = ReviewUnchanged
	}
	review.work.ready = review.Status == ReviewReady
	return review
}

func (r *Review) addPool(plan *Plan, isCanary bool) {
	pool := PoolReview{
		Pool: plan.Pool, Title: plan.Title(), Kind: plan.Kind, Verb: plan.Verb, IsCanary: isCanary, Diff: plan.DiffRows(),
		Effects: plan.Impacts(), Dangers: plan.Dangers, Findings: plan.Findings, plan: plan,
	}
	if plan.DisturbsPods() {
		pool.Pods = plan.Pods
	}
	if len(plan.Steps) > 0 {
		pool.Allocatable = plan.AllocatableLines()
	}
	r.Pools = append(r.Pools, pool)
	r.Parallelism = cmp.Or(r.Parallelism, plan.Parallelism)
	r.MostParallel = cmp.Or(r.MostParallel, plan.MostParallel)
	r.CanSpareNodes = r.CanSpareNodes || plan.CanSpareNodes
}

// Steps is how many calls the pool's change takes.
func (p PoolReview) Steps() int { return len(p.plan.Steps) }

// Requests are the exact requests, without their secrets. A pool from a snapshot has too little JSON to make them.
func (p PoolReview) Requests() []string {
	if p.Pool.Raw.Empty() {
		return nil
	}
	var requests []string
	for _, step := range p.plan.Steps {
		requests = append(requests, p.plan.ShowRequest(step))
	}
	return requests
}

// Command is the pooldeck command that makes the same change, or "".
func (p PoolReview) Command() string { return p.plan.Command() }

// VendorCommand is the vendor CLI's equivalent, or "".
func (p PoolReview) VendorCommand() string { return p.plan.VendorCommand() }
