package cli

import (
	"context"
	"errors"
	"time"

	"pooldeck/internal/app"
	"pooldeck/model"
	"pooldeck/model/describe"
	"pooldeck/model/query"
	"pooldeck/model/words"
	"pooldeck/providers"
)

// glanceTime is the silence after which a command that only shows pools does without their operations.
const glanceTime = 3 * time.Second

// fleet reads every source's pools once, and says on standard error what it could not read.
func (in *invocation) fleet(ctx context.Context, a *app.App) (*model.Fleet, error) {
	ctx, done := in.reading(ctx)
	fleet := a.Poller.Load(ctx)
	done()
	return in.reportUnread(fleet)
}

// fleetWithRollouts also reads the operations of the pools that a query may match,
// since only those show an unfinished rollout. With less than app.LongestSilence it only glances at them.
func (in *invocation) fleetWithRollouts(
	ctx context.Context, a *app.App, match query.Query, silence time.Duration,
) (*model.Fleet, error) {
	limit := context.WithCancel
	if silence < app.LongestSilence {
		limit = func(ctx context.Context) (context.Context, context.CancelFunc) {
			return providers.WithGlance(ctx, silence)
		}
	}
	ctx, done := in.reading(ctx)
	fleet := a.Poller.LoadWithOperations(ctx, match.MayMatch, limit)
	done()
	return in.reportUnread(fleet)
}

func (in *invocation) reportUnread(fleet *model.Fleet) (*model.Fleet, error) {
	if fleet.Advice != "" {
		return nil, errors.New(fleet.Advice)
	}
	for _, trouble := range fleet.Troubles() {
		in.err.Linef("pooldeck: %s could not be read: %s", describe.Sources(trouble), trouble.Problem)
	}
	for _, source := range fleet.Sources {
		if source.Caveat != "" {
			in.err.Linef("pooldeck: %s: %s", source.ID, source.Caveat)
		}
	}
	return fleet, nil
}

var errIncomplete = &exit{exitIncomplete, "the output is incomplete; `pooldeck doctor` says more"}

// completeness is the ending of a command that has printed what it could read.
func completeness(fleet *model.Fleet) error {
	if fleet.Complete() {
		return nil
	}
	return errIncomplete
}

// sayHidden names the abandoned pools that a query would have matched.
func (in *invocation) sayHidden(fleet *model.Fleet, match query.Query) {
	var names []string
	for _, pool := range match.Filter(fleet.Hidden) {
		names = append(names, pool.Short())
	}
	if len(names) > 0 {
		in.err.Linef("pooldeck: %s hidden after ABANDON, and still running: %s",
			words.Plural(len(names), "pool"), words.FirstFew(names, 5))
	}
}

// reportLeftOut says which pools a query's answer lacks. The answer is incomplete when a failed read is the cause.
func (in *invocation) reportLeftOut(fleet *model.Fleet, match query.Query) error {
	in.sayHidden(fleet, match)
	ending := completeness(fleet)
	var reasons []string
	skipped := map[string][]string{}
	for _, undecided := range match.Undecided(fleet.Pools) {
		reason := undecided.Reason()
		if len(skipped[reason]) == 0 {
			reasons = append(reasons, reason)
		}
		skipped[reason] = append(skipped[reason], undecided.Pool.Short())
		if undecided.Unread != "" {
			ending = errIncomplete
		}
	}
	for _, reason := range reasons {
		in.err.Linef("skipped %s: %s", words.FirstFew(skipped[reason], 20), reason)
	}
	return ending
}
