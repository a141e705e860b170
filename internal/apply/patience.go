package apply

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"pooldeck/model/safetext"
	"pooldeck/model/words"
	"pooldeck/providers"
)

// defaultStallLimit is longer than a node takes to join, or a pod to start on it.
const defaultStallLimit = 10 * time.Minute

// stalled is the end of a wait in which nothing moved for too long.
type stalled struct {
	waitingFor string
	length     time.Duration
}

func (s *stalled) Error() string {
	return fmt.Sprintf("gave up after %s of waiting for %s", words.Age(s.length), s.waitingFor)
}

// fatal marks a failure that another look cannot mend.
type fatal struct{ error }

// wait watches a cluster for something that has no operation to follow. It says what it waits for, obeys
// orders, and gives up when nothing moves. An operator who gave a timeout is waited for until then.
type wait struct {
	*Service
	steering *steering
	report   func(text string)
	// interval is the pause between two looks.
	interval func() time.Duration
	// movedAt is when there last was progress. isHopeless is set while waiting is known to be of little use.
	movedAt    time.Time
	isHopeless bool
}

func (s *Service) newWait(steering *steering, report func(string)) *wait {
	w := &wait{Service: s, steering: steering, report: report, movedAt: time.Now()}
	w.interval = func() time.Duration { return s.slowed(time.Since(w.movedAt) / 2) }
	return w
}

// moved starts the limit again, from now or from a later time.
func (w *wait) moved(at time.Time) {
	if at.After(w.movedAt) {
		w.movedAt = at
	}
}

func (w *wait) stallLimit() time.Duration { return cmp.Or(w.StallLimit, defaultStallLimit) }

// shortLimit is for a wait that is hopeless. It leaves time to mend the cause.
func (w *wait) shortLimit() time.Duration { return w.stallLimit() / 10 }

func (w *wait) hasRunOut(ctx context.Context) bool {
	if _, hasTimeout := ctx.Deadline(); hasTimeout {
		return false
	}
	idle := time.Since(w.movedAt)
	return idle > w.stallLimit() || w.isHopeless && idle > w.shortLimit()
}

// warning tells the operator how long there is to mend a hopeless wait.
func (w *wait) warning(ctx context.Context) string {
	if _, hasTimeout := ctx.Deadline(); hasTimeout || !w.isHopeless {
		return ""
	}
	return "; it gives up after " + words.Span(w.shortLimit())
}

// until calls look until that has nothing left to wait for. It puts up with failed reads for a while.
func (w *wait) until(ctx context.Context, look func(context.Context) (waitingFor string, err error)) error {
	var verdict error
	latest := ""
	err := w.pollSteered(ctx, w.steering, w.interval, func(ctx context.Context) (bool, error) {
		paused, err := w.steering.proceed(ctx)
		w.movedAt = w.movedAt.Add(paused)
		if err != nil {
			return true, err
		}
		waitingFor, err := look(ctx)
		_, isFatal := errors.AsType[fatal](err)
		switch {
		case isFatal || providers.KindOf(err) == providers.Forbidden:
			verdict = err
			return true, nil
		case err != nil:
			return false, err
		case waitingFor == "":
			return true, nil
		}
		latest = safetext.Clean(waitingFor)
		w.report("waiting for " + latest + w.warning(ctx))
		if w.hasRunOut(ctx) {
			verdict = &stalled{latest, time.Since(w.movedAt)}
		}
		return verdict != nil, nil
	})
	switch {
	case err == nil:
		return verdict
	case latest == "":
		return errors.New(whyWorkEnded(ctx, err))
	}
	return fmt.Errorf("%s while waiting for %s", whyWorkEnded(ctx, err), latest)
}

// whyWorkEnded is whyWaitEnded for work that does not go on without us.
func whyWorkEnded(ctx context.Context, err error) string {
	switch {
	case errors.Is(err, errStopped):
		return "it was told to stop"
	case errors.Is(ctx.Err(), context.Canceled):
		return "it was interrupted"
	}
	return whyWaitEnded(ctx, err)
}
