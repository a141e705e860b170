package providers_test

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"pooldeck/internal/sandbox"
	"pooldeck/internal/testkit"
	"pooldeck/model"
	"pooldeck/model/plan"
	"pooldeck/model/rawjson"
	"pooldeck/model/settings"
	"pooldeck/providers"
	"pooldeck/providers/saved"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.checks", "1500")
	_ = flag.Set("rapid.nofailfile", "true")
	os.Exit(m.Run())
}

// leaves flattens JSON. The items of a list of keyed pairs go by their key, not their position.
func leaves(prefix string, value gjson.Result, into map[string]string) map[string]string {
	if value.Type != gjson.JSON {
		into[prefix] = value.Raw
		return into
	}
	for key, child := range value.ForEach {
		name := key.String()
		if value.IsArray() && child.Get("key").Exists() {
			name = child.Get("key").Str + "." + child.Get("effect").Str
		}
		leaves(prefix+"."+name, child, into)
	}
	return into
}

// withStrangers plants fields that no table knows in each object that an edit sends whole.
func withStrangers(raw string) string {
	for _, object := range []string{"node_config.kubelet_configuration", "config.kubeletConfig", "config.kubeletConfig.topologyManager", "autoscaling", "management",
		"upgradeSettings", "kubernetes_config.labels.0", "kubernetes_config.taints.0", "config.taints.0"} {
		if gjson.Get(raw, object).IsObject() {
			raw = rawjson.Put(raw, object+".fromTheFuture", `{"zero":0,"no":false,"big":12345678901234567890,"text":"a\u003cb"}`)
		}
	}
	return raw
}

var valuesOfKind = map[settings.Kind][]string{
	settings.Int: {"0", "1", "3", "6", "10", "64", "82", "4096", "16384"}, settings.Bool: {"true", "false"}, settings.Quantity: {"100m", "50Mi", "1Gi", "1000"},
	settings.Threshold: {"5%", "20%", "500Mi"}, settings.Duration: {"30s", "100ms", "1m"}, settings.List: {"net.*", "10.0.0.10"}, settings.Text: {"x", "", "ecs.g7.xlarge"},
	settings.Taint: {"v:NoSchedule", ":NoExecute"}, settings.ReservedMemory: {"0:memory=1Gi"}, settings.Version: {"1.33.3-aliyun.1", "1.32.1-gke.1"},
	settings.JSON: {"[]", `[{"size":40}]`, `{"vm.swappiness":"10"}`, `[{"key":"a"}]`},
}

// wireHomes says where a request's top-level objects lie in the pool, where that differs.
var wireHomes = map[string]string{".kubelet_config": ".node_config.kubelet_configuration", ".kubeletConfig": ".config.kubeletConfig",
	".labels.labels": ".config.labels", ".taints.taints": ".config.taints",
	".resourceLabels.labels": ".config.resourceLabels"}

func TestAnEditLeavesEveryOtherKeyExactlyAsItWas(t *testing.T) {
	r := testkit.New(t, sandbox.Options{Quiet: true})
	hub, pools, tried, withSteps := r.Hub(), r.Fleet().Pools, 0, 0
	rapid.Check(t, func(t *rapid.T) {
		tried++
		pool := *rapid.SampledFrom(pools).Draw(t, "pool")
		raw := withStrangers(pool.Raw.JSON())
		pool.Raw = pool.Schema.Pack(raw)
		rows := slices.DeleteFunc(slices.Clone(pool.Schema.Settings), func(row settings.Setting) bool { return row.Access != settings.Editable })
		var change plan.Change
		for range rapid.IntRange(1, 3).Draw(t, "edits") {
			row := rows[rapid.IntRange(0, len(rows)-1).Draw(t, "row")]
			edit := settings.Edit{Key: row.Key}
			if row.IsMap() {
				edit.Key = rapid.SampledFrom(append(settings.Keys(row.Entries(pool.Settings)), row.Key+"."+append(slices.Clone(row.Keys), "example.com/new")[0])).Draw(t, "key")
			}
			if rapid.IntRange(0, 3).Draw(t, "set") > 0 {
				edit.Value = settings.Is(rapid.SampledFrom(append(slices.Clone(row.Choices), valuesOfKind[row.Kind]...)).Draw(t, "value"))
			}
			change.Edits = append(change.Edits, edit)
		}
		planned := providers.PlanEdit(hub.Provider(pool.Provider), &pool, change)
		if len(planned.Steps) > 0 {
			withSteps++
		}
		for _, step := range planned.Steps {
			checkStep(t, &pool, step, leaves("", gjson.Parse(raw), map[string]string{}))
		}
	})
	if withSteps < tried/5 {
		t.Errorf("only %d of %d edits made a plan, which proves little", withSteps, tried)
	}
}

