//go:build !race

package workload_test

import (
	"net/http"
	"slices"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"pooldeck/internal/testkit/controlplane"
	"pooldeck/model/workload"
)

// TestRealEvictionsAgree holds "blocks" to the API server's answers, both from the budgets' own status and from ours.
func TestRealEvictionsAgree(t *testing.T) {
	type spec = policyv1.PodDisruptionBudgetSpec
	limit := func(text string) *intstr.IntOrString { return new(intstr.Parse(text)) }
	apps := map[string]struct {
		budgets  []spec
		crashing bool
		blocks   bool
	}{
		"one-may-go":   {budgets: []spec{{MinAvailable: limit("2")}}},
		"none-may-go":  {budgets: []spec{{MaxUnavailable: limit("0")}}, blocks: true},
		"rounds-up":    {budgets: []spec{{MinAvailable: limit("67%")}}, blocks: true},
		"one-percent":  {budgets: []spec{{MaxUnavailable: limit("1%")}}},
		"two-budgets":  {budgets: []spec{{MinAvailable: limit("0")}, {MinAvailable: limit("0")}}, blocks: true},
		"crashing":     {budgets: []spec{{MinAvailable: limit("1")}}, crashing: true, blocks: true},
		"wants-none":   {budgets: []spec{{MinAvailable: limit("0")}}, crashing: true, blocks: true},
		"always-allow": {budgets: []spec{{MinAvailable: limit("1"), UnhealthyPodEvictionPolicy: new(policyv1.AlwaysAllow)}}, crashing: true},
	}
	const replicas, podsPath, budgetsPath = 3, "/api/v1/namespaces/default/pods", "/apis/policy/v1/namespaces/default/poddisruptionbudgets"
	plane := controlplane.Start(t)
	plane.RunKubelet()
	node := newNode("only-1", "only", "a", 64000, 65536)
	plane.Must(http.MethodPost, nodesPath, node, nil)
	for name, app := range apps {
		template := corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{"app": name}}, Spec: podSpec(100, 100)}
		if app.crashing {
			template.Labels[controlplane.NeverReadyLabel] = ""
		}
		plane.Must(http.MethodPost, "/apis/apps/v1/namespaces/default/deployments", appsv1.Deployment{
			ObjectMeta: metav1.ObjectMeta{Name: name},
			Spec:       appsv1.DeploymentSpec{Replicas: new(int32(replicas)), Selector: appSelector(name), Template: template},
		}, nil)
	}
	var pods corev1.PodList
	plane.Await("the pods to run", func() bool {
		plane.Must(http.MethodGet, podsPath+"?fieldSelector=status.phase%3DRunning", nil, &pods)
		return len(pods.Items) == replicas*len(apps)
	})
	for name, app := range apps {
		for i, budget := range app.budgets {
			budget.Selector = appSelector(name)
			meta := metav1.ObjectMeta{Name: []string{name, name + "-too"}[i]}
			plane.Must(http.MethodPost, budgetsPath, policyv1.PodDisruptionBudget{ObjectMeta: meta, Spec: budget}, nil)
		}
	}
	var budgets policyv1.PodDisruptionBudgetList
	plane.Await("the budgets' status", func() bool {
		plane.Must(http.MethodGet, budgetsPath, nil, &budgets)
		return !slices.ContainsFunc(budgets.Items, func(b policyv1.PodDisruptionBudget) bool {
			app := apps[b.Spec.Selector.MatchLabels["app"]]
			return b.Status.ExpectedPods < replicas || !app.crashing && b.Status.CurrentHealthy < replicas
		})
	})

	for _, isStale := range []bool{false, true} {
		f := newFixture(t)
		f.pools = []pool{{ID: "only", Size: 1}}
		f.AddNode(node)
		for i := range pods.Items {
			f.AddPod(&pods.Items[i])
		}
		for _, budget := range budgets.Items {
			if isStale {
				budget.Status = policyv1.PodDisruptionBudgetStatus{}
			}
			f.AddBudget(&budget)
		}
		p := workload.Predict(f.Cluster, poolLabel, f.pools, []workload.Change{f.replace("only")})[0]
		for name, app := range apps {
			blocks := slices.ContainsFunc(p.Budgets, func(v workload.BudgetVerdict) bool { return v.Name == name && v.Outcome == workload.Blocks })
			isNamed := slices.ContainsFunc(p.Workloads, func(v workload.Verdict) bool { return v.Name == name && v.Kind == "Deployment" })
			if blocks != app.blocks || !isNamed {
				t.Errorf("%s (stale: %v): blocks is %v, and it is listed as a Deployment: %v", name, isStale, blocks, isNamed)
			}
		}
	}
	for name, app := range apps {
		pod := &pods.Items[slices.IndexFunc(pods.Items, func(pod corev1.Pod) bool { return pod.Labels["app"] == name })]
		err := plane.Evict(pod)
		if (err != nil) != app.blocks {
			t.Fatalf("%s: the API server answers %v", name, err)
		}
		if err == nil {
			plane.Await("the evicted pod to end", func() bool {
				return controlplane.CodeOf(plane.Do(http.MethodGet, podPath(pod), nil, nil)) == http.StatusNotFound
			})
		}
	}
}
