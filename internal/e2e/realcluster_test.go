package e2e_test

import (
	"context"
	"encoding/base64"
	"fmt"
	"maps"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tidwall/sjson"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"pooldeck/internal/sandbox"
	"pooldeck/internal/testkit/controlplane"
)

const (
	oldPool     = "gke/acme-platform/europe-west4/staging-eu/web"
	newPool     = "gke/acme-platform/europe-west4/staging-eu/next"
	poolLabel   = "cloud.google.com/gke-nodepool"
	deployments = "/apis/apps/v1/namespaces/default/deployments"
	budgets     = "/apis/policy/v1/namespaces/default/poddisruptionbudgets"
	pods        = "/api/v1/namespaces/default/pods"
)

// realWorld is a sandbox whose staging-eu has one autoscaled pool, and is a real control plane.
type realWorld struct {
	*world
	plane *controlplane.ControlPlane

	mu sync.Mutex
	// fewestReady is the least number of ready pods that each Deployment has had since it was all ready.
	fewestReady map[string]int
}

func newRealWorld(t *testing.T, moreControllers ...string) *realWorld {
	if testing.Short() {
		t.Skip("a real control plane; run without -short")
	}
	w := &realWorld{world: startWorld(t, sandbox.Options{Quiet: true}, ""), fewestReady: map[string]int{}}
	w.plane = controlplane.Start(t, moreControllers...)
	w.plane.RunKubelet()
	w.Vanish("staging-eu/default-pool")
	w.Vanish("staging-eu/workers")
	w.Mutate(oldPool, func(raw string) string {
		return w.withJSON(raw, "autoscaling", map[string]any{"enabled": true, "minNodeCount": 1, "maxNodeCount": 3})
	})
	w.MutateCluster(oldPool, func(raw string) string {
		raw = w.withJSON(raw, "endpoint", strings.TrimPrefix(w.plane.URL, "https://"))
		return w.withJSON(raw, "masterAuth.clusterCaCertificate", base64.StdEncoding.EncodeToString(w.plane.CA))
	})
	w.env = append(w.env, "KUBECONFIG="+w.plane.Kubeconfig(controlplane.AdminToken))
	w.pollQuickly()
	w.inBackground(func(ctx context.Context) {
		ticker := time.NewTicker(100 * time.Millisecond)
		defer ticker.Stop()
		for ; ctx.Err() == nil; <-ticker.C {
			w.mirrorNodes()
		}
	})
	w.plane.Await("the nodes", func() bool { return len(w.nodes()) == 3 })
	return w
}

func (w *world) withJSON(raw, path string, value any) string {
	raw, err := sjson.Set(raw, path, value)
	w.must(err)
	return raw
}

// pollQuickly is for a test that has no ACK pool, and so no rate limit to keep.
func (w *world) pollQuickly() {
	path := w.folder + "/config/pooldeck/config.yaml"
	text, err := os.ReadFile(path)
	w.must(err)
	w.must(os.WriteFile(path, []byte(strings.Replace(string(text), "changing: 700ms", "changing: 150ms", 1)), 0o600))
}

func (w *world) inBackground(work func(context.Context)) {
	var running sync.WaitGroup
	running.Go(func() { work(w.t.Context()) })
	w.t.Cleanup(running.Wait)
}

func (w *realWorld) nodes() []corev1.Node {
	var list corev1.NodeList
	_ = w.plane.Do(http.MethodGet, "/api/v1/nodes", nil, &list) // whoever waits for them asks again
	return list.Items
}

// mirrorNodes stands in for the cloud's controller: a machine that comes gets a node, and one that goes takes its pods.
func (w *realWorld) mirrorNodes() {
	machines := map[string]sandbox.Node{}
	for _, machine := range w.JoinedNodes(oldPool) {
		machines[machine.Name] = machine
	}
	for _, node := range w.nodes() {
		if _, exists := machines[node.Name]; !exists {
			_ = w.plane.Do(http.MethodDelete, pods+"?fieldSelector=spec.nodeName%3D"+node.Name, nil, nil) // tried again
			_ = w.plane.Do(http.MethodDelete, "/api/v1/nodes/"+node.Name, nil, nil)
		}
		delete(machines, node.Name)
	}
	room := corev1.ResourceList{"cpu": resource.MustParse("4"), "memory": resource.MustParse("16Gi"), "pods": resource.MustParse("110")}
	for _, machine := range machines {
		var node corev1.Node
		node.Name = machine.Name
		node.Labels = map[string]string{corev1.LabelHostname: machine.Name, corev1.LabelTopologyZone: machine.Zone}
		maps.Copy(node.Labels, machine.Labels)
		node.Status = corev1.NodeStatus{
			Capacity: room, Allocatable: room, Conditions: []corev1.NodeCondition{{Type: corev1.NodeReady, Status: "True"}},
		}
		_ = w.plane.Do(http.MethodPost, "/api/v1/nodes", node, nil) // tried again
	}
}

