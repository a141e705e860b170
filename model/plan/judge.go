package plan

import (
	"fmt"
	"slices"

	"pooldeck/model"
	"pooldeck/model/diagnostic"
	"pooldeck/model/settings"
)

// Finish judges the drafted values and returns the plan.
func (draft *Draft) Finish() *Plan {
	draft.PoolAfter = draft.Outcome()
	if draft.Kind == model.EditKind {
		draft.Diff = draft.Diffs("")
	}
	if draft.Kind == model.CreateKind || len(draft.Diff) > 0 {
		draft.judgeKubelet()
	}
	size := settings.AnnotationBytes(draft.Values)
	annotationsGrow := size > settings.AnnotationBytes(draft.Pool.Settings)
	if annotationsGrow && size > settings.AnnotationBudget {
		draft.Refuse(settings.KeyAnnotations,
			"annotations would total %d bytes, over Kubernetes' limit of 256 KiB; shorten or remove some", size)
	}
	if draft.Refused() {
		draft.Steps = nil
		draft.Dangers = nil
		return draft.Plan
	}
	if draft.Kind == model.EditKind {
		draft.markDangers()
		draft.judgeArchitecture()
	}
	changesSettings := draft.Kind != model.SteerKind && draft.Kind != model.RepairKind && !draft.Kind.IsOnlyKubernetes()
	if tool := draft.Pool.Parent.ManagedBy; tool != "" && len(draft.Steps) > 0 && changesSettings {
		draft.Add(diagnostic.Warning, "",
			"%s made this cluster and may manage this pool; its next run may undo the change", tool)
	}
	return draft.Plan
}

// judgeKubelet reports what the change brings on. Faults that the pool already has block nothing.
func (draft *Draft) judgeKubelet() {
	before, after := draft.Pool.Node(), draft.Outcome().Node()
	draft.After = after.Allocation()
	isNewPool := draft.Kind == model.CreateKind
	touched := draft.ChangedUnder(settings.KubeletPrefix)
	var existing, findings []diagnostic.Finding
	if !isNewPool {
		draft.Before = before.Allocation()
		existing = before.Check()
	}
	if touched && !isNewPool {
		findings = after.CheckEdit(before.Settings)
	} else {
		findings = after.Check()
	}
	for _, finding := range findings {
		key, severity := settings.KubeletPrefix+finding.Key, finding.Severity
		old := slices.ContainsFunc(existing, func(known diagnostic.Finding) bool {
			return known.Rule == finding.Rule && known.Message == finding.Message
		})
		switch {
		case !old || draft.Changed(key):
			draft.Add(severity, key, "%s", finding.Message)
		case touched && severity == diagnostic.Refused:
			draft.Add(diagnostic.Warning, key, "already so before this edit: %s", finding.Message)
		}
	}
}

// judgeArchitecture marks a move between x86 and Arm: an image that was built for one does not start on the other.
func (draft *Draft) judgeArchitecture() {
	if draft.Pool.Schema.Machines == nil || !draft.Changed(settings.KeyMachineType) {
		return
	}
	before, after := draft.Pool.Architecture(), draft.PoolAfter.Architecture()
	switch {
	case before == "" || after == "":
		draft.Add(diagnostic.Unchecked, settings.KeyMachineType, "cannot tell whether the CPU architecture changes")
	case before != after:
		draft.AddDanger(DangerArchitecture, fmt.Sprintf("this changes the architecture from %s to %s, "+
			"where images that were built only for %s do not start", before, after, before))
	}
}
