package query_test

import (
	"slices"
	"strings"
	"testing"

	"pooldeck/internal/rig"
	"pooldeck/internal/sandbox"
	"pooldeck/model"
	"pooldeck/model/query"
)

func demo(tb testing.TB) (*query.Catalog, []*model.Pool) {
	r := rig.New(tb, sandbox.Options{Quiet: true})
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
			matched+len(negated.Filter(pools)) != len(pools) {
			t.Fatalf("%q and its negation do not split the fleet", text)
		}
	})
}
