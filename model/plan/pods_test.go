package plan_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"pooldeck/internal/sandbox"
	"pooldeck/internal/testkit"
	"pooldeck/model"
	"pooldeck/model/plan"
	"pooldeck/model/settings"
	"pooldeck/model/workload"
	"pooldeck/providers"
)

// podRig is one of the sandbox's clusters, with nodes named POOL-1, POOL-2 and so on that follow its pools.
type podRig struct {
	*workload.Cluster
	t     *testing.T
	hub   *providers.Hub
	pools []*model.Pool
	made  int
}

// newPodRig keeps only the pools named, and gives nodes to those that have a size.
func newPodRig(t *testing.T, addresses ...string) *podRig {
	rig := testkit.New(t, sandbox.Options{Quiet: true})
	r := &podRig{Cluster: workload.NewCluster(), t: t, hub: rig.Hub()}
	for _, pool := range rig.Fleet().Pools {
		if slices.ContainsFunc(addresses, pool.MatchesAddress) {
			r.pools = append(r.pools, pool)
			r.addNodes(pool, pool.Size().N)
		}
	}
	if len(r.pools) != len(addresses) {
		t.Fatalf("the sandbox has %d of %v", len(r.pools), addresses)
	}
	return r
}

func (r *podRig) addNodes(pool *model.Pool, count int) {
	described, share := plan.NodePools([]*model.Pool{pool})[0], pool.Allocation()
	list := func(millis, bytes int64) corev1.ResourceList {
		return corev1.ResourceList{
			corev1.ResourceCPU: *resource.NewMilliQuantity(millis, resource.DecimalSI), corev1.ResourcePods: resource.MustParse("48"),
			corev1.ResourceMemory: *resource.NewQuantity(bytes, resource.BinarySI),
		}
	}
	for i := range count {
		node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: fmt.Sprintf("%s-%d", pool.Name, i+1), Labels: maps.Clone(described.Labels)}}
		node.Labels[pool.Schema.PoolLabel] = pool.Place.Pool
		if zones := described.Zones; len(zones) > 0 {
			node.Labels[corev1.LabelTopologyZone] = zones[i%len(zones)]
		}
		node.Status.Capacity = list(share.CPU.Capacity, share.Memory.Capacity)
		node.Status.Allocatable = list(share.CPU.Allocatable, share.Memory.Allocatable)
		r.AddNode(node)
	}
}

// run adds a Deployment with a pod on each of the nodes, or a bare pod if its name starts with "debug".
func (r *podRig) run(app, cpu, memory, nodes string, selector map[string]string) {
	for node := range strings.SplitSeq(nodes, " ") {
		r.made++
		requests := corev1.ResourceList{corev1.ResourceCPU: resource.MustParse(cpu), corev1.ResourceMemory: resource.MustParse(memory)}
		pod := &corev1.Pod{
			ObjectMeta: metav1.ObjectMeta{
				Namespace: "shop", Name: app, Labels: map[string]string{"app": app, "pod-template-hash": "7c"},
				CreationTimestamp: metav1.NewTime(time.Unix(int64(r.made), 0)),
			},
			Spec: corev1.PodSpec{
				NodeName: node, NodeSelector: selector, Containers: []corev1.Container{{Resources: corev1.ResourceRequirements{Requests: requests}}},
			},
			Status: corev1.PodStatus{Phase: corev1.PodRunning, Conditions: []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}},
		}
		if !strings.HasPrefix(app, "debug") {
			pod.OwnerReferences = []metav1.OwnerReference{{Kind: "ReplicaSet", Name: app + "-7c", Controller: new(true)}}
		}
		r.AddPod(pod)
	}
}

func (r *podRig) budget(app string, healthy, allowed int32) {
	r.AddBudget(&policyv1.PodDisruptionBudget{
		ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: app},
		Spec:       policyv1.PodDisruptionBudgetSpec{Selector: &metav1.LabelSelector{MatchLabels: map[string]string{"app": app}}},
		Status: policyv1.PodDisruptionBudgetStatus{
			CurrentHealthy: healthy, ExpectedPods: healthy, DesiredHealthy: healthy - allowed, DisruptionsAllowed: allowed,
		},
	})
}

func (r *podRig) pool(name string) *model.Pool {
	return r.pools[slices.IndexFunc(r.pools, func(pool *model.Pool) bool { return pool.Name == name })]
}

func (r *podRig) edit(name string, texts ...string) *plan.Plan {
	r.t.Helper()
	var change plan.Change
	for _, text := range texts {
		edit, err := settings.ParseEdit(text)
		if key, unsets := strings.CutSuffix(text, "-"); unsets {
			edit, err = settings.Edit{Key: key}, nil
		}
		if err != nil {
			r.t.Fatal(err)
		}
		change.Edits = append(change.Edits, edit)
	}
	pool := r.pool(name)
	planned := providers.PlanEdit(r.hub.Provider(pool.Provider), pool, change)
	if planned.Refused() {
		r.t.Fatal(planned.Refusals())
	}
	return planned
}

