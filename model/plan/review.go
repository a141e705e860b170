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

	// Offers are gentler ways to the same end.
	Offers []Offer

	// IsBatch is set for many pools, or for a query that matched one. Totals and Skipped are a batch's.
	IsBatch bool
	Totals  []string
	Skipped []Skip

	// Steering is nil unless the write can be steered and detached, as a batch and a migration can.
	Steering  *Steering
	Procedure []string
	Timeout   time.Duration

	// Parallelism is how many kubelets restart at a time, up to MostParallel. Both are 0 where there is no choice.
	Parallelism, MostParallel int
	// CanSpareNodes is set when Options.NewNodesOnly would make a difference.
	CanSpareNodes bool

	// Intent and Options are what the Review was made from, for a background process to make it again.
	Intent  Intent
	Options Options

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
func ReviewOf(planned *Plan) *Review {
	review := &Review{Title: planned.Title(), Dangers: planned.Dangers, work: &Work{Plan: planned}}
	review.addPool(planned, false)
	review.Offers = planned.Offers
	if planned.Blocker != nil && !planned.Refused() {
		review.Blockers = []Blocker{*planned.Blocker}
	}
	switch {
	case planned.Refused():
		review.Status = ReviewRefused
	case planned.MustWait():
		review.Status = ReviewBlocked
	case planned.Empty():
		review.Status = ReviewUnchanged
	case len(planned.Dangers) > 0, planned.MovesPool():
		// Several clusters may each have a pool of this name.
		review.Confirmation = planned.Pool.Short()
		review.Prompt = "Type " + review.Confirmation + " to confirm"
	}
	review.addSteering(planned)
	review.work.ready = review.Status == ReviewReady
	return review
}

// ReviewOfBatch shows a batch. The batch must not be changed afterwards.
func ReviewOfBatch(batch *Batch) *Review {
	plans := batch.Plans()
	review := &Review{
		Title:    "Apply to " + words.Plural(len(plans), "pool"),
		Status:   batch.status(),
		Dangers:  dangersByRule(plans),
		Blockers: batch.Awaits,
		Resumes:  len(batch.Awaits) > 0,
		IsBatch:  true,
		Totals:   totalsByEffect(plans),
		Skipped:  batch.Skipped,
		Timeout:  batch.Timeout,
		work:     &Work{Batch: batch},
	}
	canaries := len(plans) - len(batch.Rest)
	for i, planned := range plans {
		isCanary := len(plans) > 1 && i < canaries
		review.addPool(planned, isCanary)
	}
	for _, skip := range batch.Skipped {
		isOnlyBlocked := skip.Plan != nil && skip.Plan.Blocker != nil && !skip.Plan.Refused()
		if isOnlyBlocked && !review.Resumes {
			review.Blockers = append(review.Blockers, *skip.Plan.Blocker)
		}
	}
	if review.Status == ReviewReady {
		review.Procedure = batch.procedure()
		review.Steering = batch.steering()
		review.Confirmation = strconv.Itoa(len(plans))
		review.Prompt = "Type the number of pools (" + review.Confirmation + ") to confirm"
		review.work.ready = true
	}
	return review
}

func (b *Batch) status() ReviewStatus {
	plans := b.Plans()
	allUndecided := len(b.Skipped) > 0 && len(b.Skipped) == b.CountSkipped(SkipUndecided)
	switch {
	case len(b.Awaits) > 0:
		return ReviewBlocked
	case slices.ContainsFunc(plans, (*Plan).Refused):
		return ReviewRefused
	case len(plans) > 0:
		return ReviewReady
	// From here on there is nothing to send, and the skipped pools decide whether that is a success.
	case b.CountSkipped(SkipPostponed) > 0:
		return ReviewRefused
	case b.finishesEarlierRun():
		return ReviewUnchanged
	case b.CountSkipped(SkipRefused) > 0, allUndecided:
		return ReviewRefused
	}
	return ReviewUnchanged
}

func (r *Review) addPool(planned *Plan, isCanary bool) {
	pool := PoolReview{
		Pool:     planned.Pool,
		Title:    planned.Title(),
		Kind:     planned.Kind,
		Verb:     planned.Verb,
		IsCanary: isCanary,
		Diff:     planned.DiffRows(),
		Effects:  planned.Impacts(),
		Dangers:  planned.Dangers,
		Findings: planned.Findings,
		plan:     planned,
	}
	if planned.DisturbsPods() || planned.Pods.CanIssue {
		pool.Pods = planned.Pods
	}
	if len(planned.Steps) > 0 {
		pool.Allocatable = planned.AllocatableLines()
	}
	r.Pools = append(r.Pools, pool)
	r.Parallelism = cmp.Or(r.Parallelism, planned.Parallelism)
	r.MostParallel = cmp.Or(r.MostParallel, planned.MostParallel)
	r.CanSpareNodes = r.CanSpareNodes || planned.CanSpareNodes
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
