package workload_test

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"pooldeck/model/workload"
)

type pool = workload.Pool

var dedicated = []workload.Taint{{Key: "dedicated", Value: "ml", Effect: "NoSchedule"}}

// twoPools has "old" with the label tier=web, and "new" without. Each has two nodes of four cores.
func twoPools(t *testing.T) *fixture {
	f := newFixture(t)
	f.pool(pool{ID: "old", Labels: map[string]string{"tier": "web"}}, 4000, "a", "b")
	f.pool(pool{ID: "new"}, 4000, "a", "a")
	return f
}

func TestEachFilterNamesItsObstacle(t *testing.T) {
	for name, c := range map[string]struct {
		millis int64
		option option
		says   string
	}{
		"selector":      {100, selecting("tier", "web"), "needs tier=web, which no remaining node has"},
		"size":          {4001, func(*corev1.Pod) {}, "has 4.001 CPU left"},
		"three by size": {2500, func(*corev1.Pod) {}, "has 2.5 CPU left; fits if new grows to 3"},
		"device":        {100, needingGPU, "1 nvidia.com/gpu"},
		"port":          {100, onPort(80), "host port 80 is taken"},
		"anti-affinity": {100, apartFrom("app", zoneLabel), "anti-affinity rules out every zone"},
		"affinity":      {100, nextTo("absent", zoneLabel), "needs app=absent in the same zone"},
		"spread": {100, func(p *corev1.Pod) {
			spreadOver(zoneLabel, 1)(p)
			p.Spec.TopologySpreadConstraints[0].MinDomains = new(int32(2))
		}, "topology spread over each zone"},
	} {
		t.Run(name, func(t *testing.T) {
			f := twoPools(t)
			f.run("app", c.millis, "old-1 old-1 old-2", c.option)
			f.run("plain", 0, "old-1")
			f.run("untouched", 0, "new-1")
			f.expect("app stranded, plain moves", deletion("old")).says(c.says)
		})
	}
}

func TestTaintsAndOtherPodsRulesKeepAPodOff(t *testing.T) {
	f := newFixture(t)
	f.pool(pool{ID: "old"}, 4000, "a")
	f.pool(pool{ID: "ml", Taints: dedicated}, 4000, "a")
	f.run("loner", 100, "ml-1", apartFrom("shunned", corev1.LabelHostname))
	f.run("plain", 100, "old-1")
	f.run("shunned", 100, "old-1", tolerating("dedicated", nil))
	f.run("welcome", 100, "old-1", tolerating("dedicated", nil))
	f.expect("plain stranded, shunned stranded, welcome moves", deletion("old")).says("does not tolerate the taint dedicated=ml:NoSchedule of ml")
}

func TestOrderDecides(t *testing.T) {
	f := newFixture(t)
	f.pool(pool{ID: "old"}, 8000, "a")
	f.pool(pool{ID: "two"}, 2000, "a")
	f.pool(pool{ID: "three"}, 3000, "a")
	f.run("small", 2000, "old-1")
	f.run("large", 3000, "old-1")
	if r := f.expect("large at-risk, small moves", deletion("old")).says("order of scheduling"); r.Shortfall != "" {
		t.Errorf("both can fit, yet: %s", r.Shortfall)
	}
}

func TestAShortfallIsCertainThoughItsVictimIsNot(t *testing.T) {
	f := twoPools(t)
	f.run("resident", 2000, "new-1 new-2")
	f.run("a", 1500, "old-1 old-2")
	f.run("b", 1500, "old-1 old-2")
	f.expect("a at-risk, b at-risk", deletion("old")).says("ask for 6 CPU, and the nodes that they may use have 4 CPU left")
}

func TestATerminatingPodHoldsItsRoomForNow(t *testing.T) {
	f := twoPools(t)
	f.run("leaving", 4000, "new-1", func(p *corev1.Pod) { p.DeletionTimestamp = &metav1.Time{} })
	f.run("resident", 4000, "new-2")
	f.run("app", 1000, "old-1")
	f.expect("app at-risk", deletion("old"))
}

func TestWhatGoesWithItsNodeIsNotListed(t *testing.T) {
	f := twoPools(t)
	f.run("agent", 100, "old-1 old-2 new-1 new-2", ownedBy("DaemonSet"))
	f.run("proxy", 100, "old-1", ownedBy("Node"), func(p *corev1.Pod) { p.Annotations = map[string]string{corev1.MirrorPodAnnotationKey: "x"} })
	f.run("done", 100, "old-1", func(p *corev1.Pod) { p.Status.Phase = corev1.PodSucceeded })
	f.run("debug", 100, "old-1", bare)
	f.run("report", 100, "old-1", ownedBy("Job"))
	f.run("cache", 100, "old-2", func(p *corev1.Pod) {
		p.Spec.Volumes = []corev1.Volume{{VolumeSource: corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}}}
	})
	r := f.expect("debug lost, cache moves, report moves", deletion("old")).says("its emptyDir data is lost", "its work starts again")
	if cache := r.Workloads[1]; cache.Kind != "Deployment" || !cache.LosesData || cache.LosesVolume || r.MostPods != 3 {
		t.Errorf("got %+v", r.Prediction)
	}
}

