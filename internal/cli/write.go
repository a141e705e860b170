package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"pooldeck/internal/app"
	"pooldeck/internal/apply"
	"pooldeck/model"
	"pooldeck/model/journal"
	"pooldeck/model/plan"
	"pooldeck/providers"
)

var errRefused = errors.New("nothing was changed")

// writer takes one command's intent through its Review, consent and run.
type writer struct {
	*invocation
	*writeFlags
	app *app.App
	// waited is the time spent waiting so far. Time at a prompt does not count towards the timeout.
	waited time.Duration
}

// newWriter lets a dry run plan where nothing may be sent.
func (in *invocation) newWriter(ctx context.Context, flags *writeFlags) (*writer, error) {
	err := flags.parse()
	if err != nil {
		return nil, err
	}
	a, err := in.open(ctx)
	if err != nil {
		return nil, err
	}
	if a.Writes.ReadOnly != "" && !flags.options.DryRun {
		return nil, fmt.Errorf("refused: %s; --dry-run still shows the plan", a.Writes.ReadOnly)
	}
	if flags.options.Detach && in.globals.Demo {
		return nil, errors.New("the demo's fleet ends with this command, so nothing can run on in the background; " +
			"try --detach in the shell of `pooldeck sandbox`")
	}
	return &writer{invocation: in, writeFlags: flags, app: a}, nil
}

func (w *writer) finder() *finder { return &finder{invocation: w.invocation, app: w.app} }

func (w *writer) write(ctx context.Context, intent plan.Intent) error {
	return w.writeLatest(ctx, func() (plan.Intent, error) { return intent, nil })
}

// writeLatest asks for the intent anew after each wait, since a query may match other pools by then.
func (w *writer) writeLatest(ctx context.Context, intend func() (plan.Intent, error)) error {
	const mostAttempts = 10
	for attempt := 1; ; attempt++ {
		review, hasWaited, err := w.reviewWhenFree(ctx, intend)
		if err != nil {
			return err
		}
		w.show(review)
		if review.Status != plan.ReviewReady || w.options.DryRun {
			return w.endWithoutWriting(ctx, review)
		}
		consent, err := w.consent(ctx, review, w.yes)
		if err != nil {
			return err
		}
		if review.Detaches() {
			return w.detach(ctx, review, consent)
		}
		entry, timedOut := w.run(ctx, review, consent)
		// Another pooldeck that waited for the same operation may have got in first.
		wasOvertaken := hasWaited && w.waitIfBusy && entry.Result == journal.Conflict
		if wasOvertaken && attempt < mostAttempts {
			w.err.Linef("%s; planning again", entry.Message)
			continue
		}
		return w.endAfterWriting(ctx, review, entry, timedOut)
	}
}

// detach hands the work over, and with --wait follows it from here.
func (w *writer) detach(ctx context.Context, review *plan.Review, consent plan.Consent) error {
	entry := w.app.Detach(ctx, review, consent)
	if !entry.Result.OK() {
		return w.endAfterWriting(ctx, review, entry, false)
	}
	w.out.Linef("%s", entry.Message)
	w.out.Linef("journal entry %s", entry.ID)
	if !w.wait {
		return nil
	}
	return w.watchBatch(ctx, w.app, entry.ID)
}

func (w *writer) show(review *plan.Review) {
	if w.format.Structured() {
		w.out.Value(w.format.Format, review)
		return
	}
	w.out.Review(review, w.showRequests, w.err)
	if review.IsBatch && len(review.Pools)+len(review.Skipped)+len(review.Blockers) == 0 {
		w.out.Linef("no pool is left to change: no change")
	}
}

// waiting runs work within what is left of the timeout, and reports whether it was cut short.
func (w *writer) waiting(
	ctx context.Context, review *plan.Review, work func(context.Context, func(plan.Progress)),
) (cutShort bool) {
	if timeout := max(w.timeout, review.Timeout); timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, timeout-w.waited)
		defer cancel()
	}
	start := time.Now()
	meter := w.meter(review.IsBatch)
	work(ctx, meter.show)
	meter.finish()
	w.waited += time.Since(start)
	return ctx.Err() != nil
}

