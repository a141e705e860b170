// Package apply is the only path by which pooldeck changes anything. Service.Review plans and checks
// what the operator asks for; Service.Run journals, sends, follows and reads back what they consented to.
//
// Review (pipeline.go) drafts a plan for each pool and runs the checks (checks.go). Run (run.go) takes each step
// through recheck.go, send.go, follow.go and readback.go. A batch (batch.go, runbatch.go) does so for many pools.
// Writes to nodes add the steps in nodesteps.go, and a migration (migrate.go, runmigration.go) strings plans together.
package apply

import (
	"context"
	"time"

	"pooldeck/internal/inventory"
	"pooldeck/internal/store"
	"pooldeck/model"
	"pooldeck/model/journal"
	"pooldeck/model/policy"
	"pooldeck/providers"
)

// Service plans and runs writes.
type Service struct {
	Hub       *providers.Hub
	Inventory *inventory.Inventory
	Journal   *store.Journal
	Policies  []policy.Policy
	// Fleet lists every pool. It is called only to find policies that match none.
	Fleet func(context.Context) *model.Fleet
	// ReadOnly says why nothing at all may be sent, if so.
	ReadOnly string
	User     string
	// Interval is the longest pause between two polls of an operation.
	Interval time.Duration
	// StallLimit is how long a drain, or a wait for nodes or pods, may make no progress. Zero is the default.
	StallLimit time.Duration
}

// History is the latest part of the journal, oldest first.
func (s *Service) History() ([]journal.Entry, error) { return s.Journal.Recent(journal.MostOnScreen) }

// holdAndRecord marks an entry as under way, and journals it.
func (s *Service) holdAndRecord(entry journal.Entry) (release func(), err error) {
	release, err = s.Journal.Hold(entry.ID)
	if err != nil {
		return nil, err
	}
	err = s.Journal.Append(entry)
	if err != nil {
		release()
		return nil, err
	}
	return release, nil
}

// newEntry starts a journal entry.
func (s *Service) newEntry(kind model.WriteKind, target string) journal.Entry {
	return journal.Entry{ID: store.NewID(), Time: time.Now().UTC(), User: s.User, Kind: kind, Target: target}
}
