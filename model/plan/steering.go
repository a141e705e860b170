package plan

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"pooldeck/model"
	"pooldeck/model/journal"
	"pooldeck/model/safetext"
)

// Steering is what the operator can choose of long work: a batch, a migration or a drain.
type Steering struct {
	// Status is the work before any of it has started.
	Status journal.Status
	Soak   time.Duration
	// Canaries are the pools or nodes that could go first, the chosen one at the head. Without any there is no soak.
	Canaries []string
}

// Detaches reports whether a background process is to run the Review.
func (r *Review) Detaches() bool { return r.Steering != nil && r.Steering.Status.Detached }

// Drains reports whether pooldeck itself evicts pods for the plan.
func (p *Plan) Drains() bool {
	return slices.ContainsFunc(p.Steps, func(step Step) bool { return step.Action == model.DrainKind })
}

// IsLong reports whether the plan can be steered and detached, as a batch can.
func (p *Plan) IsLong() bool { return p.Migration != nil || p.Drains() }

// StepItem is the ID of the item of a step of a write to nodes.
func StepItem(i int) string { return "step " + strconv.Itoa(i+1) }

// FirstStatus is a long plan before any of it has started.
func (p *Plan) FirstStatus() journal.Status {
	status := journal.Status{ID: p.ID, Kind: p.Kind, Detached: p.Detached, State: journal.Running}
	if p.Migration != nil {
		p.fillMigrationStatus(&status)
		return status
	}
	status.Title = safetext.Clean(string(p.Kind) + " " + NameNodes(p.NodeNames) + " of " + p.Pool.Short())
	for i, step := range p.Steps {
		status.Items = append(status.Items, newItem(StepItem(i), step.Title))
	}
	return status
}

func (r *Review) addSteering(planned *Plan) {
	m := planned.Migration
	if m != nil {
		r.Timeout = m.Timeout
		// What is in flight is most likely the earlier run's own.
		r.Resumes = len(r.Blockers) > 0 && (m.Continues != nil || m.Undone != nil)
	}
	if r.Status != ReviewReady || !planned.IsLong() {
		return
	}
	r.Steering = &Steering{Status: planned.FirstStatus()}
	r.Procedure = []string{howItLasts(planned.Detached)}
	if m == nil {
		return
	}
	r.Steering.Soak = m.Soak
	if slices.Contains(m.Drain, m.Canary) {
		r.Steering.Canaries = m.Drain
	}
	if m.Continues != nil {
		r.Procedure = append(r.Procedure, "This continues migration "+planned.ID+".")
	}
}

func (b *Batch) steering() *Steering {
	steering := &Steering{Status: b.FirstStatus(), Soak: b.Soak}
	if plans := b.Plans(); len(b.Canaries) > 0 && len(plans) > 1 {
		for _, planned := range plans {
			steering.Canaries = append(steering.Canaries, planned.Pool.String())
		}
	}
	return steering
}

func howItLasts(isDetached bool) string {
	if isDetached {
		return "It runs in a background pooldeck, which outlives this one; `pooldeck batch list` shows it."
	}
	return "Quitting or a dropped link stops it; running the same change again finishes it."
}

// items are the batch's pools, none of them started.
func (b *Batch) items() []journal.Item {
	var items []journal.Item
	for _, canary := range b.Canaries {
		item := newItem(string(canary.Pool.Key), canary.Pool.Short())
		item.IsCanary = len(b.Canaries)+len(b.Rest) > 1
		items = append(items, item)
	}
	for _, planned := range b.Rest {
		items = append(items, newItem(string(planned.Pool.Key), planned.Pool.Short()))
	}
	return items
}

func newItem(id, name string) journal.Item {
	return journal.Item{ID: id, Name: name, State: journal.ItemWaiting}
}

// FirstStatus is the batch before any of it has started.
func (b *Batch) FirstStatus() journal.Status {
	return journal.Status{
		ID: b.ID, Kind: model.BatchKind, Title: b.title(), Detached: b.Detached, State: journal.Running, Items: b.items(),
	}
}

func (b *Batch) title() string {
	if b.Undoes != "" {
		return "undo of " + b.Undoes + " on " + b.Selection
	}
	var args []string
	for _, edit := range b.Change.Edits {
		args = append(args, edit.Args()...)
	}
	if len(args) == 0 {
		return b.Selection
	}
	return safetext.Clean(strings.Join(args, " ") + " on " + b.Selection)
}

// Undoes is the journal entry that the Review reverses, or "".
func (r *Review) Undoes() string {
	if r.work.Batch != nil {
		return r.work.Batch.Undoes
	}
	return r.work.Plan.Undoes
}
