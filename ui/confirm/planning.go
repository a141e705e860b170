package confirm

import (
	"context"
	"log/slog"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"pooldeck/model"
	"pooldeck/model/plan"
	"pooldeck/ui/screen"
	"pooldeck/ui/widget"
)

// Quiet is how long the keyboard must rest before a plan is shown. Keys typed or pasted ahead
// arrive before that, and are dropped.
var Quiet = 400 * time.Millisecond

type reviewedMsg struct {
	id     screen.ID
	review *plan.Review
	err    error
}

func (m reviewedMsg) LogAttrs() []slog.Attr {
	return []slog.Attr{slog.Int64("id", int64(m.id)), slog.Bool("failed", m.err != nil)}
}

// quietMsg comes when the keyboard may have rested for long enough.
type quietMsg struct{ id screen.ID }

// stillBusyMsg is news of the operation that is being waited for.
type stillBusyMsg struct {
	id   screen.ID
	news string
}

// idleMsg is the end of that wait.
type idleMsg struct {
	id  screen.ID
	err error
}

// begin cancels any earlier planning or wait, and makes its replies stale.
func (d *Dialog) begin(next stage) context.Context {
	d.cancel()
	ctx, cancel := context.WithCancel(d.ctx)
	d.work, d.cancel = ctx, cancel
	d.awaited = screen.NewID()
	d.stage = next
	return ctx
}

func (d *Dialog) plan(next stage) screen.Reply {
	ctx := d.begin(next)
	d.lastKey = d.shared.Now()
	return screen.Run(review(ctx, d.awaited, d.reviewer, d.request.Intent, d.options))
}

func review(ctx context.Context, id screen.ID, reviewer Reviewer, intent plan.Intent, options plan.Options) tea.Cmd {
	return func() tea.Msg {
		review, err := reviewer.Review(ctx, intent, options)
		return reviewedMsg{id: id, review: review, err: err}
	}
}

func (d *Dialog) reviewed(msg reviewedMsg) screen.Reply {
	if msg.id != d.awaited {
		return screen.Reply{}
	}
	if msg.err != nil {
		d.stop(strings.Split(msg.err.Error(), "\n")...)
		return screen.Reply{}
	}
	d.heldBack = msg.review
	reply := d.revealWhenQuiet(msg.id)
	if msg.review.AwaitsPods {
		return reply.And(screen.Run(checkPods(d.work, msg.id, d.reviewer, msg.review)))
	}
	return reply
}

func (d *Dialog) revealWhenQuiet(id screen.ID) screen.Reply {
	if id != d.awaited {
		return screen.Reply{}
	}
	rested := d.shared.Now().Sub(d.lastKey)
	if rested < Quiet {
		return screen.Run(screen.After(Quiet-rested, quietMsg{id}))
	}
	// Whatever was typed or selected was for another review.
	d.stage = reviewing
	d.review = d.heldBack
	d.name = widget.NewInput("")
	d.focus = onCancel
	if d.asksForName() {
		d.focus = onName
	}
	return screen.Reply{}
}

func (d *Dialog) waitForIdle() screen.Reply {
	blocker := d.review.Blockers[0]
	ctx := d.begin(waiting)
	d.status = []string{blocker.Reason}
	d.feed = screen.NewFeed(ctx)
	return screen.Run(awaitIdle(ctx, d.awaited, d.reviewer, blocker.Pool, d.feed), d.feed.Next)
}

func awaitIdle(ctx context.Context, id screen.ID, reviewer Reviewer, pool *model.Pool, feed screen.Feed) tea.Cmd {
	return func() tea.Msg {
		err := reviewer.AwaitIdle(ctx, pool, func(progress plan.Progress) {
			feed.Send(stillBusyMsg{id: id, news: progress.Text})
		})
		feed.Send(idleMsg{id: id, err: err})
		return nil
	}
}

func (d *Dialog) stillBusy(msg stillBusyMsg) screen.Reply {
	if msg.id != d.awaited {
		return screen.Reply{}
	}
	d.status = []string{msg.news}
	return screen.Run(d.feed.Next)
}

func (d *Dialog) idle(msg idleMsg) screen.Reply {
	if msg.id != d.awaited {
		return screen.Reply{}
	}
	if msg.err != nil {
		d.stop(msg.err.Error())
		return screen.Reply{}
	}
	news := d.review.Blockers[0].Pool.Short() + " is free; the change awaits your confirmation"
	return screen.Ask(screen.AnnounceMsg{Text: news}).And(d.plan(planning))
}
