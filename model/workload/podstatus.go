package workload

import (
	"cmp"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
)

// PodStatus is a pod as a drain follows it. Its text is as the cluster gave it.
type PodStatus struct {
	Name, UID, Node string
	// Owner also gives the pod's namespace.
	Owner Ref
	// Ready is never set for a pod that is terminating.
	Ready bool
	// BoundToNode is set for a DaemonSet's pod and a mirror pod, which a drain leaves.
	BoundToNode bool
	// GraceEnds is when a terminating pod is killed. It is zero for any other.
	GraceEnds time.Time
	// Trouble says why the pod is not ready. Crashing is set when that is a crash loop.
	Trouble  string
	Crashing bool
}

func (p PodStatus) String() string { return p.Owner.Namespace + "/" + p.Name }

// Terminating reports whether the pod has been told to stop.
func (p PodStatus) Terminating() bool { return !p.GraceEnds.IsZero() }

// StatusOf describes a pod. It reports false for one that has finished, and so holds no room.
func StatusOf(from *corev1.Pod) (PodStatus, bool) {
	if isFinished(from) {
		return PodStatus{}, false
	}
	status := PodStatus{Name: from.Name, UID: string(from.UID), Node: from.Spec.NodeName, Owner: workloadOf(from)}
	_, isMirror := from.Annotations[corev1.MirrorPodAnnotationKey]
	status.BoundToNode = isMirror || status.Owner.Kind == kindDaemonSet
	if from.DeletionTimestamp != nil {
		status.GraceEnds = from.DeletionTimestamp.Time
		return status, true
	}
	status.Ready = slices.ContainsFunc(from.Status.Conditions, func(condition corev1.PodCondition) bool {
		return condition.Type == corev1.PodReady && condition.Status == corev1.ConditionTrue
	})
	if !status.Ready {
		status.Trouble = troubleOf(from)
		status.Crashing = status.Trouble == crashLoop
	}
	return status, true
}

func isFinished(pod *corev1.Pod) bool {
	return pod.Status.Phase == corev1.PodSucceeded || pod.Status.Phase == corev1.PodFailed
}

// troubleOf quotes no container's message, which can hold a secret's name or a registry's reply.
func troubleOf(pod *corev1.Pod) string {
	for _, condition := range pod.Status.Conditions {
		if condition.Type == corev1.PodScheduled && condition.Status == corev1.ConditionFalse {
			return "Pending: " + cmp.Or(condition.Message, "the scheduler finds no node")
		}
	}
	for _, container := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		if waiting := container.State.Waiting; waiting != nil && waiting.Reason != "" {
			return waiting.Reason
		}
	}
	if pod.Status.Phase == corev1.PodRunning {
		return "running, but not Ready"
	}
	return "Pending"
}

// IsBarePod reports whether the workload is one pod with no controller.
func (r Ref) IsBarePod() bool { return r.Kind == kindPod }

// KeepsReplicas reports whether the workload's controller holds a number of pods ready. A Job's pods end by themselves.
func (r Ref) KeepsReplicas() bool { return r.Kind != kindPod && r.Kind != kindJob }

// Replicas is how one workload's pods stand.
type Replicas struct {
	Ready int
	// Unready are the pods that should be ready, and are not.
	Unready []PodStatus
}

// ReplicasOf counts a workload's pods among some.
func ReplicasOf(workload Ref, pods []PodStatus) Replicas {
	var replicas Replicas
	for _, pod := range pods {
		switch {
		case pod.Owner != workload || pod.Terminating():
		case pod.Ready:
			replicas.Ready++
		default:
			replicas.Unready = append(replicas.Unready, pod)
		}
	}
	return replicas
}