// checkStep holds each object that the request replaces to what the pool had, but for the diff.
func checkStep(t *rapid.T, pool *model.Pool, step plan.Step, before map[string]string) {
	sent := map[string]string{}
	for path, value := range leaves("", gjson.Parse(step.Request.Body), map[string]string{}) {
		for from, home := range wireHomes {
			if rest, ok := strings.CutPrefix(path, from+"."); ok && pool.Provider != "gke-aws" {
				path = home + "." + rest
			}
		}
		sent[path] = value
	}
	var touched, replaced []string
	for _, diff := range step.Diff {
		switch row := pool.Schema.Row(diff.Key); {
		case row.Path == "":
			touched, replaced = append(touched, ".autoscaling.enabled", ".autoscaling.m", ".autoscaling.total"), append(replaced, map[string]string{"gke autoscaling": ".autoscaling."}[pool.Provider+" "+row.Call])
		case row.IsMap():
			touched, replaced = append(touched, "."+row.Path+"."+row.SubKey(diff.Key)), append(replaced, "."+row.Path+".")
		default:
			touched = append(touched, "."+row.Path, map[string]string{"management.autoUpgrade": ".management.upgrade_config.auto_upgrade"}[diff.Key])
		}
	}
	replaced = append(replaced, map[string]string{"ack kubelet": ".node_config.kubelet_configuration.", "gke kubelet": ".config.kubeletConfig.",
		"gke management": ".management.", "ack management": ".management.", "gke upgrade settings": ".upgradeSettings."}[pool.Provider+" "+step.Title])
	under := func(path string, prefixes []string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return prefix != "" && strings.HasPrefix(path, prefix) })
	}
	for path, was := range before {
		outputOnly := strings.Contains(path, ".effective") || strings.Contains(path, ".upgradeOptions")
		if under(path, replaced) && !under(path, touched) && !outputOnly && sent[path] != was {
			t.Fatalf("%s was %s, and %s sends %q", path, was, step.Request.Body, sent[path])
		}
	}
	for path, value := range sent {
		if _, had := before[path]; under(path, replaced) && !under(path, touched) && !had && value != "false" {
			t.Fatalf("%s appears from nowhere in %s", path, step.Request.Body)
		}
	}
}

func TestDangerousEditsNeedTheNameTyped(t *testing.T) {
	r := testkit.New(t, sandbox.Options{Quiet: true})
	hub, pools := r.Hub(), r.Fleet().Pools
	for text, want := range map[string]string{
		"prod-hz/batch size=6": "", "prod-hz/batch size=5": "more than half", "prod-hz/web autoscaling.min=0 autoscaling.max=2": "more than half",
		"prod-hz/batch taints.a=b:NoSchedule": "", "prod-hz/batch taints.a=b:NoExecute": "NoExecute", "prod-hz/batch kubelet.maxPods=40": "",
		"prod-hz/batch kubelet.cpuManagerPolicy=none": "", "prod-hz/batch kubelet.cpuManagerPolicy=static": "policy in place",
		"prod-eu/web labels.a=b": "", "prod-eu/web kubelet.podPidsLimit=4096": "replaces", "prod-eu/web size=0": "more than half",
		"aws-west/legacy autoscaling.max=9": "", "aws-west/legacy autoscaling.max=2": "more than half", "aws-west/fixed labels.a=b": "replaces",
		"plant-02/line displayName=x": "", "plant-02/line machine.cpus=16": "replaces",
	} {
		words := strings.Fields(text)
		pool := pools[slices.IndexFunc(pools, func(pool *model.Pool) bool { return pool.MatchesAddress(words[0]) })]
		var change plan.Change
		for _, word := range words[1:] {
			edit, _ := settings.ParseEdit(word)
			change.Edits = append(change.Edits, edit)
		}
		planned := providers.PlanEdit(hub.Provider(pool.Provider), pool, change)
		got := ""
		for _, danger := range planned.Dangers {
			got += danger.Message + "; "
		}
		if len(planned.Steps) == 0 || (got == "") != (want == "") || !strings.Contains(got, want) {
			t.Errorf("%s: danger %q, want %q (%s)", text, got, want, planned.Refusals())
		}
	}
}

