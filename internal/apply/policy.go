package apply

import (
	"context"
	"fmt"
	"slices"

	"pooldeck/model"
	"pooldeck/model/diagnostic"
	"pooldeck/model/plan"
	"pooldeck/model/policy"
	"pooldeck/providers"
)

// Locked says why a pool cannot be changed, or "". It does no I/O, so a Review may still find a reason.
func (s *Service) Locked(pool *model.Pool) string {
	return lockReason(pool, s.ReadOnly, s.matchingPolicies(pool))
}

// matchingPolicies are those that match the address that the pool was read through.
func (s *Service) matchingPolicies(pool *model.Pool) []policy.Policy {
	return slices.DeleteFunc(slices.Clone(s.Policies), func(rule policy.Policy) bool { return !rule.Match.Matches(pool) })
}

// coveringPolicies are those of the wanted policies that match any of the pool's addresses.
// With an error, one more may cover it.
func (s *Service) coveringPolicies(
	ctx context.Context, pool *model.Pool, wanted func(policy.Policy) bool,
) ([]policy.Policy, error) {
	var covering []policy.Policy
	var lookupErr error
	for _, rule := range s.Policies {
		if !wanted(rule) {
			continue
		}
		covers, err := s.covers(ctx, rule, pool)
		if covers {
			covering = append(covering, rule)
		} else if err != nil {
			lookupErr = fmt.Errorf("the policy for %q may protect %s: %w", rule.Match.Text, pool.Short(), err)
		}
	}
	return covering, lookupErr
}

// covers also tries the other profiles that reach the pool's account, and its project's ID or number.
func (s *Service) covers(ctx context.Context, rule policy.Policy, pool *model.Pool) (bool, error) {
	if rule.Match.Matches(pool) {
		return true, nil
	}
	resolver, hasOtherScopes := s.Hub.Provider(pool.Provider).(providers.ScopeResolver)
	if !hasOtherScopes || !rule.Match.DependsOnScope(pool) {
		return false, nil
	}
	matches := func(scope string) bool { return rule.MatchesIn(pool, scope) }
	scopes, err := resolver.OtherScopes(ctx, pool, providers.ScopeSearch{Text: rule.Match.Text, Matches: matches})
	return slices.ContainsFunc(scopes, matches), err
}

func (p *pipeline) checkPolicies(ctx context.Context, planned *plan.Plan) {
	restrictsPlan := func(rule policy.Policy) bool {
		return rule.ReadOnly || planned.Empties && rule.Deletion == policy.Prevent
	}
	covering, err := p.coveringPolicies(ctx, planned.Pool, restrictsPlan)
	readOnly := p.ReadOnly
	if p.options.DryRun {
		readOnly = ""
	}
	enforce(planned, readOnly, covering)
	if err != nil && !planned.Refused() {
		planned.Refuse("", "%v", err)
	}
}

// enforce refuses what the policies that cover a plan's pool forbid.
func enforce(planned *plan.Plan, readOnly string, covering []policy.Policy) {
	if reason := lockReason(planned.Pool, readOnly, covering); reason != "" {
		// Advice on mending the change is of no use when no change can be made.
		planned.Findings = slices.DeleteFunc(planned.Findings, func(f diagnostic.Finding) bool {
			return f.Severity == diagnostic.Refused
		})
		planned.Refuse("", "%s", reason)
		planned.Steps = nil
	}
	prevents := slices.IndexFunc(covering, func(rule policy.Policy) bool { return rule.Deletion == policy.Prevent })
	if planned.Empties && prevents >= 0 {
		planned.Refuse("",
			"the policy for %q is PREVENT: %s cannot be deleted or scaled to zero until the configuration says otherwise",
			covering[prevents].Match.Text, planned.Pool.Short())
	}
}

func lockReason(pool *model.Pool, readOnly string, covering []policy.Policy) string {
	if readOnly != "" {
		return readOnly
	}
	for _, rule := range covering {
		if rule.ReadOnly {
			return fmt.Sprintf("the policy for %q makes %s read-only", rule.Match.Text, pool.Short())
		}
	}
	return pool.ReadOnly
}

// checkMisspeltPolicies warns of policies that match no pool, before a plan empties or abandons one:
// they may have been meant to protect it.
func (p *pipeline) checkMisspeltPolicies(_ context.Context, planned *plan.Plan) {
	if len(p.Policies) == 0 || !planned.Empties && planned.Kind != model.AbandonKind {
		return
	}
	for _, problem := range policy.Misspelt(p.Policies, p.fleet()) {
		planned.Add(diagnostic.Warning, "", "%s", problem)
	}
}
