package cli_test

import (
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"pooldeck/internal/sandbox"
	"pooldeck/keymap"
	"pooldeck/ui/uitest"
)

// operator drives the whole dashboard against the sandbox, and counts keys. Typed values and names are not counted.
type operator struct {
	*loop
	t    *testing.T
	keys int
}

// newOperator starts at the fleet list, once it has loaded.
func newOperator(t *testing.T) *operator {
	o := &operator{loop: newLoop(t), t: t}
	o.update(tea.WindowSizeMsg{Width: 80, Height: 24})
	return o.sees("4/4 sources")
}

func (o *operator) presses(actions ...keymap.Action) *operator {
	for _, action := range actions {
		o.keys++
		o.update(uitest.Key(keymap.Default().Key(action)))
	}
	return o
}

// enters types a value or a name, and then presses enter, which counts.
func (o *operator) enters(text string) *operator { return o.types(text).presses(keymap.Choose) }

func (o *operator) types(text string) *operator {
	for _, character := range text {
		o.update(uitest.Key(string(character)))
	}
	return o
}

func (o *operator) sees(phrases ...string) *operator {
	o.t.Helper()
	deadline := time.Now().Add(20 * time.Second)
	for _, phrase := range phrases {
		for !strings.Contains(ansi.Strip(o.View().Content), phrase) {
			if time.Now().After(deadline) {
				o.t.Fatalf("the screen lacks %q:\n%s", phrase, ansi.Strip(o.View().Content))
			}
			o.settle(10 * time.Millisecond)
		}
	}
	return o
}

// confirms types what a confirmation asks for, and applies it once the pods have been checked.
func (o *operator) confirms(text string) *operator {
	o.t.Helper()
	return o.sees("to confirm").awaitsChecks().enters(text)
}

// applies confirms a write that asks for no text.
func (o *operator) applies() *operator {
	o.t.Helper()
	return o.sees("[ Cancel ]").awaitsChecks().presses(keymap.NextButton, keymap.Choose)
}

func (o *operator) shows(phrase string) bool {
	return strings.Contains(strings.ToLower(ansi.Strip(o.View().Content)), phrase)
}

func (o *operator) awaitsChecks() *operator {
	for o.shows("checking") {
		o.settle(10 * time.Millisecond)
	}
	return o
}

// skipsSoaksUntil spares the test the two minutes of each.
func (o *operator) skipsSoaksUntil(phrase string) *operator {
	o.t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !o.shows(phrase) && time.Now().Before(deadline); {
		if o.shows("s skip soak") {
			o.presses(keymap.SkipSoak, keymap.SkipSoak)
		}
		o.settle(50 * time.Millisecond)
	}
	return o.sees(phrase)
}

func (o *operator) usedAtMost(keys int) {
	o.t.Helper()
	if o.keys > keys {
		o.t.Errorf("the job took %d keys, want at most %d", o.keys, keys)
	}
}

func TestJobFindTheCauseOfTheWorstProblem(t *testing.T) {
	newCloud(t)
	o := newOperator(t).presses(keymap.Problems).sees("▸ ✖ error         shop-sg/promo", "the vSwitch has no private address left")
	o.usedAtMost(1)
	o.presses(keymap.Fix).sees("network.vswitches").presses(keymap.Review).sees("Apply to", "network.vswitches")
}

func TestJobUpgradeEveryLaggingPool(t *testing.T) {
	c := newCloud(t)
	o := newOperator(t).presses(keymap.Filter).enters("skew>0").presses(keymap.MarkAll, keymap.Upgrade)
	o.sees("Upgrade 10 marked pools").presses(keymap.Choose).sees("Apply to 10 pools").confirms("10").sees("soaking")
	o.usedAtMost(10)
	equal(t, "lagging during the first soak", len(c.ids("skew>0")), 9)
	o.skipsSoaksUntil("10 of 10 pools changed")
	equal(t, "still lagging", len(c.ids("skew>0")), 0)
}

func TestJobMigrateToLargerMachinesAndTakeItBack(t *testing.T) {
	c := newCloud(t)
	o := newOperator(t).presses(keymap.Filter).enters("staging-eu/web").presses(keymap.Migrate).enters("large")
	o.presses(keymap.FindField).enters("machine.type").presses(keymap.Unset).types("n2-standard-8").presses(keymap.Review)
	o.sees("Creates large").confirms("staging-eu/web").sees("soaking").usedAtMost(10)

	o.presses(keymap.PauseBatch).sees("paused").presses(keymap.Back).sees("B shows it")
	equal(t, "old nodes during the soak", c.Nodes("staging-eu/web"), 3)
	o.presses(keymap.ShowBatch, keymap.PauseBatch).sees("running").presses(keymap.StopBatch).sees("stopped", "p resume")
	o.presses(keymap.Back, keymap.Problems).sees("▲ cordoned", "staging-eu/web").presses(keymap.ShowBatch, keymap.PauseBatch)
	o.sees("This continues").confirms("staging-eu/web").skipsSoaksUntil("its pods have moved")
	equal(t, "nodes", []int{c.Nodes("staging-eu/web"), c.Nodes("staging-eu/large")}, []int{0, 3})
	equal(t, "machine", c.settings("staging-eu/large")["machine.type"], "n2-standard-8")

	o.sees("u undo").presses(keymap.Undo).sees("Undo the migration").applies().sees("web can take pods again")
	equal(t, "old nodes after undo", c.Nodes("staging-eu/web"), 3)
}

