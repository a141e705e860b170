package kube

import (
	"maps"
	"time"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/intstr"

	"pooldeck/internal/sandbox/fleet"
)

const gpuResource = "nvidia.com/gpu"

var created = metav1.NewTime(time.Date(2026, time.June, 1, 0, 0, 0, 0, time.UTC))

func resources(millis, mebibytes, gpus int) corev1.ResourceList {
	list := corev1.ResourceList{
		corev1.ResourceCPU:    *resource.NewMilliQuantity(int64(millis), resource.DecimalSI),
		corev1.ResourceMemory: *resource.NewQuantity(int64(mebibytes)<<20, resource.BinarySI),
	}
	if gpus > 0 {
		list[gpuResource] = *resource.NewQuantity(int64(gpus), resource.DecimalSI)
	}
	return list
}

func (n *node) object() corev1.Node {
	object := corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: n.Name, Labels: n.allLabels(), CreationTimestamp: metav1.NewTime(n.Pool.Created)},
		Spec:       corev1.NodeSpec{ProviderID: n.ProviderID, Unschedulable: n.cordoned},
		Status: corev1.NodeStatus{
			Capacity:    resources(n.CPUs*1000, n.visibleMiB(), n.GPUs),
			Allocatable: resources(n.CPUs*1000-n.ReservedMillis, n.visibleMiB()-n.ReservedMiB, n.GPUs),
			Conditions:  []corev1.NodeCondition{{Type: corev1.NodeReady, Status: status(n.Ready)}},
			NodeInfo:    corev1.NodeSystemInfo{KubeletVersion: n.Version},
		},
	}
	pods := *resource.NewQuantity(int64(n.maxPods()), resource.DecimalSI)
	disk := int64(n.DiskGiB) << 30 * 94 / 100
	object.Status.Capacity[corev1.ResourcePods] = pods
	object.Status.Allocatable[corev1.ResourcePods] = pods
	object.Status.Capacity[corev1.ResourceEphemeralStorage] = *resource.NewQuantity(disk, resource.BinarySI)
	object.Status.Allocatable[corev1.ResourceEphemeralStorage] = *resource.NewQuantity(disk/2, resource.BinarySI)
	for _, taint := range n.Taints {
		object.Spec.Taints = append(object.Spec.Taints, corev1.Taint{Key: taint.Key, Value: taint.Value, Effect: corev1.TaintEffect(taint.Effect)})
	}
	if !n.Ready {
		object.Spec.Taints = append(object.Spec.Taints, corev1.Taint{Key: corev1.TaintNodeNotReady, Effect: corev1.TaintEffectNoSchedule})
	}
	if n.MemoryPressure {
		object.Status.Conditions = append(object.Status.Conditions, corev1.NodeCondition{
			Type: corev1.NodeMemoryPressure, Status: corev1.ConditionTrue, Message: "kubelet has insufficient memory available",
		})
	}
	if n.cordoned {
		object.Spec.Taints = append(object.Spec.Taints, corev1.Taint{Key: corev1.TaintNodeUnschedulable, Effect: corev1.TaintEffectNoSchedule})
	}
	return object
}

func (n *node) allLabels() map[string]string {
	labels := map[string]string{corev1.LabelHostname: n.Name, corev1.LabelOSStable: "linux", corev1.LabelArchStable: "amd64"}
	if n.Arm {
		labels[corev1.LabelArchStable] = "arm64"
	}
	if n.Zone != "" {
		labels[corev1.LabelTopologyZone] = n.Zone
		labels[corev1.LabelInstanceTypeStable] = n.Type
	}
	maps.Copy(labels, n.Labels)
	return labels
}

func status(holds bool) corev1.ConditionStatus {
	if holds {
		return corev1.ConditionTrue
	}
	return corev1.ConditionFalse
}

