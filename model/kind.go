package model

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
	// BatchKind is only for the journal entry that holds the writes of one batch.
	BatchKind WriteKind = "batch"
)
