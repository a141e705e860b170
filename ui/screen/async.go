package screen

import (
	"context"
	"sync/atomic"
	"time"

	tea "charm.land/bubbletea/v2"
)

// ID ties a reply to its request. Every open screen gets every reply, and drops those that it does not await.
type ID int64

var lastID atomic.Int64

// NewID is never zero, and never repeats.
func NewID() ID { return ID(lastID.Add(1)) }

// After delivers a message after a delay.
func After(delay time.Duration, msg tea.Msg) tea.Cmd {
	return tea.Tick(delay, func(time.Time) tea.Msg { return msg })
}

// Feed carries a long command's progress and then its result to Update, in that order.
type Feed struct {
	done     <-chan struct{}
	messages chan tea.Msg
}

// NewFeed works until the context ends.
func NewFeed(ctx context.Context) Feed {
	const backlog = 64
	return Feed{done: ctx.Done(), messages: make(chan tea.Msg, backlog)}
}

// Send may be called from any goroutine.
func (f Feed) Send(msg tea.Msg) {
	select {
	case f.messages <- msg:
	case <-f.done:
	}
}

// Next is the command that waits for one message. Run it again after each but the last.
func (f Feed) Next() tea.Msg {
	select {
	case msg := <-f.messages:
		return msg
	case <-f.done:
		return nil
	}
}
