package uitest

import (
	"context"
	"fmt"
	"time"

	"pooldeck/model"
	"pooldeck/model/plan"
	"pooldeck/model/settings"
)

// The calls of the made-up clouds.
const (
	updateCall = "update"
	resizeCall = "resize"
)

func (*Cloud) Preview(pool *model.Pool, change plan.Change) *plan.Plan {
	draft := plan.NewDraft(model.EditKind, pool, change)
	if draft.Values.Get(settings.KeyMachineType).Text == "standard-16" {
		draft.Machine.CPUMillis, draft.Machine.MemoryBytes = 16000, 64<<30
	}
	for _, call := range []string{updateCall, resizeCall} {
		step, needed := draft.Step(call)
		if !needed {
			continue
		}
		step.Impact = draft.Impact(step.Effect)
		if call == resizeCall {
			step.Effect, step.Impact = draft.Resize()
		}
		if step.Effect == settings.KubeletRestart {
			draft.Parallelism = max(change.Parallelism, 1)
			draft.MostParallel = 10
			step.Impact += fmt.Sprintf(" It takes %d at a time.", draft.Parallelism)
		}
		body := `{"joinToken":"` + Secret + `"}`
		step.Request = plan.Request{Method: "POST", Path: "/pools/" + pool.Name + ":" + call, Body: body}
		if cli := pool.Schema.VendorCLI; cli != "" {
			step.VendorCommand = cli + " " + call + " " + pool.Name
		}
		draft.Steps = append(draft.Steps, step)
	}
	return draft.Finish()
}

// PreviewSteer has no rules of its own.
func (*Cloud) PreviewSteer(pool *model.Pool, verb model.Verb, _ model.Operation) *plan.Plan {
	return &plan.Plan{Kind: model.SteerKind, Verb: verb, Pool: pool}
}

func (*Cloud) PreviewCreate(name string, like *model.Pool, change plan.Change) *plan.Plan {
	future := *like
	future.Name = name
	draft := plan.NewDraft(model.CreateKind, &future, change)
	if name == "" {
		draft.Refuse("name", "the new pool needs a name")
	}
	draft.Create("{}", plan.Request{Method: "POST", Path: "/pools"}, nil)
	return draft.Finish()
}

func (c *Cloud) Review(_ context.Context, intent plan.Intent, options plan.Options) (*plan.Review, error) {
	if c.ReviewTime != nil {
		time.Sleep(c.ReviewTime(options))
	}
	review, err := c.review(intent, options)
	if err == nil && c.Pods != nil {
		review.AwaitPods()
	}
	return review, err
}

func (c *Cloud) review(intent plan.Intent, options plan.Options) (*plan.Review, error) {
	switch intent := intent.(type) {
	case plan.EditIntent:
		intent.Change.Parallelism = options.Parallelism
		planned := c.Preview(intent.Pool, intent.Change)
		if intent.Pool.Changing() {
			planned.Blocker = &plan.Blocker{Pool: intent.Pool, Reason: "operation op-17 is changing the pool"}
		}
		return plan.ReviewOf(planned), nil
	case plan.CreateIntent:
		return plan.ReviewOf(c.PreviewCreate(intent.Address.Name, intent.Template, intent.Change)), nil
	case plan.DeleteIntent:
		draft := plan.NewDraft(model.DeleteKind, intent.Pool, plan.Change{})
		draft.Delete("Each is drained first.", plan.Request{Method: "DELETE", Path: "/pools/" + intent.Pool.Name}, nil)
		return plan.ReviewOf(draft.Finish()), nil
	case plan.BatchIntent:
		return plan.ReviewOfBatch(c.batch(intent, options)), nil
	case plan.NodeIntent:
		return plan.ReviewOf(nodesPlan(intent, options)), nil
	case plan.MigrateIntent:
		return plan.ReviewOf(c.migration(intent, options)), nil
	}
	return nil, fmt.Errorf("the made-up clouds cannot plan a %T", intent)
}

// batch skips the pools that are changing, and has a canary for each cloud and effect.
func (c *Cloud) batch(intent plan.BatchIntent, options plan.Options) *plan.Batch {
	batch := &plan.Batch{
		ID: BatchID, Selection: "marked pools", Change: intent.Change, Soak: soakOf(options), Detached: options.Detach,
	}
	hasCanary := map[string]bool{}
	for _, pool := range intent.Pools {
		planned := c.Preview(pool, intent.Change)
		switch {
		case pool.Changing():
			batch.Skipped = append(batch.Skipped, plan.Skip{Pool: pool.Address, Kind: plan.SkipPostponed, Reason: "it is changing"})
		case hasCanary[planned.CanaryGroup()]:
			batch.Rest = append(batch.Rest, planned)
		default:
			hasCanary[planned.CanaryGroup()] = true
			batch.Canaries = append(batch.Canaries, plan.Canary{Pool: pool, Plan: planned})
		}
	}
	return batch
}
