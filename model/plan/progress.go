package plan

import (
	"pooldeck/model"
	"pooldeck/model/journal"
)

// Progress is news of a write under way.
type Progress struct {
	Pool      *model.Pool
	Text      string
	Operation *model.Operation
	// Finished is set once for each pool of a batch.
	Finished *journal.Entry
	// Lasts is set on news that should stay in view, such as the end of a step of a migration.
	Lasts bool
}