func (w *writer) reviewWhenFree(
	ctx context.Context, intend func() (plan.Intent, error),
) (review *plan.Review, hasWaited bool, err error) {
	for {
		intent, err := intend()
		if err != nil {
			return nil, hasWaited, err
		}
		review, err := w.app.Writes.Review(ctx, intent, w.options)
		if err != nil {
			return review, hasWaited, err
		}
		waits := w.choosesToWait(ctx, review)
		if !waits {
			return review, hasWaited, nil
		}
		w.waiting(ctx, review, func(ctx context.Context, progress func(plan.Progress)) {
			if hasWaited {
				// Listings can disagree on whether the operation has ended, and then no wait would take any time.
				w.app.Writes.Rest(ctx, w.waited)
			}
			for _, blocker := range review.Blockers {
				if err == nil {
					err = w.app.Writes.AwaitIdle(ctx, blocker.Pool, progress)
				}
			}
		})
		hasWaited = true
		if err != nil {
			return nil, hasWaited, fmt.Errorf("%s: %w", review.Blockers[0].Reason, err)
		}
	}
}

func (w *writer) choosesToWait(ctx context.Context, review *plan.Review) bool {
	switch {
	case len(review.Blockers) == 0 || w.options.DryRun:
		return false
	case w.waitIfBusy || review.Resumes:
		return true
	}
	return review.Status == plan.ReviewBlocked && !w.yes && w.agrees(ctx, review.Blockers[0].Reason+". Wait for it?")
}

func (w *writer) endWithoutWriting(ctx context.Context, review *plan.Review) error {
	switch review.Status {
	case plan.ReviewRefused:
		return errRefused
	case plan.ReviewUnchanged:
		if !w.wait || w.options.DryRun || review.IsBatch || !settlesByItself(review.Pools[0]) {
			return nil
		}
		// A rerun script must not get ahead of the operation that its first run started.
		return w.awaitRunning(ctx, review)
	case plan.ReviewBlocked:
		reason := review.Blockers[0].Reason
		hasPlan := review.IsBatch || review.Pools[0].Steps() > 0
		if !w.options.DryRun || !hasPlan {
			return fmt.Errorf("%s, so nothing was changed; add --wait-if-busy to wait for it", reason)
		}
		w.err.Linef("warning: %s", reason)
	}
	if !w.format.Structured() {
		w.out.Linef("dry run: nothing was changed")
	}
	return nil
}

// settlesByItself reports whether a write leaves its pool on the way to RUNNING, so that --wait can wait for that.
func settlesByItself(pool plan.PoolReview) bool {
	return pool.Verb.Proceeds() && !pool.Kind.IsOnNodes()
}

func (w *writer) run(
	ctx context.Context, review *plan.Review, consent plan.Consent,
) (entry journal.Entry, cutShort bool) {
	cutShort = w.waiting(ctx, review, func(ctx context.Context, progress func(plan.Progress)) {
		entry = w.app.Writes.Run(ctx, consent, apply.RunOptions{Wait: w.wait, WaitIfBusy: w.waitIfBusy, Progress: progress})
	})
	return entry, cutShort
}

func (w *writer) endAfterWriting(ctx context.Context, review *plan.Review, entry journal.Entry, cutShort bool) error {
	lines := entry.Report()
	if entry.ID != "" {
		lines = append(lines, "journal entry "+entry.ID)
	}
	text := strings.Join(lines, "\n")
	switch {
	case entry.Result.Untouched():
		return &exit{exitUnchanged, text}
	case !entry.Result.OK(), w.wait && cutShort && entry.Result != journal.Done:
		return &exit{exitFailed, text}
	}
	w.out.Lines(text)
	if pool := review.Pools[0]; w.wait && pool.Kind == model.SteerKind && pool.Verb.Proceeds() {
		return w.awaitRunning(ctx, review)
	}
	return nil
}

func (w *writer) awaitRunning(ctx context.Context, review *plan.Review) error {
	pool := review.Pools[0]
	var err error
	w.waiting(ctx, review, func(ctx context.Context, progress func(plan.Progress)) {
		err = w.app.Writes.Wait(ctx, pool.Pool, progress)
	})
	mayDelete := pool.Kind == model.DeleteKind || pool.Kind == model.MigrateKind
	if mayDelete && providers.KindOf(err) == providers.NotFound {
		w.out.Linef("%s is gone", pool.Pool)
		return nil
	}
	return w.reportWait(pool.Pool, err)
}
