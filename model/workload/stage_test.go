//go:build !race

package workload_test

import (
	"fmt"
	"net/http"
	"slices"
	"sync"
	"testing"

	"golang.org/x/sync/errgroup"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"pooldeck/internal/testkit/controlplane"
)

const nodesPath = "/api/v1/nodes"

var podPath = controlplane.PodPath

// stage is one control plane, on which many scenarios go through each step together.
type stage struct {
	*controlplane.ControlPlane
	t         *testing.T
	scenarios []*scenario
	// pods are as they were when all had last settled, by namespace.
	pods map[string][]*corev1.Pod

	mu sync.Mutex
	// changed are the scenarios whose change has been carried out, and gone the nodes that it took.
	changed, gone map[string]bool
	markers       int
}

type call struct {
	method, path string
	body         any
}

func newStage(t *testing.T, scenarios []*scenario) *stage {
	st := &stage{ControlPlane: controlplane.Start(t), t: t, scenarios: scenarios, changed: map[string]bool{}, gone: map[string]bool{}}
	for name, value := range map[string]int{"marker": -1000, "high": 1000, "daemon": 2000} {
		class := fmt.Sprintf(`{"metadata":{"name":%q},"value":%d}`, name, value)
		st.Must(http.MethodPost, "/apis/scheduling.k8s.io/v1/priorityclasses", class, nil)
	}
	return st
}

func (st *stage) each(step func(*scenario) error) {
	var group errgroup.Group
	group.SetLimit(8)
	for _, s := range st.scenarios {
		group.Go(func() error { return step(s) })
	}
	err := group.Wait()
	if err != nil {
		st.t.Fatal(err)
	}
}

func (st *stage) send(calls []call) error {
	for _, c := range calls {
		err := st.Do(c.method, c.path, c.body, nil)
		wasPreempted := c.method == http.MethodDelete && controlplane.CodeOf(err) == http.StatusNotFound
		if err != nil && !wasPreempted {
			return err
		}
	}
	return nil
}

func (st *stage) createNodes(s *scenario) error {
	calls := []call{{http.MethodPost, "/api/v1/namespaces", corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: s.name}}}}
	for _, pool := range s.pools {
		for _, node := range pool.nodes {
			calls = append(calls, call{http.MethodPost, nodesPath, node})
		}
	}
	return st.send(calls)
}

func (st *stage) createApps(s *scenario) error {
	core, apps := "/api/v1/namespaces/"+s.name, "/apis/apps/v1/namespaces/"+s.name
	var calls []call
	for _, a := range s.apps {
		meta, selector := a.pod.ObjectMeta, appSelector(a.pod.Name)
		template := corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: meta.Labels}, Spec: a.pod.Spec}
		if a.volume != nil {
			calls = append(calls, call{http.MethodPost, "/api/v1/persistentvolumes", a.volume})
			calls = append(calls, call{http.MethodPost, core + "/persistentvolumeclaims", a.claim})
		}
		switch a.kind {
		case "Pod":
			calls = append(calls, call{http.MethodPost, core + "/pods", a.pod})
		case "DaemonSet":
			set := appsv1.DaemonSet{ObjectMeta: meta, Spec: appsv1.DaemonSetSpec{Selector: selector, Template: template}}
			calls = append(calls, call{http.MethodPost, apps + "/daemonsets", set})
		default:
			set := appsv1.ReplicaSet{ObjectMeta: meta, Spec: appsv1.ReplicaSetSpec{Replicas: &a.replicas, Selector: selector, Template: template}}
			calls = append(calls, call{http.MethodPost, apps + "/replicasets", set})
		}
	}
	return st.send(calls)
}

