package plan

import (
	"slices"
	"strings"

	"pooldeck/model/settings"
)

// DangerRule names a kind of harm, for scripts.
type DangerRule string

// The kinds of harm that the operator must type the pool's name to accept.
const (
	DangerDelete       DangerRule = "delete"
	DangerReplace      DangerRule = "replace-nodes"
	DangerShrink       DangerRule = "shrink"
	DangerGrow         DangerRule = "grow"
	DangerNoExecute    DangerRule = "no-execute-taint"
	DangerStaticPolicy DangerRule = "policy-in-place"
	DangerDeleteOld    DangerRule = "delete-old-nodes"
	DangerArchitecture DangerRule = "architecture"
	DangerDataLoss     DangerRule = "data-loss"
	DangerSecretLost   DangerRule = "secret-not-copied"
)

// Danger is one harm that a plan does, or may do.
type Danger struct {
	Rule    DangerRule `json:"rule"`
	Message string     `json:"message"`
}

// AddDanger records a danger, once.
func (p *Plan) AddDanger(rule DangerRule, message string) {
	danger := Danger{rule, message}
	if !slices.Contains(p.Dangers, danger) {
		p.Dangers = append(p.Dangers, danger)
	}
}

// markDangers adds those that follow from an edit's steps on every provider.
func (draft *Draft) markDangers() {
	hasNodes := draft.SizeAfter != settings.Counted(0)
	for i := range draft.Steps {
		step := &draft.Steps[i]
		if step.Effect == settings.Replaced && hasNodes {
			draft.AddDanger(DangerReplace, "this replaces its nodes")
		}
		if step.Effect != settings.NewNodesOnly && slices.ContainsFunc(step.Diff, draft.addsNoExecute) {
			draft.AddDanger(DangerNoExecute, "a NoExecute taint evicts pods that do not tolerate it")
			step.Impact += " Pods that do not tolerate the NoExecute taint are evicted, whatever their disruption budgets."
		}
		if step.Effect == settings.KubeletRestart && slices.ContainsFunc(step.Diff, draft.switchesStaticPolicy) {
			draft.AddDanger(DangerStaticPolicy, "this changes a CPU or memory policy in place")
		}
	}
}

// addsNoExecute reports whether a change gives nodes a taint that evicts pods.
func (draft *Draft) addsNoExecute(diff settings.Diff) bool {
	if !strings.HasPrefix(diff.Key, settings.KeyTaints+".") {
		return false
	}
	return slices.ContainsFunc(settings.SplitTaints(diff.New.Text), func(taint string) bool {
		isNew := draft.Resends(diff.Key) || !slices.Contains(settings.SplitTaints(diff.Old.Text), taint)
		return isNew && strings.HasSuffix(taint, ":"+settings.NoExecute)
	})
}

func (draft *Draft) switchesStaticPolicy(diff settings.Diff) bool {
	if diff.Key != settings.KubeletPrefix+"cpuManagerPolicy" && diff.Key != settings.KubeletPrefix+"memoryManagerPolicy" {
		return false
	}
	wasStatic := strings.EqualFold(diff.Old.Text, "static")
	isStatic := strings.EqualFold(diff.New.Text, "static")
	return draft.Resends(diff.Key) || wasStatic != isStatic
}
