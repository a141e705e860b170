package plan

import (
	"fmt"
	"slices"

	"pooldeck/model/words"
	"pooldeck/model/workload"
)

// PodLevel says how to draw a PodLine.
type PodLevel int

// The levels, in the order of their lines.
const (
	PodsHeadline PodLevel = iota
	PodsDanger
	PodsWarning
	PodsFine
	PodsUnchecked
)

// PodLine is one line about the pods. One that is about no single workload or budget has only a Reason.
type PodLine struct {
	Level PodLevel
	// Name is NAMESPACE/NAME, and Outcome is a word or two, such as "3 stranded".
	Name, Outcome, Reason string
}

// Lines are the pods as the front ends draw them: a headline, the worst first, what should fit, and what was not checked.
// There are none for a plan that touches no pod.
func (p Pods) Lines() []PodLine {
	var lines []PodLine
	if len(p.Workloads) > 0 {
		lines = append(lines, PodLine{Level: PodsHeadline, Reason: p.headline()})
	}
	fine := 0
	for _, v := range p.Workloads {
		if v.Outcome == workload.Moves && !v.LosesData && !v.HasCaveat {
			fine++
			continue
		}
		lines = append(lines, workloadLine(v))
	}
	if p.Shortfall != "" {
		lines = append(lines, PodLine{Level: PodsDanger, Reason: p.Shortfall})
	}
	for _, v := range p.Budgets {
		if v.Outcome != workload.Ignored || v.Broken {
			lines = append(lines, budgetLine(v))
		}
	}
	if closing := p.closing(fine); closing != "" {
		lines = append(lines, PodLine{Level: PodsFine, Reason: closing})
	}
	if p.Readmitted {
		lines = append(lines, PodLine{Level: PodsFine, Reason: "every pod should still fit its node after the restart"})
	}
	for _, text := range p.Unchecked {
		prefix := "not checked: "
		if !p.Checked {
			prefix = "pods not checked: "
		}
		lines = append(lines, PodLine{Level: PodsUnchecked, Reason: prefix + text})
	}
	slices.SortStableFunc(lines, func(a, b PodLine) int { return int(a.Level - b.Level) })
	return lines
}

func (p Pods) headline() string {
	workloads := words.Plural(len(p.Workloads), "workload")
	switch {
	case p.Most == 0:
		return workloads + " may be disturbed"
	case p.Fewest == 0:
		return fmt.Sprintf("up to %s, among %s, may lose a node", words.Plural(p.Most, "pod"), workloads)
	case p.Fewest < p.Most:
		return fmt.Sprintf("%d to %d pods, among %s, lose their node", p.Fewest, p.Most, workloads)
	case p.Most == 1:
		return "1 pod in " + workloads + " loses its node"
	}
	return fmt.Sprintf("%d pods in %s lose their node", p.Most, workloads)
}

func workloadLine(v workload.Verdict) PodLine {
	line := PodLine{Level: PodsWarning, Name: v.String(), Reason: v.Reason}
	word := string(v.Outcome)
	switch v.Outcome {
	case workload.Stranded, workload.Lost:
		line.Level = PodsDanger
	case workload.AtRisk:
		word = "at risk"
	case workload.Waits, workload.Moves, workload.Stops:
		if v.Affected != 1 {
			word = word[:len(word)-1] // "2 wait"
		}
	}
	line.Outcome = fmt.Sprintf("%d %s", v.Affected, word)
	return line
}

func budgetLine(v workload.BudgetVerdict) PodLine {
	line := PodLine{Level: PodsWarning, Name: v.Namespace + "/" + v.Name, Outcome: "budget " + string(v.Outcome), Reason: v.Reason}
	if v.Outcome == workload.Blocks {
		line.Level = PodsDanger
	}
	return line
}

// closing counts the workloads that need no line of their own, and says how full the pools become.
func (p Pods) closing(fine int) string {
	load := ""
	if pools := p.Load.Pools; len(pools) > 0 {
		verb := "go"
		if len(pools) == 1 && pools[0] != workload.OtherNodes {
			verb = "goes"
		}
		load = fmt.Sprintf("%s %s to %d%% CPU, %d%% memory", words.All(pools), verb, p.Load.CPU, p.Load.Memory)
	}
	count := fmt.Sprintf("%d more should fit", fine)
	switch {
	case fine == 0:
		return load
	case fine == len(p.Workloads):
		count = "all should fit"
	}
	if load == "" {
		return count
	}
	return count + "; " + load
}
