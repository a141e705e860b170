package plan

import (
	"pooldeck/model/diagnostic"
	"pooldeck/model/settings"
)

// Change is what the operator asks of a pool.
type Change struct {
	Edits []settings.Edit
	// Parallelism is how many kubelets restart at a time; 0 is the safe default.
	Parallelism int
	// NewNodesOnly keeps labels and taints off existing nodes, where the provider can.
	NewNodesOnly bool
	// KeepLimitKind keeps per-zone autoscaling limits per zone where whole-pool ones divide evenly.
	KeepLimitKind bool
	// Exact restores values as they were, with no defaults carried along.
	Exact bool
	// Resend holds the keys to send although the pool already shows their values, each with the reason.
	Resend map[string]string
	// Remarks become findings of the plan. They say what a copy of another pool's settings leaves out.
	Remarks []diagnostic.Finding
}
