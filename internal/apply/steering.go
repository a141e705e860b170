package apply

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"
	"time"

	"pooldeck/internal/store"
	"pooldeck/model/journal"
	"pooldeck/model/words"
	"pooldeck/providers/parallel"
)

// orderInterval is how often a batch looks for orders, and at most publishes its status.
const orderInterval = 100 * time.Millisecond

var errStopped = errors.New("an operator's order")

// steering lets any pooldeck watch and steer the long work of this one, through the state folder.
// A nil steering never pauses or stops.
type steering struct {
	store    *store.Journal
	id       string
	releases []func()
	// ending tells the publisher to return, and published that it has.
	ending, published chan struct{}

	// flushing keeps an older status from overwriting a newer one.
	flushing sync.Mutex

	mu      sync.Mutex
	status  journal.Status
	isDirty bool
}

// startSteering claims a batch's ID, and the subjects that no other batch may work on meanwhile.
func (s *Service) startSteering(status journal.Status, subjects ...string) (*steering, error) {
	status.User = s.User
	status.PID = os.Getpid()
	status.Started = time.Now().UTC()
	st := &steering{
		store: s.Journal, id: status.ID, status: status, ending: make(chan struct{}), published: make(chan struct{}),
	}
	err := st.claim(append(subjects, status.ID))
	if err == nil {
		s.Journal.ClearOrders(status.ID)
		s.Journal.PruneStatuses()
		err = s.Journal.PutStatus(status)
	}
	if err != nil {
		st.release()
		return nil, err
	}
	go parallel.Guarded(st.publish)
	return st, nil
}

func (st *steering) claim(names []string) error {
	for _, name := range names {
		release, err := st.store.Claim(name)
		if errors.Is(err, store.ErrClaimed) {
			return fmt.Errorf("another pooldeck is working on %s now; `pooldeck batch list` shows it", name)
		}
		if err != nil {
			return err
		}
		st.releases = append(st.releases, release)
	}
	return nil
}

func (st *steering) release() {
	for _, release := range st.releases {
		release()
	}
}

func (st *steering) publish() {
	defer close(st.published)
	ticker := time.NewTicker(orderInterval)
	defer ticker.Stop()
	for {
		select {
		case <-st.ending:
			return
		case <-ticker.C:
		}
		st.flush()
	}
}

func (st *steering) flush() {
	st.flushing.Lock()
	defer st.flushing.Unlock()
	status, hasChanged := st.takeChanges(st.store.Order(st.id))
	if hasChanged {
		_ = st.store.PutStatus(status) // the work matters more than the news of it
	}
}

func (st *steering) takeChanges(order journal.Order) (journal.Status, bool) {
	st.mu.Lock()
	defer st.mu.Unlock()
	state := journal.Running
	switch {
	case order == journal.Stop:
		state = journal.Stopping
	case order == journal.Pause && st.status.PausedAt.IsZero():
		state = journal.Pausing
	case order == journal.Pause:
		state = journal.Paused
	}
	hasChanged := st.isDirty || state != st.status.State
	st.isDirty = false
	st.status.State = state
	status := st.status
	status.Items = slices.Clone(status.Items)
	return status, hasChanged
}

func (st *steering) change(edit func(*journal.Status)) {
	if st == nil {
		return
	}
	st.mu.Lock()
	defer st.mu.Unlock()
	edit(&st.status)
	st.isDirty = true
}

// set gives an item its state and its latest news. One that the plan did not foresee is added.
func (st *steering) set(id string, state journal.ItemState, text string) {
	st.change(func(status *journal.Status) {
		i := slices.IndexFunc(status.Items, func(item journal.Item) bool { return item.ID == id })
		if i < 0 {
			i = len(status.Items)
			status.Items = append(status.Items, journal.Item{ID: id, Name: id})
		}
		status.Items[i].State = state
		status.Items[i].Text = text
	})
}

// nameOf is "" for an item that the plan did not foresee.
func (st *steering) nameOf(id string) string {
	st.mu.Lock()
	defer st.mu.Unlock()
	for _, item := range st.status.Items {
		if item.ID == id {
			return item.Name
		}
	}
	return ""
}

