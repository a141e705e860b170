package problem

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"pooldeck/model"
	"pooldeck/model/describe"
)

// Sightings holds when each pool's worst problem was first seen. It is never changed.
type Sightings map[model.Key]sighting

type sighting struct {
	kind Kind
	at   time.Time
}

// After is the sightings once some readings of pools have given way to others.
func (s Sightings) After(gone, come []*model.Pool, now time.Time) Sightings {
	next := Sightings{}
	maps.Copy(next, s)
	for _, pool := range gone {
		delete(next, pool.Key)
	}
	for _, pool := range come {
		problems := Of(pool)
		if len(problems) == 0 {
			continue
		}
		seen := s[pool.Key]
		if seen.kind != problems[0].Kind {
			seen = sighting{problems[0].Kind, now}
		}
		next[pool.Key] = seen
	}
	return next
}

// Case is a pool with its problems.
type Case struct {
	Pool *model.Pool
	// Problems has the worst first, and is never empty.
	Problems []Problem
	// FirstSeen bounds the age of a worst problem whose start is unknown. It may be zero.
	FirstSeen time.Time
}

// Worst is the problem that the pool is listed for.
func (c Case) Worst() Problem { return c.Problems[0] }

// Has reports whether the pool has a problem of a kind.
func (c Case) Has(kind Kind) bool {
	return slices.ContainsFunc(c.Problems, func(problem Problem) bool { return problem.Kind == kind })
}

// Cases lists those of the wanted pools that have problems: by the worst kind, then by the nodes that are missing.
func Cases(fleet *model.Fleet, wanted func(*model.Pool) bool, sightings Sightings, now time.Time) []Case {
	var cases []Case
	for _, pool := range fleet.Pools {
		if !fleet.Troubled(pool, now) || !wanted(pool) {
			continue
		}
		cases = append(cases, Case{Pool: pool, Problems: inFleet(fleet, pool, now), FirstSeen: sightings[pool.Key].at})
	}
	cases = slices.DeleteFunc(cases, func(c Case) bool { return len(c.Problems) == 0 })
	slices.SortStableFunc(cases, func(a, b Case) int {
		return cmp.Or(byRank(a.Worst(), b.Worst()), cmp.Compare(b.Pool.MissingNodes(), a.Pool.MissingNodes()))
	})
	return cases
}

func byRank(a, b Problem) int { return cmp.Compare(a.Kind.Rank(), b.Kind.Rank()) }

// inFleet adds to a pool's own problems what only the fleet knows: its operation in flight, and its row's age.
func inFleet(fleet *model.Fleet, pool *model.Pool, now time.Time) []Problem {
	problems := slices.DeleteFunc(Of(pool), func(problem Problem) bool { return problem.Kind == Stalled })
	if operation := fleet.Active[pool.Key]; operation.Stalled(now) {
		problems = append(problems, ofStalled(operation, pool, now))
	}
	if stale, isStale := fleet.Stale[pool.Key]; isStale {
		problems = append(problems, Problem{Kind: Stale, Cause: stale.Cause, Since: stale.Read, Evidence: "it was last read"})
	}
	slices.SortStableFunc(problems, byRank)
	return problems
}

func ofStalled(operation model.Operation, pool *model.Pool, now time.Time) Problem {
	problem := Problem{Kind: Stalled, Cause: cmp.Or(heldBy(pool), describe.Stall(operation, now))}
	switch {
	case operation.Waiting() && operation.Delay > 0:
		problem.Since = now.Add(-operation.Delay)
		problem.Evidence = "it began to wait, going by the provider's count"
	case !operation.Waiting():
		problem.Since = now.Add(-operation.Quiet(now))
		problem.Evidence = "it was last seen to make progress"
	}
	return problem
}
