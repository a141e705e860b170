//go:build !race

package workload_test

import (
	"flag"
	"fmt"
	"net/http"
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"pooldeck/model/workload"
)

var (
	seeds     = flag.Int("seeds", 200, "how many random clusters the real scheduler judges")
	firstSeed = flag.Int("first-seed", 1, "the seed of the first")
)

// TestRealSchedulerAgrees predicts a change to each of many random clusters, carries it out, and compares.
func TestRealSchedulerAgrees(t *testing.T) {
	// The scheduler looks at every node of a control plane for every pod, so each takes only so many clusters.
	const perControlPlane = 100
	score := &score{outcomes: map[workload.Outcome]int{}}
	for first := 0; first < *seeds; first += perControlPlane {
		t.Run(fmt.Sprint("from-seed-", *firstSeed+first), func(t *testing.T) {
			var scenarios []*scenario
			for i := first; i < min(first+perControlPlane, *seeds); i++ {
				scenarios = append(scenarios, newScenario(*firstSeed+i))
			}
			playOut(newStage(t, scenarios), score)
		})
	}
	if score.clusters == 0 {
		t.Skip("no cluster was judged")
	}
	t.Logf("%d clusters, %d nodes, %d pods; verdicts: %v", score.clusters, score.nodes, score.pods, score.outcomes)
	t.Logf("wrongly stranded: %d; Pending but reported as moving or left out: %d; still Pending after waiting: %d",
		score.wronglyStranded, score.missed, score.waitedInVain)
	t.Logf("at risk where the nodes are known: %d of %d; of all %d at risk, %d were left Pending or lost",
		score.knownAtRisk, score.known, score.outcomes[workload.AtRisk], score.risksComeTrue)
	t.Logf("certain shortfalls: %d", score.shortfalls)
	if score.knownAtRisk*5 > score.known {
		t.Error("more than one verdict in five is at-risk where the nodes that go are known")
	}
}

type score struct {
	clusters, nodes, pods                 int
	outcomes                              map[workload.Outcome]int
	wronglyStranded, missed, waitedInVain int
	known, knownAtRisk                    int
	risksComeTrue, shortfalls             int
}

func playOut(stage *stage, score *score) {
	stage.each(stage.createNodes)
	stage.each(stage.createApps)
	stage.settle()
	stage.each(stage.dropPending)
	stage.settle()
	before := stage.pods
	stage.each(stage.predict)

	stage.each(stage.prepareChange)
	stage.settle()
	stage.each(stage.carryOut)
	stage.settle()
	after := stage.pods

	stage.each(stage.autoscale)
	stage.settle()
	for _, s := range stage.scenarios {
		score.compare(stage.t, s, before[s.name], after[s.name], stage.pods[s.name])
	}
}

func (st *stage) predict(s *scenario) error {
	cluster := workload.NewCluster()
	var pools []workload.Pool
	for _, pool := range s.pools {
		pools = append(pools, pool.Pool)
		for _, node := range pool.nodes {
			cluster.AddNode(node)
		}
	}
	for _, pod := range st.pods[s.name] {
		cluster.AddPod(pod)
	}
	for _, app := range s.apps {
		if app.volume != nil {
			cluster.AddVolume(app.volume)
			cluster.AddClaim(app.claim)
		}
	}
	s.prediction = workload.Predict(cluster, poolLabel, pools, []workload.Change{s.change})[0]
	return nil
}

// prepareChange cordons the nodes that go, and brings those that come.
func (st *stage) prepareChange(s *scenario) error {
	var calls []call
	for _, name := range s.going {
		calls = append(calls, call{http.MethodPatch, nodesPath + "/" + name, `{"spec":{"unschedulable":true}}`})
	}
	for _, node := range s.coming {
		calls = append(calls, call{http.MethodPost, nodesPath, node})
	}
	return st.send(calls)
}

func (st *stage) carryOut(s *scenario) error {
	var calls []call
	for _, node := range s.pools[0].nodes {
		switch s.kind {
		case "taint":
			var tainted corev1.Node
			dress(&tainted, s.change.After.Taints)
			calls = append(calls, call{http.MethodPatch, nodesPath + "/" + node.Name, map[string]any{"spec": tainted.Spec}})
		case "label":
			calls = append(calls, call{http.MethodPatch, nodesPath + "/" + node.Name, `{"metadata":{"labels":{"tier":null}}}`})
		}
	}
	for _, name := range s.going {
		for _, pod := range st.pods[s.name] {
			if pod.Spec.NodeName == name && !isDaemon(pod) {
				calls = append(calls, call{http.MethodDelete, podPath(pod), nil})
			}
		}
		calls = append(calls, call{http.MethodDelete, nodesPath + "/" + name, nil})
	}
	// Half of the changes drain node by node, and the rest take everything in any order.
	if len(s.going) > 0 && s.oneIn(2) {
		s.random.Shuffle(len(calls), func(i, j int) { calls[i], calls[j] = calls[j], calls[i] })
	}
	st.markGone(s)
	return st.send(calls)
}