// end publishes how the work ended, and gives up its claims.
func (st *steering) end(entry journal.Entry) {
	close(st.ending)
	<-st.published
	status := st.status
	status.State = journal.Ended
	status.Ended = time.Now().UTC()
	status.WasStopped = st.order() == journal.Stop && !entry.Result.OK()
	status.Result = entry.Result
	status.Message = entry.Message
	status.SoakEnds = time.Time{}
	status.PausedAt = time.Time{}
	for i, item := range status.Items {
		isUnderWay := item.State == journal.ItemWorking || item.State == journal.ItemSoaking
		switch {
		case entry.Result.OK() && (isUnderWay || item.State == journal.ItemWaiting):
			status.Items[i].State = journal.ItemDone
			status.Items[i].Text = ""
		case isUnderWay && status.WasStopped:
			status.Items[i].State = journal.ItemWaiting
			status.Items[i].Text = "cut short"
		case isUnderWay:
			status.Items[i].State = journal.ItemFailed
		}
	}
	_ = st.store.PutStatus(status) // the journal has the result
	st.release()
}

func (st *steering) order() journal.Order {
	if st == nil {
		return ""
	}
	return st.store.Order(st.id)
}

// isHeld reports whether an order stands to pause or to stop.
func (st *steering) isHeld() bool {
	order := st.order()
	return order == journal.Pause || order == journal.Stop
}

// proceed returns once the work may go on, with how long it was paused. It fails if the work is to stop.
func (st *steering) proceed(ctx context.Context) (paused time.Duration, err error) {
	if st.order() == journal.Pause {
		paused = st.sitOutPause(ctx)
	}
	if st.order() == journal.Stop {
		return paused, errStopped
	}
	return paused, ctx.Err()
}

// sitOutPause stops the soak's clock, since nobody watches the canary meanwhile.
func (st *steering) sitOutPause(ctx context.Context) time.Duration {
	start := time.Now()
	st.change(func(status *journal.Status) { status.PausedAt = start })
	for st.order() == journal.Pause && ctx.Err() == nil {
		_ = pause(ctx, orderInterval) // the loop ends with the context
	}
	paused := time.Since(start)
	st.change(func(status *journal.Status) {
		status.PausedAt = time.Time{}
		if !status.SoakEnds.IsZero() {
			status.SoakEnds = status.SoakEnds.Add(paused)
		}
	})
	return paused
}

// beginSoak starts the countdown. The function that it returns ends it.
func (st *steering) beginSoak(item string, length time.Duration) (end func()) {
	st.store.TakeSkip(st.id) // one that came too late for the last soak is not for this one
	st.set(item, journal.ItemSoaking, "soaking for "+words.Span(length))
	st.change(func(status *journal.Status) {
		status.SoakEnds = time.Now().Add(length)
		status.SoakLength = length
	})
	st.flush() // whoever hears of the soak can skip it
	return func() { st.change(func(status *journal.Status) { status.SoakEnds = time.Time{} }) }
}

// soakIsOver reports whether the countdown has run out, or the operator has cut it short.
func (st *steering) soakIsOver() bool {
	if st.store.TakeSkip(st.id) {
		st.change(func(status *journal.Status) { status.SoakEnds = time.Now() })
	}
	return st.soakLeft() <= 0
}

func (st *steering) soakLeft() time.Duration {
	st.mu.Lock()
	defer st.mu.Unlock()
	return time.Until(st.status.SoakEnds)
}

// rest is a pause between two polls that ends early for an order.
func (st *steering) rest(ctx context.Context, length time.Duration) error {
	if st == nil {
		return pause(ctx, length)
	}
	for end := time.Now().Add(length); time.Now().Before(end); {
		err := pause(ctx, min(orderInterval, time.Until(end)))
		skipsSoak := st.soakLeft() > 0 && st.store.HasSkip(st.id)
		if err != nil || st.isHeld() || skipsSoak {
			return err
		}
	}
	return nil
}
