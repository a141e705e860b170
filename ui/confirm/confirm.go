// Package confirm shows what a write will do and lets the operator send it, or not.
package confirm

import (
	"cmp"
	"context"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"pooldeck/keymap"
	"pooldeck/model/journal"
	"pooldeck/model/plan"
	"pooldeck/ui/screen"
	"pooldeck/ui/text"
	"pooldeck/ui/widget"
)

// Quiet is how long the keyboard must rest before a plan is shown. Keys typed or pasted ahead
// arrive before that, and are dropped.
var Quiet = 400 * time.Millisecond

// Request is what to confirm.
type Request struct {
	Title  string
	Intent plan.Intent
	// Sent runs once the write is on its way, to close the form that it came from.
	Sent func()
}

type stage int

const (
	planning stage = iota
	reviewing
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
	Request
	session *screen.Session
	stage   stage
	options plan.Options
	review  *plan.Review
	// status is what is going on while waiting or sending, or why it stopped.
	status  string
	cancel  context.CancelFunc
	lastKey time.Time

	focus        focus
	name         *widget.Input
	showRequests bool
	scroll       widget.Scroll
}

// Open starts planning, and shows the plan when it is ready.
func Open(session *screen.Session, request Request) {
	d := &Dialog{Request: request, session: session, cancel: func() {}}
	// Here the operator watches the write, and may pick a pace that only some pools of a batch can honour.
	d.options = plan.Options{ParallelismIsPreference: true, Timeout: new(time.Duration)}
	session.Push(d)
	d.plan()
}

// Close stops any planning or waiting. A write that was sent goes on.
func (d *Dialog) Close() { d.cancel() }

// background runs work that the next piece of work, or closing, cancels.
func (d *Dialog) background(work func(ctx context.Context) screen.Then) {
	d.cancel()
	ctx, cancel := context.WithCancel(d.session.Context)
	d.cancel = cancel
	d.session.Go(func() screen.Then {
		then := work(ctx)
		return func() {
			if ctx.Err() == nil {
				then()
			}
		}
	})
}

func (d *Dialog) plan() {
	d.stage, d.lastKey = planning, d.session.Now
	options := d.options
	d.background(func(ctx context.Context) screen.Then {
		review, err := d.session.Backend.Review(ctx, d.Intent, options)
		return func() {
			if err != nil {
				d.stage, d.status = stopped, err.Error()
				return
			}
			d.review = review
			d.revealWhenQuiet()
		}
	})
}

func (d *Dialog) revealWhenQuiet() {
	if wait := Quiet - d.session.Now.Sub(d.lastKey); wait > 0 {
		d.session.After(wait, d.revealWhenQuiet)
		return
	}
	d.stage, d.focus, d.name = reviewing, onCancel, widget.NewInput("")
	if d.expected() != "" {
		d.focus = onName
	}
}

func (d *Dialog) busy() bool { return d.review.Status == plan.ReviewBlocked }

func (d *Dialog) sendable() bool { return d.review.Status == plan.ReviewReady || d.busy() }

// expected is what has to be typed, or "".
func (d *Dialog) expected() string { return d.review.Confirmation }

func (d *Dialog) typed() bool { return strings.TrimSpace(d.name.Value()) == d.expected() }

// Scopes is the confirmation's own.
func (*Dialog) Scopes() []keymap.Scope { return []keymap.Scope{keymap.Confirm} }

// Type drops every key until the plan is on screen, and takes the typed name after that.
func (d *Dialog) Type(msg tea.Msg) bool {
	key := widget.KeyName(msg)
	switch action := d.session.Keys.Lookup(key, keymap.Confirm); {
	case d.stage == planning && d.review != nil && (action == keymap.MoreAtOnce || action == keymap.LessAtOnce):
		d.adjust(action) // the key is being repeated
		return true
	case d.stage == planning && action != keymap.Dismiss:
		d.lastKey = d.session.Now
		return true
	case d.stage == reviewing && d.focus == onName && (widget.Printable(msg) || action == "" || key == "left" || key == "right"):
		d.name.Update(msg)
		return true
	}
	return false
}

