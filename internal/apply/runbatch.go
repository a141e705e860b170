package apply

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"pooldeck/model"
	"pooldeck/model/journal"
	"pooldeck/model/plan"
	"pooldeck/model/settings"
	"pooldeck/model/words"
	"pooldeck/providers/parallel"
)

// poolsAtOnce is how many pools of a batch change at the same time, after the canaries.
const poolsAtOnce = 4

// batchRun is one confirmed batch being carried out.
type batchRun struct {
	*Service
	batch    *plan.Batch
	options  RunOptions
	steering *steering
	entry    journal.Entry
	// waiting are the plans that have not been started.
	waiting []*plan.Plan
	// stopReason is why no more are started, or "".
	stopReason string
}

func (s *Service) runBatch(ctx context.Context, batch *plan.Batch, options RunOptions) journal.Entry {
	options.Wait = true
	r := &batchRun{Service: s, batch: batch, options: options, entry: s.batchEntry(batch), waiting: batch.Plans()}
	end, err := r.begin()
	if err != nil {
		return journal.Entry{
			Kind:    model.BatchKind,
			Target:  batch.Selection,
			Result:  journal.NotSent,
			Message: err.Error(),
		}
	}
	defer end()
	for _, canary := range batch.Canaries {
		if r.stopReason == "" {
			r.stopReason = r.tryCanary(ctx, canary)
		}
	}
	r.runRest(ctx)
	r.conclude(ctx)
	err = s.Journal.Append(r.entry)
	if err != nil {
		r.entry.Message += " (" + err.Error() + ")"
	}
	return r.entry
}

// begin also claims the change itself: two that start the same one together would each have an ID of their own.
func (r *batchRun) begin() (end func(), err error) {
	status := r.batch.FirstStatus()
	subjects := []string{status.Title}
	if r.batch.Undoes != "" {
		subjects = append(subjects, r.batch.Undoes)
	}
	r.steering, err = r.startSteering(status, subjects...)
	if err != nil {
		return nil, err
	}
	release, err := r.holdAndRecord(r.entry)
	if err != nil {
		r.steering.end(journal.Entry{Result: journal.NotSent, Message: err.Error()})
		return nil, err
	}
	r.options.Started()
	return func() {
		release()
		r.steering.end(r.entry)
	}, nil
}

func (s *Service) batchEntry(batch *plan.Batch) journal.Entry {
	entry := s.newEntry(model.BatchKind, batch.Selection)
	entry.ID = batch.ID
	entry.Result = journal.Sending
	entry.Undoes = batch.Undoes
	entry.Soak = batch.Soak.String()
	entry.Edits = batch.Change.Edits
	entry.NewNodesOnly = batch.Change.NewNodesOnly
	entry.Parallelism = batch.Change.Parallelism
	if batch.Timeout > 0 {
		entry.Timeout = batch.Timeout.String()
	}
	if earlier := batch.Continues; earlier != nil {
		entry.Time = earlier.Time
		for _, record := range earlier.AllCanaries() {
			entry.PutCanary(record)
		}
	}
	return entry
}

// tryCanary changes a canary and watches it. It returns why the batch must stop, or "".
func (r *batchRun) tryCanary(ctx context.Context, canary plan.Canary) string {
	_, err := r.steering.proceed(ctx)
	if errors.Is(err, errStopped) {
		return err.Error()
	}
	planned := canary.Plan // nil when an earlier run has changed the pool
	if planned != nil {
		canary.Ready = r.readyNodesToExpect(ctx, planned)
		err := r.recordCanary(canary.CanaryRecord)
		if err != nil {
			return err.Error()
		}
		r.waiting = slices.DeleteFunc(r.waiting, func(other *plan.Plan) bool { return other == planned })
		result := r.runMember(ctx, planned)
		r.entry.Pools = append(r.entry.Pools, result)
		if result.Result != journal.Done {
			return "the canary, " + result.Report()[0]
		}
	}
	if len(r.waiting) == 0 {
		return "" // no pool is left for a soak to protect
	}
	err = r.soak(ctx, canary)
	switch {
	case errors.Is(err, errStopped):
		r.steering.set(string(canary.Key), journal.ItemDone, "changed; its soak was cut short")
		return err.Error()
	case err != nil:
		r.steering.set(string(canary.Key), journal.ItemFailed, "did not pass its soak: "+err.Error())
		return fmt.Sprintf("the canary, %s, did not pass its soak: %v", canary.Pool, err)
	}
	r.steering.set(string(canary.Key), journal.ItemDone, "done, and passed its soak")
	canary.Soaked = true
	_ = r.recordCanary(canary.CanaryRecord) // without it, a rerun only soaks again
	return ""
}

// readyNodesToExpect is how many ready nodes a canary has to keep: those that it has, unless the plan shrinks it.
func (r *batchRun) readyNodesToExpect(ctx context.Context, planned *plan.Plan) int {
	ready := r.readyNodes(ctx, planned.Pool)
	switch {
	case !ready.Known:
		r.options.Progress(plan.Progress{
			Pool: planned.Pool, Text: "its ready nodes cannot be counted, so its soak watches only its state",
		})
		return 0
	case planned.SizeAfter.Known:
		return min(ready.N, planned.SizeAfter.N)
	}
	return ready.N
}

func (r *batchRun) recordCanary(record journal.CanaryRecord) error {
	r.entry.PutCanary(record)
	return r.Journal.Append(r.entry)
}

