package apply

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"pooldeck/internal/journal"
	"pooldeck/model"
	"pooldeck/providers/crash"
)

// atOnce is how many pools of a batch change at the same time, after the canary.
const atOnce = 4

// RunBatch carries out a confirmed batch. Progress is called from several goroutines.
func (s *Service) RunBatch(ctx context.Context, batch *model.Batch, progress func(model.Progress)) model.Write {
	write := model.Write{ID: journal.NewID(), Time: time.Now().UTC(), User: s.User, Kind: model.BatchEntry,
		Target: batch.Selection, Edits: batch.Change.Edits, Undoes: batch.Undoes, Result: model.Sending}
	if batch.Continues != nil {
		write.ID, write.Time = batch.Continues.ID, batch.Continues.Time
	}
	canary, waiting := batch.Plans[0], slices.Clone(batch.Plans[1:])
	write.Canary, write.CanaryReady = canary.Pool.Key, s.readyNodes(ctx, canary.Pool).N
	if canary.SizeAfter.Known {
		write.CanaryReady = min(write.CanaryReady, canary.SizeAfter.N)
	}
	release, err := s.openBatch(write)
	if err != nil {
		write.ID, write.Result, write.Message = "", model.NotSent, err.Error()
		return write
	}
	defer release()

	runOne := func(plan *model.Plan) model.Write {
		result := s.runIn(ctx, write.ID, plan, true, progress)
		progress(model.Progress{Pool: plan.Pool, Text: string(result.Result), Finished: &result})
		return result
	}
	write.Pools = []model.Write{runOne(canary)}
	var problem string
	if result := write.Pools[0]; result.Result != model.Done {
		problem = "the canary, " + result.Report()[0]
	} else if len(waiting) > 0 {
		if err := s.soak(ctx, canary, write.CanaryReady, batch.Soak, progress); err != nil {
			problem = fmt.Sprintf("the canary, %s, did not pass its soak: %v", canary.Pool, err)
		} else {
			var results []model.Write
			results, waiting, problem = spread(ctx, waiting, runOne)
			write.Pools = append(write.Pools, results...)
		}
	}
	if errors.Is(ctx.Err(), context.Canceled) && !slices.ContainsFunc(write.Pools, func(w model.Write) bool { return w.Changed() && !w.Result.OK() }) && problem != "" {
		problem = "an interruption"
	}
	conclude(&write, batch, waiting, problem)
	if err := s.Journal.Append(write); err != nil {
		write.Message += " (" + err.Error() + ")"
	}
	return write
}

func (s *Service) openBatch(write model.Write) (release func(), err error) {
	if s.ReadOnly != "" {
		return nil, errors.New(s.ReadOnly)
	}
	if release, err = s.Journal.Hold(write.ID); err != nil {
		return nil, err
	}
	if err := s.Journal.Append(write); err != nil {
		release()
		return nil, err
	}
	return release, nil
}

// spread runs plans a few at a time and one to a cluster, and starts no more after a failure.
func spread(ctx context.Context, waiting []*model.Plan, runOne func(*model.Plan) model.Write) (results []model.Write, left []*model.Plan, problem string) {
	type finished struct {
		cluster clusterKey
		write   model.Write
	}
	ends := make(chan finished)
	running := map[clusterKey]bool{}
	for {
		next := slices.IndexFunc(waiting, func(plan *model.Plan) bool { return !running[clusterOf(plan.Pool)] })
		if next >= 0 && len(running) < atOnce && problem == "" && ctx.Err() == nil {
			plan := waiting[next]
			waiting, running[clusterOf(plan.Pool)] = slices.Delete(waiting, next, next+1), true
			go crash.Guarded(func() { ends <- finished{clusterOf(plan.Pool), runOne(plan)} })
			continue
		}
		if len(running) == 0 {
			return results, waiting, problem
		}
		end := <-ends
		delete(running, end.cluster)
		if results = append(results, end.write); end.write.Result != model.Done && problem == "" {
			problem = end.write.Report()[0]
		}
	}
}

