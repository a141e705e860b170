package apply

import (
	"slices"
	"strings"

	"pooldeck/model"
)

const (
	resendUnfinished = "sent again, as its rollout is unfinished"
	resendSpared     = "was for new nodes only; now reaches existing ones"
)

// keysToResend finds the settings that the pool shows, that its nodes may lack, and that this edit should bring them.
func (p *pipeline) keysToResend(plan *model.Plan) map[string]string {
	resend := map[string]string{}
	if stopped := plan.Pool.Unfinished; stopped != nil && !stopped.InFlight() {
		for _, edit := range plan.Edits {
			key := model.SettingKey(edit.Key)
			if p.wasChanging(*stopped, plan.Pool, key) {
				resend[key] = resendUnfinished
			}
		}
	}
	if plan.Change.NewNodesOnly || !slices.ContainsFunc(plan.Edits, reachesNodesInPlace(plan.Pool)) {
		return resend
	}
	// The provider gives existing nodes all of the pool's labels and taints, so one brings the others along.
	spared := p.sparedKeys(plan.Pool)
	asksForSpared := slices.ContainsFunc(plan.Edits, func(edit model.Edit) bool { return slices.Contains(spared, model.SettingKey(edit.Key)) })
	reachesNodes := slices.ContainsFunc(plan.Steps, func(step model.Step) bool { return step.Effect == model.InPlace })
	if asksForSpared || reachesNodes {
		for _, key := range spared {
			resend[key] = resendSpared
		}
	}
	return resend
}

func reachesNodesInPlace(pool *model.Pool) func(model.Edit) bool {
	return func(edit model.Edit) bool {
		row := pool.Schema.Row(edit.Key)
		return row != nil && row.Effect == model.InPlace
	}
}

// sparedKeys are the labels and taints that the journal shows were changed for new nodes only, and have not reached the others since.
func (p *pipeline) sparedKeys(pool *model.Pool) []string {
	history, _ := p.history() // without the journal there is still the provider's note
	isInPlace := reachesNodesInPlace(pool)
	onNodes := map[string]model.Value{}
	for _, entry := range model.Flatten(history) {
		for _, step := range entry.Steps {
			if entry.Key != pool.Key || step.Result.Untouched() {
				continue
			}
			for _, diff := range step.Changes {
				_, known := onNodes[diff.Key]
				switch {
				case !isInPlace(model.Edit{Key: diff.Key}):
				case entry.NewNodesOnly && !known:
					onNodes[diff.Key] = diff.Old
				case !entry.NewNodesOnly && step.Result.OK():
					clear(onNodes)
				}
			}
		}
	}
	var keys []string
	for key, value := range onNodes {
		if value != pool.Settings.Get(key) {
			keys = append(keys, key)
		}
	}
	return keys
}

// ownStep finds the step of ours that started an operation.
func (p *pipeline) ownStep(operation model.Operation) (model.Write, model.StepRecord, bool) {
	history, _ := p.history() // without the journal it counts as someone else's
	return model.StartedBy(history, operation.ID)
}

// wasChanging reports whether an operation was changing a setting or, for someone else's, whether it may have been.
func (p *pipeline) wasChanging(operation model.Operation, pool *model.Pool, key string) bool {
	entry, step, isOurs := p.ownStep(operation)
	if isOurs && entry.Kind == model.EditPlan {
		return slices.ContainsFunc(step.Changes, func(diff model.Diff) bool { return diff.Key == key })
	}
	row := pool.Schema.Row(key)
	switch {
	case row.Access != model.Editable || isOurs:
		return false
	case operation.Setting != "":
		return strings.HasPrefix(key, operation.Setting)
	case operation.Type == model.NodeRollout:
		return row.Effect == model.Replaced
	}
	return operation.Type == model.OtherOperation && row.Effect == model.InPlace
}

// repeatsPausedChange reports whether all that an edit asks for is what a paused operation is bringing about.
func (p *pipeline) repeatsPausedChange(plan *model.Plan) bool {
	paused := plan.Pool.Unfinished
	if paused == nil || paused.Status != model.Paused {
		return false
	}
	concerned := slices.ContainsFunc(plan.Edits, func(edit model.Edit) bool {
		return p.wasChanging(*paused, plan.Pool, model.SettingKey(edit.Key))
	})
	_, step, isOurs := p.ownStep(*paused)
	if !isOurs {
		// An upgrade that names its setting has one target, which the draft has held the edit to.
		isSameUpgrade := len(plan.Diff) == 1 && plan.Diff[0].Key == model.KeyVersion
		return concerned && (plan.Empty() || isSameUpgrade)
	}
	outcome := plan.Pool.Settings
	for _, diff := range plan.Diff {
		outcome = outcome.With(diff.Key, diff.New)
	}
	intended := plan.Pool.Settings
	for _, diff := range step.Changes {
		intended = intended.With(diff.Key, diff.New)
	}
	return concerned && len(plan.Pool.Schema.Diff(outcome, intended)) == 0
}
