package model

import "slices"

// WriteKind is the sort of a write.
type WriteKind string

// The kinds of write. Abandon and Adopt only hide and show a pool in pooldeck.
const (
	EditKind    WriteKind = "edit"
	CreateKind  WriteKind = "create"
	DeleteKind  WriteKind = "delete"
	SteerKind   WriteKind = "steer"
	AbandonKind WriteKind = "abandon"
	AdoptKind   WriteKind = "adopt"
	MigrateKind WriteKind = "migrate"
	// BatchKind is only for the journal entry that holds the writes of one batch.
	BatchKind WriteKind = "batch"
)

// The kinds of write to some of a pool's nodes.
const (
	CordonKind   WriteKind = "cordon"
	UncordonKind WriteKind = "uncordon"
	DrainKind    WriteKind = "drain"
	RepairKind   WriteKind = "repair"
	RemoveKind   WriteKind = "remove"
)

// NodeKinds lists the kinds of write to nodes.
var NodeKinds = []WriteKind{CordonKind, UncordonKind, DrainKind, RepairKind, RemoveKind}

// IsOnNodes reports whether the write is to some of a pool's nodes.
func (k WriteKind) IsOnNodes() bool { return slices.Contains(NodeKinds, k) }

// IsOnlyKubernetes reports whether the write goes to the cluster, and nothing of it to the cloud.
func (k WriteKind) IsOnlyKubernetes() bool {
	return k == CordonKind || k == UncordonKind || k == DrainKind
}
