package model

import (
	"time"
)

// Node is one machine of a pool.
type Node struct {
	Name, Status string
	Ready        bool
	Problem      string
	Address      string
}

// Event is one line of a pool's timeline.
type Event struct {
	Time time.Time
	Text string
	// FromProvider tells the provider's own events from what pooldeck saw change.
	FromProvider bool
}