func (p *pod) object() corev1.Pod {
	object := corev1.Pod{
		ObjectMeta: p.metadata(),
		Spec: corev1.PodSpec{
			NodeSelector: p.selector, SchedulerName: corev1.DefaultSchedulerName, Volumes: p.volumes(),
			Containers: []corev1.Container{{
				Name: p.workload.name, Image: p.workload.name + ":stable",
				Env:       []corev1.EnvVar{{Name: "API_TOKEN", Value: fleet.Secret}},
				Resources: corev1.ResourceRequirements{Requests: resources(p.millis, p.mebibytes, p.gpus)},
			}},
		},
	}
	switch p.tolerates {
	case "":
	case "*":
		object.Spec.Tolerations = []corev1.Toleration{{Operator: corev1.TolerationOpExists}}
	default:
		object.Spec.Tolerations = []corev1.Toleration{{Key: p.tolerates, Operator: corev1.TolerationOpExists}}
	}
	if p.node == nil {
		unschedulable := corev1.PodCondition{Type: corev1.PodScheduled, Status: corev1.ConditionFalse, Reason: corev1.PodReasonUnschedulable}
		object.Status = corev1.PodStatus{Phase: corev1.PodPending, Conditions: []corev1.PodCondition{unschedulable}}
		return object
	}
	object.Spec.NodeName = p.node.Name
	object.Status = corev1.PodStatus{Phase: corev1.PodRunning, Conditions: []corev1.PodCondition{{Type: corev1.PodReady, Status: status(p.isReady())}}}
	return object
}

func (p *pod) metadata() metav1.ObjectMeta {
	metadata := metav1.ObjectMeta{
		Namespace: p.namespace, Name: p.name, UID: types.UID(p.uid()), CreationTimestamp: created,
		Labels: map[string]string{"app": p.workload.name},
	}
	owner := metav1.OwnerReference{APIVersion: "apps/v1", Kind: p.kind, Name: p.workload.name, Controller: new(true)}
	if p.kind == deployment {
		owner.Kind, owner.Name = "ReplicaSet", replicaSetOf(p.workload)
		metadata.Labels["pod-template-hash"] = templateHash(p.workload)
	}
	owner.UID = types.UID(p.namespace + "." + owner.Name)
	if p.kind != barePod {
		metadata.OwnerReferences = []metav1.OwnerReference{owner}
	}
	return metadata
}

func (p *pod) volumes() []corev1.Volume {
	switch {
	case p.emptyDir:
		return []corev1.Volume{{Name: "cache", VolumeSource: corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}}}
	case p.zonalDisks:
		claim := &corev1.PersistentVolumeClaimVolumeSource{ClaimName: "data-" + p.name}
		return []corev1.Volume{{Name: "data", VolumeSource: corev1.VolumeSource{PersistentVolumeClaim: claim}}}
	}
	return nil
}

func (p *pod) claim() corev1.PersistentVolumeClaim {
	return corev1.PersistentVolumeClaim{
		ObjectMeta: metav1.ObjectMeta{Namespace: p.namespace, Name: "data-" + p.name},
		Spec:       corev1.PersistentVolumeClaimSpec{VolumeName: "pv-" + p.name},
		Status:     corev1.PersistentVolumeClaimStatus{Phase: corev1.ClaimBound},
	}
}

func (p *pod) volume() corev1.PersistentVolume {
	inZone := corev1.NodeSelectorTerm{MatchExpressions: []corev1.NodeSelectorRequirement{
		{Key: corev1.LabelTopologyZone, Operator: corev1.NodeSelectorOpIn, Values: []string{p.zone}},
	}}
	return corev1.PersistentVolume{
		ObjectMeta: metav1.ObjectMeta{Name: "pv-" + p.name},
		Spec: corev1.PersistentVolumeSpec{
			NodeAffinity: &corev1.VolumeNodeAffinity{Required: &corev1.NodeSelector{NodeSelectorTerms: []corev1.NodeSelectorTerm{inZone}}},
		},
	}
}

func (s *state) budget(owner *workload) policyv1.PodDisruptionBudget {
	healthy := 0
	for _, each := range s.pods {
		if each.workload == owner && each.isReady() {
			healthy++
		}
	}
	spec := policyv1.PodDisruptionBudgetSpec{Selector: &metav1.LabelSelector{MatchLabels: map[string]string{"app": owner.name}}}
	desired := owner.minAvailable
	if owner.minAvailable > 0 {
		spec.MinAvailable = new(intstr.FromInt(owner.minAvailable))
	} else {
		spec.MaxUnavailable = new(intstr.FromInt(owner.maxUnavailable))
		desired = owner.replicas - owner.maxUnavailable
	}
	return policyv1.PodDisruptionBudget{
		ObjectMeta: metav1.ObjectMeta{Namespace: owner.namespace, Name: owner.name, Generation: 1},
		Spec:       spec,
		Status: policyv1.PodDisruptionBudgetStatus{
			ObservedGeneration: 1, ExpectedPods: int32(owner.replicas), CurrentHealthy: int32(healthy),
			DesiredHealthy: int32(desired), DisruptionsAllowed: int32(max(healthy-desired, 0)),
		},
	}
}
