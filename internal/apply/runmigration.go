package apply

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"pooldeck/model"
	"pooldeck/model/journal"
	"pooldeck/model/plan"
)

// migrationRun is one confirmed migration, or its undo, being carried out.
// Each write to a cloud is a plan of its own, and a member of the migration's journal entry.
type migrationRun struct {
	*Service
	planned  *plan.Plan
	options  RunOptions
	steering *steering
	entry    journal.Entry
	// pool is the latest reading of the old pool, and target that of the new one.
	pool, target *model.Pool
}

func (s *Service) runMigration(ctx context.Context, planned *plan.Plan, options RunOptions) journal.Entry {
	m := planned.Migration
	r := &migrationRun{Service: s, planned: planned, options: options, pool: planned.Pool, target: m.To}
	r.entry = s.migrationEntry(planned)
	end, err := r.begin()
	if err != nil {
		return journal.Entry{Kind: model.MigrateKind, Target: r.entry.Target, Result: journal.NotSent, Message: err.Error()}
	}
	if m.Undone != nil {
		r.concludeUndo(r.reverse(ctx))
	} else {
		r.conclude(ctx, r.migrate(ctx))
	}
	err = r.save()
	if err != nil {
		r.entry.Message += " (" + err.Error() + ")"
	}
	end()
	return r.entry
}

func (s *Service) migrationEntry(planned *plan.Plan) journal.Entry {
	m := planned.Migration
	entry := s.newEntry(model.MigrateKind, planned.Pool.String())
	entry.ID = planned.ID
	entry.TargetByID = planned.Pool.ByID()
	entry.Key = planned.Pool.Key
	entry.Groups = planned.Pool.Groups
	entry.Result = journal.Sending
	entry.Undoes = planned.Undoes
	if m.Undone != nil {
		return entry
	}
	entry.Edits = planned.Change.Edits
	var record journal.MigrationRecord
	if earlier := m.Continues; earlier != nil {
		entry.Time = earlier.Time
		entry.Steps = slices.Clone(earlier.Steps)
		entry.Pools = slices.Clone(earlier.Pools)
		record = *earlier.Migration
		record.Workloads = slices.Clone(record.Workloads)
	}
	record.To = m.To.Name
	if m.Create == nil && m.To.Place.Pool != m.To.Name {
		record.ToID = m.To.Place.Pool
	}
	record.Delete = m.Delete != nil
	record.Canary = cmp.Or(m.Canary, record.Canary)
	entry.Migration = &record
	entry.Soak = m.Soak.String()
	if m.Timeout > 0 {
		entry.Timeout = m.Timeout.String()
	}
	return entry
}

