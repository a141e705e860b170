package plan

import (
	"fmt"
	"slices"

	"pooldeck/model"
	"pooldeck/model/diagnostic"
	"pooldeck/model/safetext"
	"pooldeck/model/settings"
	"pooldeck/model/words"
	"pooldeck/model/workload"
)

// The kinds of harm to pods.
const (
	DangerStranded     DangerRule = "stranded-pods"
	DangerLost         DangerRule = "lost-pods"
	DangerNoRoom       DangerRule = "no-room"
	DangerBudgetBlocks DangerRule = "budget-blocks"
	DangerBudgetBroken DangerRule = "budget-broken"
	DangerLocalVolume  DangerRule = "local-volume-lost"
)

// Pods is what a plan does to the pods on its pool. Its text is safe to show.
type Pods struct {
	Checked bool
	// Unchecked says what could not be judged, and why.
	Unchecked []string
	// LacksAList is set when budgets, volumes or namespaces could not be read, so that a danger may be hidden.
	LacksAList bool
	// CanIssue is set when a temporary credential from the cloud could get the pods checked.
	CanIssue bool
	// Workloads and Budgets are those that the plan disturbs, the worst first.
	Workloads []workload.Verdict
	Budgets   []workload.BudgetVerdict
	// Fewest and Most are how many pods leave their node. They differ when the provider picks the nodes.
	Fewest, Most int
	// Shortfall is set when the pods certainly ask for more room than is left.
	Shortfall string
	Load      workload.Load
	// Readmitted is set when kubelets restart, and are expected to admit every pod again.
	Readmitted bool
}

// FullyRead reports whether the prediction had all that it reads from a cluster.
func (p Pods) FullyRead() bool { return p.Checked && !p.LacksAList }

// PredictPods fills in each plan's Pods, and adds the dangers and warnings that follow.
// Pools are all those of the cluster as they are now. The plans are all that would change it, and are judged together.
func PredictPods(cluster *workload.Cluster, pools []*model.Pool, plans []*Plan) {
	if len(plans) == 0 {
		return
	}
	poolLabel := plans[0].Pool.Schema.PoolLabel
	pools = slices.Clone(pools)
	var changes []workload.Change
	var judged []*Plan
	for _, plan := range plans {
		plan.Pods = Pods{Checked: true}
		changesNodes := plan.DisturbsPods() || plan.Kind == model.EditKind && len(plan.Steps) > 0
		if !changesNodes {
			continue
		}
		nodes := cluster.NodesOf(poolLabel, plan.Pool.Place.Pool)
		change := plan.podChange(nodes)
		if why := plan.whyNotJudged(nodes, change); why != "" && plan.DisturbsPods() {
			plan.Pods = Pods{Unchecked: []string{safetext.Clean(why)}}
		}
		// The change was worked out from the plan's own reading of its pool.
		pools = slices.DeleteFunc(pools, func(pool *model.Pool) bool { return pool.Place.Pool == change.Pool })
		pools = append(pools, plan.Pool)
		changes = append(changes, change)
		judged = append(judged, plan)
	}
	if !slices.ContainsFunc(judged, (*Plan).DisturbsPods) {
		return
	}
	slices.SortFunc(pools, model.ComparePools)
	described := NodePools(pools)
	if judged[0].MovesPool() {
		described, changes = judged[0].Migration.withNewNodes(cluster, described, changes)
	}
	for i, prediction := range workload.Predict(cluster, poolLabel, described, changes)[:len(judged)] {
		if plan := judged[i]; plan.Pods.Checked && plan.DisturbsPods() {
			if open := plan.unseenNodes(len(cluster.NodesOf(poolLabel, plan.Pool.Place.Pool))); open != "" {
				prediction.Unchecked = append(prediction.Unchecked, open)
			}
			plan.takePrediction(prediction)
			plan.markPodDangers()
			plan.judgeOwnDrain()
		}
	}
}

