package apply

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"pooldeck/model"
	"pooldeck/model/journal"
	"pooldeck/model/plan"
	"pooldeck/model/words"
	"pooldeck/providers"
	"pooldeck/providers/kube"
)

// runSteeredPlan carries out a write to nodes that can take long, with each step as an item to watch.
func (s *Service) runSteeredPlan(ctx context.Context, planned *plan.Plan, options RunOptions) journal.Entry {
	// The title is claimed too: the same command, run twice, would have two IDs.
	status := planned.FirstStatus()
	steering, err := s.startSteering(status, status.Title)
	if err != nil {
		return journal.Entry{Kind: planned.Kind, Target: planned.Pool.String(), Result: journal.NotSent, Message: err.Error()}
	}
	options.Started()
	options.steering = steering
	current := 0
	options.beforeStep = func(i int) {
		if i > 0 {
			steering.set(plan.StepItem(current), journal.ItemDone, "")
		}
		current = i
	}
	report := options.Progress
	options.Progress = func(progress plan.Progress) {
		steering.set(plan.StepItem(current), journal.ItemWorking, progress.Text)
		report(progress)
	}
	entry := s.runPlan(ctx, planned, "", options)
	steering.end(entry)
	return entry
}

// recheckNodes plans what is left of a write to nodes anew, and returns the step as it now has to be.
func (r *run) recheckNodes(ctx context.Context, i int) (plan.Step, *stop) {
	shown := r.planned.Steps[i]
	p := r.newPipeline(ctx, plan.Options{})
	switch shown.Action {
	case model.CordonKind, model.UncordonKind:
		return r.recheckCordon(ctx, p, i)
	case model.DrainKind:
		return shown, nil // it checks before each node
	}
	fresh := p.draftNodes(ctx, shown.Action, plan.NodeTarget{Pool: r.pool, Names: shown.Nodes})
	p.check(ctx, checksBeforeSending, fresh)
	if fresh.Refused() {
		return shown, stopf(journal.Conflict, "since the plan was shown: %s", fresh.Refusals())
	}
	isDrain := func(step plan.Step) bool { return step.Action == model.DrainKind }
	isOurs := func(step plan.Step) bool { return step.Action == shown.Action }
	call := fresh.Steps[slices.IndexFunc(fresh.Steps, isOurs)]
	switch {
	case slices.ContainsFunc(fresh.Steps, isDrain):
		return shown, stopf(journal.Conflict, "%s has pods again, or was uncordoned, so it was not touched; run this again",
			plan.NameNodes(shown.Nodes))
	case r.planned.Pods.Checked && !fresh.Pods.Checked:
		return shown, stopf(journal.NotSent, "the nodes can no longer be seen to be empty: %s",
			words.FirstFew(fresh.Pods.Unchecked, 1))
	case call.Request.Body != shown.Request.Body || call.Request.Query.Encode() != shown.Request.Query.Encode():
		return shown, stopf(journal.Conflict, "%s is another machine than was shown; look again", plan.NameNodes(shown.Nodes))
	}
	return call, r.comparePods(fresh)
}

// recheckCordon leaves out the nodes that are already as asked, so that undo never reverses someone else's cordon.
func (r *run) recheckCordon(ctx context.Context, p *pipeline, i int) (plan.Step, *stop) {
	step := r.planned.Steps[i]
	if i == 0 {
		// The first step must not begin what would strand a pod that has come since the plan was shown.
		ending := r.recheckLosses(ctx, p, r.planned.NodeNames)
		if ending != nil {
			return step, ending
		}
	}
	fresh := p.draftOnSurvivors(ctx, step.Action, r.pool, step.Nodes)
	if fresh.Refused() {
		return step, stopf(journal.NotSent, "%s", fresh.Refusals())
	}
	step.Nodes = nil
	if len(fresh.Steps) > 0 {
		step.Nodes = fresh.Steps[0].Nodes
	}
	r.entry.Steps[i].Nodes = step.Nodes
	return step, nil
}

// recheckLosses stops if draining some nodes would now strand or lose what the operator was not shown.
func (r *run) recheckLosses(ctx context.Context, p *pipeline, nodes []string) *stop {
	const mostNamed = 3
	if !r.planned.Drains() {
		return nil
	}
	again := *r.planned
	again.Pool, again.NodeNames = r.pool, nodes
	again.Findings, again.Dangers = nil, nil
	p.checkPods(ctx, []*plan.Plan{&again})
	if !again.Pods.Checked || r.planned.Strict && !again.Pods.FullyRead() {
		return stopf(journal.NotSent, "the pods can no longer be checked: %s", words.FirstFew(again.Pods.Unchecked, 1))
	}
	if losses := again.Pods.LossesBeyond(r.planned.Pods); len(losses) > 0 {
		return stopf(journal.Conflict, "the pods changed since the plan was shown, and now %s; look again",
			words.FirstFew(losses, mostNamed))
	}
	return nil
}

