package workload_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"pooldeck/model/workload"
)

const (
	poolLabel = "cloud.google.com/gke-nodepool"
	zoneLabel = corev1.LabelTopologyZone
	gib       = 1 << 30
)

func resources(millis, mebibytes int64) corev1.ResourceList {
	return corev1.ResourceList{
		corev1.ResourceCPU:    *resource.NewMilliQuantity(millis, resource.DecimalSI),
		corev1.ResourceMemory: *resource.NewQuantity(mebibytes<<20, resource.BinarySI),
	}
}

func newNode(name, pool, zone string, millis, mebibytes int64) *corev1.Node {
	room := resources(millis, mebibytes)
	room[corev1.ResourcePods] = resource.MustParse("110")
	return &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{poolLabel: pool, zoneLabel: zone, corev1.LabelHostname: name}},
		Status: corev1.NodeStatus{
			Capacity: room.DeepCopy(), Allocatable: room,
			Conditions: []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionTrue}},
		},
	}
}

func podSpec(millis, mebibytes int64) corev1.PodSpec {
	container := corev1.Container{Name: "main", Image: "none", Resources: corev1.ResourceRequirements{Requests: resources(millis, mebibytes)}}
	return corev1.PodSpec{Containers: []corev1.Container{container}}
}

func appSelector(app string) *metav1.LabelSelector {
	return &metav1.LabelSelector{MatchLabels: map[string]string{"app": app}}
}

// option changes a pod.
type option func(*corev1.Pod)

func selecting(key, value string) option {
	return func(p *corev1.Pod) {
		if p.Spec.NodeSelector == nil {
			p.Spec.NodeSelector = map[string]string{}
		}
		p.Spec.NodeSelector[key] = value
	}
}

func tolerating(key string, seconds *int64) option {
	return func(p *corev1.Pod) {
		toleration := corev1.Toleration{Key: key, Operator: corev1.TolerationOpExists, TolerationSeconds: seconds}
		p.Spec.Tolerations = append(p.Spec.Tolerations, toleration)
	}
}

func affinityOf(p *corev1.Pod) *corev1.Affinity {
	if p.Spec.Affinity == nil {
		p.Spec.Affinity = &corev1.Affinity{}
	}
	return p.Spec.Affinity
}

func apartFrom(app, key string) option {
	return func(p *corev1.Pod) {
		terms := []corev1.PodAffinityTerm{{LabelSelector: appSelector(app), TopologyKey: key}}
		affinityOf(p).PodAntiAffinity = &corev1.PodAntiAffinity{RequiredDuringSchedulingIgnoredDuringExecution: terms}
	}
}

func nextTo(app, key string) option {
	return func(p *corev1.Pod) {
		terms := []corev1.PodAffinityTerm{{LabelSelector: appSelector(app), TopologyKey: key}}
		affinityOf(p).PodAffinity = &corev1.PodAffinity{RequiredDuringSchedulingIgnoredDuringExecution: terms}
	}
}

func spreadOver(key string, maxSkew int32) option {
	return func(p *corev1.Pod) {
		p.Spec.TopologySpreadConstraints = []corev1.TopologySpreadConstraint{
			{TopologyKey: key, MaxSkew: maxSkew, WhenUnsatisfiable: corev1.DoNotSchedule, LabelSelector: appSelector(p.Labels["app"])},
		}
	}
}

func onPort(port int32) option {
	return func(p *corev1.Pod) {
		p.Spec.Containers[0].Ports = []corev1.ContainerPort{{ContainerPort: port, HostPort: port}}
	}
}

func needingGPU(p *corev1.Pod) {
	wants := &p.Spec.Containers[0].Resources
	wants.Requests["nvidia.com/gpu"] = resource.MustParse("1")
	wants.Limits = corev1.ResourceList{"nvidia.com/gpu": resource.MustParse("1")}
}

func claiming(claim string) option {
	return func(p *corev1.Pod) {
		source := corev1.VolumeSource{PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: claim}}
		p.Spec.Volumes = append(p.Spec.Volumes, corev1.Volume{Name: "data", VolumeSource: source})
	}
}

func ownedBy(kind string) option {
	return func(p *corev1.Pod) { p.OwnerReferences[0].Kind, p.OwnerReferences[0].Name = kind, p.Labels["app"] }
}

func withPriority(priority int32) option {
	return func(p *corev1.Pod) { p.Spec.Priority = &priority }
}

func bare(p *corev1.Pod) { p.OwnerReferences, p.Name = nil, p.Labels["app"] }

func unready(p *corev1.Pod) { p.Status.Conditions = nil }

func nodeTerm(key string, operator corev1.NodeSelectorOperator, values ...string) *corev1.NodeSelector {
	need := corev1.NodeSelectorRequirement{Key: key, Operator: operator, Values: values}
	return &corev1.NodeSelector{NodeSelectorTerms: []corev1.NodeSelectorTerm{{MatchExpressions: []corev1.NodeSelectorRequirement{need}}}}
}