func (r *podRig) delete(name string, drain plan.Drain) *plan.Plan {
	planned := providers.PlanDelete(r.hub.Provider(r.pool(name).Provider), r.pool(name))
	planned.Steps[0].Drain = drain
	return planned
}

// expect predicts, and compares the first plan's outcomes with a list such as "cart moves, cart ignored".
func (r *podRig) expect(want string, plans ...*plan.Plan) *plan.Plan {
	r.t.Helper()
	plan.PredictPods(r.Cluster, r.pools, plans)
	pods := plans[0].Pods
	var got []string
	for _, v := range pods.Workloads {
		got = append(got, v.Name+" "+string(v.Outcome))
	}
	for _, v := range pods.Budgets {
		got = append(got, v.Name+" "+string(v.Outcome))
	}
	if !pods.Checked || strings.Join(got, ", ") != want {
		r.t.Errorf("got %q, want %q\n%v", strings.Join(got, ", "), want, pods.Lines())
	}
	return plans[0]
}

var onWeb = map[string]string{"tier": "web"}

func TestADeleteAsScriptsAndScreensSeeIt(t *testing.T) {
	r := newPodRig(t, "prod-eu/web", "prod-eu/workers")
	r.run("checkout", "1", "1Gi", "web-1 web-2 web-3", onWeb)
	r.run("debug\x1b[2J", "1", "1Gi", "web-1", nil)
	r.run("cart", "1", "1Gi", "web-1 web-2 web-3 web-4", nil)
	r.budget("cart", 4, 1)
	planned := r.delete("web", plan.Drain{Budgets: plan.BudgetsIgnored})
	plan.PredictPods(r.Cluster, r.pools, []*plan.Plan{planned})

	debug := planned.Pods.Workloads[1].Name
	if strings.Contains(fmt.Sprint(planned.Dangers, debug), "\x1b") {
		t.Errorf("text from the cluster can act on a terminal: %q", planned.Dangers)
	}
	want := []plan.PodLine{
		{Level: plan.PodsHeadline, Reason: "8 pods in 3 workloads lose their node"},
		{Level: plan.PodsDanger, Name: "shop/checkout", Outcome: "3 stranded", Reason: "needs tier=web, which no remaining node has"},
		{Level: plan.PodsDanger, Name: "shop/" + debug, Outcome: "1 lost", Reason: "it has no controller"},
		{
			Level: plan.PodsWarning, Name: "shop/cart", Outcome: "budget ignored",
			Reason: "all 4 stop together; its budget allows 1, but GKE ignores budgets on a delete",
		},
		{Level: plan.PodsFine, Reason: "1 more should fit; workers goes to 2% CPU, 1% memory"},
	}
	if diff := cmp.Diff(want, planned.Pods.Lines()); diff != "" {
		t.Error(diff)
	}

	encoded, err := json.Marshal(plan.ReviewOf(planned))
	if err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{
		"pods.checked": "true", "pods.unchecked": "[]", "pods.budgets": `[{"namespace":"shop","name":"cart","outcome":"ignored"}]`,
		"dangers.#.rule": `["delete","stranded-pods","lost-pods","budget-broken"]`,
		"pods.workloads.0": `{"namespace":"shop","kind":"Deployment","name":"checkout","pods":3,"outcome":"stranded","losesData":false,` +
			`"reason":"needs tier=web, which no remaining node has"}`,
	} {
		if got := gjson.GetBytes(encoded, path).Raw; got != want {
			t.Errorf("%s is %s, want %s", path, got, want)
		}
	}
}

func TestAProviderThatDoesNotSayPromisesNothing(t *testing.T) {
	r := newPodRig(t, "prod-eu/web", "prod-eu/workers")
	r.run("cart", "1", "1Gi", "web-1 web-2", nil)
	r.budget("cart", 2, 0)
	r.expect("cart moves, cart blocks", r.delete("web", plan.Drain{Budgets: plan.BudgetsHonoured}))
	planned := r.expect("cart moves, cart ignored", r.delete("web", plan.Drain{}))
	if reason := planned.Pods.Budgets[0].Reason; !strings.Contains(reason, "GKE does not say") {
		t.Errorf("got %q", reason)
	}
}

func TestGKEShrinksEachZoneByItself(t *testing.T) {
	r := newPodRig(t, "prod-eu/web")
	r.run("zonal", "1", "1Gi", "web-1", map[string]string{corev1.LabelTopologyZone: "europe-west4-a"})
	r.expect("zonal moves", r.edit("web", "size=3"))
	r.expect("zonal stranded", r.edit("web", "size=0"))
}