func conclude(write *model.Write, batch *model.Batch, left []*model.Plan, problem string) {
	done := 0
	var changing []string
	for _, result := range write.Pools {
		switch address, _ := model.ParseAddress(result.Target); result.Result {
		case model.Done:
			done++
		case model.Accepted:
			changing = append(changing, address.Short())
		}
	}
	write.Result, write.Message = model.Done, fmt.Sprintf("%d of %s changed", done, model.Plural(len(batch.Plans), "pool"))
	if len(changing) > 0 {
		write.Message += "; the change continues on " + strings.Join(changing, ", ")
	}
	if skipped := batch.Unsettled(); skipped > 0 {
		write.Message += fmt.Sprintf(", %d skipped", skipped)
		if batch.Undoes != "" || slices.ContainsFunc(batch.Skipped, func(skip model.Skip) bool { return skip.Postponed }) {
			write.Result = model.Partial
		}
	}
	if problem == "" && len(left) == 0 {
		return
	}
	if write.Result = model.Partial; !write.Changed() {
		write.Result = model.NotSent
	}
	if problem != "" {
		write.Message += ". Stopped by " + problem
	}
	var names []string
	for _, plan := range left {
		names = append(names, plan.Pool.Short())
	}
	if len(names) > 0 {
		write.Message += fmt.Sprintf(". Not started (%d): %s", len(names), strings.Join(names, ", "))
	}
	write.Message += ". Running the same change again finishes it once the changed pools are well; `pooldeck undo " + write.ID + "` reverses it"
}

// readyNodes prefers the node list, because a pool's own count can include nodes that never joined.
func (s *Service) readyNodes(ctx context.Context, pool *model.Pool) model.Count {
	if !pool.Schema.ListsNodes {
		return pool.Nodes
	}
	nodes, err := s.Nodes(ctx, pool)
	if err != nil || len(nodes) == 0 {
		return pool.Nodes
	}
	ready := len(slices.DeleteFunc(nodes, func(node model.Node) bool { return !node.Ready }))
	if pool.Nodes.Known {
		ready = min(ready, pool.Nodes.N)
	}
	return model.Counted(ready)
}

// soak watches the canary. It passes only on a good reading taken after the time is up.
func (s *Service) soak(ctx context.Context, plan *model.Plan, expected int, length time.Duration, progress func(model.Progress)) error {
	source, err := s.Hub.Source(ctx, plan.Pool.Source())
	if err != nil {
		return err
	}
	progress(model.Progress{Pool: plan.Pool, Text: "soaking for " + model.Span(length)})
	start := time.Now()
	var verdict error
	err = s.until(ctx, func(ctx context.Context) (bool, error) {
		over := time.Since(start) >= length
		pool, err := source.Read(ctx, plan.Pool)
		if err != nil {
			return false, err
		}
		if verdict = unhealthy(pool); verdict == nil && pool.State != model.Running {
			verdict = fmt.Errorf("the pool is %s", pool.State)
		}
		if verdict == nil {
			if verdict = s.keptNodes(ctx, pool, expected); errors.Is(verdict, errUncounted) {
				return false, verdict
			}
		}
		return over || verdict != nil, nil
	})
	if err != nil {
		return errors.New(gaveUp(ctx, err))
	}
	return verdict
}

var errUncounted = errors.New("its ready nodes cannot be counted")

// keptNodes fails if the pool has fewer ready nodes than expected, unless its autoscaler meant that.
func (s *Service) keptNodes(ctx context.Context, pool *model.Pool, expected int) error {
	if size := pool.Size(); size.Known && pool.Autoscaled() {
		expected = min(expected, size.N)
	}
	switch ready := s.readyNodes(ctx, pool); {
	case ready.N >= expected:
		return nil
	case !ready.Known:
		return errUncounted
	default:
		return fmt.Errorf("it has %s ready, down from %d", model.Plural(ready.N, "node"), expected)
	}
}
