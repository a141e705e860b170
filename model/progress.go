package model

// Progress is news of a write under way.
type Progress struct {
	Pool      *Pool
	Text      string
	Operation *Operation
	// Finished is set once for each pool of a batch.
	Finished *Write
}
