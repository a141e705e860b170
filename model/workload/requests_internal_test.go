package workload

import (
	"math/rand/v2"
	"reflect"
	"testing"

	corev1 "k8s.io/api/core/v1"
	quantity "k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/component-helpers/resource"
)

func TestRequestsAreThoseThatTheSchedulerCounts(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	lists := []corev1.ResourceList{nil, nil, nil, {"cpu": quantity.MustParse("1")}, {"cpu": quantity.MustParse("2")}}
	list := func() corev1.ResourceList { return lists[random.IntN(len(lists))] }
	requirements := func() *corev1.ResourceRequirements { return &corev1.ResourceRequirements{Requests: list()} }
	for range 5000 {
		var pod corev1.Pod
		pod.Spec.Containers = []corev1.Container{{Name: "a", Resources: *requirements()}}
		pod.Spec.Overhead = list()
		pod.Status.AllocatedResources = list()
		pod.Status.Resources = requirements()
		pod.Status.ContainerStatuses = []corev1.ContainerStatus{
			{Name: "a", AllocatedResources: list(), Resources: requirements()},
		}
		switch random.IntN(6) {
		case 0:
			pod.Spec.InitContainers = []corev1.Container{{Name: "b", Resources: *requirements()}}
		case 1:
			pod.Spec.Resources = requirements()
		case 2:
			pod.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodResizePending, Reason: corev1.PodReasonInfeasible}}
		}
		options := resource.PodResourcesOptions{UseStatusResources: true, InPlacePodLevelResourcesVerticalScalingEnabled: true}
		got, want := amountsOf(requestsOf(&pod)), amountsOf(resource.PodRequests(&pod, options))
		if !reflect.DeepEqual(got, want) {
			t.Fatalf("got %v, want %v, for %v", got, want, &pod)
		}
	}
}
