package apply

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"pooldeck/model"
	"pooldeck/model/journal"
	"pooldeck/model/plan"
	"pooldeck/model/safetext"
	"pooldeck/model/words"
	"pooldeck/model/workload"
)

// evacuation is the middle of a migration: it cordons the old pool and drains it, node by node.
type evacuation struct {
	*migrationRun
	replacements *replacements
	arrivals     *arrivals
	// nodes are the old pool's, as of the last survey.
	nodes []*workload.Node
	// seenCordoned holds when each node that was seen cordoned was made, which tells it from a later namesake.
	seenCordoned map[string]time.Time
}

func (r *migrationRun) newEvacuation() *evacuation {
	return &evacuation{
		migrationRun: r,
		replacements: &replacements{Service: r.Service, pool: r.pool, record: r.entry.Migration, save: r.save},
		arrivals:     newArrivals(),
		seenCordoned: map[string]time.Time{},
	}
}

// run returns once a survey has found every node cordoned and empty, and every workload back.
// It goes by each survey rather than by the plan, since a cloud may replace a node meanwhile.
func (e *evacuation) run(ctx context.Context) error {
	record := e.entry.Migration
	for {
		_, err := e.steering.proceed(ctx)
		if err != nil {
			return errors.New(whyWorkEnded(ctx, err))
		}
		err = e.survey(ctx)
		if err != nil {
			return err
		}
		open, err := e.openNodes()
		if err != nil {
			return err
		}
		next := e.nextToDrain()
		canaryHasMoved := len(record.Workloads) > 0 && next != record.Canary
		switch {
		case len(open) > 0:
			err = e.cordon(ctx, open)
		case next != "" && e.wasBegun(next):
			err = e.drain(ctx, next)
		case !e.allAreBack(ctx):
			err = e.awaitReplacements(ctx, e.latestDrained())
		case canaryHasMoved && !record.Soaked:
			err = e.soak(ctx)
		case next != "":
			err = e.drain(ctx, next)
		default:
			return nil
		}
		if err != nil {
			return err
		}
	}
}

// runUntilRemovable is run for a caller that removes the nodes next. After any wait, for another operation or
// in a pause, it looks at them again, since pods may have come back meanwhile.
func (e *evacuation) runUntilRemovable(ctx context.Context, item string) error {
	for {
		err := e.run(ctx)
		if err != nil {
			return err
		}
		isBusy := e.blocker(ctx, e.pool) != nil
		if !isBusy && !e.steering.isHeld() {
			return nil
		}
		report := e.reporter(item, e.steering.nameOf(item))
		w := e.newWait(e.steering, report)
		err = w.until(ctx, func(ctx context.Context) (string, error) {
			w.moved(time.Now()) // an upgrade can take hours
			if blocker := e.blocker(ctx, e.pool); blocker != nil {
				return fmt.Sprintf("operation %s (%s) to end", blocker.ID, blocker.Kind), nil
			}
			return "", nil
		})
		if err != nil {
			return err
		}
	}
}

// survey reads the old pool and its cluster, and fails if what is left to drain could no longer move.
func (e *evacuation) survey(ctx context.Context) error {
	var again *plan.Plan
	err := e.newWait(e.steering, func(string) {}).until(ctx, func(ctx context.Context) (string, error) {
		pool, err := e.Inventory.Read(ctx, e.pool)
		if isReplaced(err) {
			return "", fatal{err}
		}
		if err != nil {
			return "", err
		}
		e.pool = pool
		p := e.newPipeline(ctx, plan.Options{})
		view, err := p.viewOf(ctx, pool)
		if err != nil {
			return "", err
		}
		e.nodes = view.nodesOf(pool)
		again = &plan.Plan{Kind: model.MigrateKind, Pool: pool, Steps: []plan.Step{plan.DrainStep(nil)}}
		again.Migration = &plan.Migration{To: e.target}
		p.checkPods(ctx, []*plan.Plan{again})
		return "", nil
	})
	if err != nil {
		return err
	}
	losses := again.Pods.LossesBeyond(e.planned.Pods)
	switch {
	case again.Refused():
		return errors.New(again.Refusals())
	case len(losses) > 0:
		return fmt.Errorf("the pods changed since the plan was shown, and now %s", words.FirstFew(losses, 3))
	}
	return nil
}

