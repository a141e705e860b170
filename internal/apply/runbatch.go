package apply

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"pooldeck/model"
	"pooldeck/model/words"
	"pooldeck/providers/crash"
)

// atOnce is how many pools of a batch change at the same time, after the canaries.
const atOnce = 4

// batchRun is one confirmed batch being carried out.
type batchRun struct {
	*Service
	batch   *model.Batch
	options RunOptions
	entry   model.Write
	// waiting are the plans that have not been started.
	waiting []*model.Plan
	// problem is why no more are started.
	problem string
}

func (s *Service) runBatch(ctx context.Context, batch *model.Batch, options RunOptions) model.Write {
	options.Wait = true
	r := &batchRun{Service: s, batch: batch, options: options, entry: s.batchEntry(batch), waiting: batch.Plans()}
	release, err := s.Journal.Hold(r.entry.ID)
	if err == nil {
		defer release()
		err = s.Journal.Append(r.entry)
	}
	if err != nil {
		return model.Write{Kind: model.BatchEntry, Target: batch.Selection, Result: model.NotSent, Message: err.Error()}
	}
	for _, canary := range batch.Canaries {
		if r.problem == "" {
			r.problem = r.tryCanary(ctx, canary)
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

func (s *Service) batchEntry(batch *model.Batch) model.Write {
	entry := s.newEntry(model.BatchEntry, batch.Selection)
	entry.Result, entry.Undoes, entry.Soak = model.Sending, batch.Undoes, batch.Soak.String()
	entry.Edits, entry.NewNodesOnly, entry.Parallelism = batch.Change.Edits, batch.Change.NewNodesOnly, batch.Change.Parallelism
	if batch.Timeout > 0 {
		entry.Timeout = batch.Timeout.String()
	}
	if earlier := batch.Continues; earlier != nil {
		entry.ID, entry.Time = earlier.ID, earlier.Time
		for _, record := range earlier.AllCanaries() {
			entry.PutCanary(record)
		}
	}
	return entry
}

// tryCanary changes a canary and watches it. It returns why the batch must stop, or "".
func (r *batchRun) tryCanary(ctx context.Context, canary model.Canary) string {
	if plan := canary.Plan; plan != nil {
		canary.Ready = r.readyNodes(ctx, canary.Pool).N
		if plan.SizeAfter.Known {
			canary.Ready = min(canary.Ready, plan.SizeAfter.N)
		}
		err := r.recordCanary(canary.CanaryRecord)
		if err != nil {
			return err.Error()
		}
		r.waiting = slices.DeleteFunc(r.waiting, func(other *model.Plan) bool { return other == plan })
		result := r.runMember(ctx, plan)
		r.entry.Pools = append(r.entry.Pools, result)
		if result.Result != model.Done {
			return "the canary, " + result.Report()[0]
		}
	}
	if len(r.waiting) == 0 {
		return ""
	}
	err := r.soak(ctx, canary, r.batch.Soak, r.options.Progress)
	if err != nil {
		return fmt.Sprintf("the canary, %s, did not pass its soak: %v", canary.Pool, err)
	}
	canary.Soaked = true
	_ = r.recordCanary(canary.CanaryRecord) // without it, a rerun only soaks again
	return ""
}

func (r *batchRun) recordCanary(record model.CanaryRecord) error {
	r.entry.PutCanary(record)
	return r.Journal.Append(r.entry)
}

func (r *batchRun) runMember(ctx context.Context, plan *model.Plan) model.Write {
	result := r.runPlan(ctx, plan, r.entry.ID, r.options)
	r.options.Progress(model.Progress{Pool: plan.Pool, Text: string(result.Result), Finished: &result})
	return result
}

// runRest runs plans a few at a time and one to a cluster, and starts no more after a failure.
func (r *batchRun) runRest(ctx context.Context) {
	type ending struct {
		cluster clusterKey
		result  model.Write
	}
	endings := make(chan ending)
	running := map[clusterKey]bool{}
	for {
		next := slices.IndexFunc(r.waiting, func(plan *model.Plan) bool { return !running[clusterOf(plan.Pool)] })
		if next >= 0 && len(running) < atOnce && r.problem == "" && ctx.Err() == nil {
			plan := r.waiting[next]
			r.waiting = slices.Delete(r.waiting, next, next+1)
			running[clusterOf(plan.Pool)] = true
			go crash.Guarded(func() { endings <- ending{clusterOf(plan.Pool), r.runMember(ctx, plan)} })
			continue
		}
		if len(running) == 0 {
			return
		}
		ended := <-endings
		delete(running, ended.cluster)
		r.entry.Pools = append(r.entry.Pools, ended.result)
		if ended.result.Result != model.Done && r.problem == "" {
			r.problem = ended.result.Report()[0]
		}
	}
}

// conclude gives the batch's entry its result and message.
func (r *batchRun) conclude(ctx context.Context) {
	entry, batch := &r.entry, r.batch
	entry.Result, entry.Message = model.Done, r.tally()
	leftToDo := batch.CountSkipped(model.SkipPostponed) > 0 || batch.Undoes != "" && batch.CountSkipped(model.SkipRefused) > 0
	if leftToDo {
		entry.Result = model.Partial
	}
	if r.problem == "" && len(r.waiting) == 0 {
		return
	}
	entry.Result = model.Partial
	if !entry.Changed() && batch.Continues == nil {
		entry.Result = model.NotSent
	}
	anyFailed := slices.ContainsFunc(entry.Pools, func(member model.Write) bool { return member.Changed() && !member.Result.OK() })
	switch {
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		entry.Timeout = "" // a rerun would otherwise stop at the same place
		r.problem = cmp.Or(r.problem, "the timeout")
	case ctx.Err() != nil && !anyFailed:
		r.problem = "an interruption"
	}
	entry.Message += ". Stopped by " + r.problem
	var names []string
	for _, plan := range r.waiting {
		names = append(names, plan.Pool.Short())
	}
	if len(names) > 0 {
		entry.Message += fmt.Sprintf(". Not started (%d): %s", len(names), strings.Join(names, ", "))
	}
	entry.Message += ". Running the same change again finishes it once the changed pools are well; `pooldeck undo " + entry.ID + "` reverses it"
}

func (r *batchRun) tally() string {
	done := 0
	var changing []string
	for _, member := range r.entry.Pools {
		address, _ := model.ParseAddress(member.Target)
		switch member.Result {
		case model.Done:
			done++
		case model.Accepted:
			changing = append(changing, address.Short())
		}
	}
	text := fmt.Sprintf("%d of %s changed", done, words.Plural(len(r.batch.Plans()), "pool"))
	if len(changing) > 0 {
		text += "; the change continues on " + strings.Join(changing, ", ")
	}
	if skipped := r.batch.CountSkipped(model.SkipRefused, model.SkipPostponed, model.SkipUndecided, model.SkipReplaced); skipped > 0 {
		text += fmt.Sprintf(", %d skipped", skipped)
	}
	return text
}