func TestAnAutoscalerAddsNodesUpToItsMaximum(t *testing.T) {
	for most, want := range map[int][2]string{
		4: {"app waits", "fits a new node of workers (1 of at most 4)"},
		3: {"app stranded", "fits if workers may grow to 4"},
	} {
		f := newFixture(t)
		f.pool(pool{ID: "old"}, 8000, "a")
		f.pool(pool{ID: "workers", Autoscaled: true, Max: most}, 4000, "a")
		// Without the DaemonSet's share, two would fit on each node.
		f.run("agent", 500, "old-1 workers-1", ownedBy("DaemonSet"))
		f.run("app", 1800, "old-1 old-1 old-1 old-1")
		f.expect(want[0], deletion("old")).says(want[1])
	}
}

func TestAPoolWithNoNodeIsJudgedByItsSettings(t *testing.T) {
	exact := func(amount int64) workload.Figure { return workload.Figure{Basis: workload.Exact, Amount: amount} }
	f := newFixture(t)
	f.pool(pool{ID: "old"}, 16000, "a")
	f.pool(pool{
		ID: "empty", Autoscaled: true, Max: 9, Labels: map[string]string{"tier": "web"},
		Allocatable: workload.Allocatable{CPU: exact(4000), Memory: exact(8 * gib), Pods: exact(110)},
	}, 0)
	f.run("fits", 1000, "old-1", selecting("tier", "web"))
	f.run("huge", 5000, "old-1")
	f.run("other", 1000, "old-1", selecting("tier", "batch"))
	f.run("spot", 1000, "old-1", selecting("cloud.google.com/gke-spot", "true"))
	f.run("expendable", 3500, "old-1", withPriority(-11))
	f.run("gpu", 1000, "old-1", needingGPU)
	f.expect("gpu stranded, huge stranded, other stranded, expendable at-risk, spot at-risk, fits waits", deletion("old"))
}

func TestPreemptionPassesTheHarmOn(t *testing.T) {
	f := twoPools(t)
	f.run("victim", 3000, "new-1")
	f.run("peer", 3000, "new-2", withPriority(100))
	f.run("urgent", 2000, "old-1", withPriority(100))
	f.expect("victim at-risk, urgent moves", deletion("old")).says("may be preempted by shop/urgent")
}

func TestTwoPoolsDoNotCountOnEachOther(t *testing.T) {
	f := twoPools(t)
	f.run("app", 3000, "old-1")
	f.run("big", 3000, "old-2", selecting(zoneLabel, "a"))
	f.expect("app moves, big moves", deletion("old"))
	f.expect("app stranded, big stranded", deletion("old"), deletion("new")).says("no node is left")

	f.run("resident", 4000, "new-1 new-2")
	f.expect("app at-risk, big at-risk", deletion("old"), f.resize("new", 4))
}

func TestWhereTheProviderPicksTheWorstCaseIsARisk(t *testing.T) {
	f := twoPools(t)
	f.volume("disk", zoneLabel, "b")
	f.run("db", 100, "old-2", claiming("disk"), ownedBy("StatefulSet"))
	f.run("debug", 100, "old-1", bare)
	f.run("pair", 100, "old-1 old-2", selecting("tier", "web"), onPort(80))
	f.run("plain", 100, "old-1")
	r := f.expect("pair stranded, db at-risk, debug at-risk, plain moves", f.resize("old", 1))
	r.says("depending on which nodes go", "fits if old keeps 2 nodes")
	if r.FewestPods != 2 || r.MostPods != 3 {
		t.Errorf("got %d to %d pods, want 2 to 3", r.FewestPods, r.MostPods)
	}
}

func TestWhatIsUnknownIsNamedAndNeverMoves(t *testing.T) {
	f := twoPools(t)
	f.Unread.Volumes, f.Unread.Namespaces, f.Unread.Usage = "volumes forbidden", "namespaces forbidden", "no metrics"
	f.run("plain", 100, "old-1")
	if r := f.expect("plain moves", deletion("old")); len(r.Unchecked) > 0 || f.NeedsVolumes() || f.NeedsNamespaces() {
		t.Errorf("nothing unread matters here, yet: %v", r.Unchecked)
	}
	f.Unread.Budgets = "budgets forbidden"
	f.run("db", 100, "old-1", claiming("disk"))
	f.run("gang", 9000, "old-1", func(p *corev1.Pod) { p.Spec.SchedulerName = "volcano" })
	f.run("picky", 100, "old-1", apartFrom("x", zoneLabel), func(p *corev1.Pod) {
		p.Spec.Affinity.PodAntiAffinity.RequiredDuringSchedulingIgnoredDuringExecution[0].NamespaceSelector = appSelector("y")
	})
	f.expect("db at-risk, gang at-risk, picky at-risk, plain moves", deletion("old")).
		says("volumes forbidden", "namespaces forbidden", "budgets forbidden", "does not simulate the scheduler volcano", "attach limits")
	if !f.NeedsVolumes() || !f.NeedsNamespaces() {
		t.Error("the pods need both lists")
	}
}

func TestEveryChoiceOfNodesMayStrandAnotherWorkload(t *testing.T) {
	f := newFixture(t)
	f.pool(pool{ID: "only"}, 4000, "a", "a")
	f.run("a", 3000, "only-1")
	f.run("b", 3000, "only-2")
	f.expect("a at-risk, b at-risk", f.resize("only", 1)).says("some pods are left without a node")
}
