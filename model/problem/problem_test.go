package problem_test

import (
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"pooldeck/model"
	"pooldeck/model/problem"
	"pooldeck/model/settings"
	"pooldeck/model/workload"
)

func TestNodesThatAreNotReadyAreDatedByTheOldest(t *testing.T) {
	night := time.Date(2026, time.March, 1, 3, 0, 0, 0, time.UTC)
	var summary workload.Summary
	cluster := workload.NewCluster()
	for _, node := range []struct {
		name   string
		status corev1.ConditionStatus
		since  time.Time
	}{
		{"well", corev1.ConditionTrue, night.Add(-time.Hour)},
		{"second", corev1.ConditionFalse, night.Add(time.Minute)},
		{"first", corev1.ConditionUnknown, night},
	} {
		ready := corev1.NodeCondition{Type: corev1.NodeReady, Status: node.status, LastTransitionTime: metav1.NewTime(node.since)}
		cluster.AddNode(&corev1.Node{
			ObjectMeta: metav1.ObjectMeta{Name: node.name},
			Status:     corev1.NodeStatus{Conditions: []corev1.NodeCondition{ready}},
		})
	}
	summary.Nodes = cluster.Nodes
	summary.Ready = 1
	pool := &model.Pool{
		State:        model.Running,
		Place:        model.Place{Pool: "web"},
		Settings:     settings.Values{{Key: settings.KeySize, Text: "3"}},
		ClusterUsage: &model.ClusterUsage{Pools: map[string]*workload.Summary{"web": &summary}},
	}
	want := problem.Problem{
		Kind: problem.NotReady, Cause: "2 nodes not ready: second, first", Since: night, Evidence: "node first stopped being ready",
	}
	if got := problem.Of(pool); len(got) != 1 || got[0] != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
