package gke

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"

	"pooldeck/model"
	"pooldeck/model/plan"
	"pooldeck/model/rawjson"
	"pooldeck/model/settings"
	"pooldeck/providers"
)

// testPool has four nodes in each of two zones. Fields are pairs of a path and its JSON.
func testPool(t *testing.T, fields ...string) *model.Pool {
	t.Helper()
	raw := `{"name":"p","locations":["us-west1-a","us-west1-b"],"upgradeSettings":{"maxSurge":2,"strategy":"SURGE"},
		"config":{"machineType":"n2-standard-4","diskSizeGb":100},
		"instanceGroupUrls":["/zones/us-west1-a/m/blue","/zones/us-west1-b/m/blue"]}`
	for i := 0; i < len(fields); i += 2 {
		raw = rawjson.Put(raw, fields[i], fields[i+1])
	}
	pool, err := readPool(gjson.Parse(raw), "project", &model.Cluster{Location: "us-west1", ID: "c", Name: "c"})
	if err != nil {
		t.Fatal(err)
	}
	groups := groupSet{}
	for _, zone := range []string{"us-west1-a", "us-west1-b"} {
		groups.put(zone+"/blue", rawjson.Parse(`{"targetSize":4}`))
		groups.put(zone+"/green", rawjson.Parse(`{"targetSize":1}`))
	}
	count(pool, groups, nil, unshared)
	return pool
}

func TestStepsStateTheirDrain(t *testing.T) {
	const disk = "machine.diskSizeGb=200"
	honoured := func(limit time.Duration, atOnce int, newFirst bool) plan.Drain {
		return plan.Drain{Budgets: plan.BudgetsHonoured, Limit: limit, AtOnce: atOnce, NewNodesFirst: newFirst}
	}
	batches := func(policy string) *model.Pool {
		return testPool(t, "upgradeSettings", `{"strategy":"BLUE_GREEN"}`, batchesPath, policy,
			blueGreenPath+".nodePoolSoakDuration", `"7200s"`)
	}
	for _, test := range []struct {
		name string
		pool *model.Pool
		edit string
		want plan.Drain
	}{
		{"surge", testPool(t), disk, honoured(time.Hour, 2, true)},
		{"a zone at a time", testPool(t, "upgradeSettings.maxUnavailable", "9"), disk, honoured(time.Hour, 4, false)},
		{"Spot", testPool(t, "config.spot", "true"), disk, honoured(time.Hour, 2, false)},
		{"blue-green", batches(`{"batchPercentage":0.3}`), disk, honoured(2*time.Hour, 2, true)},
		{"no batches", batches(`{"batchNodeCount":0}`), disk,
			plan.Drain{Budgets: plan.BudgetsIgnored, AtOnce: 8, NewNodesFirst: true}},
		{"shrink", testPool(t), "size=6", honoured(time.Hour, 2, false)},
		{"growth", testPool(t), "size=10", plan.Drain{}},
		{"maximum", testPool(t, "autoscaling", `{"enabled":true,"maxNodeCount":9}`), "autoscaling.max=6",
			plan.Drain{Budgets: plan.BudgetsHonoured, MayKeepNodes: true}},
		{"zone", testPool(t), "zones=us-west1-a", plan.Drain{Budgets: plan.BudgetsUnknown, AtOnce: 4}},
	} {
		edit, _ := settings.ParseEdit(test.edit)
		planned := providers.PlanEdit(&Provider{}, test.pool, plan.Change{Edits: []settings.Edit{edit}})
		if len(planned.Steps) != 1 {
			t.Fatalf("%s: %d steps: %s", test.name, len(planned.Steps), planned.Refusals())
		}
		if diff := cmp.Diff(test.want, planned.Steps[0].Drain); diff != "" {
			t.Errorf("%s: %s", test.name, diff)
		}
	}
	deletion := providers.PlanDelete(&Provider{}, testPool(t)).Steps[0].Drain
	if want := (plan.Drain{Budgets: plan.BudgetsIgnored, AtOnce: 8}); deletion != want {
		t.Errorf("a delete drains as %+v, want %+v", deletion, want)
	}
}

func TestTheGreenNodesCountOnceTheyHaveTakenOver(t *testing.T) {
	const (
		blue  = `"/zones/us-west1-a/m/blue","/zones/us-west1-b/m/blue"`
		green = `"/zones/us-west1-a/m/green","/zones/us-west1-b/m/green"`
	)
	for phase, want := range map[string]int{"CREATING_GREEN_POOL": 8, "ROLLBACK_STARTED": 8, soaking: 2, deletingBlue: 2} {
		info := fmt.Sprintf(`{"phase":%q,"blueInstanceGroupUrls":[%s],"greenInstanceGroupUrls":[%s]}`, phase, blue, green)
		pool := testPool(t, "instanceGroupUrls", "["+blue+","+green+"]", blueGreenInfoPath, info)
		if pool.Size() != settings.Counted(want) {
			t.Errorf("%s: size %s, want %d", phase, pool.Size(), want)
		}
	}
}

func TestAStockOutProposesOtherZones(t *testing.T) {
	const stockOut = `"[GCE_STOCKOUT]: The zone 'projects/p/zones/us-west1-b' does not have enough resources."`
	sibling := testPool(t, "locations", `["us-west1-b","us-west1-c"]`)
	for _, test := range []struct {
		message  string
		siblings []*model.Pool
		want     string
	}{
		{stockOut, nil, "us-west1-a"},
		{stockOut, []*model.Pool{sibling}, "us-west1-a,us-west1-c"},
		{strings.ReplaceAll(stockOut, "us-west1-b", "?"), nil, "us-west1-a,us-west1-b"},
		{`"Quota exceeded in us-west1-b."`, nil, ""},
	} {
		got := remedy(testPool(t, "statusMessage", test.message), test.siblings).Fix[keyZones]
		if got != test.want {
			t.Errorf("%s: zones=%s, want %s", test.message, got, test.want)
		}
	}
}
