// Package policy holds the operator's protections for pools.
package policy

import (
	"fmt"
	"slices"
	"strings"

	"pooldeck/model"
	"pooldeck/model/query"
	"pooldeck/model/words"
)

// Deletion is what a delete does to the pools that a policy matches.
type Deletion string

// The deletion policies.
const (
	Delete  Deletion = "DELETE"
	Abandon Deletion = "ABANDON"
	Prevent Deletion = "PREVENT"
)

// Deletions lists the policies, the strictest last.
var Deletions = []Deletion{Delete, Abandon, Prevent}

// Policy protects the pools that a query on their address matches.
type Policy struct {
	Match    query.Query
	Deletion Deletion
	ReadOnly bool
}

// MatchesIn reports whether the policy would match the pool if it were addressed through a scope.
func (p Policy) MatchesIn(pool *model.Pool, scope string) bool {
	readdressed := *pool
	readdressed.Scope = scope
	return p.Match.Matches(&readdressed)
}

// Misspelt describes each policy that protects less than it seems to: it matches no pool,
// or names one that is not there.
func Misspelt(policies []Policy, fleet *model.Fleet) []string {
	if len(policies) == 0 {
		return nil
	}
	pools := slices.Concat(fleet.Pools, fleet.Hidden, fleet.Duplicates)
	for _, pool := range pools {
		if own := pool.Parent.OwnScope; own != "" && own != pool.Scope {
			readdressed := *pool
			readdressed.Scope = own
			pools = append(pools, &readdressed)
		}
	}
	var problems []string
	for _, policy := range policies {
		unused := policy.Match.UnusedValues(pools)
		switch {
		case !slices.ContainsFunc(pools, policy.Match.Matches):
			problems = append(problems, fmt.Sprintf("the policy for %q matches no pool that was read%s",
				policy.Match.Text, suggestion(unused, pools)))
		case len(unused) > 0:
			problems = append(problems, fmt.Sprintf("in the policy for %q, %s matches no pool that was read%s",
				policy.Match.Text, strings.Join(unused, ", "), suggestion(unused, pools)))
		}
	}
	return problems
}

func suggestion(unused []string, pools []*model.Pool) string {
	const advice = "check the configuration"
	if len(unused) == 0 {
		return "; " + advice
	}
	var names []string
	for _, pool := range pools {
		names = append(names, pool.Scope, pool.Location, pool.Cluster, pool.Name)
	}
	slices.Sort(names)
	return words.Suggest(unused[0], slices.Compact(names), advice)
}
