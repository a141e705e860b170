package ack

import (
	"maps"
	"slices"
	"strconv"

	"github.com/tidwall/gjson"

	"pooldeck/model"
	"pooldeck/model/diagnostic"
	"pooldeck/model/plan"
	"pooldeck/model/rawjson"
	"pooldeck/model/settings"
)

const desiredSizePath = "scaling_group.desired_size"

func addSizeSteps(draft *plan.Draft) {
	endsAutoscaling := draft.Pool.Autoscaled() && !draft.Values.Is(settings.KeyAutoscaling)
	if endsAutoscaling {
		endAutoscaling(draft)
		return
	}
	addStep(draft, callSize, func(draft *plan.Draft, step *plan.Step) {
		describeResize(draft, step)
		step.Request = modify(draft.Pool, withSizing("{}", draft), false)
	})
}

// endAutoscaling takes two calls, because ACK may refuse a size in the request that turns autoscaling off.
// The size is sent even when it stays, or the pool could fall back to an old desired size.
func endAutoscaling(draft *plan.Draft) {
	size := draft.Values.Get(settings.KeySize)
	if !size.Set {
		draft.Refuse(settings.KeySize, "the pool's size is unknown; add size=N")
		return
	}
	resend := map[string]string{settings.KeySize: "fixed once autoscaling is off"}
	maps.Copy(resend, draft.Change.Resend)
	draft.Change.Resend = resend

	both, _ := draft.Step(callSize)
	off := partOf(both, "autoscaling", func(key string) bool { return key != settings.KeySize })
	off.Effect = settings.NoEffect
	off.Impact = "Turns the autoscaler off."
	off.Request = modify(draft.Pool, `{"auto_scaling":{"enable":false}}`, false)

	resize := partOf(both, callSize, func(key string) bool { return key == settings.KeySize })
	resize.Edits = []settings.Edit{{Key: settings.KeySize, Value: size}}
	resize.Request = modify(draft.Pool, rawjson.Put("{}", desiredSizePath, size.Text), false)
	describeResize(draft, &resize)

	old := settings.ParseCount(gjson.Get(draft.Pool.Raw.JSON(), desiredSizePath).String())
	if old.Known && old != draft.Pool.Size() {
		// The first call may move the size, so the second is not held to the present one.
		resize.Diff[0].Old = settings.Value{}
		resize.Effect = settings.Resized
		draft.Add(diagnostic.Warning, settings.KeySize,
			"the pool holds an old desired size of %d, which ACK may head for between the two calls", old.N)
	}
	draft.Steps = append(draft.Steps, off, resize)
}

// partOf is a step for some of another's keys.
func partOf(whole plan.Step, id string, has func(key string) bool) plan.Step {
	isOther := func(edit settings.Edit) bool { return !has(edit.Key) }
	return plan.Step{
		ID:      id,
		Title:   id,
		Edits:   slices.DeleteFunc(slices.Clone(whole.Edits), isOther),
		Reverse: slices.DeleteFunc(slices.Clone(whole.Reverse), isOther),
		Diff:    slices.DeleteFunc(slices.Clone(whole.Diff), func(diff settings.Diff) bool { return !has(diff.Key) }),
	}
}

// withSizing writes the size into a body, or for an autoscaled pool its limits.
func withSizing(body string, draft *plan.Draft) string {
	values := draft.Values
	autoscaled := values.Is(settings.KeyAutoscaling)
	if autoscaled || draft.Kind == model.CreateKind && draft.Changed(settings.KeyAutoscaling) {
		body = rawjson.Put(body, "auto_scaling.enable", strconv.FormatBool(autoscaled))
	}
	if !autoscaled {
		return rawjson.Put(body, desiredSizePath, values.Get(settings.KeySize).Text)
	}
	body = rawjson.Put(body, "auto_scaling.min_instances", values.Get(settings.KeyMin).Text)
	return rawjson.Put(body, "auto_scaling.max_instances", values.Get(settings.KeyMax).Text)
}

func describeResize(draft *plan.Draft, step *plan.Step) {
	if !draft.Values.Is(settings.KeyAutoscaling) && !draft.Values.Get(settings.KeySize).Set {
		draft.Refuse(settings.KeySize, "the pool's size is unknown; add size=N")
	}
	step.Effect, step.Impact = draft.Resize()
	before := draft.Pool.Size()
	mayShrink := !before.Known || draft.SizeAfter.N < max(before.N, draft.Pool.Nodes.N)
	if step.Effect != settings.Resized || !mayShrink {
		return
	}
	step.Drain = plan.Drain{Budgets: plan.BudgetsIgnored}
	step.Impact += " ACK tries to drain them, " + shrinkOrder(draft.Values) +
		", but a node goes even if its drain fails, so disruption budgets cannot hold it."
	if draft.Values.Get(keyScalingPolicy).Text == "recycle" {
		step.Impact += " Their instances are stopped and not released."
	}
	if mayHoldSubscriptions(draft) {
		step.Impact += " " + subscriptionsStay
	}
}

const subscriptionsStay = "Subscription instances are not released: " +
	"they stay in ECS, and are billed, until you end them there."

// mayHoldSubscriptions also counts the nodes that were bought before the same edit changed the billing.
func mayHoldSubscriptions(draft *plan.Draft) bool {
	return isSubscription(draft.Pool.Settings) || isSubscription(draft.Values)
}

func shrinkOrder(values settings.Values) string {
	switch values.Get(keyZonePolicy).Text {
	case "BALANCE":
		return "the newest first while keeping zones even"
	case "COST_OPTIMIZED":
		return "those with the dearest vCPUs first"
	}
	return "the newest first"
}
