package journal

import (
	"fmt"
	"slices"
	"time"

	"pooldeck/model"
	"pooldeck/model/words"
)

// State is where a batch stands.
type State string

// The states of a batch.
const (
	Running State = "running"
	// Pausing and Stopping start nothing more, and still follow what is under way.
	Pausing  State = "pausing"
	Paused   State = "paused"
	Stopping State = "stopping"
	Ended    State = "ended"
	// Interrupted is a batch whose process died.
	Interrupted State = "interrupted"
)

// IsLive reports whether a process drives the batch.
func (s State) IsLive() bool { return s != Ended && s != Interrupted }

// Order is what an operator asks of a batch that runs.
type Order string

// The orders.
const (
	Pause    Order = "pause"
	Resume   Order = "resume"
	Stop     Order = "stop"
	SkipSoak Order = "skip-soak"
)

// ItemState is how far one item of a batch has come.
type ItemState string

// The states of an item.
const (
	ItemWaiting ItemState = "waiting"
	ItemWorking ItemState = "working"
	ItemSoaking ItemState = "soaking"
	ItemDone    ItemState = "done"
	ItemFailed  ItemState = "failed"
)

// Item is one pool of a batch, or one node or step of a migration.
type Item struct {
	ID       string    `json:"id"`
	Name     string    `json:"name"`
	IsCanary bool      `json:"canary,omitempty"`
	State    ItemState `json:"state"`
	// Text is the latest news, for people.
	Text string `json:"text,omitempty"`
}

// Status is how far a batch has come, as its process tells all others. The journal, not this, is its record.
type Status struct {
	ID    string          `json:"id"`
	Kind  model.WriteKind `json:"kind"`
	Title string          `json:"title"`
	User  string          `json:"user"`
	// From and To are the key of a migration's old pool, and the name of the one that takes its pods.
	From model.Key `json:"from,omitempty"`
	To   string    `json:"to,omitempty"`
	// Started is when this run of it began.
	Started  time.Time `json:"started"`
	Ended    time.Time `json:"ended,omitzero"`
	Detached bool      `json:"detached"`
	PID      int       `json:"pid"`
	State    State     `json:"state"`
	Items    []Item    `json:"items"`
	// A pause moves SoakEnds on when it ends. Both are zero unless a canary soaks.
	SoakEnds   time.Time     `json:"soakEnds,omitzero"`
	SoakLength time.Duration `json:"soakNanoseconds,omitempty"`
	PausedAt   time.Time     `json:"pausedAt,omitzero"`
	// WasStopped is set when it ended because an operator told it to.
	WasStopped bool `json:"stopped,omitempty"`
	// Result and Message are those of its entry, once it has ended.
	Result  Result `json:"outcome,omitempty"`
	Message string `json:"message,omitempty"`
}

// IsUnfinished reports whether it has ended with work left to do.
func (s Status) IsUnfinished() bool { return !s.State.IsLive() && !s.Result.OK() }

// Done counts the items that have succeeded.
func (s Status) Done() int {
	done := 0
	for _, item := range s.Items {
		if item.State == ItemDone {
			done++
		}
	}
	return done
}

// SoakLeft reports false unless a canary soaks.
func (s Status) SoakLeft(now time.Time) (time.Duration, bool) {
	if s.SoakEnds.IsZero() || !s.State.IsLive() {
		return 0, false
	}
	if !s.PausedAt.IsZero() {
		now = s.PausedAt
	}
	return max(s.SoakEnds.Sub(now), 0), true
}

// Standing is the state or, for a batch that has ended, its result.
func (s Status) Standing() string {
	switch {
	case s.WasStopped:
		return "stopped"
	case s.State == Ended:
		return string(s.Result)
	}
	return string(s.State)
}

// Count is the items done, of all.
func (s Status) Count() string { return fmt.Sprintf("%d/%d", s.Done(), len(s.Items)) }

// Doing says in a line what the batch is at, or how it ended.
func (s Status) Doing(now time.Time) string {
	if left, isSoaking := s.SoakLeft(now); isSoaking {
		return "soaking, " + words.Countdown(left) + " left"
	}
	if s.State == Interrupted {
		return "its pooldeck ended; run the same command again to finish it"
	}
	if s.State == Ended {
		return s.Message
	}
	for _, item := range s.Items {
		if item.State == ItemWorking {
			return item.Name + ": " + item.Text
		}
	}
	return ""
}

// Obeys reports whether an order has taken hold.
func (s Status) Obeys(order Order) bool {
	switch order {
	case Pause:
		return s.State == Paused
	case Resume:
		return s.State == Running
	case SkipSoak:
		return s.SoakEnds.IsZero()
	}
	return !s.State.IsLive()
}

// Line says in a line which batch it is, and how it stands.
func (s Status) Line(now time.Time) string {
	line := fmt.Sprintf("batch %s, %s: %s, %s done", s.ID, s.Title, s.Standing(), s.Count())
	if doing := s.Doing(now); doing != "" {
		line += "; " + doing
	}
	return line
}

// Current is the item to look at: one that has failed or is under way, else the next, else the last.
func (s Status) Current() Item {
	for _, state := range []ItemState{ItemFailed, ItemSoaking, ItemWorking, ItemWaiting} {
		if i := slices.IndexFunc(s.Items, func(item Item) bool { return item.State == state }); i >= 0 {
			return s.Items[i]
		}
	}
	if len(s.Items) == 0 {
		return Item{}
	}
	return s.Items[len(s.Items)-1]
}
