//go:build !race

package workload_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"pooldeck/model/workload"
)

// scenarioLabel keeps the clusters that share a control plane apart: every pod selects its own cluster's nodes.
const scenarioLabel = "test.kubernetes.io/scenario"

// scenario is a random cluster and a change to its first pool. Its name is also its namespace.
type scenario struct {
	name   string
	random *rand.Rand
	pools  []*testPool
	apps   []*app
	// keepsPending leaves the pods that did not fit at the start, where other scenarios scale them away.
	keepsPending bool

	kind   string
	change workload.Change
	// going are the nodes that the change takes, and coming those that it brings.
	going  []string
	coming []*corev1.Node
	// isDrawn is set when the prediction is not told which nodes go.
	isDrawn    bool
	prediction workload.Prediction
}

type testPool struct {
	workload.Pool
	millis, mebibytes, pods, gpus int64
	nodes                         []*corev1.Node
	made                          int
}

type app struct {
	kind     string
	replicas int32
	pod      *corev1.Pod
	volume   *corev1.PersistentVolume
	claim    *corev1.PersistentVolumeClaim
}

func oneOf[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func (s *scenario) oneIn(n int) bool { return s.random.IntN(n) == 0 }

func newScenario(seed int) *scenario {
	s := &scenario{name: fmt.Sprintf("s%d", seed), random: rand.New(rand.NewPCG(uint64(seed), 0))}
	s.keepsPending = s.oneIn(8)
	var millis int64
	for i := range 2 + s.random.IntN(2) {
		pool := s.newPool(fmt.Sprintf("p%d", i))
		s.pools = append(s.pools, pool)
		millis += pool.millis * int64(pool.Size)
	}
	if s.oneIn(3) {
		s.addDaemonSet()
	}
	// A third to two thirds of the CPU is asked for.
	for left := millis * int64(33+s.random.IntN(34)) / 100; left > 0 && len(s.apps) < 8; {
		added := s.addApp()
		left -= added.pod.Spec.Containers[0].Resources.Requests.Cpu().MilliValue() * int64(added.replicas)
	}
	s.pickChange()
	return s
}

func (s *scenario) zone(i int) string { return fmt.Sprintf("%s-z%d", s.name, i) }

func (s *scenario) newPool(id string) *testPool {
	pool := &testPool{millis: oneOf[int64](s.random, 2000, 4000, 4000, 8000), pods: oneOf[int64](s.random, 6, 110, 110, 110)}
	pool.mebibytes = pool.millis * oneOf[int64](s.random, 2, 4)
	pool.Pool = workload.Pool{ID: id, Name: id, Size: 1 + s.random.IntN(3), Labels: map[string]string{"tier": oneOf(s.random, "web", "web", "batch")}}
	first := s.random.IntN(3)
	for i := range min(pool.Size, 1+s.random.IntN(3)) {
		pool.Zones = append(pool.Zones, s.zone((first+i)%3))
	}
	if s.oneIn(6) {
		pool.Taints = []workload.Taint{{Key: "dedicated", Value: "yes", Effect: "NoSchedule"}}
	}
	if s.oneIn(5) {
		pool.gpus = 2
	}
	if id != "p0" && s.oneIn(4) {
		pool.Autoscaled = true
		pool.Max = pool.Size + 1 + s.random.IntN(2)
		pool.Zones = pool.Zones[:1]
	}
	for i := range pool.Size {
		pool.nodes = append(pool.nodes, s.newNode(pool, pool.Zones[i%len(pool.Zones)]))
	}
	return pool
}

func (s *scenario) newNode(pool *testPool, zone string) *corev1.Node {
	pool.made++
	node := newNode(fmt.Sprintf("%s-%s-%d", s.name, pool.ID, pool.made), pool.ID, zone, pool.millis, pool.mebibytes)
	node.Labels[scenarioLabel] = s.name
	maps.Copy(node.Labels, pool.Labels)
	dress(node, pool.Taints)
	node.Status.Allocatable[corev1.ResourcePods] = *resource.NewQuantity(pool.pods, resource.DecimalSI)
	node.Status.Allocatable["nvidia.com/gpu"] = *resource.NewQuantity(pool.gpus, resource.DecimalSI)
	node.Status.Capacity = node.Status.Allocatable
	return node
}

func (s *scenario) newApp(kind string, millis, mebibytes int64) *app {
	name := fmt.Sprintf("a%d", len(s.apps))
	pod := &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: s.name, Name: name, Labels: map[string]string{"app": name}},
		Spec:       podSpec(millis, mebibytes),
	}
	pod.Spec.TerminationGracePeriodSeconds = new(int64(0))
	selecting(scenarioLabel, s.name)(pod)
	added := &app{kind: kind, replicas: 1, pod: pod}
	s.apps = append(s.apps, added)
	return added
}

