package detail

import (
	"fmt"
	"slices"

	"pooldeck/keymap"
	"pooldeck/model/describe"
	"pooldeck/model/words"
	"pooldeck/model/workload"
	"pooldeck/ui/text"
	"pooldeck/ui/widget"
)

type workloadsTab struct{}

func (workloadsTab) title() string { return "Workloads" }

func (workloadsTab) isList() bool { return true }

func (workloadsTab) lines(page page) []text.Line {
	usage, _ := page.pool.Usage()
	if usage == nil {
		return unknownUsageLines(page)
	}
	lines := widget.Requests(describe.Requests(usage), page.width)
	for _, stuck := range usage.Pending {
		message := fmt.Sprintf("%s has %s Pending: %s", stuck.Ref, words.Plural(stuck.Pods, "pod"), stuck.Reason)
		lines = append(lines, text.Wrap(text.Of(text.Bad, "✖ "), text.Bad, message, page.width)...)
	}
	for _, hold := range usage.Blocking {
		message := fmt.Sprintf("Budget %s/%s would block a drain: %s", hold.Namespace, hold.Budget, hold.Reason)
		lines = append(lines, widget.Warning(message, page.width)...)
	}
	if why := page.pool.ClusterUsage.BudgetsUnread; why != "" {
		lines = append(lines, text.Wrap(text.Of(text.Warn, "? "), text.Warn, "Budgets are unknown: "+why, page.width)...)
	}
	if len(usage.Workloads) == 0 {
		return append(lines, text.Of(text.Dim, "No pod runs on this pool."))
	}
	return slices.Concat(lines, []text.Line{nil}, workloadTable(usage.Workloads, page))
}

// unknownUsageLines say that the cluster is being read, or why it cannot be.
func unknownUsageLines(page page) []text.Line {
	_, why := page.pool.Usage()
	if why == "" {
		return []text.Line{text.Of(text.Dim, "Reading the cluster…")}
	}
	lines := text.Wrap(nil, text.Dim, "Pods not checked: "+why+".", page.width)
	if page.pool.ClusterUsage.CanIssue {
		offer := page.shared.Key(keymap.IssueCredential) + " asks " + page.pool.Schema.Title + " for a temporary credential."
		lines = append(lines, text.Wrap(nil, text.Accent, offer, page.width)...)
	}
	return lines
}

// workloadTable leaves the kind out where the pane is narrow.
func workloadTable(residents []workload.Resident, page page) []text.Line {
	const podsWidth, cpuWidth, memoryWidth, budgetWidth, narrowestWithKind = 8, 7, 8, 9, 72
	kindWidth := 0
	if page.width >= narrowestWithKind {
		kindWidth = 13
	}
	longestName := len("WORKLOAD")
	for _, resident := range residents {
		longestName = max(longestName, text.Width(resident.String()))
	}
	nameWidth := min(page.width-kindWidth-podsWidth-cpuWidth-memoryWidth-budgetWidth, longestName+2)
	row := func(role text.Role, name, kind, pods, cpu, memory string, budget text.Line) text.Line {
		return text.Of(role, name).Fit(nameWidth-1).Join(
			text.Space(1), text.Of(text.Dim, kind).Fit(kindWidth), text.Of(role, pods).Fit(podsWidth),
			text.Of(role, cpu).Fit(cpuWidth), text.Of(role, memory).Fit(memoryWidth), budget)
	}
	lines := []text.Line{row(text.Dim, "WORKLOAD", "KIND", "PODS", "CPU", "MEMORY", text.Of(text.Dim, "BUDGET"))}
	for _, resident := range residents {
		if !page.shows(resident.String(), resident.Kind) {
			continue
		}
		pods := fmt.Sprint(resident.Pods)
		if resident.AllPods > resident.Pods {
			pods += fmt.Sprintf("/%d", resident.AllPods)
		}
		cpu, memory := describe.CPU.Format(resident.Requests.CPU), describe.Memory.Format(resident.Requests.Memory)
		name := resident.String()
		// An open pool shows every name whole, on a line of its own if need be.
		if !page.brief && text.Width(name) >= nameWidth {
			lines = append(lines, text.Wrap(nil, text.Plain, name, page.width)...)
			name = ""
		}
		lines = append(lines, row(text.Plain, name, resident.Kind, pods, cpu, memory, budgetCell(resident, page)))
	}
	return lines
}

func budgetCell(resident workload.Resident, page page) text.Line {
	switch {
	case page.pool.ClusterUsage.BudgetsUnread != "":
		return text.Of(text.Dim, "?")
	case resident.Budget == "":
		return text.Of(text.Dim, "-")
	case resident.Allowed == 0:
		return text.Of(text.Warn, "allows 0")
	}
	return text.Of(text.Plain, fmt.Sprintf("allows %d", resident.Allowed))
}
