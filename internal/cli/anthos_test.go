package cli_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/sjson"

	"pooldeck/internal/app"
	"pooldeck/internal/testkit/apischema"
	"pooldeck/model"
	"pooldeck/model/settings"
)

func schemaOf(t *testing.T, provider string) *model.Schema {
	t.Helper()
	for _, cloud := range app.BuiltIn {
		if cloud.Schema.Provider == provider {
			return cloud.Schema
		}
	}
	t.Fatalf("no cloud is called %s", provider)
	return nil
}

func TestEveryFieldThatAWSAndVMwareCanUpdateIsEditable(t *testing.T) {
	aws, err := apischema.AWSMaskPaths()
	must(t, err)
	vmware, err := apischema.VMwareWritablePaths()
	must(t, err)
	for provider, test := range map[string]struct {
		paths  []string
		others map[string]string
	}{
		"gke-aws": {aws, map[string]string{
			"autoscaling.minNodeCount": "is autoscaling.min", "autoscaling.maxNodeCount": "is autoscaling.max",
		}},
		"gke-vmware": {vmware, map[string]string{
			"nodePoolAutoscaling.minReplicas": "is autoscaling.min", "nodePoolAutoscaling.maxReplicas": "is autoscaling.max",
			"name": "is immutable", "etag": "guards a write", "validationCheck.option": "only skips a request's preflight checks",
		}},
	} {
		if len(test.paths) < 15 {
			t.Errorf("%s: only %d fields were found in the vendor's schema", provider, len(test.paths))
		}
		for _, path := range test.paths {
			carries := func(row settings.Setting) bool {
				overlaps := strings.HasPrefix(path+".", row.Path+".") || strings.HasPrefix(row.Path, path+".")
				return row.Access == settings.Editable && overlaps
			}
			if test.others[path] == "" && !slices.ContainsFunc(schemaOf(t, provider).Settings, carries) {
				t.Errorf("%s: %s is neither editable nor listed with a reason", provider, path)
			}
		}
	}
}

func TestAWSAndVMwareSayHowTheyDrain(t *testing.T) {
	c := newCloud(t)
	for _, test := range []struct{ command, says string }{
		{"delete " + awsFixed, "ignores disruption budgets"},
		{"set " + awsFixed + " size=2", "a disruption budget can hold it for up to 1h"},
		{"set " + awsLegacy + " autoscaling.max=4", "a disruption budget can hold it for up to 1h"},
		{"set " + awsFixed + " labels.a=b", "if Google support has enabled surge"},
		{"delete " + vmwareLine, "there is no drain"},
		{"set " + vmwareLine + " labels.a=b", "without limit"},
		{"set " + vmwareLine + " size=2", "does not say which nodes go"},
	} {
		c.run(strings.Fields(test.command+" --dry-run")...).exits(0, test.says)
	}
	c.set(awsFixed, "size=5 --dry-run").exits(0).omits("drained")
}

func TestAnAWSInstanceTypeIsJudgedByItsNameAndOtherwiseUnchecked(t *testing.T) {
	c := newCloud(t)
	c.set(awsFixed, "machine.type=m6g.large --dry-run").exits(0, "from amd64 to arm64", "cannot tell whether the pool's zones offer m6g.large")
	c.set(awsFixed, "machine.type=g4dn.xlarge --dry-run").exits(0).omits("arm64")
	c.set(awsFixed, "machine.type=large").exits(2, "such as m5.xlarge")
	c.set(awsFixed, "machine.diskType=GP2 machine.diskThroughput=200").exits(2, "only a GP3 volume")
	c.nothingSent()
}

func TestAdviceNeverNamesALimitThatTheProviderRefuses(t *testing.T) {
	c := newCloud(t)
	c.set(vmwareAuto, "size=0").exits(2, "autoscaling.enabled=false").omits("autoscaling.min=0")
	c.set(awsFixed, "size=0").exits(2, "at least 1").omits("autoscaling.min=0")
	c.set(vmwareAuto, "size=2").exits(2, "autoscaling.max=2 autoscaling.min=2")
}

func TestOnVMwareAMinimumAddsNodesOnlyWithASize(t *testing.T) {
	c := newCloud(t)
	c.set(vmwareAuto, "autoscaling.min=6").exits(0, "No node is added now", "size=6")
	equal(t, "nodes", c.Nodes(vmwareAuto), 4)
	c.set(vmwareAuto, "size=7").exits(2, "autoscaling.min=7 size=7")
	c.set(vmwareAuto, "autoscaling.min=7 size=7").exits(0, "Adds 3 nodes")
	equal(t, "nodes", c.Nodes(vmwareAuto), 7)
}

func TestOnAWSASizeWithItsMinimumOnlyRaisesTheMinimum(t *testing.T) {
	c := newCloud(t)
	c.set(awsLegacy, "autoscaling.min=4 size=4").exits(0)
	equal(t, "nodes", c.Nodes(awsLegacy), 4)
	equal(t, "maximum", c.settings(awsLegacy)["autoscaling.max"], "5")
}

func TestVMwareNeedsThreeUntaintedNodesInTheClusterNotInEachPool(t *testing.T) {
	c := newCloud(t)
	const scada, vision = "plant-07/scada", "plant-07/vision"
	c.set(vmwareLine, "size=2 --dry-run").exits(0).omits("untainted", "minimum of 3")
	c.Mutate(vision, func(raw string) string {
		tainted, err := sjson.SetRaw(raw, "config.taints", `[{"key":"a","value":"b","effect":"NO_SCHEDULE"}]`)
		must(t, err)
		return tainted
	})
	c.set(scada, "size=2 --dry-run").exits(0, "with 2 untainted nodes", "needs 3")
	c.set(scada, "taints.a=b:NoSchedule --dry-run").exits(0, "only tainted nodes remain")
	c.run("delete", scada, "--dry-run").exits(0, "only tainted nodes remain")
}

func TestTakingAwayTheLastUntaintedNodesIsSaid(t *testing.T) {
	const said = "system pods such as DNS have nowhere to run"
	c := newCloud(t)
	c.set(gkeWeb, "taints.a=b:NoSchedule --dry-run").exits(0).omits(said)
	for _, cluster := range []string{"prod-eu", "prod-hz"} {
		// Each pool of the batch would be content with the others, were it judged alone.
		c.run("set", "--query", "cluster="+cluster+" state=RUNNING", "taints.a=b:NoSchedule", "--dry-run").exits(0, said)
		c.run("set", "--query", "cluster="+cluster+" state=RUNNING", "taints.a=b:PreferNoSchedule", "--dry-run").exits(0).omits(said)
	}
	c.Vanish(vmwareAuto)
	c.set(vmwareLine, "size=0 --dry-run").exits(0, said)
	c.Vanish(sibling(awsFixed, "general"))
	c.run("delete", awsFixed, "--dry-run").exits(0, "only tainted nodes remain in aws-west")
}
