package screen

import (
	"slices"
	"strings"

	"pooldeck/model"
	"pooldeck/model/journal"
	"pooldeck/model/plan"
	"pooldeck/model/settings"
	"pooldeck/ui/text"
)

// Run is a confirmed write under way. It outlives the screen that started it.
type Run struct {
	Review *plan.Review
	// Progress and Results are by pool.
	Progress map[model.Key]plan.Progress
	Results  map[model.Key]journal.Entry
	// Sent counts the requests that each pool's provider has accepted.
	Sent map[model.Key][]string
	// Ended is set once the whole run is over.
	Ended *journal.Entry
	// Changed, if set, is told of each piece of news, and reports whether the operator has seen it.
	Changed func() (seen bool)

	// Done gets the result even when the event loop has stopped.
	Done chan journal.Entry
}

// Start runs a write in the background.
func (s *Session) Start(run *Run, work func(progress func(plan.Progress)) journal.Entry) {
	run.Progress, run.Results, run.Sent = map[model.Key]plan.Progress{}, map[model.Key]journal.Entry{}, map[model.Key][]string{}
	run.Done = make(chan journal.Entry, 1)
	s.Runs = append(s.Runs, run)
	s.Go(func() Then {
		result := work(func(progress plan.Progress) {
			if progress.Operation != nil {
				s.Backend.Track(*progress.Operation)
			}
			s.Send(Then(func() { run.note(progress) }))
		})
		run.Done <- result
		for _, planned := range run.Review.Pools {
			if !run.Review.IsBatch || slices.ContainsFunc(result.Pools, func(w journal.Entry) bool { return w.Key == planned.Pool.Key }) {
				s.Backend.Touch(planned.Pool)
			}
		}
		return func() { s.finish(run, result) }
	})
}

func (r *Run) note(progress plan.Progress) {
	key := progress.Pool.Key
	if !r.Review.IsBatch {
		key = r.Review.Pools[0].Pool.Key // a new pool has no key until it exists
	}
	r.Progress[key] = progress
	if operation := progress.Operation; operation != nil && !slices.Contains(r.Sent[key], operation.ID) {
		r.Sent[key] = append(r.Sent[key], operation.ID)
	}
	if progress.Finished != nil {
		r.Results[key] = *progress.Finished
	}
	if r.Changed != nil {
		r.Changed()
	}
}

func (s *Session) finish(run *Run, result journal.Entry) {
	run.Ended = &result
	s.Runs = slices.DeleteFunc(s.Runs, func(other *Run) bool { return other == run })
	seen := run.Changed != nil && run.Changed()
	summary := result
	if !run.Review.IsBatch {
		summary.Target = run.Review.Pools[0].Pool.Short()
	}
	message := strings.Join(summary.Report(), "; ")
	switch {
	case result.Result.OK():
		s.Say(text.Good, "✔ "+summary.Report()[0])
	case !seen:
		s.Alert(message)
	}
	if len(run.Sent) > 0 {
		s.Announce(message)
	}
}

// NotStarted names what would never be sent if pooldeck quit now.
func (r *Run) NotStarted() []string {
	var names []string
	for _, planned := range r.Review.Pools {
		_, finished := r.Results[planned.Pool.Key]
		switch sent := len(r.Sent[planned.Pool.Key]); {
		case finished || sent >= planned.Steps():
		case sent == 0:
			names = append(names, planned.Pool.Short())
		default:
			names = append(names, planned.Pool.Short()+" from step "+settings.Counted(sent+1).String())
		}
	}
	return names
}

// Watching reports whether a run of ours will announce the end of a pool's rollout.
func (s *Session) Watching(key model.Key) bool {
	return slices.ContainsFunc(s.Runs, func(run *Run) bool { return len(run.Sent[key]) > 0 })
}