func TestJobFromTheNodeInAnAlertToItsCordon(t *testing.T) {
	c := newCloud(t)
	node := c.run("nodes", "analytics-bj/flink", "-o", "json").exits(0).json().Get("0.name").Str
	o := newOperator(t).presses(keymap.Filter).enters(node).sees(" 1 of 50", "flink")
	o.presses(keymap.Problems).sees("pressure", node+" has MemoryPressure").presses(keymap.Fix).sees("[Kubelet]", "500m")
	o.presses(keymap.Back, keymap.Back, keymap.Open).sees("[Nodes]", "MemoryPressure").presses(keymap.Cordon)
	o.sees("Cordon " + node).applies().sees("Cordoned")
	equal(t, "cordoned", c.run("nodes", "analytics-bj/flink", "-o", "json").json().Get("#(cordoned==true)#.name|@ugly").Raw,
		`["`+node+`"]`)
}

func TestTheNodeThatWasSoughtIsTheOneThatIsActedOn(t *testing.T) {
	c := newCloud(t)
	node := c.nodeNames("analytics-bj/flink")[5]
	o := newOperator(t).presses(keymap.Filter).enters(node).sees(" 1 of 50", "flink")
	o.presses(keymap.Open).sees("[Nodes]", "8 nodes, read").presses(keymap.Cordon).sees("Cordon " + node)
}

func TestAStoppedUpgradeOffersNoUndo(t *testing.T) {
	c := newCloud(t)
	c.Next("prod-hz/batch", sandbox.Script{Fail: true})
	c.run("set", "--query", "skew=1 provider=ack", "version=cluster", "--canary", "prod-hz/batch", "--yes").
		exits(1, "Running the same change again").omits("pooldeck undo")
}

func TestJobUpgradeFromTheForm(t *testing.T) {
	c := newCloud(t)
	o := newOperator(t).presses(keymap.Filter).enters("aws-west/legacy").presses(keymap.Edit, keymap.FindField).enters("version")
	o.types("cluster").presses(keymap.Review).sees("→ 1.34.1-gke.4700").confirms("aws-west/legacy").sees(": done")
	equal(t, "version", c.settings(awsLegacy)["version"], "1.34.1-gke.4700")
}

func TestJobMakeStagingMatchProduction(t *testing.T) {
	c := newCloud(t)
	want := c.settings("staging-eu/default-pool")
	o := newOperator(t).presses(keymap.Filter).enters("staging-eu").presses(keymap.ComparePool).enters("prod-eu")
	o.sees("picks change staging-eu").presses(keymap.PickDifference, keymap.Open).sees("labels.debug", "[ Cancel ]")
	o.presses(keymap.NextButton, keymap.Choose).sees(": done")
	o.usedAtMost(8)
	delete(want, "labels.debug")
	want["upgrade.maxSurge"] = "1"
	equal(t, "settings", c.settings("staging-eu/default-pool"), want)
}

func TestJobSeeWhatIsChangingCancelItAndReadItsPastLater(t *testing.T) {
	c := newCloud(t)
	c.StartRollout("prod-us/web", sandbox.Script{Fail: true, Duration: time.Millisecond})
	c.Next(ackBatch, sandbox.Script{Stall: true, Duration: time.Millisecond})
	c.run("set", ackBatch, "kubelet.podPidsLimit=4096", "--yes").exits(0)

	o := newOperator(t).presses(keymap.ShowRollouts).sees("▲ STALLED   prod-hz/batch", "podPidsLimit → 4096", "✖ FAILED")
	o.usedAtMost(1)
	o.presses(keymap.Top, keymap.Steer).enters("cancel").sees("[ Leave it running ]").presses(keymap.NextButton, keymap.Choose)
	o.sees("○ cancelled prod-hz/batch", "cancelled by ", "✖ 1 failed")

	later := newOperator(t).presses(keymap.Filter).enters("prod-hz/batch").presses(keymap.Open, keymap.PrevTab, keymap.PrevTab)
	later.sees("[Timeline]", "○ podPidsLimit → 4096", "cancelled by ").usedAtMost(5)
}