// dropPending scales each workload down to the pods that found a node.
func (st *stage) dropPending(s *scenario) error {
	pending := pendingApps(st.pods[s.name])
	var calls []call
	for _, a := range s.apps {
		switch extra := pending[a.pod.Name]; {
		case extra == 0 || s.keepsPending:
		case a.kind == "Pod":
			calls = append(calls, call{http.MethodDelete, podPath(a.pod), nil})
		case a.kind == "ReplicaSet":
			a.replicas -= int32(extra)
			path := "/apis/apps/v1/namespaces/" + s.name + "/replicasets/" + a.pod.Name
			calls = append(calls, call{http.MethodPatch, path, fmt.Sprintf(`{"spec":{"replicas":%d}}`, a.replicas)})
		}
	}
	return st.send(calls)
}

func (st *stage) markGone(s *scenario) {
	st.mu.Lock()
	defer st.mu.Unlock()
	st.changed[s.name] = true
	for _, name := range s.going {
		st.gone[name] = true
	}
}

// settle waits until the controllers have made every pod, and the scheduler has nothing more to do for any.
func (st *stage) settle() {
	last := ""
	st.Await("the clusters to settle", func() bool {
		st.drainQueue()
		state := st.read()
		isUnchanged := state == last
		last = state
		return isUnchanged && !slices.ContainsFunc(st.scenarios, st.isBusy)
	})
}

// drainQueue returns when the scheduler has turned to a pod of the lowest priority, and so to all before it.
func (st *stage) drainQueue() {
	st.markers++
	marker := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: fmt.Sprint("marker-", st.markers)}, Spec: podSpec(1, 1)}
	marker.Spec.PriorityClassName = "marker"
	selecting(scenarioLabel, "none")(marker)
	st.Await("the priority classes", func() bool { return st.Do(http.MethodPost, "/api/v1/namespaces/default/pods", marker, nil) == nil })
	st.Await("the scheduler", func() bool {
		st.Must(http.MethodGet, podPath(marker), nil, marker)
		return len(marker.Status.Conditions) > 0
	})
	st.Must(http.MethodDelete, podPath(marker), nil, nil)
}

// read fills in the pods, and returns where each is.
func (st *stage) read() string {
	var list corev1.PodList
	st.Must(http.MethodGet, "/api/v1/pods", nil, &list)
	st.pods = map[string][]*corev1.Pod{}
	var state []byte
	for i := range list.Items {
		pod := &list.Items[i]
		// No controller here collects the pods of a deleted node.
		if !isDaemon(pod) || !st.gone[daemonNode(pod)] {
			st.pods[pod.Namespace] = append(st.pods[pod.Namespace], pod)
			state = fmt.Append(state, pod.UID, pod.Spec.NodeName)
		}
	}
	return string(state)
}

func isDaemon(pod *corev1.Pod) bool {
	return len(pod.OwnerReferences) > 0 && pod.OwnerReferences[0].Kind == "DaemonSet"
}

func daemonNode(pod *corev1.Pod) string {
	return pod.Spec.Affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution.NodeSelectorTerms[0].MatchFields[0].Values[0]
}

func (st *stage) isBusy(s *scenario) bool {
	have := map[string]int32{}
	for _, pod := range st.pods[s.name] {
		have[pod.Labels["app"]]++
		isUndecided := pod.Spec.NodeName == "" && (len(pod.Status.Conditions) == 0 || pod.Status.NominatedNodeName != "")
		if isUndecided || pod.DeletionTimestamp != nil || st.changed[s.name] && s.awaitsEviction(pod) {
			return true
		}
	}
	return slices.ContainsFunc(s.apps, func(a *app) bool { return a.kind == "ReplicaSet" && have[a.pod.Name] != a.replicas })
}

// awaitsEviction reports whether a controller has yet to take a pod off a node that has the new taint.
func (s *scenario) awaitsEviction(pod *corev1.Pod) bool {
	isOnPool := slices.ContainsFunc(s.pools[0].nodes, func(node *corev1.Node) bool { return node.Name == pod.Spec.NodeName })
	tolerates := slices.ContainsFunc(pod.Spec.Tolerations, func(t corev1.Toleration) bool { return t.Key == "evict" })
	return s.kind == "taint" && isOnPool && !tolerates
}
