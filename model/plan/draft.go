package plan

import (
	"slices"
	"strings"

	"pooldeck/model"
	"pooldeck/model/kubelet"
	"pooldeck/model/settings"
	"pooldeck/model/words"
)

// Draft is a plan in the making. It resolves the operator's edits against the table;
// the provider then adjusts the values and adds its steps, and Finish judges the result.
type Draft struct {
	*Plan
	// Values are the pool's settings as they will be.
	Values settings.Values
	// Machine is one node's capacity as it will be.
	Machine kubelet.Machine

	notes map[string]string
}

// NewDraft applies a change to a pool's values, refusing what the table does not allow.
func NewDraft(kind model.WriteKind, pool *model.Pool, change Change) *Draft {
	draft := &Draft{
		Plan:   &Plan{Kind: kind, Pool: pool, Change: change, SizeAfter: pool.Size()},
		Values: slices.Clone(pool.Settings), Machine: pool.Machine, notes: map[string]string{},
	}
	for _, remark := range change.Remarks {
		draft.Add(remark.Severity, remark.Key, "%s", remark.Message)
	}
	given := map[string]settings.Value{}
	for _, edit := range change.Edits {
		ref, ok := pool.Schema.Lookup(strings.TrimSpace(edit.Key))
		if !ok {
			draft.Refuse(edit.Key, "%v", pool.Schema.UnknownKey(edit.Key))
			continue
		}
		err := draft.resolve(ref, edit.Value)
		if err != nil {
			draft.Refuse(ref.Key, "%s: %v", ref.Key, err)
			continue
		}
		now := draft.Values.Get(ref.Key)
		earlier := given[ref.Key]
		contradicts := earlier.Set && ref.Row.Kind != settings.Taint && !pool.Schema.Same(ref.Key, earlier, now)
		if contradicts {
			draft.Refuse(ref.Key, "%s is given twice, as %s and %s; keep one", ref.Key, earlier, now)
		}
		given[ref.Key] = now
	}
	return draft
}

// Asked reports whether the operator gave a key a value.
func (draft *Draft) Asked(key string) bool {
	return slices.ContainsFunc(draft.Edits, func(edit settings.Edit) bool { return edit.Key == key && edit.Value.Set })
}

// Changed reports whether any of the keys will differ.
func (draft *Draft) Changed(keys ...string) bool {
	return slices.ContainsFunc(keys, func(key string) bool {
		return draft.Resends(key) || !draft.Pool.Schema.Same(key, draft.Pool.Settings.Get(key), draft.Values.Get(key))
	})
}

// Resends reports whether a key is sent whether or not the pool already shows its value.
func (draft *Draft) Resends(key string) bool { return draft.Change.Resend[key] != "" }

// ChangedUnder reports whether any key with the prefix will differ.
func (draft *Draft) ChangedUnder(prefix string) bool {
	for key := range draft.Change.Resend {
		if strings.HasPrefix(key, prefix) {
			return true
		}
	}
	return draft.Changed(settings.Keys(draft.Pool.Settings.Under(prefix), draft.Values.Under(prefix))...)
}

// Derive changes a key as a consequence of the operator's edits. The note says why.
func (draft *Draft) Derive(key string, value settings.Value, note string) {
	draft.Values = draft.Values.With(key, value)
	draft.notes[key] = note
}

// Diffs lists what will differ in the settings that one API call changes, or in all for "".
func (draft *Draft) Diffs(call string) []settings.Diff {
	diffs := draft.Pool.Schema.Diff(draft.Pool.Settings, draft.Values)
	for i := range diffs {
		diffs[i].Note = draft.notes[diffs[i].Key]
	}
	for key, reason := range draft.Change.Resend {
		shown := draft.Pool.Settings.Get(key)
		if draft.Pool.Schema.Same(key, shown, draft.Values.Get(key)) {
			diffs = append(diffs, settings.Diff{Key: key, Old: shown, New: shown, Note: reason})
		}
	}
	slices.SortFunc(diffs, func(a, b settings.Diff) int { return strings.Compare(a.Key, b.Key) })
	return slices.DeleteFunc(diffs, func(diff settings.Diff) bool {
		return call != "" && draft.Pool.Schema.Row(diff.Key).Call != call
	})
}

// Patched is the pool's JSON with every change written in.
func (draft *Draft) Patched() string {
	return draft.Pool.Schema.Patch(draft.Pool.Raw.JSON(), draft.Diffs(""))
}

// Outcome is the pool as it will be.
func (draft *Draft) Outcome() *model.Pool {
	pool := *draft.Pool
	pool.Settings = draft.Values
	pool.Machine = draft.Machine
	return &pool
}

// Step starts the step for one API call. It reports false when the call has nothing to change.
func (draft *Draft) Step(call string) (Step, bool) {
	step := Step{ID: call, Title: call, Diff: draft.Diffs(call)}
	for _, edit := range draft.Edits {
		if draft.Pool.Schema.Row(edit.Key).Call == call {
			step.Edits = append(step.Edits, edit)
		}
	}
	for _, diff := range step.Diff {
		row := draft.Pool.Schema.Row(diff.Key)
		step.Effect = max(step.Effect, row.Effect)
		canPutBack := diff.Old.Set || !row.Required || row.Group == settings.GroupSize
		if canPutBack {
			step.Reverse = append(step.Reverse, settings.Assign(diff.Key, diff.Old)...)
		}
		// The autoscaler will move the size, and taking autoscaling off again would leave it there.
		size := draft.Pool.Settings.Get(settings.KeySize)
		turnsAutoscalingOn := diff.Key == settings.KeyAutoscaling && !draft.Pool.Autoscaled()
		if turnsAutoscalingOn && size.Set {
			step.Reverse = append(step.Reverse, settings.Edit{Key: settings.KeySize, Value: size})
		}
	}
	return step, len(step.Diff) > 0
}

// Nodes names the pool's nodes in a sentence, with their number when it is known.
func (draft *Draft) Nodes() string {
	if draft.SizeAfter.Known {
		return words.Plural(draft.SizeAfter.N, "node")
	}
	return "every node"
}

// Impact is the plain sentence for an effect. Providers add what is particular to them.
func (draft *Draft) Impact(effect settings.Effect) string {
	switch effect {
	case settings.NewNodesOnly:
		return "Reaches new nodes only; existing nodes stay as they are."
	case settings.InPlace:
		return "Changes " + draft.Nodes() + " in place; no node is replaced."
	case settings.KubeletRestart:
		return "Restarts the kubelet on " + draft.Nodes() + "."
	case settings.Replaced:
		return "Replaces " + draft.Nodes() + "."
	}
	return "No effect on nodes; no node is replaced."
}
