package apply

import (
	"context"
	"slices"
	"strings"

	"pooldeck/model"
	"pooldeck/model/journal"
)

// Recover settles the entries of processes that died in mid-write, and returns what to tell the operator.
func (s *Service) Recover(ctx context.Context) ([]string, error) {
	var notices []string
	err := s.Journal.Orphans(func(entry journal.Entry) (settled bool) {
		if entry.Result != journal.Sending {
			return true
		}
		s.concludeOrphan(ctx, &entry)
		if ctx.Err() != nil {
			return false
		}
		if entry.Kind != model.MigrateKind && entry.Batch == "" {
			entry.Message = sentences(entry.Message, cordonNotice(entry.Cordoned(), entry.ID))
		}
		// A migration's own notice covers its cordons.
		isToldByBatch := entry.Batch != "" && entry.Kind == model.CordonKind
		if entry.Result != journal.Accepted && !isToldByBatch {
			notices = append(notices, "entry "+entry.ID+", "+strings.Join(entry.Report(), "\n"))
		}
		err := s.Journal.Append(entry)
		return err == nil
	})
	return notices, err
}

// concludeOrphan gives an entry the result that follows from how far its steps had come.
func (s *Service) concludeOrphan(ctx context.Context, entry *journal.Entry) {
	firstStepWith := func(result journal.Result) int {
		return slices.IndexFunc(entry.Steps, func(step journal.StepRecord) bool { return step.Result == result })
	}
	sending := firstStepWith(journal.Sending)
	switch {
	case entry.Kind == model.BatchKind:
		entry.Result = journal.Partial
		entry.Message = "pooldeck ended in mid-batch; run the same change again to finish it"
	case entry.Kind == model.MigrateKind && entry.Undoes != "":
		entry.Result = journal.Partial
		entry.Message = "pooldeck ended in mid-undo; `pooldeck undo " + entry.Undoes + "` goes on with it"
	case entry.Kind == model.MigrateKind:
		entry.Result = journal.Partial
		entry.Message = sentences("pooldeck ended in mid-migration", unfinishedMigrationNotice(*entry))
	case sending >= 0 && entry.Steps[sending].Action.IsOnlyKubernetes():
		entry.Steps[sending].Result = journal.Uncertain
		entry.Result = journal.Partial
		entry.Message = "pooldeck ended in mid-" + string(entry.Steps[sending].Action) + "; run the same command again to finish it"
	case sending >= 0:
		step := &entry.Steps[sending]
		step.Result = journal.Uncertain
		entry.Result = journal.Uncertain
		outcome := s.describeOutcome(ctx, targetOf(*entry), step.Changes)
		entry.Message = "pooldeck ended while sending, so the outcome is unknown. " + outcome
	case firstStepWith(journal.NotSent) >= 0:
		entry.Result = journal.Partial
		entry.Message = "pooldeck ended before the last step was sent; run the same change again to finish it"
	default:
		entry.Result = journal.Accepted
		entry.Message = "pooldeck ended while the operation ran"
	}
}

// targetOf is just enough of an entry's pool to look it up.
func targetOf(entry journal.Entry) *model.Pool {
	byName, _ := model.ParseAddress(entry.Target)
	byID, _ := model.ParseAddress(entry.TargetByID)
	place := model.Place{Location: byID.Location, Cluster: byID.Cluster, Pool: byID.Name}
	return &model.Pool{Address: byName, Place: place}
}