// newVolume gives a volume that reaches the nodes with one label, and its bound claim.
func newVolume(namespace, name, key, value string) (*corev1.PersistentVolume, *corev1.PersistentVolumeClaim) {
	size := corev1.ResourceList{corev1.ResourceStorage: resource.MustParse("1Gi")}
	modes := []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce}
	volume := &corev1.PersistentVolume{ObjectMeta: metav1.ObjectMeta{Name: namespace + "-" + name}, Spec: corev1.PersistentVolumeSpec{
		Capacity: size, AccessModes: modes, NodeAffinity: &corev1.VolumeNodeAffinity{Required: nodeTerm(key, corev1.NodeSelectorOpIn, value)},
		PersistentVolumeSource: corev1.PersistentVolumeSource{CSI: &corev1.CSIPersistentVolumeSource{Driver: "disk", VolumeHandle: name}},
	}}
	claim := &corev1.PersistentVolumeClaim{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name, Annotations: map[string]string{"pv.kubernetes.io/bind-completed": "yes"}},
		Spec:       corev1.PersistentVolumeClaimSpec{VolumeName: volume.Name, AccessModes: modes, Resources: corev1.VolumeResourceRequirements{Requests: size}},
	}
	return volume, claim
}

// fixture builds a cluster by hand. Its nodes are named POOL-1, POOL-2 and so on, and have 8 GiB.
type fixture struct {
	*workload.Cluster
	t     *testing.T
	pools []workload.Pool
	made  int
}

func newFixture(t *testing.T) *fixture { return &fixture{Cluster: workload.NewCluster(), t: t} }

// pool adds a pool with one node in each of the zones given.
func (f *fixture) pool(pool workload.Pool, millis int64, zones ...string) {
	pool.Name, pool.Size = pool.ID, len(zones)
	f.pools = append(f.pools, pool)
	for i, zone := range zones {
		node := newNode(fmt.Sprintf("%s-%d", pool.ID, i+1), pool.ID, zone, millis, 8192)
		maps.Copy(node.Labels, pool.Labels)
		dress(node, pool.Taints)
		f.AddNode(node)
	}
}

func dress(node *corev1.Node, taints []workload.Taint) {
	for _, taint := range taints {
		node.Spec.Taints = append(node.Spec.Taints, corev1.Taint{Key: taint.Key, Value: taint.Value, Effect: corev1.TaintEffect(taint.Effect)})
	}
}

// run adds a Deployment with one pod of 1 GiB on each of the nodes, which are separated by spaces. Each is younger than the last.
func (f *fixture) run(app string, millis int64, nodes string, options ...option) {
	for node := range strings.SplitSeq(nodes, " ") {
		f.made++
		pod := newPod("shop", app, fmt.Sprintf("%s-%d", app, f.made), node, podSpec(millis, 1024))
		pod.CreationTimestamp = metav1.NewTime(time.Unix(int64(f.made), 0))
		for _, apply := range options {
			apply(pod)
		}
		f.AddPod(pod)
	}
}

func newPod(namespace, app, name, node string, spec corev1.PodSpec) *corev1.Pod {
	spec.NodeName = node
	return &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: namespace, Name: name, Labels: map[string]string{"app": app, "pod-template-hash": "5d4f"},
			OwnerReferences: []metav1.OwnerReference{{Kind: "ReplicaSet", Name: app + "-5d4f", Controller: new(true)}},
		},
		Spec:   spec,
		Status: corev1.PodStatus{Phase: corev1.PodRunning, Conditions: []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}},
	}
}

func newBudget(name, app string, least, healthy, expected int32) *policyv1.PodDisruptionBudget {
	return &policyv1.PodDisruptionBudget{
		ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: name},
		Spec:       policyv1.PodDisruptionBudgetSpec{Selector: appSelector(app), MinAvailable: new(intstr.FromInt32(least))},
		Status: policyv1.PodDisruptionBudgetStatus{
			DesiredHealthy: least, CurrentHealthy: healthy, ExpectedPods: expected, DisruptionsAllowed: max(healthy-least, 0),
		},
	}
}

func (f *fixture) volume(claim, key, value string) {
	volume, bound := newVolume("shop", claim, key, value)
	f.AddVolume(volume)
	f.AddClaim(bound)
}

// edit starts a change that leaves a pool as it is.
func (f *fixture) edit(id string) workload.Change {
	for _, pool := range f.pools {
		if pool.ID == id {
			return workload.Change{Pool: id, After: &pool}
		}
	}
	panic("no pool " + id)
}

func (f *fixture) resize(id string, nodes int) workload.Change {
	change := f.edit(id)
	change.Sizes = []workload.Size{{Nodes: nodes}}
	return change
}

func (f *fixture) replace(id string) workload.Change {
	change := f.edit(id)
	change.Replace = true
	change.Replacement = workload.Drain{Limit: time.Hour, AtOnce: 1, NewNodesFirst: true}
	return change
}

func deletion(id string) workload.Change {
	return workload.Change{Pool: id, Removal: workload.Drain{IgnoresBudgets: "GKE ignores budgets on a delete"}}
}

// expect predicts, and compares the first change's workloads and budgets with a list such as "cart moves, cart blocks".
func (f *fixture) expect(want string, changes ...workload.Change) result {
	f.t.Helper()
	p := workload.Predict(f.Cluster, poolLabel, f.pools, changes)[0]
	var got []string
	for _, v := range p.Workloads {
		got = append(got, v.Name+" "+string(v.Outcome))
	}
	for _, v := range p.Budgets {
		got = append(got, v.Name+" "+string(v.Outcome))
	}
	if strings.Join(got, ", ") != want {
		f.t.Fatalf("got %q, want %q\n%+v", strings.Join(got, ", "), want, p)
	}
	return result{p, f.t}
}

type result struct {
	workload.Prediction
	t *testing.T
}

// says checks that the prediction's text has each of the phrases.
func (r result) says(phrases ...string) result {
	r.t.Helper()
	text := fmt.Sprintf("%+v", r.Prediction)
	for _, v := range r.Workloads {
		text += "\n" + v.Reason
	}
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			r.t.Errorf("%q is missing from %s", phrase, text)
		}
	}
	return r
}
