package apply

import (
	"slices"
	"strings"

	"pooldeck/model"
	"pooldeck/model/journal"
	"pooldeck/model/plan"
	"pooldeck/model/settings"
)

const (
	resendUnfinished = "sent again, as its rollout is unfinished"
	resendSpared     = "was for new nodes only; now reaches existing ones"
)

// keysToResend finds the settings that the pool shows, that its nodes may lack, and that this edit should bring them.
func (p *pipeline) keysToResend(planned *plan.Plan) map[string]string {
	resend := map[string]string{}
	if stopped := planned.Pool.Unfinished; stopped != nil && !stopped.InFlight() {
		for _, edit := range planned.Edits {
			key := settings.SettingKey(edit.Key)
			if p.wasChanging(*stopped, planned.Pool, key) {
				resend[key] = resendUnfinished
			}
		}
	}
	if planned.Change.NewNodesOnly || !slices.ContainsFunc(planned.Edits, reachesNodesInPlace(planned.Pool)) {
		return resend
	}
	// The provider gives existing nodes all of the pool's labels and taints, so one brings the others along.
	spared := p.sparedKeys(planned.Pool)
	asksForSpared := slices.ContainsFunc(planned.Edits, func(edit settings.Edit) bool {
		return slices.Contains(spared, settings.SettingKey(edit.Key))
	})
	reachesNodes := slices.ContainsFunc(planned.Steps, func(step plan.Step) bool {
		return step.Effect == settings.InPlace
	})
	if asksForSpared || reachesNodes {
		for _, key := range spared {
			resend[key] = resendSpared
		}
	}
	return resend
}

func reachesNodesInPlace(pool *model.Pool) func(settings.Edit) bool {
	return func(edit settings.Edit) bool {
		row := pool.Schema.Row(edit.Key)
		return row != nil && row.Effect == settings.InPlace
	}
}

// sparedKeys are the labels and taints that the journal shows were changed for new nodes only,
// and have not reached the others since.
func (p *pipeline) sparedKeys(pool *model.Pool) []string {
	isInPlace := reachesNodesInPlace(pool)
	onNodes := map[string]settings.Value{}
	for _, entry := range p.writesSinceSparing(pool) {
		for _, step := range entry.Steps {
			if step.Result.Untouched() {
				continue
			}
			for _, diff := range step.Changes {
				_, known := onNodes[diff.Key]
				switch {
				case !isInPlace(settings.Edit{Key: diff.Key}):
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

// writesSinceSparing lists a pool's writes, oldest first, from its first one for new nodes only.
// Without the journal there is still the provider's note, so a failure to read it gives none.
func (p *pipeline) writesSinceSparing(pool *model.Pool) []journal.Entry {
	sparing, _ := p.Journal.ForNewNodesOnly(pool.Key).Collect()
	if len(sparing) == 0 {
		return nil
	}
	var writes []journal.Entry
	for entry, err := range p.Journal.OfPool(pool.Key) {
		if err != nil {
			return nil
		}
		writes = append(writes, entry)
		if entry.ID == sparing[len(sparing)-1].ID {
			break
		}
	}
	slices.Reverse(writes)
	return writes
}

// ownStep finds the step of ours that started an operation.
func (p *pipeline) ownStep(operation model.Operation) (journal.Entry, journal.StepRecord, bool) {
	return p.Journal.StartedBy(operation.ID)
}

// wasChanging reports whether an operation was changing a setting or, for someone else's, whether it may have been.
func (p *pipeline) wasChanging(operation model.Operation, pool *model.Pool, key string) bool {
	entry, step, isOurs := p.ownStep(operation)
	if isOurs && entry.Kind == model.EditKind {
		return slices.ContainsFunc(step.Changes, func(diff settings.Diff) bool { return diff.Key == key })
	}
	row := pool.Schema.Row(key)
	switch {
	case row.Access != settings.Editable || isOurs:
		return false
	case operation.Setting != "":
		return strings.HasPrefix(key, operation.Setting)
	case operation.Type == model.NodeRollout:
		return row.Effect == settings.Replaced
	}
	return operation.Type == model.OtherOperation && row.Effect == settings.InPlace
}

// repeatsPausedChange reports whether all that an edit asks for is what a paused operation is bringing about.
func (p *pipeline) repeatsPausedChange(planned *plan.Plan) bool {
	paused := planned.Pool.Unfinished
	if paused == nil || paused.Status != model.Paused {
		return false
	}
	concerned := slices.ContainsFunc(planned.Edits, func(edit settings.Edit) bool {
		return p.wasChanging(*paused, planned.Pool, settings.SettingKey(edit.Key))
	})
	_, step, isOurs := p.ownStep(*paused)
	if !isOurs {
		// An upgrade that names its setting has one target, which the draft has held the edit to.
		isSameUpgrade := len(planned.Diff) == 1 && planned.Diff[0].Key == settings.KeyVersion
		return concerned && (planned.Empty() || isSameUpgrade)
	}
	outcome := planned.Pool.Settings
	for _, diff := range planned.Diff {
		outcome = outcome.With(diff.Key, diff.New)
	}
	intended := planned.Pool.Settings
	for _, diff := range step.Changes {
		intended = intended.With(diff.Key, diff.New)
	}
	return concerned && len(planned.Pool.Schema.Diff(outcome, intended)) == 0
}
