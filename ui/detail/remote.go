package detail

import (
	"context"
	"time"

	tea "charm.land/bubbletea/v2"

	"pooldeck/model"
	"pooldeck/ui/screen"
)

const (
	// restBeforeReading keeps a cursor that is only passing by from sending requests.
	restBeforeReading = 200 * time.Millisecond
	readAgainAfter    = time.Minute
)

// remote is a tab's data that is read from the cloud, and only while the tab is on screen.
type remote[T any] struct {
	ctx  context.Context
	read func(context.Context, *model.Pool) (T, error)

	// latest is the newest request, askedFor the reading of the pool that it was made for, and
	// answered the generation that value came from.
	latest   request
	askedFor *model.Pool
	answered int

	value T
	err   error
	// readAt is zero until there has been an answer.
	readAt time.Time
}

// request is one of the reads that a remote has asked for.
type request struct {
	owner      screen.ID
	generation int
}

type restedMsg struct{ request request }

type readMsg[T any] struct {
	request request
	value   T
	err     error
}

func newRemote[T any](ctx context.Context, read func(context.Context, *model.Pool) (T, error)) *remote[T] {
	return &remote[T]{ctx: ctx, read: read, latest: request{owner: screen.NewID()}}
}

func (r *remote[T]) update(msg tea.Msg, page page) screen.Reply {
	switch msg := msg.(type) {
	case screen.LayoutMsg:
		if r.isOutdated(page) {
			r.askedFor = page.pool
			r.latest.generation++
			return screen.Run(screen.After(restBeforeReading, restedMsg{r.latest}))
		}
	case restedMsg:
		if msg.request == r.latest {
			return screen.Run(r.readCommand())
		}
	case readMsg[T]:
		isNewer := msg.request.owner == r.latest.owner && msg.request.generation > r.answered
		if isNewer {
			r.answered = msg.request.generation
			r.value, r.err = msg.value, msg.err
			r.readAt = page.shared.Now()
		}
	}
	return screen.Reply{}
}

func (r *remote[T]) isOutdated(page page) bool {
	if r.askedFor == nil || !r.askedFor.Unchanged(page.pool) {
		return true
	}
	isAnswered := r.answered == r.latest.generation
	return isAnswered && page.shared.Now().Sub(r.readAt) >= readAgainAfter
}

func (r *remote[T]) readCommand() tea.Cmd {
	ctx, read := r.ctx, r.read
	request, pool := r.latest, r.askedFor
	return func() tea.Msg {
		value, err := read(ctx, pool)
		return readMsg[T]{request: request, value: value, err: err}
	}
}
