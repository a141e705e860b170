package screen

import (
	"slices"
	"strings"

	"pooldeck/model"
	"pooldeck/ui/text"
)

// Run is a confirmed write under way. It outlives the screen that started it.
type Run struct {
	Review *model.Review
	// Progress and Results are by pool.
	Progress map[model.Key]model.Progress
	Results  map[model.Key]model.Write
	// Sent counts the requests that each pool's provider has accepted.
	Sent map[model.Key][]string
	// Ended is set once the whole run is over.
	Ended *model.Write
	// Changed, if set, is told of each piece of news, and reports whether the operator has seen it.
	Changed func() (seen bool)

	// Done gets the result even when the event loop has stopped.
	Done chan model.Write
}

// Start runs a write in the background.
func (s *Session) Start(run *Run, work func(progress func(model.Progress)) model.Write) {
	run.Progress, run.Results, run.Sent = map[model.Key]model.Progress{}, map[model.Key]model.Write{}, map[model.Key][]string{}
	run.Done = make(chan model.Write, 1)
	s.Runs = append(s.Runs, run)
	s.Go(func() Then {
		result := work(func(progress model.Progress) {
			if progress.Operation != nil {
				s.Backend.Track(*progress.Operation)
			}
			s.Send(Then(func() { run.note(progress) }))
		})
		run.Done <- result
		for _, plan := range run.Review.Pools {
			if !run.Review.IsBatch || slices.ContainsFunc(result.Pools, func(w model.Write) bool { return w.Key == plan.Pool.Key }) {
				s.Backend.Touch(plan.Pool)
			}
		}
		return func() { s.finish(run, result) }
	})
}

func (r *Run) note(progress model.Progress) {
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

func (s *Session) finish(run *Run, result model.Write) {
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
	for _, plan := range r.Review.Pools {
		_, finished := r.Results[plan.Pool.Key]
		switch sent := len(r.Sent[plan.Pool.Key]); {
		case finished || sent >= plan.Steps():
		case sent == 0:
			names = append(names, plan.Pool.Short())
		default:
			names = append(names, plan.Pool.Short()+" from step "+model.Counted(sent+1).String())
		}
	}
	return names
}

// Watching reports whether a run of ours will announce the end of a pool's rollout.
func (s *Session) Watching(key model.Key) bool {
	return slices.ContainsFunc(s.Runs, func(run *Run) bool { return len(run.Sent[key]) > 0 })
}