func (r *batchRun) runMember(ctx context.Context, planned *plan.Plan) journal.Entry {
	item := string(planned.Pool.Key)
	options := r.options
	options.steering = r.steering
	options.Progress = func(progress plan.Progress) {
		r.steering.set(item, journal.ItemWorking, progress.Text)
		r.options.Progress(progress)
	}
	r.steering.set(item, journal.ItemWorking, "starting")
	result := r.runPlan(ctx, planned, r.entry.ID, options)
	if result.Result == journal.Done {
		r.steering.set(item, journal.ItemDone, string(result.Result))
	} else {
		r.steering.set(item, journal.ItemFailed, string(result.Result)+": "+result.Message)
	}
	r.options.Progress(plan.Progress{Pool: planned.Pool, Text: string(result.Result), Finished: &result})
	return result
}

// runRest runs plans a few at a time and one to a cluster, and starts no more after a failure.
func (r *batchRun) runRest(ctx context.Context) {
	type ending struct {
		cluster model.ClusterKey
		result  journal.Entry
	}
	endings := make(chan ending)
	running := map[model.ClusterKey]bool{}
	for {
		next := slices.IndexFunc(r.waiting, func(planned *plan.Plan) bool { return !running[planned.Pool.ClusterKey()] })
		isPaused := r.obey(ctx, len(running))
		isStopping := r.stopReason != "" || ctx.Err() != nil
		mayStartNext := next >= 0 && len(running) < poolsAtOnce && !isStopping && !isPaused
		if mayStartNext {
			planned := r.waiting[next]
			r.waiting = slices.Delete(r.waiting, next, next+1)
			running[planned.Pool.ClusterKey()] = true
			go parallel.Guarded(func() { endings <- ending{planned.Pool.ClusterKey(), r.runMember(ctx, planned)} })
			continue
		}
		if len(running) == 0 && !isPaused {
			return
		}
		var ended ending
		select {
		case ended = <-endings:
		case <-time.After(orderInterval):
			continue // there may be a new order
		}
		delete(running, ended.cluster)
		r.entry.Pools = append(r.entry.Pools, ended.result)
		if ended.result.Result != journal.Done && r.stopReason == "" {
			r.stopReason = ended.result.Report()[0]
		}
	}
}

// obey looks for an order. It sits out a pause once no pool is changing, and until then only reports it.
func (r *batchRun) obey(ctx context.Context, changing int) (isPaused bool) {
	if len(r.waiting) == 0 || r.stopReason != "" || ctx.Err() != nil {
		return false
	}
	if changing == 0 {
		_, _ = r.steering.proceed(ctx) // a stop is read below
	}
	order := r.steering.order()
	if order == journal.Stop {
		r.stopReason = errStopped.Error()
	}
	return order == journal.Pause
}

// conclude gives the batch's entry its result and message.
func (r *batchRun) conclude(ctx context.Context) {
	entry, batch := &r.entry, r.batch
	entry.Result = journal.Done
	entry.Message = r.tally()
	defer func() { entry.Message = sentences(entry.Message, cordonNotice(entry.Cordoned(), entry.ID)) }()
	isIncompleteUndo := batch.Undoes != "" && batch.CountSkipped(plan.SkipRefused) > 0
	if isIncompleteUndo || batch.CountSkipped(plan.SkipPostponed) > 0 {
		entry.Result = journal.Partial
	}
	if r.stopReason == "" && len(r.waiting) == 0 {
		return
	}
	entry.Result = journal.Partial
	if !entry.Changed() && batch.Continues == nil {
		entry.Result = journal.NotSent
	}
	anyFailed := slices.ContainsFunc(entry.Pools, func(member journal.Entry) bool {
		return member.Changed() && !member.Result.OK()
	})
	switch {
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		entry.Timeout = "" // a rerun would otherwise stop at the same place
		r.stopReason = cmp.Or(r.stopReason, "the timeout")
	case ctx.Err() != nil && !anyFailed:
		r.stopReason = "an interruption"
	}
	entry.Message += ". Stopped by " + r.stopReason
	var names []string
	for _, planned := range r.waiting {
		names = append(names, planned.Pool.Short())
	}
	if len(names) > 0 {
		entry.Message += fmt.Sprintf(". Not started (%d): %s", len(names), strings.Join(names, ", "))
	}
	entry.Message += ". Running the same change again finishes it once the changed pools are well"
	isUpgrade := slices.ContainsFunc(entry.Edits, func(edit settings.Edit) bool { return edit.Key == settings.KeyVersion })
	if !isUpgrade {
		entry.Message += "; `pooldeck undo " + entry.ID + "` reverses it"
	}
}

func (r *batchRun) tally() string {
	done := 0
	var changing []string
	for _, member := range r.entry.Pools {
		address, _ := model.ParseAddress(member.Target)
		switch member.Result {
		case journal.Done:
			done++
		case journal.Accepted:
			changing = append(changing, address.Short())
		}
	}
	text := fmt.Sprintf("%d of %s changed", done, words.Plural(len(r.batch.Plans()), "pool"))
	if r.batch.Continues != nil {
		text += " in this run"
	}
	if len(changing) > 0 {
		text += "; the change continues on " + strings.Join(changing, ", ")
	}
	var skipped []string
	for _, skip := range r.batch.Skipped {
		if skip.Kind != plan.SkipSettled {
			skipped = append(skipped, skip.Pool.Short())
		}
	}
	if len(skipped) > 0 {
		text += fmt.Sprintf(", %d skipped (%s)", len(skipped), words.FirstFew(skipped, 3))
	}
	return text
}
