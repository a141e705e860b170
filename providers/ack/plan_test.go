package ack

import (
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"pooldeck/model"
	"pooldeck/model/plan"
	"pooldeck/model/rawjson"
	"pooldeck/model/settings"
	"pooldeck/providers"
)

const plainPool = `{"nodepool_info":{"nodepool_id":"np1","name":"web"},"status":{"state":"active","healthy_nodes":4},
	"scaling_group":{"desired_size":6,"instance_types":["ecs.g7.xlarge"],"vswitch_ids":["vsw-a"]}}`

func poolOf(t *testing.T, raw string) *model.Pool {
	t.Helper()
	pool, err := readPool(gjson.Parse(raw), "default", &model.Cluster{ID: "c1", Version: "1.33.3-aliyun.1"})
	if err != nil {
		t.Fatal(err)
	}
	return pool
}

func TestStepsThatTakeNodesAwaySayHowTheyDrain(t *testing.T) {
	pool := poolOf(t, plainPool)
	for text, want := range map[string]plan.Drain{
		"size=2":                      {Budgets: plan.BudgetsIgnored},
		"size=8":                      {},
		"upgrade.method=replace-disk": {Budgets: plan.BudgetsHonoured, Limit: 30 * time.Minute, AtOnce: 1, ReusesMachines: true},
	} {
		edit, _ := settings.ParseEdit(text)
		planned := providers.PlanEdit(&Provider{}, pool, plan.Change{Edits: []settings.Edit{edit}})
		if len(planned.Steps) != 1 || planned.Steps[0].Drain != want {
			t.Errorf("%s: steps %+v, refusals %q", text, planned.Steps, planned.Refusals())
		}
	}
	want := plan.Drain{Budgets: plan.BudgetsUnknown, AtOnce: 6}
	if got := providers.PlanDelete(&Provider{}, pool).Steps[0].Drain; got != want {
		t.Errorf("a delete drains as %+v", got)
	}
}

func TestOfflineNodesCountAsFailedUnlessThePoolIsChanging(t *testing.T) {
	offline := rawjson.Put(plainPool, "status.offline_nodes", "2")
	if pool := poolOf(t, offline); pool.Failed != settings.Counted(2) || !pool.Troubled() {
		t.Errorf("an idle pool has %v failed nodes", pool.Failed)
	}
	if pool := poolOf(t, rawjson.Put(offline, "status.state", `"updating"`)); pool.Troubled() {
		t.Errorf("a pool in mid-upgrade has %v failed nodes", pool.Failed)
	}
}

func TestTheRemedyAddsAVSwitchThatIsKnownToServe(t *testing.T) {
	broken := poolOf(t, plainPool)
	if got := remedy(broken, nil); got.Advice != "" {
		t.Errorf("a remedy without a cause: %+v", got)
	}
	broken.Messages = []string{"InvalidVSwitchId.IpNotEnough"}
	healthy := poolOf(t, rawjson.Put(plainPool, "scaling_group.vswitch_ids", `["vsw-a","vsw-b"]`))
	alsoBroken := *healthy
	alsoBroken.Messages = broken.Messages
	for _, test := range []struct {
		siblings      []*model.Pool
		cluster, want string
	}{
		{nil, "", "vsw-a"},
		{[]*model.Pool{healthy}, "vsw-c", "vsw-a,vsw-b"},
		{[]*model.Pool{&alsoBroken}, "vsw-a vsw-c", "vsw-a,vsw-c"},
	} {
		broken.Parent.Subnets = test.cluster
		if got := remedy(broken, test.siblings).Fix[keyVSwitches]; got != test.want {
			t.Errorf("proposed %q, want %q", got, test.want)
		}
	}
}

func TestATaskThatIsStillPausingIsNotResumed(t *testing.T) {
	for task, refused := range map[string]bool{
		`{"state":"pausing"}`:                          true,
		`{"state":"paused","current_stage":"pausing"}`: false,
	} {
		draft := plan.NewDraft(model.SteerKind, poolOf(t, plainPool), plan.Change{})
		draft.Verb = model.Resume
		(&Provider{}).PlanSteer(draft, readTask(gjson.Parse(task), model.Operation{}))
		if draft.Refused() != refused {
			t.Errorf("%s: refusals %q", task, draft.Refusals())
		}
	}
}