// openNodes are those that still take pods. It fails if someone has opened one again, as they may want it so.
func (e *evacuation) openNodes() ([]string, error) {
	var open []string
	for _, node := range e.nodes {
		made, wasCordoned := e.seenCordoned[node.Name]
		switch {
		case node.Cordoned:
			e.seenCordoned[node.Name] = node.Created
		case wasCordoned && made.Equal(node.Created):
			return nil, fmt.Errorf("someone has uncordoned %s", node.Name)
		default:
			open = append(open, node.Name)
		}
	}
	return open, nil
}

func (e *evacuation) cordon(ctx context.Context, names []string) error {
	for _, node := range e.nodes {
		e.seenCordoned[node.Name] = node.Created
	}
	part := e.newPipeline(ctx, plan.Options{}).draftOnSurvivors(ctx, model.CordonKind, e.pool, names)
	return e.runPart(ctx, plan.CordonItem, part)
}

// nextToDrain is a node whose drain was cut short, else the first in the plan's order, else any. It is "" for none.
func (e *evacuation) nextToDrain() string {
	var occupied []string
	for _, node := range e.nodes {
		if node.HasPodsToLeave() {
			occupied = append(occupied, node.Name)
		}
	}
	for _, name := range slices.Concat([]string{e.latestDrained()}, e.planned.Migration.Drain, occupied) {
		if slices.Contains(occupied, name) {
			return name
		}
	}
	return ""
}

// latestDrained is the node of the last drain that was begun, in this run or an earlier one, or "".
func (e *evacuation) latestDrained() string {
	if len(e.entry.Steps) == 0 {
		return ""
	}
	return e.entry.Steps[len(e.entry.Steps)-1].Nodes[0]
}

// wasBegun reports whether some of a node's pods have gone already. Its drain then keeps its own pace.
func (e *evacuation) wasBegun(node string) bool {
	return node == e.latestDrained() && e.entry.Migration.AwaitsWorkloads()
}

// allAreBack reports false for a workload that is yet to be seen back, and for one that has failed since.
func (e *evacuation) allAreBack(ctx context.Context) bool {
	if e.entry.Migration.AwaitsWorkloads() {
		return false
	}
	short, _, err := e.replacements.look(ctx)
	return err == nil && len(short) == 0
}

func (e *evacuation) drain(ctx context.Context, node string) error {
	if record := e.entry.Migration; len(record.Workloads) == 0 {
		record.Canary = node
	}
	if node != e.latestDrained() {
		step := journal.StepRecord{Title: "drain " + node, Action: model.DrainKind, Nodes: []string{node}}
		e.entry.Steps = append(e.entry.Steps, step)
	}
	step := &e.entry.Steps[len(e.entry.Steps)-1]
	step.Result = journal.Sending
	err := e.save()
	if err != nil {
		step.Result = journal.NotSent
		return err
	}
	w := e.newWait(e.steering, e.reporter(plan.NodeItem(node), node))
	d := &drain{wait: w, pool: e.pool, node: node, arrivals: e.arrivals, admit: e.replacements.admit}
	err = d.run(ctx)
	if err != nil {
		step.Result = journal.Failed
		return fmt.Errorf("%s is not drained: %w", node, err)
	}
	step.Result = journal.Done
	return e.awaitReplacements(ctx, node)
}

func (e *evacuation) awaitReplacements(ctx context.Context, node string) error {
	item := plan.NodeItem(node)
	err := e.replacements.await(ctx, e.newWait(e.steering, e.reporter(item, node)))
	if err != nil {
		return err
	}
	e.finishItem(item, node, "drained, and its pods are back")
	return e.save()
}

// soak watches the canary's workloads. It passes only on a good reading taken after the time is up.
func (e *evacuation) soak(ctx context.Context) error {
	record, length := e.entry.Migration, e.planned.Migration.Soak
	item := plan.NodeItem(record.Canary)
	defer e.steering.beginSoak(item, length)()
	e.options.Progress(plan.Progress{Pool: e.pool, Text: record.Canary + ": soaking for " + words.Span(length)})
	w := e.newWait(e.steering, func(string) {})
	w.interval = e.soakInterval(e.steering)
	err := w.until(ctx, func(ctx context.Context) (string, error) {
		w.moved(time.Now())
		isOver := e.steering.soakIsOver()
		short, _, err := e.replacements.look(ctx)
		switch {
		case err != nil:
			return "", err
		case len(short) > 0:
			return "", fatal{errors.New("the canary did not pass its soak: it needs " + safetext.Clean(short[0].text))}
		case isOver:
			return "", nil
		}
		return "the soak to end", nil
	})
	if err != nil {
		return err
	}
	record.Soaked = true
	e.finishItem(item, record.Canary, "passed its soak")
	return e.save()
}
