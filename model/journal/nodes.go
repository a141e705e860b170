package journal

import (
	"slices"
	"strings"

	"pooldeck/model"
)

// MigrationRecord is what a migration needs to be finished later.
type MigrationRecord struct {
	// To is the name of the pool that takes the pods.
	To string `json:"to"`
	// ToID is set where the cloud knows that pool by something else than its name.
	ToID   string `json:"toId,omitempty"`
	Delete bool   `json:"delete,omitempty"`
	// Canary is the node that goes first, and Soaked is set once its pods have stayed well for the soak.
	Canary string `json:"canary,omitempty"`
	Soaked bool   `json:"soaked,omitempty"`
	// Workloads are those whose pods it has begun to evict.
	Workloads []WorkloadRecord `json:"workloads,omitempty"`
}

// IsTo reports whether a name or an ID is that of the pool that takes the pods.
func (m MigrationRecord) IsTo(pool string) bool {
	return pool == m.To || m.ToID != "" && pool == m.ToID
}

// AwaitsWorkloads reports whether a workload whose pods were evicted is yet to be seen back.
func (m MigrationRecord) AwaitsWorkloads() bool {
	return slices.ContainsFunc(m.Workloads, func(record WorkloadRecord) bool { return !record.Back })
}

// WorkloadRecord is what a migration expects of a workload. It is written before the first eviction,
// because afterwards the cluster no longer shows how many ready pods there were.
type WorkloadRecord struct {
	Namespace string `json:"namespace"`
	Kind      string `json:"kind"`
	Name      string `json:"name"`
	Ready     int    `json:"ready"`
	// Wanted is how many replicas its controller asked for then, or 0 if that could not be read.
	Wanted int `json:"wanted,omitempty"`
	// Back is set once it has had that many ready pods again.
	Back bool `json:"back"`
}

func (e Entry) migrationSummary() string {
	if e.Migration == nil {
		return string(e.Kind)
	}
	parts := []string{"migrate to", e.Migration.To}
	for _, edit := range e.Edits {
		parts = append(parts, edit.Args()...)
	}
	if e.Migration.Delete {
		parts = append(parts, "--delete")
	}
	return strings.Join(parts, " ")
}

// SentStep is the step that has, or may have, done something to a node. It is nil if there is none.
func (e Entry) SentStep(action model.WriteKind, node string) *StepRecord {
	for i, step := range e.Steps {
		if step.Action == action && !step.Result.Untouched() && slices.Contains(step.Nodes, node) {
			return &e.Steps[i]
		}
	}
	return nil
}

// Cordoned lists the nodes that the write has, or may have, cordoned, and has not uncordoned or removed since.
func (e Entry) Cordoned() []string {
	var nodes []string
	for _, member := range e.Pools {
		if member.UndoneBy == "" {
			nodes = append(nodes, member.Cordoned()...)
		}
	}
	for _, step := range e.Steps {
		ends := step.Action == model.UncordonKind || step.Action == model.RemoveKind
		switch {
		case step.Action == model.CordonKind && !step.Result.Untouched():
			nodes = append(nodes, step.Nodes...)
		case ends && step.Result.OK():
			nodes = slices.DeleteFunc(nodes, func(node string) bool { return slices.Contains(step.Nodes, node) })
		}
	}
	slices.Sort(nodes)
	return slices.Compact(nodes)
}
