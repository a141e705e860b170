package apply

import (
	"context"
	"slices"

	"pooldeck/model"
	"pooldeck/model/diagnostic"
	"pooldeck/model/plan"
	"pooldeck/model/policy"
	"pooldeck/model/settings"
)

func renames(planned *plan.Plan) bool {
	return planned.Kind == model.EditKind && planned.Changes(settings.KeyName)
}

// checkRename keeps a pool under the policies that protect it, and its address its own.
func (p *pipeline) checkRename(ctx context.Context, planned *plan.Plan) {
	if !renames(planned) || planned.Refused() {
		return
	}
	renamed := *planned.PoolAfter
	renamed.Name = renamed.Settings.Get(settings.KeyName).Text
	p.checkPoliciesOfName(ctx, planned, &renamed)

	listing, err := p.clusterOf(ctx, planned.Pool.AddressByID())
	isNamesake := func(other *model.Pool) bool { return other.Name == renamed.Name && other.Key != renamed.Key }
	switch {
	case err != nil:
		planned.Add(diagnostic.Unchecked, settings.KeyName, "cannot tell whether another pool has that name: %v", err)
	case slices.ContainsFunc(listing.Pools, isNamesake):
		planned.Refuse(settings.KeyName, "%s already exists; choose another name", renamed.Short())
	}
	planned.Add(diagnostic.Note, settings.KeyName, "the pool's address becomes %s; its ID, history and undo stay",
		renamed.String())
}

// checkNewNamesDiffer refuses a batch that gives one name to several pools of a cluster.
// checkRename passes each of them, because the name is free until the first is renamed.
func (*pipeline) checkNewNamesDiffer(_ context.Context, plans []*plan.Plan) {
	byNewName := map[string][]*plan.Plan{}
	for _, planned := range plans {
		if renames(planned) {
			name := planned.PoolAfter.Settings.Get(settings.KeyName).Text
			byNewName[name] = append(byNewName[name], planned)
		}
	}
	for name, namesakes := range byNewName {
		if len(namesakes) == 1 {
			continue
		}
		for _, planned := range namesakes {
			planned.Refuse(settings.KeyName, "%d pools of %s would be called %s; rename them one at a time",
				len(namesakes), planned.Pool.Cluster, name)
		}
	}
}

// checkPoliciesOfName refuses a name that escapes a protecting policy, and warns of one that comes under another.
func (p *pipeline) checkPoliciesOfName(ctx context.Context, planned *plan.Plan, renamed *model.Pool) {
	protects := func(rule policy.Policy) bool {
		return rule.ReadOnly || rule.Deletion == policy.Prevent || rule.Deletion == policy.Abandon
	}
	before, err := p.coveringPolicies(ctx, planned.Pool, protects)
	if err != nil {
		planned.Refuse(settings.KeyName, "%v", err)
		return
	}
	// A policy that may or may not cover the new name counts as lost.
	after, _ := p.coveringPolicies(ctx, renamed, protects)
	for _, rule := range before {
		if !hasPolicy(after, rule) {
			planned.Refuse(settings.KeyName, "the policy for %q protects %s, and would not protect it as %s; "+
				"add the new name to that policy first", rule.Match.Text, planned.Pool.Short(), renamed.Name)
		}
	}
	for _, rule := range after {
		if !hasPolicy(before, rule) {
			planned.Add(diagnostic.Warning, settings.KeyName, "as %s the pool comes under the policy for %q, "+
				"which will also refuse an undo", renamed.Name, rule.Match.Text)
		}
	}
}

func hasPolicy(rules []policy.Policy, wanted policy.Policy) bool {
	return slices.ContainsFunc(rules, func(rule policy.Policy) bool { return rule.Match.Text == wanted.Match.Text })
}

// lastingAddress names the pool in a way that will still hold once the write has ended.
func (r *run) lastingAddress() string {
	if renames(r.planned) {
		return r.pool.ByID()
	}
	return r.pool.String()
}
