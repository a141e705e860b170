package plan

import (
	"fmt"
	"slices"
	"strings"

	"pooldeck/model"
	"pooldeck/model/diagnostic"
	"pooldeck/model/safetext"
	"pooldeck/model/settings"
	"pooldeck/model/words"
	"pooldeck/model/workload"
)

// DangerNoDrain is for nodes that go, or are made anew, with their pods still on them.
const DangerNoDrain DangerRule = "no-drain"

// NameNodes names a few nodes in a sentence, and counts many.
func NameNodes(names []string) string {
	const mostNamed = 3
	if len(names) > mostNamed {
		return words.Plural(len(names), "node")
	}
	return safetext.Clean(words.All(names))
}

func nodeStep(action model.WriteKind, names []string, impact string, request Request) Step {
	return Step{
		ID: string(action), Title: string(action) + " " + NameNodes(names), Action: action, Nodes: names,
		Effect: settings.InPlace, Impact: impact, Request: request,
	}
}

// cordonRequest stands for one request for each node.
func cordonRequest(names []string, unschedulable bool) Request {
	name := strings.Join(names, ",")
	if len(names) > 1 {
		name = "{" + name + "}"
	}
	body := fmt.Sprintf(`{"spec":{"unschedulable":%t}}`, unschedulable)
	return Request{Method: "PATCH", Path: "/api/v1/nodes/" + name, Body: body}
}

// CordonStep keeps new pods off nodes.
func CordonStep(names []string) Step {
	impact := "Cordons " + NameNodes(names) + ": no new pod starts there."
	return nodeStep(model.CordonKind, names, impact, cordonRequest(names, true))
}

// UncordonStep lets pods onto nodes again.
func UncordonStep(names []string) Step {
	impact := "Uncordons " + NameNodes(names) + ": pods can start there again."
	return nodeStep(model.UncordonKind, names, impact, cordonRequest(names, false))
}

// DrainStep empties nodes that are cordoned, one after the other.
func DrainStep(names []string) Step {
	pace := ""
	if len(names) > 1 {
		pace = ", one at a time"
	}
	impact := "Drains " + NameNodes(names) + pace + ": evicts all but DaemonSet and static pods, as budgets allow."
	return nodeStep(model.DrainKind, names, impact, Request{
		Method: "POST",
		Path:   "/api/v1/namespaces/NAMESPACE/pods/POD/eviction",
		Body:   `{"apiVersion":"policy/v1","kind":"Eviction"}`,
	})
}

// MachineStep is a cloud's call that repairs or removes machines.
func MachineStep(action model.WriteKind, nodes []model.Node, effect settings.Effect, request Request) Step {
	step := nodeStep(action, NamesOf(nodes), "", request)
	step.Effect = effect
	return step
}

// UncordonAfterRepair adds that step for a node, if the plan replaces its machine.
func (p *Plan) UncordonAfterRepair(node string) {
	i := slices.IndexFunc(p.Steps, func(step Step) bool {
		return step.Action == model.RepairKind && step.Effect == settings.Replaced && slices.Contains(step.Nodes, node)
	})
	if i >= 0 {
		p.Steps = slices.Insert(p.Steps, i+1, UncordonStep([]string{node}))
	}
}

// NamesOf lists the names of nodes.
func NamesOf(nodes []model.Node) []string {
	names := make([]string, len(nodes))
	for i, node := range nodes {
		names[i] = node.Name
	}
	return names
}

// Shrinks records that the pool loses so many nodes, and so much of its size.
func (draft *Draft) Shrinks(nodes int) {
	size := draft.Pool.Size()
	if !size.Known {
		draft.AddDanger(DangerShrink, unknownShrink)
		draft.Empties = true // a policy against that must not be got round by a count that cannot be read
		return
	}
	left := max(size.N-nodes, 0)
	draft.SizeAfter = settings.Counted(left)
	draft.Empties = left == 0
	draft.Shrink(size.N, left)
	draft.Derive(settings.KeySize, settings.Number(left), "")
	draft.Diff = []settings.Diff{{Key: settings.KeySize, Old: settings.Number(size.N), New: settings.Number(left)}}
	if draft.Pool.Autoscaled() {
		draft.Add(diagnostic.Warning, settings.KeySize, "the pool is autoscaled, so it may grow again; its minimum is %s",
			draft.Pool.Settings.Get(settings.KeyMin))
	}
}

func (p *Plan) nodesTitle() string {
	verb := strings.ToUpper(string(p.Kind[:1])) + string(p.Kind[1:])
	if len(p.NodeNames) == 0 {
		return verb + " nodes of " + p.Pool.String()
	}
	return verb + " " + NameNodes(p.NodeNames) + " of " + p.Pool.String()
}

// NeedsPodsToPlan reports whether the plan was drafted from the cluster, so that its pods are known at once.
func (p *Plan) NeedsPodsToPlan() bool { return p.Kind.IsOnNodes() || p.Migration != nil }

// IsOnlyKubernetes reports whether the plan has steps, and none of them is a call to the cloud.
func (p *Plan) IsOnlyKubernetes() bool {
	return len(p.Steps) > 0 && !slices.ContainsFunc(p.Steps, func(step Step) bool { return !step.Action.IsOnlyKubernetes() })
}

func (s Step) takesPodsOff() bool {
	return s.Action == model.DrainKind || s.Action == model.RepairKind || s.Action == model.RemoveKind
}

// nodesChange is podChange for a plan whose nodes pooldeck drains itself.
func (p *Plan) nodesChange(nodes []*workload.Node) workload.Change {
	after := nodePool(p.after())
	change := workload.Change{Pool: p.Pool.Place.Pool, After: &after}
	drain := workload.Drain{AtOnce: 1, StopsWhenBlocked: true}
	switch {
	case p.MovesPool():
		after.Autoscaled = false
		for _, node := range nodes {
			change.Remove = append(change.Remove, node.Name)
		}
	case p.Kind == model.RepairKind:
		change.Only = p.NodeNames
		change.Replace = p.Effect() == settings.Replaced
		change.RestartsKubelet = !change.Replace
		change.Replacement = drain
	case p.Kind == model.DrainKind:
		// The nodes stay, and count towards the autoscaler's maximum.
		after.Max = max(after.Max-len(p.NodeNames), 0)
		change.Remove = p.NodeNames
		drain.LeavesNodes = true
	default:
		change.Remove = p.NodeNames
	}
	change.Removal = drain
	return change
}

// judgeOwnDrain adds what follows from the prediction where pooldeck evicts the pods itself.
func (p *Plan) judgeOwnDrain() {
	const mostNamed = 3
	if !p.Drains() && !p.MovesPool() {
		return
	}
	var withData, alone []string
	for _, verdict := range p.Pods.Workloads {
		if verdict.LosesData && !verdict.LosesVolume {
			withData = append(withData, verdict.String())
		}
		if verdict.IsOnlyPod && verdict.KeepsReplicas() {
			alone = append(alone, verdict.String())
		}
	}
	if len(withData) > 0 {
		p.AddDanger(DangerDataLoss, "the local data of "+words.FirstFew(withData, mostNamed)+" is lost")
	}
	if len(alone) > 0 {
		p.Add(diagnostic.Warning, "", "%s: one replica, so down until its replacement is Ready",
			words.FirstFew(alone, mostNamed))
	}
	if p.MovesPool() {
		p.refuseLosses()
		p.warnOfUnusedTarget()
	}
}