func TestKubeletsRestartATenthOfThePoolAtATime(t *testing.T) {
	r := testkit.New(t, sandbox.Options{Quiet: true})
	pool := *r.Fleet().Pools[0]
	got := map[int]int64{}
	for _, size := range []int{0, 3, 19, 20, 55, 100, 900} {
		pool.Settings = pool.Settings.With(settings.KeySize, settings.Number(size))
		planned := providers.PlanEdit(r.Hub().Provider("ack"), &pool, plan.Change{Edits: []settings.Edit{{Key: "kubelet.eventBurst", Value: settings.Is("20")}}})
		got[size] = gjson.Get(planned.Steps[0].Request.Body, "rolling_policy.max_parallelism").Int()
	}
	if diff := cmp.Diff(map[int]int64{0: 1, 3: 1, 19: 1, 20: 2, 55: 5, 100: 10, 900: 10}, got); diff != "" {
		t.Error(diff)
	}
}

func TestTheCopiedCommandKeepsAPerZonePoolPerZone(t *testing.T) {
	r := testkit.New(t, sandbox.Options{Quiet: true})
	pools := r.Fleet().Pools
	pool := pools[slices.IndexFunc(pools, func(pool *model.Pool) bool { return pool.MatchesAddress("prod-eu/default-pool") })]
	planned := providers.PlanEdit(r.Hub().Provider("gke"), pool, plan.Change{KeepLimitKind: true,
		Edits: []settings.Edit{{Key: settings.KeyMin, Value: settings.Is("6")}, {Key: settings.KeyMax, Value: settings.Is("24")}}})
	if got, want := planned.Command(), fmt.Sprintf("pooldeck set %s autoscaling.minPerZone=2 autoscaling.maxPerZone=8", pool); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func FuzzEdit(f *testing.F) {
	r := testkit.New(f, sandbox.Options{Quiet: true})
	hub, pools := r.Hub(), r.Fleet().Pools
	for i, seed := range []string{"size=3", "taints.a:NoSchedule", `kubelet.evictionHard={"a":1}`, "kubelet.reservedMemory=0:memory=1Gi;", "labels..=", "kubelet.kubeReserved.cpu=1e99", `kubelet.tracing={"":{}}`} {
		f.Add(uint8(i*7), seed, false)
	}
	f.Fuzz(func(t *testing.T, which uint8, text string, unset bool) {
		pool := pools[int(which)%len(pools)]
		edit, err := settings.ParseEdit(text)
		if unset {
			edit, err = settings.Edit{Key: text}, nil
		}
		if err != nil {
			return
		}
		planned := providers.PlanEdit(hub.Provider(pool.Provider), pool, plan.Change{Edits: []settings.Edit{edit}})
		planned.DiffRows()
		for _, step := range planned.Steps {
			if planned.Refused() || !gjson.Valid(step.Request.Body) {
				t.Fatalf("%q would send %s", text, step.Request.Body)
			}
		}
	})
}

func FuzzSaved(f *testing.F) {
	r := testkit.New(f, sandbox.Options{Quiet: true})
	all := r.Hub().Providers
	for _, pool := range []string{"prod-hz/batch", "prod-eu/gpu", "aws-west/fixed", "plant-02/edge"} {
		f.Add(r.Raw(pool))
	}
	f.Add(`[{"formatVersion":1,"provider":"gke","name":"a","settings":{"size":"x","labels.":1}},{"clusters":[{"name":"c","nodePools":[{"name":"p"}]}]}]`)
	f.Fuzz(func(t *testing.T, text string) {
		file, err := saved.Read(text, all)
		pools := file.Pools
		if err != nil && len(pools) > 0 {
			t.Fatalf("%d pools and error %v", len(pools), err)
		}
		for _, pool := range pools {
			pool.Allocation()
			for _, entry := range pool.Settings {
				if pool.Schema.Row(entry.Key) == nil {
					t.Fatalf("the key %q belongs to no row", entry.Key)
				}
			}
			if raw := pool.Raw.JSON(); raw != "" && !gjson.Valid(pool.Schema.Redact(raw)) {
				t.Fatalf("redaction broke %s", raw)
			}
		}
	})
}
