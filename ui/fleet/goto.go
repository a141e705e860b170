package fleet

import (
	"slices"
	"strings"

	"pooldeck/model"
	"pooldeck/model/query"
	"pooldeck/ui/screen"
	"pooldeck/ui/text"
)

// GoToPoolMsg puts the cursor on a pool. It clears a filter that hides the pool.
type GoToPoolMsg struct{ Pool *model.Pool }

// ShowClusterMsg filters the list to the cluster of a pool.
type ShowClusterMsg struct{ Of *model.Pool }

func (s *Screen) goToPool(pool *model.Pool) screen.Reply {
	if s.shared.Fleet().Find(pool.Key) == nil {
		return screen.Say(text.Warn, pool.Short()+" is gone.")
	}
	isIt := func(r row) bool { return r.pool != nil && r.pool.Key == pool.Key }
	s.inPane = false
	s.settled = true
	if !slices.ContainsFunc(s.rows, isIt) {
		s.showOnly(query.Query{})
	}
	s.cursor.Index = slices.IndexFunc(s.rows, isIt)
	return screen.Reply{}
}

// showCluster uses the shortest query that tells the cluster from others of its name.
func (s *Screen) showCluster(of *model.Pool) screen.Reply {
	terms := []string{
		term("cluster", of.Cluster), term("provider", of.Provider), term("location", of.Location), term("scope", of.Scope),
	}
	var match query.Query
	for count := 1; count <= len(terms); count++ {
		parsed, err := s.catalog.Parse(strings.Join(terms[:count], " "))
		if err != nil {
			return screen.Say(text.Warn, "The cluster's name cannot be put in a filter: "+err.Error())
		}
		match = parsed
		isStranger := func(pool *model.Pool) bool { return match.Matches(pool) && !pool.SameCluster(of) }
		if !slices.ContainsFunc(s.ordered, isStranger) {
			break
		}
	}
	s.inPane = false
	s.settled = true
	s.showOnly(match)
	return screen.Reply{}
}

func term(field, value string) string {
	if strings.ContainsAny(value, " ,=<>!'") {
		value = `"` + value + `"`
	}
	return field + "=" + value
}

func (s *Screen) showOnly(match query.Query) {
	s.view.Query = match
	s.problemsOnly = false
	s.refilter()
	s.measureAfresh()
}