// autoscale gives a cluster that has Pending pods every node that an autoscaler may add.
func (st *stage) autoscale(s *scenario) error {
	var calls []call
	for _, pool := range s.pools {
		for size := pool.Size; size < pool.Max && len(pendingApps(st.pods[s.name])) > 0; size++ {
			calls = append(calls, call{http.MethodPost, nodesPath, s.newNode(pool, pool.Zones[0])})
		}
	}
	return st.send(calls)
}

func pendingApps(pods []*corev1.Pod) map[string]int {
	apps := map[string]int{}
	for _, pod := range pods {
		if pod.Spec.NodeName == "" {
			apps[pod.Labels["app"]]++
		}
	}
	return apps
}

func (sc *score) compare(t *testing.T, s *scenario, before, after, grown []*corev1.Pod) {
	sc.clusters++
	sc.pods += len(before)
	for _, pool := range s.pools {
		sc.nodes += pool.Size
	}
	pendingBefore, pending, stillPending := pendingApps(before), pendingApps(after), pendingApps(grown)
	fail := func(name, what string) {
		t.Errorf("%s (%s): %s %s\n%s", s.name, s.kind, name, what, describe(s, before, after))
	}
	verdicts := map[string]workload.Verdict{}
	for _, v := range s.prediction.Workloads {
		verdicts[v.Name] = v
		sc.outcomes[v.Outcome]++
		if !s.isDrawn {
			sc.known++
		}
		if !s.isDrawn && v.Outcome == workload.AtRisk {
			sc.knownAtRisk++
		}
	}
	for _, app := range s.apps {
		name := app.pod.Name
		v, isListed := verdicts[name]
		isGone := app.kind == "Pod" && hasApp(before, name) && !hasApp(after, name)
		suffers := pending[name] > pendingBefore[name] || isListed && pending[name] > 0 || isGone
		switch {
		case v.Outcome == workload.Stranded && stillPending[name] < v.Affected:
			sc.wronglyStranded++
			fail(name, fmt.Sprintf("has %d Pending, fewer than were called stranded", stillPending[name]))
		case v.Outcome == workload.Lost && !isGone:
			fail(name, "was called lost, and is there")
		case suffers && (!isListed || v.Outcome == workload.Moves):
			sc.missed++
			fail(name, "is Pending or lost, and was not warned of")
		case v.Outcome == workload.Waits && stillPending[name] > 0:
			sc.waitedInVain++
		case v.Outcome == workload.AtRisk && suffers:
			sc.risksComeTrue++
		}
	}
	if s.prediction.Shortfall != "" {
		sc.shortfalls++
		if len(stillPending) == 0 {
			fail("the cluster", "has room for all, against a certain shortfall")
		}
	}
}

func hasApp(pods []*corev1.Pod, name string) bool {
	return slices.ContainsFunc(pods, func(pod *corev1.Pod) bool { return pod.Labels["app"] == name })
}

func describe(s *scenario, before, after []*corev1.Pod) string {
	text := fmt.Sprintf("going: %v\n", s.going)
	for _, pool := range s.pools {
		text += fmt.Sprintf("%s: %d of %dm, %dMi, %d pods in %v; %v %v; at most %d\n",
			pool.ID, pool.Size, pool.millis, pool.mebibytes, pool.pods, pool.Zones, pool.Labels, pool.Taints, pool.Max)
	}
	for _, v := range s.prediction.Workloads {
		text += fmt.Sprintf("%s %s: %s\n", v.Name, v.Outcome, v.Reason)
	}
	for _, pods := range [][]*corev1.Pod{before, after} {
		text += "--\n"
		for _, pod := range pods {
			requests := pod.Spec.Containers[0].Resources.Requests
			text += fmt.Sprintf("%s on %q: %s, %s %s", pod.Name, pod.Spec.NodeName, requests.Cpu(), requests.Memory(), pod.Spec.PriorityClassName)
			if pod.Spec.NodeName == "" {
				text += fmt.Sprint(pod.Status.Conditions)
			}
			text += "\n"
		}
	}
	return text
}
