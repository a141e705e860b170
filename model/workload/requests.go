package workload

import (
	"maps"

	corev1 "k8s.io/api/core/v1"
	quantity "k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/component-helpers/resource"
)

// requestsOf is what the scheduler counts for a pod. The caller must not change it.
func requestsOf(pod *corev1.Pod) corev1.ResourceList {
	// Most pods need none of the scheduler's sums, which are a third of all that reading a cluster allocates.
	if hasOneSettledContainer(pod) {
		return pod.Spec.Containers[0].Resources.Requests
	}
	options := resource.PodResourcesOptions{UseStatusResources: true, InPlacePodLevelResourcesVerticalScalingEnabled: true}
	return resource.PodRequests(pod, options)
}

// hasOneSettledContainer reports whether a pod has only one container's requests, and no resize is under way.
func hasOneSettledContainer(pod *corev1.Pod) bool {
	spec := &pod.Spec
	isAlone := len(spec.Containers) == 1 && len(spec.InitContainers) == 0 && spec.Overhead == nil && spec.Resources == nil
	if !isAlone || resource.IsPodResizeInfeasible(pod) {
		return false
	}
	asked := spec.Containers[0].Resources.Requests
	agrees := func(allocated corev1.ResourceList, actual *corev1.ResourceRequirements) bool {
		isAsAsked := func(list corev1.ResourceList) bool {
			return list == nil || maps.EqualFunc(list, asked, quantity.Quantity.Equal)
		}
		return isAsAsked(allocated) && (actual == nil || isAsAsked(actual.Requests))
	}
	for i := range pod.Status.ContainerStatuses {
		if status := &pod.Status.ContainerStatuses[i]; !agrees(status.AllocatedResources, status.Resources) {
			return false
		}
	}
	return agrees(pod.Status.AllocatedResources, pod.Status.Resources)
}
