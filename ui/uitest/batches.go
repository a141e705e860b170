package uitest

import (
	"cmp"
	"context"
	"errors"
	"time"

	"pooldeck/model"
	"pooldeck/model/journal"
	"pooldeck/model/plan"
	"pooldeck/model/settings"
)

// BatchID is that of every batch, migration and drain.
const BatchID = "k3v9q2xa"

// WatchBatches reports what the test sends.
func (c *Cloud) WatchBatches(ctx context.Context, report func([]journal.Status)) {
	for {
		select {
		case statuses := <-c.Batches:
			report(statuses)
		case <-ctx.Done():
			return
		}
	}
}

// Order keeps the order for the test to look at.
func (c *Cloud) Order(_ string, order journal.Order) error {
	c.Orders = append(c.Orders, order)
	return nil
}

// Detach takes the work, and runs none of it.
func (c *Cloud) Detach(_ context.Context, _ *plan.Review, consent plan.Consent) journal.Entry {
	work, err := consent.Take()
	if err != nil {
		return journal.Entry{Result: journal.Rejected, Message: err.Error()}
	}
	c.Applied <- work
	return journal.Entry{ID: BatchID, Result: journal.Accepted, Message: "it runs in the background"}
}

// KubeContext fails unless the test has given one.
func (c *Cloud) KubeContext(context.Context, *model.Pool) (model.KubeContext, error) {
	if c.Context.Name == "" {
		return c.Context, errors.New("no kubeconfig context leads to it")
	}
	return c.Context, nil
}

// Publish has the dashboard take the statuses of batches.
func (d *Dashboard) Publish(statuses ...journal.Status) *Dashboard {
	d.Cloud.Batches <- statuses
	return d.Settle()
}

func soakOf(options plan.Options) time.Duration { return *cmp.Or(options.Soak, new(plan.DefaultSoak)) }

func nodesPlan(intent plan.NodeIntent, options plan.Options) *plan.Plan {
	target := intent.Targets[0]
	planned := &plan.Plan{
		Kind: intent.Kind, Pool: target.Pool, NodeNames: target.Names, ID: BatchID, Detached: options.Detach,
		Steps: []plan.Step{plan.CordonStep(target.Names)},
	}
	if intent.Kind != model.CordonKind {
		planned.Steps = append(planned.Steps, plan.DrainStep(target.Names))
	}
	return planned
}

// migration always creates its target, and drains three nodes.
func (c *Cloud) migration(intent plan.MigrateIntent, options plan.Options) *plan.Plan {
	pool := intent.Pool
	nodes := []string{pool.Name + "-a1", pool.Name + "-b2", pool.Name + "-c3"}
	m := &plan.Migration{
		Create: c.PreviewCreate(intent.To, pool, intent.Change), NewNodes: pool.Size().N,
		Cordon: nodes, Drain: nodes, Canary: cmp.Or(options.Canary, nodes[0]), Soak: soakOf(options),
		Empty: c.Preview(pool, plan.Change{Edits: []settings.Edit{{Key: settings.KeySize, Value: settings.Number(0)}}}),
	}
	m.To = m.Create.Pool
	if intent.Delete {
		deletion := plan.NewDraft(model.DeleteKind, pool, plan.Change{})
		deletion.Delete("", plan.Request{}, nil)
		m.Delete = deletion.Finish()
	}
	planned := &plan.Plan{
		Kind: model.MigrateKind, Pool: pool, Change: intent.Change, Migration: m, ID: BatchID, Detached: options.Detach,
	}
	planned.ShowMigration()
	if c.Pods != nil {
		planned.Pods = *c.Pods
	}
	return planned
}