// Act does the confirmation's actions.
func (d *Dialog) Act(action keymap.Action) bool {
	switch {
	case action == keymap.Dismiss, action == keymap.Choose && d.stage == stopped:
		d.session.Pop(d)
	case d.scroll.Move(action), d.stage != reviewing:
	case action == keymap.Choose:
		d.choose()
	case !d.sendable():
	case action == keymap.NextButton:
		next := map[focus]focus{onCancel: onApply, onName: onApply, onApply: onCancel}[d.focus]
		if d.focus == onCancel && d.expected() != "" {
			next = onName
		}
		d.focus = next
	case action == keymap.Requests:
		d.showRequests, d.scroll = !d.showRequests, widget.Scroll{}
	case action == keymap.CopySet:
		d.copy("pooldeck", plan.PoolReview.Command)
	case action == keymap.CopyVendor:
		d.copy("gcloud", plan.PoolReview.VendorCommand)
	default:
		d.adjust(action)
	}
	return true
}

func (d *Dialog) copy(tool string, command func(plan.PoolReview) string) {
	var commands []string
	for _, planned := range d.review.Pools {
		if commands = append(commands, command(planned)); command(planned) == "" {
			d.session.Say(text.Warn, "There is no "+tool+" command for this change to "+planned.Pool.Short()+".")
			return
		}
	}
	d.session.Copy(tool+" command", strings.Join(commands, " &&\n"))
}

// adjust changes an option and plans again, so that all that is shown is of one plan.
func (d *Dialog) adjust(action keymap.Action) {
	pace := cmp.Or(d.options.Parallelism, d.review.Parallelism)
	switch review := d.review; {
	case action == keymap.NewOnly && review.CanSpareNodes:
		d.options.NewNodesOnly = !d.options.NewNodesOnly
	case action == keymap.MoreAtOnce && pace < review.MostParallel:
		d.options.Parallelism = pace + 1
	case action == keymap.LessAtOnce && pace > 1:
		d.options.Parallelism = pace - 1
	default:
		return
	}
	d.plan()
}

func (d *Dialog) choose() {
	switch {
	case d.focus == onCancel || !d.sendable() || d.focus == onName && d.name.Value() == "":
		d.session.Pop(d)
		return
	case d.busy():
		d.waitForIdle()
		return
	}
	consent, err := d.review.Confirm(d.name.Value())
	switch {
	case err != nil:
		d.focus = onName
		d.session.Say(text.Warn, "Type "+d.expected()+" exactly to go on.")
	case d.review.IsBatch:
		d.leave()
		startBatch(d.session, d.review, consent)
	default:
		d.send(consent)
	}
}

func (d *Dialog) waitForIdle() {
	pool := d.review.Blockers[0].Pool
	d.stage, d.status = waiting, d.review.Blockers[0].Reason
	d.background(func(ctx context.Context) screen.Then {
		err := d.session.Backend.AwaitIdle(ctx, pool, func(progress plan.Progress) {
			d.session.Send(screen.Then(func() { d.status = progress.Text }))
		})
		return func() {
			if err != nil {
				d.stage, d.status = stopped, err.Error()
				return
			}
			d.session.Announce(pool.Short() + " is free; the change awaits your confirmation")
			d.plan()
		}
	})
}

func (d *Dialog) leave() {
	if d.session.Pop(d); d.Sent != nil {
		d.Sent()
	}
}

// send keeps the dialog, and the form under it, until the provider has taken the request.
func (d *Dialog) send(consent plan.Consent) {
	planned := d.review.Pools[0]
	d.stage, d.status = sending, "Reading the pool once more, then sending…"
	run := &screen.Run{Review: d.review}
	run.Changed = func() (seen bool) {
		switch {
		case !d.session.Showing(d):
		case run.Ended != nil && !run.Ended.Result.OK():
			d.stage, d.status, d.scroll = stopped, strings.Join(run.Ended.Report(), "\n"), widget.Scroll{}
			return true
		case run.Ended != nil || len(run.Sent) > 0:
			d.leave()
			d.session.Say(text.Busy, planned.Pool.Short()+": accepted; following it")
		}
		return false
	}
	d.session.Start(run, func(progress func(plan.Progress)) journal.Entry {
		return d.session.Backend.Apply(d.session.Context, consent, progress)
	})
}
