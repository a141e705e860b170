package apply

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"pooldeck/model"
	"pooldeck/model/journal"
	"pooldeck/model/plan"
	"pooldeck/model/settings"
	"pooldeck/providers"
)

// recheckUntilFresh repeats a slow recheck if the pool changed during it. A rate limit or a large cluster can make one
// take many seconds, and a request built from its reading would overwrite what others wrote meanwhile.
func (r *run) recheckUntilFresh(ctx context.Context, i int) (plan.Step, *stop) {
	const attempts, quick = 3, 500 * time.Millisecond
	for range attempts {
		start := time.Now()
		step, ending := r.recheck(ctx, i)
		if ending != nil || r.planned.Kind != model.EditKind || time.Since(start) < quick {
			return step, ending
		}
		latest, err := r.Inventory.Read(ctx, r.pool)
		if err != nil {
			return step, stopf(journal.NotSent, "%v", err)
		}
		isEdit := func(diff settings.Diff) bool { return !isSizeKey(diff.Key) } // an autoscaler moves the size
		if !slices.ContainsFunc(latest.Schema.Diff(r.pool.Settings, latest.Settings), isEdit) {
			return step, nil
		}
	}
	return r.planned.Steps[i], stopf(journal.Conflict, "someone else keeps changing the pool; try again when they are done")
}

// recheck reads the pool again just before a step is sent, and builds the step anew from that
// reading. It stops if what the operator confirmed is no longer what would happen.
func (r *run) recheck(ctx context.Context, i int) (plan.Step, *stop) {
	shown := r.planned.Steps[i]
	switch r.planned.Kind {
	case model.AbandonKind, model.AdoptKind:
		return shown, nil
	case model.CreateKind:
		if i > 0 {
			return r.recheckFollowUp(ctx, shown)
		}
		return shown, r.recheckCreate(ctx)
	}
	before := r.pool
	fresh, err := r.Inventory.Read(ctx, before)
	switch {
	case isReplaced(err):
		return shown, stopf(journal.Conflict, "%v", err)
	case err != nil:
		return shown, stopf(journal.NotSent, "%v", err)
	}
	r.pool = fresh
	if r.planned.Kind.IsOnNodes() {
		return r.recheckNodes(ctx, i)
	}
	switch r.planned.Kind {
	case model.SteerKind:
		return shown, r.recheckSteer(ctx, i)
	case model.DeleteKind:
		return r.recheckDelete(ctx, before)
	}
	return r.recheckEdit(ctx, i)
}

func (r *run) recheckEdit(ctx context.Context, i int) (plan.Step, *stop) {
	shown, remaining := r.planned.Steps[i], r.planned.Steps[i:]
	if conflicts := changesByOthers(r.pool, remaining); len(conflicts) > 0 {
		return shown, stopf(journal.Conflict, "someone else changed the pool since the plan was shown: %s",
			strings.Join(conflicts, "; "))
	}
	change := r.planned.Change
	change.Parallelism = r.planned.Parallelism
	if i > 0 { // the earlier steps are done, and repeating an edit such as size=+2 would add again
		change = narrowTo(change, remaining)
	}
	p := r.newPipeline(ctx, plan.Options{})
	return r.compare(ctx, p, p.draftForNodes(ctx, r.pool, change), shown)
}

// changesByOthers lists the settings of some steps that no longer have the value that the operator was shown.
func changesByOthers(fresh *model.Pool, steps []plan.Step) []string {
	var conflicts []string
	for _, step := range steps {
		for _, diff := range step.Diff {
			now := fresh.Settings.Get(diff.Key)
			// A size that cannot be read does not block a resize.
			isUnreadSize := isSizeKey(diff.Key) && (!now.Set || !diff.Old.Set)
			if !isUnreadSize && !fresh.Schema.Same(diff.Key, diff.Old, now) {
				conflicts = append(conflicts, fmt.Sprintf("%s was %s, theirs is %s, ours is %s",
					diff.Key, diff.Old, now, diff.New))
			}
		}
	}
	return conflicts
}

// narrowTo keeps the part of a change that some of its steps carry out.
func narrowTo(change plan.Change, steps []plan.Step) plan.Change {
	change.Edits = nil
	keys := map[string]bool{}
	for _, step := range steps {
		change.Edits = append(change.Edits, step.Edits...)
		for _, diff := range step.Diff {
			keys[diff.Key] = true
		}
	}
	change.Resend = maps.Clone(change.Resend)
	maps.DeleteFunc(change.Resend, func(key, _ string) bool { return !keys[key] })
	return change
}

func (r *run) recheckDelete(ctx context.Context, before *model.Pool) (plan.Step, *stop) {
	shown, fresh := r.planned.Steps[0], r.pool
	for _, diff := range fresh.Schema.Diff(before.Settings, fresh.Settings) {
		movesByItself := isSizeKey(diff.Key) && (fresh.Autoscaled() || diff.Old.Set != diff.New.Set)
		if !movesByItself {
			return shown, stopf(journal.Conflict, "%s changed from %s to %s since the plan was shown; look again",
				diff.Key, diff.Old, diff.New)
		}
	}
	replanned := providers.PlanDelete(r.Hub.Provider(fresh.Provider), fresh)
	return r.compare(ctx, r.newPipeline(ctx, plan.Options{}), replanned, shown)
}

func (r *run) recheckCreate(ctx context.Context) *stop {
	listing, err := r.Inventory.Cluster(ctx, r.pool.AddressByID())
	switch {
	case err != nil:
		return stopf(journal.NotSent, "%v", err)
	case len(listing.Clusters) != 1 || listing.Clusters[0].UID != r.pool.Parent.UID:
		return stopf(journal.Conflict, "cluster %s was deleted or recreated since the plan was shown", r.pool.Cluster)
	case slices.ContainsFunc(listing.Pools, func(pool *model.Pool) bool { return pool.Name == r.pool.Name }):
		return stopf(journal.Conflict, "someone else created %s since the plan was shown", r.pool.Short())
	}
	return nil
}

func (r *run) recheckSteer(ctx context.Context, i int) *stop {
	operations, err := r.Inventory.Operations(ctx, r.pool)
	if err != nil {
		return stopf(journal.NotSent, "%v", err)
	}
	latest := operations.ToSteer(r.pool)
	switch {
	case latest == nil || latest.ID != r.planned.Steers:
		return stopf(journal.Conflict, "operation %s is no longer the pool's latest; look again", r.planned.Steers)
	case r.planned.Steps[i].Awaits != nil && !latest.InFlight():
		return stopf(journal.Conflict, "operation %s has ended meanwhile: it %s", latest.ID, latest.Status)
	}
	if i > 0 {
		return nil // the earlier step has changed the nodes that were judged
	}
	again := *r.planned
	again.Findings, again.Dangers = nil, nil
	r.newPipeline(ctx, plan.Options{}).checkPods(ctx, []*plan.Plan{&again})
	return r.comparePods(&again)
}