// whyNotJudged is "" when it is known which nodes the plan is about.
func (p *Plan) whyNotJudged(nodes []*workload.Node, change workload.Change) string {
	pool := p.Pool
	isEmpty := pool.Size() == settings.Counted(0) && pool.Nodes.N == 0
	switch {
	case len(nodes) == 0 && !isEmpty:
		return fmt.Sprintf("no node has the label %s=%s, so the pool's pods are unknown", pool.Schema.PoolLabel, pool.Place.Pool)
	case p.Kind == model.SteerKind && !change.Replace && len(change.Remove) == 0:
		return "no node of the pool is cordoned, so it is unknown which are the old ones"
	}
	return ""
}

func (p *Plan) takePrediction(prediction workload.Prediction) {
	pods := Pods{
		Checked: true, Fewest: prediction.FewestPods, Most: prediction.MostPods, Workloads: prediction.Workloads,
		Budgets: prediction.Budgets, Shortfall: safetext.Clean(prediction.Shortfall), Load: prediction.Load,
	}
	for i := range pods.Workloads {
		v := &pods.Workloads[i]
		cleanAll(&v.Namespace, &v.Kind, &v.Name, &v.Reason)
	}
	for i := range pods.Budgets {
		v := &pods.Budgets[i]
		cleanAll(&v.Namespace, &v.Name, &v.Reason)
	}
	for _, text := range prediction.Unchecked {
		pods.Unchecked = append(pods.Unchecked, safetext.Clean(text))
	}
	if p.Kind == model.SteerKind && p.Effect() == settings.Replaced && pods.Most > 0 {
		pods.Unchecked = append(pods.Unchecked,
			"which nodes are rolled back, and to what: all were taken to be replaced by ones like them")
	}
	isUndisturbed := len(pods.Workloads) == 0 && len(pods.Unchecked) == 0 && len(prediction.Warnings) == 0
	pods.Readmitted = p.Effect() == settings.KubeletRestart && isUndisturbed
	for _, warning := range prediction.Warnings {
		p.Add(diagnostic.Warning, "", "%s", safetext.Clean(warning))
	}
	p.Pods = pods
}

func cleanAll(texts ...*string) {
	for _, text := range texts {
		*text = safetext.Clean(*text)
	}
}

func (p *Plan) markPodDangers() {
	const mostNamed = 3
	names := map[DangerRule][]string{}
	for _, v := range p.Pods.Workloads {
		switch v.Outcome {
		case workload.Stranded:
			names[DangerStranded] = append(names[DangerStranded], v.String())
		case workload.Lost:
			names[DangerLost] = append(names[DangerLost], v.String())
		}
		if v.LosesVolume {
			names[DangerLocalVolume] = append(names[DangerLocalVolume], v.String())
		}
	}
	for _, v := range p.Pods.Budgets {
		switch {
		case v.Outcome == workload.Blocks:
			names[DangerBudgetBlocks] = append(names[DangerBudgetBlocks], v.Namespace+"/"+v.Name)
		case v.Broken:
			names[DangerBudgetBroken] = append(names[DangerBudgetBroken], v.Namespace+"/"+v.Name)
		}
	}
	mark := func(rule DangerRule, format string) {
		if len(names[rule]) > 0 {
			p.AddDanger(rule, fmt.Sprintf(format, words.FirstFew(names[rule], mostNamed)))
		}
	}
	mark(DangerStranded, "this leaves pods of %s without a node")
	mark(DangerLost, "this ends %s, which no controller brings back")
	if p.Pods.Shortfall != "" {
		p.AddDanger(DangerNoRoom, p.Pods.Shortfall)
	}
	mark(DangerBudgetBlocks, "the drain is blocked by the disruption budget %s")
	mark(DangerBudgetBroken, "this breaks the disruption budget %s")
	mark(DangerLocalVolume, "the local volumes of %s are lost with their nodes")
}
