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
	err := s.Journal.Orphans(func(write journal.Entry) bool {
		if write.Result != journal.Sending {
			return true
		}
		sending := slices.IndexFunc(write.Steps, func(step journal.StepRecord) bool { return step.Result == journal.Sending })
		unsent := slices.ContainsFunc(write.Steps, func(step journal.StepRecord) bool { return step.Result == journal.NotSent })
		switch {
		case write.Kind == model.BatchKind:
			write.Result, write.Message = journal.Partial, "pooldeck ended in mid-batch; run the same change again to finish it"
		case sending >= 0:
			write.Steps[sending].Result, write.Result = journal.Uncertain, journal.Uncertain
			address, _ := model.ParseAddress(write.TargetByID)
			named, _ := model.ParseAddress(write.Target)
			ctx, cancel := context.WithTimeout(ctx, lookingTime)
			defer cancel()
			pool := &model.Pool{Address: named, Place: model.Place{Location: address.Location, Cluster: address.Cluster, Pool: address.Name}}
			write.Message = "pooldeck ended while sending, so the outcome is unknown. " + s.look(ctx, pool, write.Steps[sending].Changes)
		case unsent:
			write.Result, write.Message = journal.Partial, "pooldeck ended before the last step was sent; run the same change again to finish it"
		default:
			write.Result, write.Message = journal.Accepted, "pooldeck ended while the operation ran"
		}
		if ctx.Err() != nil {
			return false
		}
		if write.Result != journal.Accepted {
			notices = append(notices, "entry "+write.ID+", "+strings.Join(write.Report(), "\n"))
		}
		return s.Journal.Append(write) == nil
	})
	return notices, err
}
