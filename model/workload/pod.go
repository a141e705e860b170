package workload

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
)

// Ref names a workload. A ReplicaSet's pods belong to its Deployment, and a pod with no controller is of kind Pod.
type Ref struct{ Namespace, Kind, Name string }

func (r Ref) String() string { return r.Namespace + "/" + r.Name }

func compareRefs(a, b Ref) int {
	return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Kind, b.Kind))
}

const (
	kindPod         = "Pod"
	kindDaemonSet   = "DaemonSet"
	kindDeployment  = "Deployment"
	kindReplicaSet  = "ReplicaSet"
	kindStatefulSet = "StatefulSet"
	kindJob         = "Job"
)

const (
	templateHashLabel = "pod-template-hash"
	crashLoop         = "CrashLoopBackOff"
)

// serviceClasses has first the class that a kubelet evicts first.
var serviceClasses = []corev1.PodQOSClass{corev1.PodQOSBestEffort, corev1.PodQOSBurstable, corev1.PodQOSGuaranteed}

// owner is a workload with its pods.
type owner struct {
	Ref
	pods []*pod
}

// labelSet is all that a pod selector looks at.
type labelSet struct {
	id        int
	namespace string
	labels    labels.Set
}

type pod struct {
	name   string
	owner  *owner
	labels *labelSet
	spec   *spec
	// node is nil until the pod is scheduled.
	node    *Node
	claims  []string
	created int64
	// service is the place of its class in serviceClasses.
	service int8

	ready, started, terminating, mirror bool
	// crashing is set when a container is in a crash loop.
	crashing bool
	// unschedulable is set once the scheduler has tried and failed.
	unschedulable bool
	// doubtful is set on the DaemonSet pod of a future node that may never get one.
	doubtful bool
}

// boundToNode reports whether the pod exists only for its node, so that a drain leaves it and it goes with the node.
func (p *pod) boundToNode() bool { return p.mirror || p.owner.Kind == kindDaemonSet }

// returns reports whether a controller makes another pod, for any node, when this one goes.
func (p *pod) returns() bool {
	// Other controllers replace a pod as soon as it starts to terminate.
	isReplaced := p.terminating && p.owner.Kind != kindStatefulSet
	return p.owner.Kind != kindPod && !p.boundToNode() && !isReplaced
}

// AddPod adds a pod. A finished pod holds no room and is dropped, as is one whose node is gone.
func (c *Cluster) AddPod(from *corev1.Pod) {
	node := c.nodesByName[from.Spec.NodeName]
	if isFinished(from) || node == nil && from.Spec.NodeName != "" {
		return
	}
	added := &pod{
		name: from.Name, owner: c.ownerOf(from), labels: c.labelSetOf(from), node: node, created: from.CreationTimestamp.Unix(),
		started: from.Status.Phase != corev1.PodPending, terminating: from.DeletionTimestamp != nil,
	}
	added.service = int8(slices.Index(serviceClasses, from.Status.QOSClass))
	added.spec = c.specOf(from, added.owner.Kind == kindDaemonSet)
	_, added.mirror = from.Annotations[corev1.MirrorPodAnnotationKey]
	for _, condition := range from.Status.Conditions {
		switch condition.Type {
		case corev1.PodReady:
			added.ready = condition.Status == corev1.ConditionTrue
		case corev1.PodScheduled:
			added.unschedulable = condition.Reason == corev1.PodReasonUnschedulable
		}
	}
	for i := range from.Status.ContainerStatuses {
		if waiting := from.Status.ContainerStatuses[i].State.Waiting; waiting != nil && waiting.Reason == crashLoop {
			added.crashing = true
		}
	}
	for i := range from.Spec.Volumes {
		if claim := from.Spec.Volumes[i].PersistentVolumeClaim; claim != nil {
			added.claims = append(added.claims, claim.ClaimName)
			c.needsVolumes = true
		}
	}
	added.owner.pods = append(added.owner.pods, added)
	c.podCount++
	c.lowestPriority = min(c.lowestPriority, added.spec.priority)
	if node == nil {
		c.unscheduled = append(c.unscheduled, added)
		return
	}
	node.pods = append(node.pods, added)
}

func (c *Cluster) ownerOf(from *corev1.Pod) *owner {
	ref := workloadOf(from)
	if c.owners[ref] == nil {
		c.owners[ref] = &owner{Ref: ref}
	}
	return c.owners[ref]
}

func workloadOf(from *corev1.Pod) Ref {
	ref := Ref{from.Namespace, kindPod, from.Name}
	controller := metav1.GetControllerOfNoCopy(from)
	if controller != nil && controller.Kind != "Node" {
		ref.Kind, ref.Name = controller.Kind, controller.Name
	}
	// A Deployment names each of its ReplicaSets after itself and the hash that it puts on the pods.
	deployment, hasHash := strings.CutSuffix(ref.Name, "-"+from.Labels[templateHashLabel])
	if ref.Kind == kindReplicaSet && hasHash {
		ref.Kind, ref.Name = kindDeployment, deployment
	}
	return ref
}

func (c *Cluster) labelSetOf(from *corev1.Pod) *labelSet {
	parts := make([]string, 0, len(from.Labels)+1)
	for key, value := range from.Labels {
		parts = append(parts, key+"="+value)
	}
	slices.Sort(parts)
	key := strings.Join(append(parts, from.Namespace), ",")
	if c.labelSets[key] == nil {
		c.labelSets[key] = &labelSet{id: len(c.labelSets), namespace: from.Namespace, labels: maps.Clone(from.Labels)}
	}
	return c.labelSets[key]
}
