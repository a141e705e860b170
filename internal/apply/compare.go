package apply

import (
	"context"
	"slices"

	"pooldeck/model/journal"
	"pooldeck/model/plan"
	"pooldeck/model/settings"
	"pooldeck/model/words"
)

// compare checks a new plan, and returns its first step if that does what the shown one said, and no more.
func (r *run) compare(ctx context.Context, p *pipeline, replanned *plan.Plan, shown plan.Step) (plan.Step, *stop) {
	p.check(ctx, checksBeforeSending, replanned)
	if replanned.Refused() {
		return shown, stopf(journal.Conflict, "the pool changed since the plan was shown, and now: %s",
			replanned.Refusals())
	}
	if len(replanned.Steps) == 0 || !setsSameValues(replanned.Steps[0], shown) {
		return shown, stopf(journal.Conflict,
			"the pool changed since the plan was shown, and the same edit would now do something else; look again")
	}
	step := replanned.Steps[0]
	// A size that has become unreadable makes any resize look worse, but changes nothing that was shown.
	sizeIsKnown := replanned.Pool.Size().Known
	isHarsher := sizeIsKnown && step.Effect > shown.Effect
	if isHarsher {
		return shown, stopf(journal.Conflict, "the pool's size changed since the plan was shown. Now: %s", step.Impact)
	}
	ending := r.comparePods(replanned)
	if ending != nil {
		return shown, ending
	}
	for _, danger := range replanned.Dangers {
		wasShown := slices.ContainsFunc(r.planned.Dangers, func(known plan.Danger) bool {
			return known.Rule == danger.Rule
		})
		isFromUnreadSize := danger.Rule == plan.DangerShrink && !sizeIsKnown
		if !wasShown && !isFromUnreadSize {
			return shown, stopf(journal.Conflict, "the pool changed since the plan was shown, and now %s. %s",
				danger.Message, step.Impact)
		}
	}
	return step, nil
}

// setsSameValues reports whether two steps make the same call, and give the same keys the same values.
func setsSameValues(a, b plan.Step) bool {
	sameTarget := func(x, y settings.Diff) bool { return x.Key == y.Key && x.New == y.New }
	return a.ID == b.ID && slices.EqualFunc(a.Diff, b.Diff, sameTarget)
}

// comparePods stops for any harm to pods that the operator was not shown.
func (r *run) comparePods(replanned *plan.Plan) *stop {
	const mostNamed = 3
	if r.planned.Strict && !replanned.Pods.FullyRead() {
		return stopf(journal.NotSent, "--strict needs the pods to be checked, and now %s",
			words.FirstFew(replanned.Pods.Unchecked, mostNamed))
	}
	newHarms := replanned.Pods.HarmsBeyond(r.planned.Pods)
	if len(newHarms) > 0 {
		return stopf(journal.Conflict, "the pods changed since the plan was shown, and now %s; look again",
			words.FirstFew(newHarms, mostNamed))
	}
	return nil
}
