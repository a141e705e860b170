package policy_test

import (
	"strings"
	"testing"

	"pooldeck/model"
	"pooldeck/model/modeltest"
	"pooldeck/model/policy"
)

func TestAPolicyMatchesThroughAnotherScope(t *testing.T) {
	pool := modeltest.Pool("prod/web", `{}`)
	protect := policy.Policy{Match: modeltest.Query("scope=admin cluster=prod")}
	if !protect.MatchesIn(pool, "admin") || protect.MatchesIn(pool, "shop") {
		t.Error("the scope that was given did not decide")
	}
	if pool.Scope != "shop" {
		t.Errorf("the pool's scope became %s", pool.Scope)
	}
}

func TestMisspeltPoliciesAreNamed(t *testing.T) {
	web := modeltest.Pool("production/web", `{}`)
	web.Parent.OwnScope = "12345"
	fleet := &model.Fleet{Pools: []*model.Pool{web}, Hidden: []*model.Pool{modeltest.Pool("attic/old", `{}`)}}
	for match, want := range map[string]string{
		"cluster=production": "",
		"cluster=attic":      "",
		"scope=12345":        "",
		"cluster=prodution":  `the policy for "cluster=prodution" matches no pool that was read; did you mean production?`,
		"name=web,zzzzzz":    `in the policy for "name=web,zzzzzz", zzzzzz matches no pool that was read; check the configuration`,
	} {
		problems := policy.Misspelt([]policy.Policy{{Match: modeltest.Query(match)}}, fleet)
		if got := strings.Join(problems, "\n"); got != want {
			t.Errorf("%s: got %q, want %q", match, got, want)
		}
	}
}
