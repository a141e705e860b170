package plan

import (
	"fmt"
	"slices"

	"pooldeck/model"
	"pooldeck/model/diagnostic"
	"pooldeck/model/settings"
)

// Finish judges the drafted values and returns the plan.
func (d *Draft) Finish() *Plan {
	d.PoolAfter = d.Outcome()
	if d.Kind == model.EditKind {
		d.Diff = d.Diffs("")
	}
	if d.Kind == model.CreateKind || len(d.Diff) > 0 {
		d.judgeKubelet()
	}
	if size := settings.AnnotationBytes(d.Values); size > settings.AnnotationBudget && size > settings.AnnotationBytes(d.Pool.Settings) {
		d.Refuse(settings.KeyAnnotations, "annotations would total %d bytes, over Kubernetes' limit of 256 KiB; shorten or remove some", size)
	}
	if d.Refused() {
		d.Steps, d.Dangers = nil, nil
		return d.Plan
	}
	if d.Kind == model.EditKind {
		d.markDangers()
		d.judgeArchitecture()
	}
	if tool := d.Pool.Parent.ManagedBy; tool != "" && len(d.Steps) > 0 && d.Kind != model.SteerKind {
		d.Add(diagnostic.Warning, "", "%s made this cluster and may manage this pool; its next run may undo the change", tool)
	}
	return d.Plan
}

// judgeKubelet reports what the change brings on. Faults that the pool already has block nothing.
func (d *Draft) judgeKubelet() {
	before, after := d.Pool.Node(), d.Outcome().Node()
	d.After = after.Allocation()
	var existing, findings []diagnostic.Finding
	touched := d.ChangedUnder(settings.KubeletPrefix)
	switch {
	case d.Kind == model.CreateKind:
		findings = after.Check()
	case touched:
		d.Before, existing, findings = before.Allocation(), before.Check(), after.CheckEdit(before.Settings)
	default:
		d.Before, existing, findings = before.Allocation(), before.Check(), after.Check()
	}
	for _, finding := range findings {
		key, severity := settings.KubeletPrefix+finding.Key, finding.Severity
		old := slices.ContainsFunc(existing, func(known diagnostic.Finding) bool {
			return known.Rule == finding.Rule && known.Message == finding.Message
		})
		switch {
		case !old || d.Changed(key):
			d.Add(severity, key, "%s", finding.Message)
		case touched && severity == diagnostic.Refused:
			d.Add(diagnostic.Warning, key, "already so before this edit: %s", finding.Message)
		}
	}
}

// judgeArchitecture marks a move between x86 and Arm: an image that was built for one does not start on the other.
func (d *Draft) judgeArchitecture() {
	if d.Pool.Schema.Machines == nil || !d.Changed(settings.KeyMachineType) {
		return
	}
	before, after := d.Pool.Architecture(), d.PoolAfter.Architecture()
	switch {
	case before == "" || after == "":
		d.Add(diagnostic.Unchecked, settings.KeyMachineType, "cannot tell whether the CPU architecture changes")
	case before != after:
		d.AddDanger(DangerArchitecture, fmt.Sprintf("this changes the architecture from %s to %s, "+
			"where images that were built only for %s do not start", before, after, before))
	}
}

// Delete adds the one step of a delete. How says in what way the provider removes the nodes.
func (d *Draft) Delete(how string, request Request, trial *Request) {
	d.AddDanger(DangerDelete, "this deletes the pool")
	d.Empties = true
	d.Steps = append(d.Steps, Step{ID: "delete", Title: "delete", Effect: settings.Resized, Impact: "Removes " + d.Nodes() + ". " + how, Request: request, Trial: trial})
	d.SizeAfter = settings.Counted(0)
}
