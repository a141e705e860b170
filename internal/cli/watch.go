package cli

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"sync"
	"time"

	"pooldeck/internal/app"
	"pooldeck/internal/output"
	"pooldeck/model"
	"pooldeck/model/compare"
	"pooldeck/model/query"
	"pooldeck/model/settings"
	"pooldeck/model/snapshot"
)

// watchEvent is a pool's record with what happened to it.
type watchEvent struct {
	Time  time.Time     `json:"time"`
	Event compare.Event `json:"event"`
	snapshot.Record
	Changes []settings.Diff `json:"changes,omitempty"`
}

func (in *invocation) watch(ctx context.Context, a *app.App, match query.Query, format output.Format) error {
	ctx, cancel := context.WithCancel(ctx)
	var polling sync.WaitGroup
	defer polling.Wait()
	defer cancel()
	if match.NeedsUsage() {
		a.Poller.WantUsage(match.MayMatch)
	}
	polling.Go(func() { a.Poller.Poll(ctx) })
	var before []*model.Pool
	problems := map[model.SourceID]string{}
	for fleet := a.Poller.Next(ctx); fleet != nil && in.out.Err == nil; fleet = a.Poller.Next(ctx) {
		if fleet.Advice != "" {
			return errors.New(fleet.Advice)
		}
		for _, source := range fleet.Sources {
			if source.Problem != problems[source.ID] {
				problems[source.ID] = source.Problem
				in.err.Linef("pooldeck: %s: %s", source.ID, cmp.Or(source.Problem, "can be read again"))
			}
		}
		for _, change := range compare.Since(before, fleet) {
			// The change that takes a pool out of the query is news too.
			if match.Matches(change.Pool) || change.Was != nil && match.Matches(change.Was) {
				in.printEvent(change, format)
			}
		}
		before = fleet.Pools
	}
	return nil
}

func (in *invocation) printEvent(change compare.Change, format output.Format) {
	if format == output.JSON {
		in.out.Value(output.JSONLine, watchEvent{time.Now().UTC(), change.What, snapshot.Of(change.Pool), change.Diff})
		return
	}
	parts := []string{string(change.Pool.Phase())}
	for _, diff := range change.Diff {
		parts = append(parts, change.Pool.Schema.ShowDiff(diff))
	}
	in.out.Linef("%s  %-7s  %s  %s", time.Now().Format(time.TimeOnly), change.What, change.Pool, strings.Join(parts, ", "))
}
