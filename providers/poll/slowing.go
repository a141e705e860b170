package poll

import (
	"maps"
	"slices"
	"time"

	"pooldeck/model"
	"pooldeck/providers"
)

// progress is when a changing pool was last polled, and when it last had news.
type progress struct {
	polled, news time.Time
}

// dueOf leaves out the targets whose rollouts have stood still, until their slower turn comes.
func (s *source) dueOf(targets []target, interval time.Duration, now time.Time) []target {
	earlier := maps.Clone(s.progress)
	clear(s.progress)
	return slices.DeleteFunc(targets, func(t target) bool {
		isChanging := len(t.operations) > 0 || t.pool != nil && t.pool.Changing()
		if !isChanging {
			return false
		}
		seen, isKnown := earlier[t.place]
		if !isKnown || t.touched {
			seen.news = now
		}
		quiet := now.Sub(seen.news)
		for _, operation := range t.operations {
			quiet = min(quiet, operation.Quiet(now))
		}
		pause := providers.SlowedInterval(interval, quiet)
		mustRest := pause > interval && now.Sub(seen.polled) < pause
		if !mustRest {
			seen.polled = now
		}
		s.progress[t.place] = seen
		return mustRest
	})
}

// resumePace has a pool polled at the usual interval again.
func (s *source) resumePace(place model.Place) { delete(s.progress, place) }
