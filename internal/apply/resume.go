package apply

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"pooldeck/model"
)

// unfinished is the latest batch of the same change, unless it was finished or undone.
func (s *Service) unfinished(selection string, change model.Change) (*model.Write, error) {
	writes, err := s.Journal.Read()
	for _, write := range slices.Backward(writes) {
		if write.Repeats(selection, change) {
			if write.Result == model.Done || write.UndoneBy != "" {
				break
			}
			return &write, nil
		}
	}
	return nil, err
}

// Resume comes before a batch is planned. If an earlier run of it is unfinished, it waits for what
// that left in flight, and fails unless the pools that it changed are well: otherwise a rerun would
// take a broken canary for a pool with nothing left to do, and go on past it.
func (s *Service) Resume(ctx context.Context, selection string, change model.Change, progress func(model.Progress)) error {
	earlier, err := s.unfinished(selection, change)
	if earlier == nil {
		return err
	}
	seen := map[model.Key]bool{}
	for _, member := range slices.Backward(earlier.Pools) {
		if !member.Changed() || member.UndoneBy != "" || seen[member.Key] {
			continue
		}
		seen[member.Key] = true
		if err := s.vouchFor(ctx, *earlier, member, change, progress); err != nil {
			return fmt.Errorf("batch %s cannot go on past %s: %w. Mend that pool, or reverse the batch with `pooldeck undo %s`", earlier.ID, member.Target, err, earlier.ID)
		}
	}
	return nil
}

func (s *Service) vouchFor(ctx context.Context, batch, member model.Write, change model.Change, progress func(model.Progress)) error {
	pool, err := s.target(ctx, member)
	if _, gone := errors.AsType[*Missing](err); gone {
		return nil
	}
	if err == nil && member.Result != model.Done {
		if err = s.AwaitIdle(ctx, pool, progress); err == nil {
			pool, err = s.Read(ctx, pool)
		}
	}
	if err != nil {
		return err
	}
	if err := unhealthy(pool); err != nil {
		return err
	}
	if member.Key == batch.Canary {
		if err := s.keptNodes(ctx, pool, batch.CanaryReady); err != nil {
			return err
		}
	}
	// A pool that still lacks the change is simply tried again. One that shows it must have taken it well.
	if member.Result == model.Done || !s.Preview(pool, change).Empty() {
		return nil
	}
	operations, err := s.Operations(ctx, pool)
	if last := latest(operations, pool); last != nil && last.Status != model.Succeeded {
		return errors.New(failure(*last))
	}
	return err
}