func (s *scenario) addDaemonSet() {
	pod := s.newApp("DaemonSet", oneOf[int64](s.random, 100, 250, 500), 256).pod
	pod.Spec.PriorityClassName = "daemon"
	tolerating("dedicated", nil)(pod)
	if s.oneIn(2) {
		selecting("tier", "web")(pod)
	}
}

func (s *scenario) addApp() *app {
	millis := oneOf[int64](s.random, 100, 250, 500, 500, 1000, 1000, 1500, 2500)
	added := s.newApp("ReplicaSet", millis, millis*oneOf[int64](s.random, 1, 2, 2, 4))
	added.replicas = 1 + s.random.Int32N(4)
	pod := added.pod
	other := oneOf(s.random, s.apps...).pod.Name
	key := oneOf(s.random, corev1.LabelHostname, zoneLabel)
	if s.oneIn(2) {
		tolerating("dedicated", nil)(pod)
	}
	if s.oneIn(4) {
		tolerating("evict", nil)(pod)
	}
	if s.oneIn(10) {
		pod.Spec.PriorityClassName = "high"
	}
	if s.oneIn(5) {
		selecting("tier", oneOf(s.random, s.pools...).Labels["tier"])(pod)
	}
	switch s.random.IntN(20) {
	case 0, 1:
		apartFrom(pod.Name, key)(pod)
	case 2:
		apartFrom(other, corev1.LabelHostname)(pod)
	case 3:
		nextTo(other, key)(pod)
	case 4, 5:
		spreadOver(key, oneOf[int32](s.random, 1, 1, 2))(pod)
	case 6:
		onPort(oneOf[int32](s.random, 80, 443))(pod)
	case 7:
		needingGPU(pod)
	case 8:
		required := nodeTerm(zoneLabel, oneOf(s.random, corev1.NodeSelectorOpIn, corev1.NodeSelectorOpNotIn), s.zone(s.random.IntN(3)))
		affinityOf(pod).NodeAffinity = &corev1.NodeAffinity{RequiredDuringSchedulingIgnoredDuringExecution: required}
	case 9:
		added.replicas = 1
		added.volume, added.claim = newVolume(s.name, pod.Name, key, oneOf(s.random, s.pools[0].nodes...).Labels[key])
		claiming(pod.Name)(pod)
	case 10:
		added.kind = "Pod"
		added.replicas = 1
	case 11:
		sidecar, setUp := podSpec(250, 128).Containers[0], podSpec(millis+500, 128).Containers[0]
		sidecar.Name, sidecar.RestartPolicy = "sidecar", new(corev1.ContainerRestartPolicyAlways)
		setUp.Name = "set-up"
		pod.Spec.InitContainers = []corev1.Container{sidecar, setUp}
	}
	return added
}

func (s *scenario) pickChange() {
	pool := s.pools[0]
	after := *pool
	s.change = workload.Change{Pool: pool.ID, After: &after.Pool}
	for _, node := range pool.nodes {
		s.going = append(s.going, node.Name)
	}
	s.kind = oneOf(s.random, "delete", "delete", "delete", "shrink", "shrink", "zone", "upgrade", "machine", "machine", "taint", "label")
	switch s.kind {
	case "delete":
		s.change.After = nil
	case "shrink":
		keeps := s.random.IntN(pool.Size)
		s.change.Sizes = []workload.Size{{Nodes: keeps}}
		s.random.Shuffle(len(s.going), func(i, j int) { s.going[i], s.going[j] = s.going[j], s.going[i] })
		s.going = s.going[keeps:]
		s.isDrawn = keeps > 0
	case "zone":
		s.going = nil
		for _, node := range pool.nodes {
			if node.Labels[zoneLabel] == pool.Zones[0] {
				s.going = append(s.going, node.Name)
			}
		}
		after.Zones = append(slices.Clone(pool.Zones[1:]), s.zone(3))
		s.change.Sizes = []workload.Size{{Zone: pool.Zones[0]}, {Zone: s.zone(3), Nodes: 1}}
		s.coming = append(s.coming, s.newNode(&after, s.zone(3)))
	case "machine", "upgrade":
		if s.kind == "machine" {
			after.millis, after.mebibytes = pool.millis/2, pool.mebibytes/oneOf[int64](s.random, 1, 2)
			s.change.Allocatable.CPU = workload.Figure{Basis: workload.Exact, Amount: after.millis}
			s.change.Allocatable.Memory = workload.Figure{Basis: workload.Exact, Amount: after.mebibytes << 20}
		}
		s.change.Replace = true
		for _, node := range pool.nodes {
			s.coming = append(s.coming, s.newNode(&after, node.Labels[zoneLabel]))
		}
	case "taint":
		s.going = nil
		after.Taints = append(slices.Clone(pool.Taints), workload.Taint{Key: "evict", Effect: "NoExecute"})
		s.change.RetaintsNodes = true
	case "label":
		s.going = nil
		after.Labels = nil
		s.change.RelabelsNodes = true
	}
}
