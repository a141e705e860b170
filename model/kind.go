package model

// PlanKind is the sort of a write.
type PlanKind string

// The kinds of write. Abandon and Adopt only hide and show a pool in pooldeck.
const (
	EditPlan    PlanKind = "edit"
	CreatePlan  PlanKind = "create"
	DeletePlan  PlanKind = "delete"
	SteerPlan   PlanKind = "steer"
	AbandonPlan PlanKind = "abandon"
	AdoptPlan   PlanKind = "adopt"
	// BatchEntry is only for the journal entry that holds the writes of one batch.
	BatchEntry PlanKind = "batch"
)
