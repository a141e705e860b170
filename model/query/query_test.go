package query_test

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pooldeck/internal/sandbox"
	"pooldeck/internal/testkit"
	"pooldeck/model"
	"pooldeck/model/kubelet"
	"pooldeck/model/query"
	"pooldeck/model/settings"
)

func demo(tb testing.TB) (*query.Catalog, []*model.Pool) {
	r := testkit.New(tb, sandbox.Options{Quiet: true})
	var schemas []*model.Schema
	for _, provider := range r.Hub().Providers {
		schemas = append(schemas, provider.Schema())
	}
	return query.NewCatalog(schemas), r.Fleet().Pools
}

func TestCompletionOffersKeysThenValues(t *testing.T) {
	catalog, pools := demo(t)
	for typed, want := range map[string][]string{
		"web !kubelet.cpuCFS": {"web !kubelet.cpuCFSQuota=", "web !kubelet.cpuCFSQuotaPeriod="},
		"cluster=prod-eu,sta": {"cluster=prod-eu,staging-eu", "cluster=prod-eu,staging-sh"},
		"state=de":            {"state=DEGRADED"},
		"labels.workl":        {"labels.workload="},
		"nonsense=":           nil,
	} {
		if got := catalog.Complete(typed, pools); !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", typed, got, want)
		}
	}
}

func FuzzQuery(f *testing.F) {
	catalog, pools := demo(f)
	for _, seed := range []string{"web", "size>=3", "version<1.33", `labels.a="b c"`, "kubelet.evictionHard.memory.available<10%", "taints.a=*", "allocatable.memory>1e9", "size > 3 !x"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		catalog.Complete(text, pools)
		parsed, err := catalog.Parse(text)
		if err != nil {
			return
		}
		matched := len(parsed.Filter(pools))
		if negated, err := catalog.Parse("!" + text); err == nil && len(strings.Fields(text)) == 1 && strings.TrimSpace(text) == text && !strings.ContainsAny(text[:1], `!='"`) &&
			matched+len(negated.Filter(pools))+len(parsed.Undecided(pools)) != len(pools) {
			t.Fatalf("%q and its negation do not split the fleet", text)
		}
	})
}

// withUnknowns adds a copy of each pool as it reads when the provider's figures are missing.
func withUnknowns(pools []*model.Pool) []*model.Pool {
	for _, pool := range pools {
		blind := *pool
		blind.Nodes, blind.Machine = settings.Count{}, kubelet.Machine{}
		blind.Settings = pool.Settings.With(settings.KeySize, settings.Value{}).With(settings.KeyVersion, settings.Value{})
		pools = append(pools, &blind)
	}
	return pools
}

func TestATermAndItsNegationNeverBothMatchAndNeitherMatchesAnUnknown(t *testing.T) {
	catalog, pools := demo(t)
	pools = withUnknowns(pools)
	keys, random := catalog.Keys(), rand.New(rand.NewPCG(11, 0))
	keys = append(keys, slices.Repeat([]string{"size", "nodes", "version", "allocatable.memory", "reserved.cpu"}, 20)...)
	answers := map[query.Answer]int{}
	for range 2000 {
		field, err := catalog.Field(keys[random.IntN(len(keys))])
		if err != nil {
			continue
		}
		value := cmp.Or(field.Of(pools[random.IntN(len(pools))]).Text, "3")
		text := field.Key + []string{"=", "!=", "<", ">="}[random.IntN(4)] + strconv.Quote(strings.TrimPrefix(value, "~"))
		term, err := catalog.Parse(text)
		if err != nil {
			continue
		}
		negation, err := catalog.Parse("!" + text)
		if err != nil {
			t.Fatalf("%s can be asked, and its negation cannot: %v", text, err)
		}
		for _, pool := range pools {
			answer := term.Judge(pool)
			answers[answer]++
			switch {
			case term.Matches(pool) && negation.Matches(pool):
				t.Fatalf("%s and its negation both match %s", text, pool)
			case field.Of(pool).Unknown && (term.Matches(pool) || negation.Matches(pool)):
				t.Fatalf("%s or its negation matches %s, where it is unknown", text, pool)
			case answer != query.Unknown && !term.Matches(pool) && !negation.Matches(pool):
				t.Fatalf("neither %s nor its negation matches %s", text, pool)
			}
		}
	}
	if min(answers[query.Yes], answers[query.No], answers[query.Unknown]) < 1000 {
		t.Errorf("some answer was hardly tried: %v", answers)
	}
}
