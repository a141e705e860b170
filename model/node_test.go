package model_test

import (
	"slices"
	"testing"

	"pooldeck/model"
	"pooldeck/model/workload"
)

func TestNodesAreJoinedAndProblemsComeFirst(t *testing.T) {
	summary := &workload.Summary{Nodes: []*workload.Node{
		{Name: "a-fine", Ready: true},
		{Name: "b-renamed", ProviderID: "cn-hangzhou.i-123", Ready: true, Cordoned: true},
		{Name: "c-pressed", Ready: true, Problems: []string{"MemoryPressure"}},
	}}
	pool := &model.Pool{
		ClusterUsage: &model.ClusterUsage{Pools: map[string]*workload.Summary{"": summary}},
		Listed: &model.InstanceList{Instances: []model.Instance{
			{Name: "a-fine", Healthy: true}, {Name: "i-123", Healthy: true},
			{Name: "d-not-joined", Healthy: true}, {Name: "e-failed", Problem: "out of stock"},
		}},
	}
	var names []string
	var readiness []model.Readiness
	for _, node := range slices.SortedFunc(slices.Values(pool.JoinNodes()), model.CompareNodes) {
		names = append(names, node.Name)
		readiness = append(readiness, node.Readiness())
	}
	if want := []string{"e-failed", "d-not-joined", "c-pressed", "b-renamed", "a-fine"}; !slices.Equal(names, want) {
		t.Errorf("got %v, want %v", names, want)
	}
	if want := []model.Readiness{model.NotReady, model.NotReady, model.Ready, model.Ready, model.Ready}; !slices.Equal(readiness, want) {
		t.Errorf("got %v, want %v", readiness, want)
	}
}
