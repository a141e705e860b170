// Package confirm shows what a write will do and lets the operator send it, or not.
package confirm

import (
	"context"
	"strconv"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"pooldeck/keymap"
	"pooldeck/model"
	"pooldeck/ui/screen"
	"pooldeck/ui/text"
	"pooldeck/ui/widget"
)

// Quiet is how long the keyboard must rest before a plan is shown. Keys typed or pasted ahead
// arrive before that, and are dropped.
var Quiet = 400 * time.Millisecond

// Proposal is one plan, or a batch of them.
type Proposal struct {
	Plan  *model.Plan
	Batch *model.Batch
}

// One adapts a planner's result.
func One(plan *model.Plan, err error) (Proposal, error) { return Proposal{Plan: plan}, err }

// Request says how to get a proposal.
type Request struct {
	Title  string
	Change model.Change
	Make   func(ctx context.Context, change model.Change) (Proposal, error)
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
	session  *screen.Session
	stage    stage
	proposal Proposal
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
	change := d.Change
	d.background(func(ctx context.Context) screen.Then {
		proposal, err := d.Make(ctx, change)
		return func() {
			if err != nil {
				d.stage, d.status = stopped, err.Error()
				return
			}
			d.proposal = proposal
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

func (d *Dialog) plans() []*model.Plan {
	if d.proposal.Batch != nil {
		return d.proposal.Batch.Plans
	}
	return []*model.Plan{d.proposal.Plan}
}

func (d *Dialog) busy() bool { return d.proposal.Plan != nil && d.proposal.Plan.Busy != nil }

func (d *Dialog) sendable() bool { return len(d.plans()) > 0 && len(d.plans()[0].Steps) > 0 }

// expected is what has to be typed, or "".
func (d *Dialog) expected() string {
	switch plan := d.proposal.Plan; {
	case !d.sendable() || d.busy():
		return ""
	case plan == nil:
		return strconv.Itoa(len(d.plans()))
	case len(plan.Danger) > 0:
		return plan.Pool.Name
	}
	return ""
}

func (d *Dialog) typed() bool { return strings.TrimSpace(d.name.Value()) == d.expected() }

// Scopes is the confirmation's own.
func (*Dialog) Scopes() []keymap.Scope { return []keymap.Scope{keymap.Confirm} }

// Type drops every key until the plan is on screen, and takes the typed name after that.
func (d *Dialog) Type(msg tea.Msg) bool {
	key := widget.KeyName(msg)
	switch action := d.session.Keys.Lookup(key, keymap.Confirm); {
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
		d.copy("pooldeck", (*model.Plan).Command)
	case action == keymap.CopyVendor:
		d.copy("gcloud", (*model.Plan).VendorCommand)
	default:
		d.adjust(action)
	}
	return true
}

func (d *Dialog) copy(tool string, command func(*model.Plan) string) {
	var commands []string
	for _, plan := range d.plans() {
		if commands = append(commands, command(plan)); command(plan) == "" {
			d.session.Say(text.Warn, "There is no "+tool+" command for this change to "+plan.Pool.Short()+".")
			return
		}
	}
	d.session.Copy(tool+" command", strings.Join(commands, " &&\n"))
}

// adjustable returns a plan whose pace the operator can choose, and whether any can skip existing nodes.
func (d *Dialog) adjustable() (paced *model.Plan, spareNodes bool) {
	for _, plan := range d.plans() {
		if plan.MostParallel > 0 && paced == nil {
			paced = plan
		}
		spareNodes = spareNodes || plan.CanSpareNodes
	}
	return paced, spareNodes
}

func (d *Dialog) adjust(action keymap.Action) {
	switch paced, spareNodes := d.adjustable(); {
	case action == keymap.NewOnly && spareNodes:
		d.Change.NewNodesOnly = !d.Change.NewNodesOnly
	case action == keymap.MoreAtOnce && paced != nil && paced.Parallelism < paced.MostParallel:
		d.Change.Parallelism = paced.Parallelism + 1
	case action == keymap.LessAtOnce && paced != nil && paced.Parallelism > 1:
		d.Change.Parallelism = paced.Parallelism - 1
	default:
		return
	}
	// Only an option changed, so the plans are made again from the readings that are on screen.
	for _, plan := range d.plans() {
		change := plan.Change
		change.NewNodesOnly, change.Parallelism = d.Change.NewNodesOnly && plan.CanSpareNodes, d.Change.Parallelism
		if again := d.session.Backend.Preview(plan.Pool, change); len(again.Steps) > 0 {
			plan.Change, plan.Steps, plan.Parallelism, plan.Danger = again.Change, again.Steps, again.Parallelism, again.Danger
		}
	}
	if d.focus = onCancel; d.expected() != "" {
		d.focus = onName
	}
}

func (d *Dialog) choose() {
	switch {
	case d.focus == onCancel || !d.sendable() || d.focus == onName && d.name.Value() == "":
		d.session.Pop(d)
	case d.busy():
		d.waitForIdle()
	case d.expected() != "" && !d.typed():
		d.focus = onName
		d.session.Say(text.Warn, "Type "+d.expected()+" exactly to go on.")
	case d.proposal.Batch != nil:
		d.leave()
		startBatch(d.session, d.proposal.Batch)
	default:
		d.send()
	}
}

func (d *Dialog) waitForIdle() {
	pool := d.proposal.Plan.Pool
	d.stage, d.status = waiting, d.proposal.Plan.Busy.Obstacle()
	d.background(func(ctx context.Context) screen.Then {
		err := d.session.Backend.AwaitIdle(ctx, pool, func(progress model.Progress) {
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
func (d *Dialog) send() {
	plan := d.proposal.Plan
	d.stage, d.status = sending, "Reading the pool once more, then sending…"
	run := &screen.Run{Plans: d.plans()}
	run.Changed = func() (seen bool) {
		switch {
		case !d.session.Showing(d):
		case run.Ended != nil && !run.Ended.Result.OK():
			d.stage, d.status, d.scroll = stopped, strings.Join(run.Ended.Report(), "\n"), widget.Scroll{}
			return true
		case run.Ended != nil || len(run.Sent) > 0:
			d.leave()
			d.session.Say(text.Busy, plan.Pool.Short()+": accepted; following it")
		}
		return false
	}
	d.session.Start(run, func(progress func(model.Progress)) model.Write {
		return d.session.Backend.Run(d.session.Context, plan, true, progress)
	})
}