// begin claims both pools, so that no other migration moves pods into the old one or out of the new one meanwhile.
func (r *migrationRun) begin() (end func(), err error) {
	subjects := []string{r.pool.String()}
	if m := r.planned.Migration; m.Undone != nil {
		subjects = append(subjects, m.Undone.ID)
	} else {
		subjects = append(subjects, m.To.String())
	}
	r.steering, err = r.startSteering(r.planned.FirstStatus(), subjects...)
	if err != nil {
		return nil, err
	}
	var release func()
	err = r.checkNoRunSinceReview()
	if err == nil {
		release, err = r.holdAndRecord(r.entry)
	}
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

// checkNoRunSinceReview is for a confirmation that stood open while another pooldeck worked on the pool.
// This run would not know of the cordons that the other has left, nor of the workloads that it still waits for.
func (r *migrationRun) checkNoRunSinceReview() error {
	latest, err := r.latestMigration(r.pool)
	if err != nil || isSameProgress(latest, r.planned.Migration.Latest) {
		return err
	}
	return fmt.Errorf("a migration of %s was run or undone since the plan was shown; look again", r.pool.Short())
}

func isSameProgress(a, b *journal.Entry) bool {
	if a == nil || b == nil {
		return a == b
	}
	sameWrites := len(a.Pools) == len(b.Pools) && len(a.Steps) == len(b.Steps)
	sameWorkloads := slices.Equal(a.Migration.Workloads, b.Migration.Workloads)
	return a.ID == b.ID && a.UndoneBy == b.UndoneBy && sameWrites && sameWorkloads
}

func (r *migrationRun) save() error { return r.Journal.Append(r.entry) }

func (r *migrationRun) migrate(ctx context.Context) error {
	m := r.planned.Migration
	if m.Create != nil {
		err := r.runPartInTurn(ctx, plan.CreateItem, func() (*plan.Plan, error) { return m.Create, nil })
		if err != nil {
			return err
		}
	}
	evacuation := r.newEvacuation()
	if m.MovesPods() {
		err := r.movePods(ctx, evacuation)
		if err != nil {
			return err
		}
	}
	if m.Delete == nil {
		return nil
	}
	return r.delete(ctx, evacuation)
}

func (r *migrationRun) movePods(ctx context.Context, evacuation *evacuation) error {
	err := r.awaitNewNodes(ctx)
	if err != nil {
		return err
	}
	err = r.hold(ctx, evacuation)
	if err != nil {
		return err
	}
	if r.planned.Migration.Empty == nil {
		return evacuation.run(ctx)
	}
	err = evacuation.runUntilRemovable(ctx, plan.EmptyItem)
	if err != nil {
		return err
	}
	return r.empty(ctx, evacuation)
}

// reporter sends an item's news to the status and to the front end.
func (r *migrationRun) reporter(item, name string) func(string) {
	return func(text string) {
		r.steering.set(item, journal.ItemWorking, text)
		r.options.Progress(plan.Progress{Pool: r.pool, Text: name + ": " + text})
	}
}

func (r *migrationRun) finishItem(item, name, text string) {
	r.steering.set(item, journal.ItemDone, text)
	r.options.Progress(plan.Progress{Pool: r.pool, Text: name + ": " + text, Lasts: true})
}

// runPartInTurn drafts a part only once any pause is over.
func (r *migrationRun) runPartInTurn(ctx context.Context, item string, draft func() (*plan.Plan, error)) error {
	_, err := r.steering.proceed(ctx)
	if err != nil {
		return errors.New(whyWorkEnded(ctx, err))
	}
	part, err := draft()
	if err != nil {
		return err
	}
	return r.runPart(ctx, item, part)
}

// runPart carries out one write to its end. A nil part has nothing to do.
func (r *migrationRun) runPart(ctx context.Context, item string, part *plan.Plan) error {
	name := r.steering.nameOf(item)
	switch {
	case part == nil || part.Empty():
		if name != "" {
			r.steering.set(item, journal.ItemDone, "no change")
		}
		return nil
	case part.Refused():
		return errors.New(part.Refusals())
	}
	name = cmp.Or(name, item)
	options := RunOptions{Wait: true, WaitIfBusy: true, Progress: func(progress plan.Progress) {
		r.steering.set(item, journal.ItemWorking, progress.Text)
		progress.Text = name + ": " + progress.Text
		r.options.Progress(progress)
	}}
	member := r.runPlan(ctx, part, r.entry.ID, options)
	r.entry.Pools = append(r.entry.Pools, member)
	if member.Result != journal.Done {
		return fmt.Errorf("%s: %s: %s", name, member.Result, member.Message)
	}
	r.finishItem(item, name, "done")
	return nil
}

// hold stops the old pool's autoscaler. It is drafted anew, because the autoscaler has had until now to move the pool's size.
func (r *migrationRun) hold(ctx context.Context, evacuation *evacuation) error {
	return r.runPartInTurn(ctx, plan.HoldItem, func() (*plan.Plan, error) {
		err := evacuation.survey(ctx)
		if err != nil {
			return nil, err
		}
		p := r.newPipeline(ctx, plan.Options{})
		part := p.draftHold(r.pool, len(evacuation.nodes))
		if part == nil {
			return nil, nil
		}
		if r.planned.Migration.Hold == nil {
			return nil, errors.New("someone has turned the pool's autoscaler on since the plan was shown")
		}
		p.check(ctx, checksBeforeSending, part)
		if part.Pods.Most > 0 || !part.Pods.Checked {
			return nil, errors.New("stopping the autoscaler now might remove nodes that have pods")
		}
		return part, nil
	})
}

// empty scales the old pool down. It follows at once on the evacuation's last look, which found every node cordoned and empty.
func (r *migrationRun) empty(ctx context.Context, evacuation *evacuation) error {
	m := r.planned.Migration
	p := r.newPipeline(ctx, plan.Options{})
	part := p.draftEmpty(r.pool, len(evacuation.nodes), m.Delete != nil)
	p.check(ctx, checksBeforeSending, part)
	return r.runPart(ctx, plan.EmptyItem, part)
}

func (r *migrationRun) delete(ctx context.Context, evacuation *evacuation) error {
	err := evacuation.runUntilRemovable(ctx, plan.DeleteItem)
	if err != nil {
		return err
	}
	p := r.newPipeline(ctx, plan.Options{})
	part, err := p.draftDelete(ctx, plan.DeleteIntent{Pool: r.pool})
	if err != nil {
		return err
	}
	p.check(ctx, checksBeforeSending, part)
	return r.runPart(ctx, plan.DeleteItem, part)
}
