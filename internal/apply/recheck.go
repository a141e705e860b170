package apply

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"pooldeck/model"
	"pooldeck/model/journal"
	"pooldeck/model/plan"
	"pooldeck/model/settings"
	"pooldeck/model/words"
	"pooldeck/providers"
)

// recheck reads the pool again just before a step is sent, and builds the step anew from that
// reading. It stops if what the operator confirmed is no longer what would happen.
func (r *run) recheck(ctx context.Context, i int) (plan.Step, *stop) {
	shown := r.plan.Steps[i]
	switch r.plan.Kind {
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
	switch r.plan.Kind {
	case model.SteerKind:
		return shown, r.recheckSteer(ctx, i)
	case model.DeleteKind:
		return r.recheckDelete(ctx, before)
	}
	return r.recheckEdit(ctx, i)
}

func (r *run) recheckEdit(ctx context.Context, i int) (plan.Step, *stop) {
	shown, remaining := r.plan.Steps[i], r.plan.Steps[i:]
	if conflicts := rivalChanges(r.pool, remaining); len(conflicts) > 0 {
		return shown, stopf(journal.Conflict, "someone else changed the pool since the plan was shown: %s", strings.Join(conflicts, "; "))
	}
	change := r.plan.Change
	change.Parallelism = r.plan.Parallelism
	if i > 0 {
		change = narrowTo(change, remaining)
	}
	p := r.newPipeline(ctx, plan.Options{})
	return r.compare(ctx, p, p.draftForNodes(ctx, r.pool, change), shown)
}

// rivalChanges lists the settings of some steps that no longer have the value that the operator was shown.
func rivalChanges(fresh *model.Pool, steps []plan.Step) []string {
	var conflicts []string
	for _, step := range steps {
		for _, diff := range step.Diff {
			now := fresh.Settings.Get(diff.Key)
			// A size that cannot be read does not block a resize.
			isUnreadSize := isCount(diff.Key) && (!now.Set || !diff.Old.Set)
			if !isUnreadSize && !fresh.Schema.Same(diff.Key, diff.Old, now) {
				conflicts = append(conflicts, fmt.Sprintf("%s was %s, theirs is %s, ours is %s", diff.Key, diff.Old, now, diff.New))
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
	shown, fresh := r.plan.Steps[0], r.pool
	for _, diff := range fresh.Schema.Diff(before.Settings, fresh.Settings) {
		movesByItself := isCount(diff.Key) && (fresh.Autoscaled() || diff.Old.Set != diff.New.Set)
		if !movesByItself {
			return shown, stopf(journal.Conflict, "%s changed from %s to %s since the plan was shown; look again", diff.Key, diff.Old, diff.New)
		}
	}
	again := providers.PlanDelete(r.Hub.Provider(fresh.Provider), fresh)
	return r.compare(ctx, r.newPipeline(ctx, plan.Options{}), again, shown)
}

// compare checks a new plan, and returns its first step if that does what the shown one said, and no more.
func (r *run) compare(ctx context.Context, p *pipeline, again *plan.Plan, shown plan.Step) (plan.Step, *stop) {
	p.check(ctx, checksBeforeSending, again)
	if again.Refused() {
		return shown, stopf(journal.Conflict, "the pool changed since the plan was shown, and now: %s", again.Refusals())
	}
	sameTarget := func(a, b settings.Diff) bool { return a.Key == b.Key && a.New == b.New }
	if len(again.Steps) == 0 || again.Steps[0].ID != shown.ID || !slices.EqualFunc(again.Steps[0].Diff, shown.Diff, sameTarget) {
		return shown, stopf(journal.Conflict, "the pool changed since the plan was shown, and the same edit would now do something else; look again")
	}
	step := again.Steps[0]
	// A size that has become unreadable makes any resize look worse, but changes nothing that was shown.
	sizeIsKnown := again.Pool.Size().Known
	if sizeIsKnown && step.Effect > shown.Effect {
		return shown, stopf(journal.Conflict, "the pool's size changed since the plan was shown. Now: %s", step.Impact)
	}
	if halt := r.comparePods(again); halt != nil {
		return shown, halt
	}
	for _, danger := range again.Dangers {
		wasShown := slices.ContainsFunc(r.plan.Dangers, func(known plan.Danger) bool { return known.Rule == danger.Rule })
		if !wasShown && (sizeIsKnown || danger.Rule != plan.DangerShrink) {
			return shown, stopf(journal.Conflict, "the pool changed since the plan was shown, and now %s. %s", danger.Message, step.Impact)
		}
	}
	return step, nil
}

// comparePods stops for any harm to pods that the operator was not shown.
func (r *run) comparePods(again *plan.Plan) *stop {
	const mostNamed = 3
	if r.plan.Strict && !again.Pods.Checked {
		return stopf(journal.NotSent, "--strict needs the pods to be checked, and now %s", words.FirstFew(again.Pods.Unchecked, mostNamed))
	}
	if harms := again.Pods.HarmsBeyond(r.plan.Pods); len(harms) > 0 {
		return stopf(journal.Conflict, "the pods changed since the plan was shown, and now %s; look again", words.FirstFew(harms, mostNamed))
	}
	return nil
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
	case latest == nil || latest.ID != r.plan.Steers:
		return stopf(journal.Conflict, "operation %s is no longer the pool's latest; look again", r.plan.Steers)
	case r.plan.Steps[i].Awaits != nil && !latest.InFlight():
		return stopf(journal.Conflict, "operation %s has ended meanwhile: it %s", latest.ID, latest.Status)
	}
	return nil
}