// runNodeStep carries out a step of a write to nodes.
func (r *run) runNodeStep(ctx context.Context, i int, step plan.Step) *stop {
	switch step.Action {
	case model.CordonKind, model.UncordonKind:
		return r.setCordons(ctx, i, step)
	case model.DrainKind:
		return r.drainEach(ctx, i, step)
	}
	return r.sendAndFollow(ctx, i, step)
}

func (r *run) setCordons(ctx context.Context, i int, step plan.Step) *stop {
	r.report(i, "sending")
	for done, node := range step.Nodes {
		sending, cancel := withoutDeadline(ctx)
		err := r.Inventory.WithKube(sending, r.pool, func(cluster *kube.Connection) error {
			return cluster.SetCordon(sending, node, step.Action == model.CordonKind)
		})
		cancel()
		switch {
		case err == nil:
		case providers.MayHaveApplied(err):
			r.entry.Steps[i].Nodes = step.Nodes[:done+1]
			return stopf(journal.Uncertain, "cannot tell whether the %s of %s arrived: %v", step.Action, node, err)
		case done == 0:
			return stopf(journal.Rejected, "cannot %s %s: %v", step.Action, node, err)
		default:
			r.entry.Steps[i].Nodes = step.Nodes[:done]
			return stopf(journal.Partial, "cannot %s %s: %v", step.Action, node, err)
		}
	}
	if i+1 < len(r.planned.Steps) {
		r.options.Progress(plan.Progress{Pool: r.pool, Text: r.stepPrefix(i) + "done", Lasts: true})
	}
	return nil
}

func (r *run) drainEach(ctx context.Context, i int, step plan.Step) *stop {
	for done, node := range step.Nodes {
		ending := r.recheckLosses(ctx, r.newPipeline(ctx, plan.Options{}), step.Nodes[done:])
		if ending != nil && done > 0 {
			ending.result = journal.Partial
		}
		if ending != nil {
			return ending
		}
		report := func(text string) { r.options.Progress(plan.Progress{Pool: r.pool, Text: node + ": " + text}) }
		d := &drain{wait: r.newWait(r.options.steering, report), pool: r.pool, node: node, arrivals: newArrivals()}
		err := d.run(ctx)
		if err != nil {
			return stopf(journal.Failed, "%s is not drained: %v", node, err)
		}
		r.options.Progress(plan.Progress{Pool: r.pool, Text: node + ": drained", Lasts: true})
	}
	return nil
}

func (r *run) report(i int, text string) {
	r.options.Progress(plan.Progress{Pool: r.pool, Text: r.stepPrefix(i) + text})
}

// awaitMachines waits until the cloud's list, and the cluster, show what a repair or a removal was for.
func (r *run) awaitMachines(ctx context.Context, i int, step plan.Step) *stop {
	moreToRemove := step.Action == model.RemoveKind && !r.isLastStep(i)
	if moreToRemove {
		return nil // the last call waits for all
	}
	w := r.newWait(r.options.steering, func(text string) { r.report(i, text) })
	err := w.until(ctx, func(ctx context.Context) (string, error) {
		instances, err := r.Inventory.Nodes(ctx, r.pool)
		if err != nil {
			return "", err
		}
		if step.Action == model.RemoveKind {
			return stillListed(instances, r.planned.NodeNames), nil
		}
		return r.notBackYet(ctx, instances, step.Nodes)
	})
	_, gaveUp := errors.AsType[*stalled](err)
	switch {
	case gaveUp:
		return stopf(journal.Different, "the operation succeeded, but %v", err)
	case err != nil:
		return stopf(journal.Accepted, "%v; the %s continues, and `pooldeck nodes %s` shows it", err, step.Action, r.pool.Short())
	}
	return nil
}

func stillListed(instances []model.Instance, names []string) string {
	for _, instance := range instances {
		if slices.Contains(names, instance.Name) {
			return fmt.Sprintf("%s to go (%s)", instance.Name, instance.Status)
		}
	}
	return ""
}

// notBackYet names a repaired node that is not in service, or is "".
func (r *run) notBackYet(ctx context.Context, instances []model.Instance, names []string) (string, error) {
	nodes := model.JoinNodes(nil, false, instances)
	if r.planned.Pods.Checked {
		registered, err := r.Inventory.KubeNodes(ctx, r.pool)
		if err != nil {
			return "", err
		}
		nodes = model.JoinNodes(registered, true, instances)
	}
	for _, name := range names {
		isBack := func(node model.Node) bool {
			return node.IsCalled(name) && node.Instance != nil && node.Instance.Healthy && node.Readiness() != model.NotReady
		}
		if !slices.ContainsFunc(nodes, isBack) {
			return name + " to be Ready", nil
		}
	}
	return "", nil
}
