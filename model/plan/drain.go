package plan

import "time"

// BudgetHandling is what a provider does about disruption budgets when it takes a node away.
type BudgetHandling int

// The ways of handling budgets.
const (
	// BudgetsUnknown is for a provider that does not say.
	BudgetsUnknown BudgetHandling = iota
	BudgetsIgnored
	BudgetsHonoured
)

// Drain is how a provider takes the pods off nodes that a step removes or replaces.
type Drain struct {
	Budgets BudgetHandling
	// Limit is how long a budget can hold a node before its pods are deleted all the same. Zero is for ever.
	Limit time.Duration
	// AtOnce is how many nodes lose their pods at the same time, or 0 when that is not known.
	AtOnce int
	// NewNodesFirst is set when a node's replacement is ready before the node is drained.
	NewNodesFirst bool
	// MayKeepNodes is set when an autoscaler takes the nodes, in its own time, and may never do so.
	MayKeepNodes bool
	// ReusesMachines is set when a node comes back as the same machine, with its name and its data disks.
	ReusesMachines bool
}
