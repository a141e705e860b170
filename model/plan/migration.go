package plan

import (
	"fmt"
	"slices"
	"time"

	"pooldeck/model"
	"pooldeck/model/diagnostic"
	"pooldeck/model/journal"
	"pooldeck/model/safetext"
	"pooldeck/model/settings"
	"pooldeck/model/words"
	"pooldeck/model/workload"
)

// The IDs of a migration's items. A node's is NodeItem.
const (
	CreateItem = "create"
	JoinItem   = "join"
	HoldItem   = "hold"
	CordonItem = "cordon"
	EmptyItem  = "empty"
	DeleteItem = "delete"
)

// NodeItem is the ID of the item that drains a node.
func NodeItem(name string) string { return "node " + name }

// Migration is what is left to do of moving a pool's pods to another pool, or of taking that back.
type Migration struct {
	// Latest is the pool's latest migration in the journal, as the plan found it, or nil.
	// Continues is set too if that is unfinished, and this one completes it.
	Latest, Continues *journal.Entry
	// Timeout is zero for none.
	Soak, Timeout time.Duration

	// To is the pool that takes the pods, as it is or as it will be. It must have NewNodes ready nodes first.
	To       *model.Pool
	NewNodes int
	// Create, Hold, Empty and Delete are nil when there is nothing of the kind to do.
	// Hold stops the old pool's autoscaler, and Empty scales that pool down.
	Create, Hold, Empty, Delete *Plan
	// Cordon are the nodes to cordon, and Drain those to drain, in order.
	Cordon, Drain []string
	// Canary is the node after which it soaks, or "" when no soak is left.
	Canary string

	// Reversals are an undo's plans, in order. Undone is the migration that it takes back.
	Reversals []*Plan
	Undone    *journal.Entry
}

// MovesPool reports whether the plan is a migration, rather than the undo of one.
func (p *Plan) MovesPool() bool { return p.Migration != nil && p.Migration.Undone == nil }

// ShowMigration gives a migration's plan the steps, dangers and findings of its parts.
func (p *Plan) ShowMigration() {
	m := p.Migration
	if m.Create != nil && len(m.Create.Steps) > 0 {
		p.showPart(m.Create, fmt.Sprintf("Creates %s like %s. %s", m.To.Name, p.Pool.Name, m.Create.Steps[0].Impact))
	}
	if m.MovesPods() {
		impact := fmt.Sprintf("Waits until %s has %s Ready.", m.To.Name, words.Plural(m.NewNodes, "node"))
		p.Steps = append(p.Steps, Step{ID: JoinItem, Title: "wait", Effect: settings.NoEffect, Impact: impact})
	}
	if m.Hold != nil {
		p.showPart(m.Hold, "Stops the autoscaler of "+p.Pool.Name+" from refilling it.")
	}
	if len(m.Cordon) > 0 {
		p.Steps = append(p.Steps, CordonStep(m.Cordon))
	}
	p.showDrains()
	if m.Empty != nil {
		p.showPart(m.Empty, "Only then scales "+p.Pool.Name+" down to "+words.Plural(m.Empty.SizeAfter.N, "node")+".")
	}
	switch {
	case m.Delete == nil:
	case m.Delete.Kind == model.AbandonKind:
		p.showPart(m.Delete, m.Delete.Steps[0].Impact)
	default:
		p.showPart(m.Delete, "Deletes "+p.Pool.Name+"; from here on there is no undo.")
	}
}

// MovesPods reports whether any step is left that needs the new nodes.
func (m *Migration) MovesPods() bool {
	hasWrites := m.Create != nil || m.Hold != nil || m.Empty != nil || len(m.Cordon)+len(m.Drain) > 0
	hasWaits := m.Canary != "" || m.Continues != nil && m.Continues.Migration.AwaitsWorkloads()
	return hasWrites || hasWaits
}

func (p *Plan) showDrains() {
	m := p.Migration
	rest := m.Drain
	if m.Canary != "" {
		step := DrainStep([]string{m.Canary})
		step.Title = "drain the canary"
		step.Impact = fmt.Sprintf("Drains %s as the canary, waits until its pods' replacements are Ready, and soaks for %s.",
			safetext.Clean(m.Canary), words.Span(m.Soak))
		p.Steps = append(p.Steps, step)
		rest = slices.DeleteFunc(slices.Clone(rest), func(node string) bool { return node == m.Canary })
	}
	if len(rest) > 0 {
		step := DrainStep(rest)
		step.Title = "drain"
		step.Impact = "Drains " + words.Plural(len(rest), "node") + ", one at a time, waiting for each one's replacements. " +
			"No budget is broken, and a workload that does not come back stops it."
		p.Steps = append(p.Steps, step)
	}
}

// showPart adds a part's steps, with a sentence of the migration's own for the first.
// What the provider says of draining is left out, since the nodes are empty by then.
func (p *Plan) showPart(part *Plan, impact string) {
	for i, step := range part.Steps {
		switch {
		case i == 0:
			step.Impact = impact
		case part.Kind == model.EditKind:
			step.Impact = "Sets its size to " + part.PoolAfter.Size().String() + ", in a call of its own."
		}
		p.Steps = append(p.Steps, step)
	}
	p.takeFindings(part)
	for _, danger := range part.Dangers {
		// The run itself makes sure that no node with pods goes.
		if danger.Rule != DangerShrink {
			p.AddDanger(danger.Rule, danger.Message)
		}
	}
	p.Empties = p.Empties || part.Empties
}

