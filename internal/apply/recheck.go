package apply

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"pooldeck/model"
	"pooldeck/providers"
)

// recheck reads the pool again just before a step is sent, and builds the step anew from that
// reading. It stops if what the operator confirmed is no longer what would happen.
func (r *run) recheck(ctx context.Context, i int) (model.Step, *stop) {
	shown := r.plan.Steps[i]
	switch r.plan.Kind {
	case model.AbandonPlan, model.AdoptPlan:
		return shown, nil
	case model.CreatePlan:
		if i > 0 {
			return r.recheckFollowUp(ctx, shown)
		}
		return shown, r.recheckCreate(ctx)
	}
	fresh, err := r.Read(ctx, r.pool)
	if kind := providers.KindOf(err); kind == providers.NotFound || kind == providers.Conflict {
		return shown, stopf(model.Conflict, "%v", err)
	} else if err != nil {
		return shown, stopf(model.NotSent, "%v", err)
	}
	before := r.pool
	r.pool = fresh
	switch r.plan.Kind {
	case model.SteerPlan:
		return shown, r.recheckSteer(ctx, i)
	case model.DeletePlan:
		changed := slices.DeleteFunc(fresh.Schema.Diff(before.Settings, fresh.Settings), func(diff model.Diff) bool {
			return isCount(diff.Key) && (fresh.Autoscaled() || diff.Old.Set != diff.New.Set)
		})
		if len(changed) > 0 {
			return shown, stopf(model.Conflict, "%s changed from %s to %s since the plan was shown; look again", changed[0].Key, changed[0].Old, changed[0].New)
		}
		return r.compare(providers.PlanDelete(r.Hub.Provider(fresh.Provider), fresh), shown)
	}
	change := r.plan.Change
	change.Parallelism = r.plan.Parallelism
	if i > 0 {
		change.Edits = nil
		for _, step := range r.plan.Steps[i:] {
			change.Edits = append(change.Edits, step.Edits...)
		}
	}
	var theirs []string
	for _, step := range r.plan.Steps[i:] {
		for _, diff := range step.Diff {
			// A size that cannot be read does not block a resize.
			if now := fresh.Settings.Get(diff.Key); !fresh.Schema.Same(diff.Key, diff.Old, now) && (!isCount(diff.Key) || now.Set && diff.Old.Set) {
				theirs = append(theirs, fmt.Sprintf("%s was %s, theirs is %s, ours is %s", diff.Key, diff.Old, now, diff.New))
			}
		}
	}
	if len(theirs) > 0 {
		return shown, stopf(model.Conflict, "someone else changed the pool since the plan was shown: %s", strings.Join(theirs, "; "))
	}
	return r.compare(r.planEdit(ctx, fresh, change), shown)
}

// compare returns the first step of a new plan if it does what the shown one said, and no more.
func (r *run) compare(again *model.Plan, shown model.Step) (model.Step, *stop) {
	if r.guard(again).Refused() {
		return shown, stopf(model.Conflict, "the pool changed since the plan was shown, and now: %s", again.Refusals())
	}
	sameTarget := func(a, b model.Diff) bool { return a.Key == b.Key && a.New == b.New }
	if len(again.Steps) == 0 || again.Steps[0].Title != shown.Title || !slices.EqualFunc(again.Steps[0].Diff, shown.Diff, sameTarget) {
		return shown, stopf(model.Conflict, "the pool changed since the plan was shown, and the same edit would now do something else; look again")
	}
	step := again.Steps[0]
	// A size that has become unreadable raises a danger of its own, but changes nothing that was shown.
	newlyDangerous := len(again.Danger) > 0 && len(r.plan.Danger) == 0
	if (step.Effect > shown.Effect || newlyDangerous) && again.Pool.Size().Known {
		return shown, stopf(model.Conflict, "the pool's size changed since the plan was shown. Now: %s", step.Impact)
	}
	return step, nil
}

func (r *run) recheckCreate(ctx context.Context) *stop {
	address := r.pool.Address
	address.Cluster = r.pool.Place.Cluster
	listing, err := r.lookup(ctx, address)
	switch {
	case err != nil:
		return stopf(model.NotSent, "%v", err)
	case len(listing.Clusters) != 1 || listing.Clusters[0].UID != r.pool.Parent.UID:
		return stopf(model.Conflict, "cluster %s was deleted or recreated since the plan was shown", r.pool.Cluster)
	case slices.ContainsFunc(listing.Pools, func(pool *model.Pool) bool { return pool.Name == r.pool.Name }):
		return stopf(model.Conflict, "someone else created %s since the plan was shown", r.pool.Short())
	}
	return nil
}

func (r *run) recheckSteer(ctx context.Context, i int) *stop {
	operations, err := r.Operations(ctx, r.pool)
	if err != nil {
		return stopf(model.NotSent, "%v", err)
	}
	now := latest(operations, r.pool)
	switch {
	case now == nil || now.ID != r.plan.Steers:
		return stopf(model.Conflict, "operation %s is no longer the pool's latest; look again", r.plan.Steers)
	case r.plan.Steps[i].Awaits != nil && !now.InFlight():
		return stopf(model.Conflict, "operation %s has ended meanwhile: it %s", now.ID, now.Status)
	}
	return nil
}
