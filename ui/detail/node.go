package detail

import (
	"slices"
	"strings"

	"pooldeck/model"
	"pooldeck/model/describe"
	"pooldeck/model/words"
	"pooldeck/model/workload"
	"pooldeck/ui/text"
	"pooldeck/ui/widget"
)

// nodeLines are one node's facts, conditions and pods.
func nodeLines(node model.Node, page page) []text.Line {
	title := text.Wrap(nodeState(node).Join(text.Space(columnGap)), text.Strong, node.Name, page.width)
	lines := slices.Concat(title, problemLines(node, cursorWidth, page.width), []text.Line{nil}, nodeFacts(node, page))
	switch {
	case node.Unregistered:
		return append(lines, nil, text.Of(text.Dim, "Kubernetes has no node for this machine."))
	case node.Kube == nil:
		return slices.Concat(lines, []text.Line{nil}, unknownUsageLines(page))
	}
	pods := node.Kube.Pods()
	return slices.Concat(lines,
		heading("Requested"), widget.Requests(describe.NodeRequests(node.Kube), page.width),
		heading(words.Plural(len(pods), "pod")), podTable(pods, page.width))
}

func nodeFacts(node model.Node, page page) []text.Line {
	const nameWidth = 9
	var lines []text.Line
	add := func(name, value string) {
		lines = append(lines, fact(name, nameWidth, text.Plain, value, page.width)...)
	}
	add("Zone", describe.NodeZone(node))
	add("Kubelet", describe.NodeVersion(node))
	add("Age", describe.NodeAge(node, page.shared.Now()))
	if node.Instance != nil {
		add("Machine", strings.TrimSpace(node.Instance.Status+"  "+node.Instance.Address))
	}
	if node.Kube != nil && len(node.Kube.Taints) > 0 {
		var taints []string
		for _, taint := range node.Kube.Taints {
			taints = append(taints, taint.String())
		}
		add("Taints", strings.Join(taints, ", "))
	}
	return lines
}

func podTable(pods []workload.NodePod, width int) []text.Line {
	const stateWidth, cpuWidth, memoryWidth, widestName = 12, 7, 7, 64
	if len(pods) == 0 {
		return nil
	}
	nameWidth := min(width-stateWidth-cpuWidth-memoryWidth, widestName)
	row := func(role text.Role, name, state, cpu, memory string) text.Line {
		return text.Of(role, name).Fit(nameWidth-1).Join(
			text.Space(1), text.Of(role, state).Fit(stateWidth), text.Of(role, cpu).Fit(cpuWidth), text.Of(role, memory))
	}
	lines := []text.Line{row(text.Dim, "POD", "STATE", "CPU", "MEMORY")}
	for _, pod := range pods {
		role := text.Plain
		if !pod.Ready {
			role = text.Warn
		}
		cpu, memory := describe.CPU.Format(pod.Requests.CPU), describe.Memory.Format(pod.Requests.Memory)
		lines = append(lines, row(role, pod.Owner.Namespace+"/"+pod.Name, pod.State, cpu, memory))
	}
	return lines
}