// ShowReversals gives the undo of a migration the steps of its parts.
func (p *Plan) ShowReversals() {
	for _, part := range p.Migration.Reversals {
		p.Steps = append(p.Steps, part.Steps...)
		p.Diff = append(p.Diff, part.Diff...)
		p.takeFindings(part)
		for _, danger := range part.Dangers {
			isOnlyAsBefore := danger.Rule == DangerGrow
			if !isOnlyAsBefore {
				p.AddDanger(danger.Rule, danger.Message)
			}
		}
	}
}

func (p *Plan) takeFindings(part *Plan) {
	for _, finding := range part.Findings {
		// What a delete says of the pool's nodes and limits is out of date by the time that it is sent.
		isOutdated := finding.Severity == diagnostic.Note || finding.Key == settings.KeyMin && p.Migration.Empty != nil
		if part.Kind == model.DeleteKind && isOutdated {
			continue
		}
		p.Add(finding.Severity, finding.Key, "%s", finding.Message)
	}
}

// fillMigrationStatus gives the status of a migration, or of its undo, its title and items.
func (p *Plan) fillMigrationStatus(status *journal.Status) {
	m := p.Migration
	add := func(isNeeded bool, id, name string) {
		if isNeeded {
			status.Items = append(status.Items, newItem(id, safetext.Clean(name)))
		}
	}
	status.From = p.Pool.Key
	if m.Undone != nil {
		status.Title = safetext.Clean("undo the migration of " + p.Pool.Short())
		for _, part := range m.Reversals {
			add(true, part.ReversalItem(), part.Steps[0].Title)
		}
		return
	}
	status.To = m.To.Name
	status.Title = safetext.Clean("migrate " + p.Pool.Short() + " to " + m.To.Name)
	add(m.Create != nil, CreateItem, "create "+m.To.Name)
	add(m.MovesPods(), JoinItem, "wait for its nodes")
	add(m.Hold != nil, HoldItem, "stop the autoscaler")
	add(len(m.Cordon) > 0, CordonItem, "cordon "+p.Pool.Name)
	if m.Canary != "" {
		add(true, NodeItem(m.Canary), m.Canary)
		status.Items[len(status.Items)-1].IsCanary = true
	}
	for _, node := range m.Drain {
		add(node != m.Canary, NodeItem(node), node)
	}
	add(m.Empty != nil, EmptyItem, "scale "+p.Pool.Name+" down")
	add(m.Delete != nil, DeleteItem, "delete "+p.Pool.Name)
}

// ReversalItem is the ID of the item of one of an undo's parts.
func (p *Plan) ReversalItem() string { return string(p.Kind) + " " + p.Undoes }

func (p *Plan) migrateArgs() []string {
	m := p.Migration
	args := []string{"migrate", p.Pool.String(), "--to", m.To.Name}
	for _, edit := range p.Change.Edits {
		args = append(args, edit.Args()...)
	}
	if m.Soak != DefaultSoak {
		args = append(args, "--soak", words.Span(m.Soak))
	}
	if m.Delete != nil {
		args = append(args, "--delete")
	}
	return args
}

// withNewNodes adds to a prediction the nodes that the migration waits for.
func (m *Migration) withNewNodes(
	cluster *workload.Cluster, pools []workload.Pool, changes []workload.Change,
) ([]workload.Pool, []workload.Change) {
	nodes := cluster.NodesOf(m.To.Schema.PoolLabel, m.To.Place.Pool)
	missing := m.NewNodes - CountReady(nodes)
	if missing <= 0 && m.Create == nil {
		return pools, changes
	}
	target := nodePool(m.To)
	target.Size = len(nodes)
	pools = slices.DeleteFunc(pools, func(pool workload.Pool) bool { return pool.ID == target.ID })
	growth := workload.Change{
		Pool: target.ID, After: &target, Sizes: []workload.Size{{Nodes: len(nodes) + missing}}, GrowsFirst: true,
	}
	return append(pools, target), append(changes, growth)
}

// CountReady counts the nodes that are Ready.
func CountReady(nodes []*workload.Node) int {
	ready := 0
	for _, node := range nodes {
		if node.Ready {
			ready++
		}
	}
	return ready
}

// warnOfUnusedTarget is for a new pool that a taint, or room elsewhere, would leave idle.
func (p *Plan) warnOfUnusedTarget() {
	to, takers := p.Migration.To.Name, p.Pods.Load.Pools
	if len(takers) > 0 && !slices.Contains(takers, safetext.Clean(to)) {
		p.Add(diagnostic.Warning, "", "no pod is expected to land on %s; the scheduler is likely to choose %s",
			to, words.All(takers))
	}
}

// refuseLosses refuses a migration that would strand or lose a workload, and says what to change.
func (p *Plan) refuseLosses() {
	to := p.Migration.To.Name
	mend := "change " + to + " with `pooldeck set`"
	if p.Migration.Create != nil {
		mend = "give " + to + " what it needs, with edits such as labels.KEY=VALUE, machine.type=TYPE or size=N"
	}
	for _, verdict := range p.Pods.Workloads {
		switch {
		case verdict.LosesVolume:
			p.Refuse("", "%s would lose its local volume; move its data off the pool first", verdict.Ref)
		case verdict.Outcome == workload.Lost:
			p.Refuse("", "%s would be lost, as it has no controller; delete that pod, or put it under one, first", verdict.Ref)
		case verdict.Outcome == workload.Stranded:
			p.Refuse("", "%s would be stranded (%s); %s, or change the workload", verdict.Ref, verdict.Reason, mend)
		}
	}
	if p.Pods.Shortfall != "" {
		p.Refuse("", "%s; %s", p.Pods.Shortfall, mend)
	}
}
