package model

import "time"

// Event is one line of a pool's timeline.
type Event struct {
	Time time.Time
	Text string
	// FromProvider tells the provider's own events from what pooldeck saw change.
	FromProvider bool
	// Operation is the ID of the operation whose progress pooldeck saw, if the event is about one.
	Operation string
}