func (w *realWorld) cordoned() []string {
	var names []string
	for _, node := range w.nodes() {
		if node.Spec.Unschedulable {
			names = append(names, node.Name)
		}
	}
	return names
}

func isReady(pod *corev1.Pod) bool {
	return pod.DeletionTimestamp == nil && slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
		return c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue
	})
}

// readyOn counts the ready pods on a pool's nodes.
func (w *realWorld) readyOn(pool string) int {
	var list corev1.PodList
	w.plane.Must(http.MethodGet, pods, nil, &list)
	prefix := "gke-staging-eu-" + pool[strings.LastIndex(pool, "/")+1:] + "-"
	isOther := func(pod corev1.Pod) bool { return !isReady(&pod) || !strings.HasPrefix(pod.Spec.NodeName, prefix) }
	return len(slices.DeleteFunc(list.Items, isOther))
}

// deploy starts a Deployment, and from then on sees every change to its pods.
func (w *realWorld) deploy(name string, replicas int, spec string) {
	before := w.readyOn(oldPool)
	w.plane.Must(http.MethodPost, deployments, fmt.Sprintf(`{"metadata":{"name":%[1]q},"spec":{"replicas":%d,
		"selector":{"matchLabels":{"app":%[1]q}},"template":{"metadata":{"labels":{"app":%[1]q}},"spec":{%[3]s
		"containers":[{"name":"c","image":"c","resources":{"requests":{"cpu":"500m"}}}]}}}}`, name, replicas, spec), nil)
	w.plane.Await(name+" to be ready", func() bool { return w.readyOn(oldPool) == before+replicas })
	w.inBackground(func(ctx context.Context) {
		ready := map[string]bool{}
		err := w.plane.WatchPods(ctx, func(pod *corev1.Pod, isDeleted bool) error {
			delete(ready, pod.Name)
			if pod.Labels["app"] == name && isReady(pod) && !isDeleted {
				ready[pod.Name] = true
			}
			w.mu.Lock()
			defer w.mu.Unlock()
			if fewest, wasFull := w.fewestReady[name]; wasFull && len(ready) < fewest || !wasFull && len(ready) == replicas {
				w.fewestReady[name] = len(ready)
			}
			return nil
		})
		if ctx.Err() == nil {
			w.t.Errorf("the watch on %s ended before the test: %v", name, err)
		}
	})
	w.plane.Await("the watch", func() bool { return w.fewest(name) == replicas })
}

func (w *realWorld) fewest(name string) int {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.fewestReady[name]
}

// setBudget makes or changes one, and waits until the disruption controller has seen it.
func (w *realWorld) setBudget(name string, least int) {
	_ = w.plane.Do(http.MethodDelete, budgets+"/"+name, nil, nil) // there may be none
	w.plane.Must(http.MethodPost, budgets, fmt.Sprintf(`{"metadata":{"name":%[1]q},
		"spec":{"minAvailable":%d,"selector":{"matchLabels":{"app":%[1]q}}}}`, name, least), nil)
	w.plane.Await("the budget's status", func() bool {
		var budget policyv1.PodDisruptionBudget
		w.plane.Must(http.MethodGet, budgets+"/"+name, nil, &budget)
		return budget.Status.ObservedGeneration > 0 && budget.Status.CurrentHealthy > 0
	})
}

// runs requires a command's status, and that it says each phrase. It returns all that it said.
func (w *world) runs(status int, command string, phrases ...string) string {
	w.t.Helper()
	cmd := w.command(strings.Fields(command)...)
	output, _ := cmd.CombinedOutput() // the status is checked
	if cmd.ProcessState.ExitCode() != status {
		w.t.Fatalf("pooldeck %s: status %d, want %d:\n%s", command, cmd.ProcessState.ExitCode(), status, output)
	}
	for _, phrase := range phrases {
		if !strings.Contains(string(output), phrase) {
			w.t.Fatalf("pooldeck %s does not say %q:\n%s", command, phrase, output)
		}
	}
	return string(output)
}
