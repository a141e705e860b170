package apply

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"pooldeck/internal/inventory"
	"pooldeck/model"
	"pooldeck/model/describe"
	"pooldeck/model/journal"
	"pooldeck/model/plan"
	"pooldeck/model/settings"
	"pooldeck/providers"
)

// explainFailedSend turns a request's error into the write's result. A request that may have arrived
// is never repeated: the operator is told what the pool shows now.
func (r *run) explainFailedSend(ctx context.Context, step plan.Step, err error) *stop {
	if providers.MayHaveApplied(err) {
		outcome := r.describeOutcome(ctx, r.pool, step.Diff)
		return stopf(journal.Uncertain, "%v. The request was not repeated. %s", err, outcome)
	}
	kind := providers.KindOf(err)
	// Each API words a busy cluster differently, so any refusal is checked against its operations.
	isRefusal := kind == providers.Busy || kind == providers.Conflict || kind == providers.Invalid
	if isRefusal && r.planned.Kind != model.SteerKind {
		blocker := r.blocker(ctx, r.pool)
		if blocker != nil {
			return stopf(journal.Busy, "%s", describe.Obstacle(*blocker))
		}
	}
	switch kind {
	case providers.Busy:
		return stopf(journal.Busy, "%v", err)
	case providers.Conflict:
		return stopf(journal.Conflict, "the pool changed at the last moment, so nothing was applied; try again (%v)", err)
	case providers.Unreachable, providers.SignedOut, providers.Throttled:
		return stopf(journal.NotSent, "%v", err)
	}
	return stopf(journal.Rejected, "%s says: %v", r.pool.Schema.Title, err)
}

const outcomeTimeout = 10 * time.Second

// describeOutcome says what a pool shows now, for a write whose outcome is unknown.
func (s *Service) describeOutcome(ctx context.Context, pool *model.Pool, diffs []settings.Diff) string {
	ctx, cancel := context.WithTimeout(ctx, outcomeTimeout)
	defer cancel()
	address, _ := model.ParseAddress(pool.ByID())
	found, err := s.Inventory.Find(ctx, address)
	_, isMissing := errors.AsType[*inventory.Missing](err)
	if isMissing && pool.Place.Pool == pool.Name {
		return "The pool does not exist now."
	}
	if err == nil {
		found, err = s.Inventory.Read(ctx, found)
	}
	if err != nil {
		return fmt.Sprintf("Look at the pool before trying again: %v.", err)
	}
	shows := []string{string(found.Phase())}
	for _, diff := range diffs {
		if diff.Old.Set || len(diffs) < 10 { // a create would list every setting
			shows = append(shows, fmt.Sprintf("%s=%s (sent: %s)", diff.Key, found.Settings.Get(diff.Key), diff.New))
		}
	}
	running := s.blocker(ctx, found)
	if running != nil {
		shows = append(shows, "operation "+running.ID+" in flight")
	}
	return "The pool now shows " + strings.Join(shows, ", ") + "."
}

// send makes a step's request, once.
func (r *run) send(ctx context.Context, i int, step plan.Step) (model.Operation, *stop) {
	r.options.Progress(plan.Progress{Pool: r.pool, Text: r.stepPrefix(i) + "sending"})
	ctx, cancel := withoutDeadline(ctx)
	defer cancel()
	operation, err := r.source.Send(ctx, r.pool, step.Request)
	switch {
	case err != nil:
		return operation, r.explainFailedSend(ctx, step, err)
	case step.Awaits != nil:
		return *step.Awaits, nil
	}
	return operation, nil
}

// withoutDeadline ends on an interruption only.
// A timeout is for waiting: cutting a request short would make its outcome unknown.
func withoutDeadline(parent context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(parent))
	detach := context.AfterFunc(parent, func() {
		if errors.Is(parent.Err(), context.Canceled) {
			cancel()
		}
	})
	return ctx, func() {
		detach()
		cancel()
	}
}