func TestAZoneThatGoesTakesItsNodes(t *testing.T) {
	r := newPodRig(t, "prod-eu/web")
	r.run("zonal", "1", "1Gi", "web-1", map[string]string{corev1.LabelTopologyZone: "europe-west4-a"})
	r.run("large", "7", "1Gi", "web-2 web-3 web-4 web-5 web-6", nil)
	pool := r.pool("web")
	after := *pool
	zones := settings.Is(`["europe-west4-b","europe-west4-c","europe-west4-d"]`)
	after.Settings = pool.Settings.With("zones", zones)
	diff := []settings.Diff{{Key: "zones", Old: pool.Settings.Get("zones"), New: zones}}
	r.expect("zonal stranded, large moves", &plan.Plan{
		Kind: model.EditKind, Pool: pool, PoolAfter: &after, Diff: diff, SizeAfter: pool.Size(),
		Steps: []plan.Step{{Effect: settings.Resized, Diff: diff}},
	})
}

func TestReplacementsHaveTheNewShape(t *testing.T) {
	r := newPodRig(t, "prod-eu/web")
	r.run("large", "6", "1Gi", "web-1", nil)
	r.run("hungry", "1", "24Gi", "web-2", nil)
	r.expect("hungry moves, large moves", r.edit("web", "machine.diskSizeGb=200"))
	r.expect("hungry stranded, large stranded", r.edit("web", "machine.type=n2-standard-4"))
	r.expect("large stranded, hungry moves", r.edit("web", "machine.type=n2-highmem-4"))
}

func TestEditsInPlace(t *testing.T) {
	r := newPodRig(t, "prod-eu/web")
	r.run("app", "1", "1Gi", "web-1", onWeb)
	r.expect("app stranded", r.edit("web", "taints.closed=yes:NoExecute"))
	if planned := r.expect("", r.edit("web", "labels.tier-")); !strings.Contains(fmt.Sprint(planned.Findings), "next kubelet restart") {
		t.Errorf("no warning among %v", planned.Findings)
	}
}

func TestACKRestartsKubeletsWithLessAllocatable(t *testing.T) {
	r := newPodRig(t, "prod-hz/default-nodepool")
	r.run("older", "100m", "6Gi", "default-nodepool-1", nil)
	r.run("younger", "100m", "6Gi", "default-nodepool-1", nil)
	if harmless := r.expect("", r.edit("default-nodepool", "kubelet.podPidsLimit=4096")); !harmless.Pods.Readmitted {
		t.Errorf("a harmless restart says %v", harmless.Pods.Lines())
	}
	planned := r.expect("younger moves", r.edit("default-nodepool", "kubelet.systemReserved.memory=4Gi"))
	if planned.Pods.Readmitted {
		t.Error("a restart that rejects a pod says that all fit")
	}
	if text := fmt.Sprint(planned.Pods.Lines()); !strings.Contains(text, "OutOfmemory") || !strings.Contains(text, "usage is unknown") {
		t.Errorf("got %s", text)
	}
}

func TestALowerMaximumWhereTheCloudGivesNoSize(t *testing.T) {
	r := newPodRig(t, "aws-west/general")
	unknown := r.edit("general", "autoscaling.min=1", "autoscaling.max=2")
	plan.PredictPods(r.Cluster, r.pools, []*plan.Plan{unknown})
	if unknown.Pods.Checked || !strings.Contains(unknown.Pods.Lines()[0].Reason, "no node has the label cloud.google.com/gke-nodepool=general") {
		t.Errorf("a pool with no labelled node passed as checked: %+v", unknown.Pods)
	}
	r.addNodes(r.pool("general"), 3)
	r.run("debug", "0", "0", "general-1", nil)
	r.expect("debug at-risk", r.edit("general", "autoscaling.min=1", "autoscaling.max=2"))
	r.expect("", r.edit("general", "autoscaling.min=1", "autoscaling.max=3"))
}

func TestABatchIsJudgedTogether(t *testing.T) {
	r := newPodRig(t, "data-us/api", "data-us/archive", "data-us/retired")
	r.run("app", "1", "1Gi", "api-1", nil)
	r.expect("app moves", r.edit("api", "size=0"))
	r.expect("app stranded", r.edit("api", "size=0"), r.edit("archive", "size=0"))
	r.expect("", r.delete("retired", plan.Drain{}))
}

func TestAnEmptyAutoscaledPoolMayGrow(t *testing.T) {
	r := newPodRig(t, "apps-auto/pool-1", "apps-auto/pool-2")
	r.addNodes(r.pool("pool-1"), 1)
	r.run("app", "1", "1Gi", "pool-1-1", nil)
	r.expect("app waits", r.delete("pool-1", plan.Drain{}))
}

func TestWhichEditsDisturbPods(t *testing.T) {
	r := newPodRig(t, "prod-eu/web", "prod-hz/batch")
	for _, c := range []struct {
		pool, edit string
		want       bool
	}{
		{"web", "size=9", false}, {"web", "size=3", true}, {"web", "management.autoRepair=false", false},
		{"web", "labels.a=b", true}, {"web", "machine.diskSizeGb=200", true},
		{"batch", "machine.diskSizeGb=200", false}, {"batch", "kubelet.podPidsLimit=4096", true},
	} {
		if got := r.edit(c.pool, c.edit).DisturbsPods(); got != c.want {
			t.Errorf("%s %s: got %v", c.pool, c.edit, got)
		}
	}
}
