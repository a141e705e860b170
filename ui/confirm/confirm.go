// Package confirm shows what a write will do and lets the operator send it, or not.
package confirm

import (
	"context"
	"time"

	tea "charm.land/bubbletea/v2"

	"pooldeck/keymap"
	"pooldeck/model"
	"pooldeck/model/plan"
	"pooldeck/ui/layout"
	"pooldeck/ui/screen"
	"pooldeck/ui/widget"
	"pooldeck/ui/writes"
)

// Reviewer plans writes against fresh readings. It sends none.
type Reviewer interface {
	Review(ctx context.Context, intent plan.Intent, options plan.Options) (*plan.Review, error)
	// CheckPods completes a review that awaits its pods, within a time limit of its own.
	CheckPods(ctx context.Context, review *plan.Review) *plan.Review
	// AllowTemporaryCredential lets the cloud issue one for the pool's cluster.
	AllowTemporaryCredential(pool *model.Pool)
	// AwaitIdle waits until nothing blocks a write to the pool.
	AwaitIdle(ctx context.Context, pool *model.Pool, progress func(plan.Progress)) error
}

type stage int

const (
	// planning has no review to show yet.
	planning stage = iota
	// reviewing is the only stage from which anything can be sent.
	reviewing
	// replanning still shows the review of the options as they were.
	replanning
	// waiting is for an operation that blocks the write to end.
	waiting
	sending
	stopped
)

type focus int

const (
	onCancel focus = iota
	onName
	onApply
)

// Dialog is the confirmation.
type Dialog struct {
	ctx      context.Context
	shared   screen.Shared
	reviewer Reviewer
	request  screen.ConfirmMsg
	options  plan.Options

	stage stage
	// awaited is the planning, the wait or the write whose messages count. cancel stops the first two.
	awaited screen.ID
	work    context.Context
	cancel  context.CancelFunc
	feed    screen.Feed
	// status says what is going on while waiting or sending, or why it stopped.
	status []string

	// review is the one on screen. heldBack is the next, until the keyboard has rested since lastKey.
	review   *plan.Review
	heldBack *plan.Review
	lastKey  time.Time

	// applyQueued is set when Apply was chosen before the pods had been checked.
	applyQueued  bool
	focus        focus
	name         *widget.Input
	showRequests bool

	head, foot layout.Box
	pager      layout.Pager
	// inPager is what the pager's lines were made from.
	inPager body
}

// New starts planning once it is open.
func New(ctx context.Context, shared screen.Shared, reviewer Reviewer, request screen.ConfirmMsg) *Dialog {
	// Here the operator watches the write, and may pick a pace that only some pools of a batch can honour.
	options := plan.Options{ParallelismIsPreference: true, Timeout: new(time.Duration), DeferPods: true}
	return &Dialog{ctx: ctx, shared: shared, reviewer: reviewer, request: request, options: options, cancel: func() {}}
}

// Scopes is the confirmation's own.
func (*Dialog) Scopes() []keymap.Scope { return []keymap.Scope{keymap.Confirm} }

// DialogWidth is that of a large dialog.
func (*Dialog) DialogWidth(available int) int { return min(available, 110) }

// Follows the write that it has sent, until the provider takes it.
func (d *Dialog) Follows(run screen.ID) bool { return run == d.awaited }

// Update takes the dialog from planning to sending.
func (d *Dialog) Update(msg tea.Msg) screen.Reply {
	switch msg := msg.(type) {
	case screen.OpenedMsg:
		return d.plan(planning)
	case screen.ClosedMsg:
		d.cancel() // a write that was sent goes on
	case screen.KeyMsg:
		return d.key(msg)
	case screen.ActionMsg:
		return d.act(msg.Action)
	case screen.LayoutMsg:
		d.layout(msg.Area)
	case reviewedMsg:
		return d.reviewed(msg)
	case podsMsg:
		return d.podsChecked(msg)
	case allowedMsg:
		if msg.id == d.awaited {
			return d.plan(replanning)
		}
	case chosenMsg:
		return d.takeChoice(msg)
	case quietMsg:
		return d.revealWhenQuiet(msg.id)
	case stillBusyMsg:
		return d.stillBusy(msg)
	case idleMsg:
		return d.idle(msg)
	case writes.ProgressMsg:
		return d.progressed(msg)
	case writes.EndedMsg:
		return d.ended(msg)
	}
	return screen.Reply{}
}

func (d *Dialog) stop(reasons ...string) {
	d.stage = stopped
	d.status = reasons
	d.pager.ScrollTo(0)
}

// isBlocked reports whether the write must wait for an operation, and then be reviewed again.
func (d *Dialog) isBlocked() bool { return d.review.Status == plan.ReviewBlocked }

// canGoOn reports whether there is anything to apply, now or after a wait.
func (d *Dialog) canGoOn() bool { return d.review.Status == plan.ReviewReady || d.isBlocked() }

func (d *Dialog) asksForName() bool { return d.review.Confirmation != "" }
