package workload

// Outcome is what becomes of a workload's disturbed pods.
type Outcome string

// The outcomes.
const (
	// Stranded has at least one pod that certainly has no node.
	Stranded Outcome = "stranded"
	// Lost has no controller, so it never returns.
	Lost Outcome = "lost"
	// AtRisk depends on which nodes go, on the order of scheduling, or on something that could not be checked.
	AtRisk Outcome = "at-risk"
	// Stops is a DaemonSet whose pods leave nodes that stay.
	Stops Outcome = "stops"
	// Waits has pods that fit only on a node that an autoscaler may add.
	Waits Outcome = "waits"
	// Moves has pods that should all find a node.
	Moves Outcome = "moves"
)

// outcomes has the worst first.
var outcomes = []Outcome{Stranded, Lost, AtRisk, Stops, Waits, Moves}

// BudgetOutcome is what a disruption budget does to a change.
type BudgetOutcome string

// The outcomes of a budget.
const (
	Blocks  BudgetOutcome = "blocks"
	Slows   BudgetOutcome = "slows"
	Ignored BudgetOutcome = "ignored"
)

// Prediction is what one Change does. Its text holds names from the cluster as they were read.
type Prediction struct {
	// Workloads and Budgets are those that are disturbed, the worst first.
	Workloads []Verdict
	Budgets   []BudgetVerdict
	// FewestPods and MostPods are how many pods leave their node. They differ when that is not known in advance.
	FewestPods, MostPods int
	// Shortfall is set when the pods certainly ask for more than is left, though it may be open which of them go without.
	Shortfall string
	// Load is how full the pools that take the pods become.
	Load Load
	// Warnings are about pods that keep running now, and suffer later.
	Warnings []string
	// Unchecked says what could not be judged, and why.
	Unchecked []string
}

// Verdict is what becomes of one workload.
type Verdict struct {
	Ref
	// Pods is how many of its pods are disturbed, at worst.
	Pods    int
	Outcome Outcome
	// Affected is how many of those the outcome is about.
	Affected int
	// IsOnlyPod is set when the workload has one pod in the whole cluster.
	IsOnlyPod bool
	// LosesData is set for any volume that goes with a pod or its node, and LosesVolume for a persistent one.
	LosesData, LosesVolume bool
	// HasCaveat is set for a workload that moves when its reason says more than that.
	HasCaveat bool
	Reason    string
}

// BudgetVerdict is what one disruption budget does.
type BudgetVerdict struct {
	Namespace, Name string
	Outcome         BudgetOutcome
	// Broken is set when an ignored budget loses more pods at once than it allows.
	Broken bool
	Reason string
}

// OtherNodes stands in a Load for the nodes that are in no known pool.
const OtherNodes = "other nodes"

// Load is what is requested of some pools together, in percent of their allocatable.
type Load struct {
	Pools       []string
	CPU, Memory int
}
