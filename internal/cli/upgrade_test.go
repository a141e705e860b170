package cli_test

import (
	"strings"
	"testing"

	"github.com/tidwall/sjson"

	"pooldeck/internal/sandbox"
)

func setJSON(path string, value any) func(string) string {
	return func(raw string) string {
		raw, _ = sjson.Set(raw, path, value)
		return raw
	}
}

func TestVersionClusterTakesEachPoolToItsOwnControlPlane(t *testing.T) {
	c := newCloud(t)
	for pool, version := range map[string]string{
		ackBatch: "1.33.3-aliyun.1", gkeWeb: "1.35.6-gke.1310000", awsLegacy: "1.34.1-gke.4700", vmwareLine: "1.33.200-gke.70",
	} {
		c.set(pool, "version=cluster").exits(0, "→ "+version)
		equal(t, pool, c.settings(pool)["version"], version)
		c.ResetLog()
		c.set(pool, "version=cluster").exits(0, "no change")
		c.nothingSent()
	}
}

func TestVersionClusterKeepsToWhatIsOffered(t *testing.T) {
	c := newCloud(t)
	controlPlane := func(version string) { c.MutateCluster(awsLegacy, setJSON("controlPlane.version", version)) }

	controlPlane("1.34.9-gke.1")
	c.set(awsLegacy, "version=cluster --dry-run").exits(0, "→ 1.34.1-gke.4700", "newest version offered")
	controlPlane("1.33.4-gke.901")
	c.set(awsLegacy, "version=cluster").exits(0, "no change", "stays behind")
	c.set(awsFixed, "version=cluster").exits(0, "no change") // it is ahead, and is not downgraded
	controlPlane("1.39.0-gke.1")
	c.set(awsLegacy, "version=cluster").exits(2, "within 2 minor versions")

	controlPlane("")
	c.set(awsLegacy, "version=cluster").exits(2, "the control plane's version is unknown")
	for _, term := range []string{"skew=0", "skew>0", "!skew>0", "clusterVersion<9"} {
		c.run("list", "cluster=aws-west", term).exits(0, "skipped", "is unknown").omits("RUNNING")
	}
	for _, write := range c.Writes() {
		if !strings.Contains(write.Query, "validateOnly") {
			t.Errorf("sent %s %s", write.Method, write.Path)
		}
	}
}

func TestARerunFinishesUpgradingAllThatLags(t *testing.T) {
	c := newCloud(t)
	const lagging = "skew>0 cluster=prod-hz,shop-sg,plant-02,plant-07,aws-west"
	equal(t, "lagging", c.ids(lagging),
		[]string{"shop-sg/checkout", "prod-hz/batch", "aws-west/legacy", "plant-07/vision", "plant-02/line"})
	upgrade := []string{"set", "--query", lagging, "version=cluster", "--soak", "0s", "--yes"}

	c.Next("plant-02/line", sandbox.Script{Hold: true})
	c.run(append(upgrade, "--timeout", "500ms")...).exits(1, "Not started")
	c.Release("plant-02/line")
	c.run(upgrade...).exits(0, "This continues batch")
	equal(t, "still lagging", c.ids(lagging), nil)
	c.run(upgrade...).exits(0, "no change")
}

func TestAPoolWhoseVersionsCannotBeReadIsLeftForARerun(t *testing.T) {
	c := newCloud(t)
	c.Inject(sandbox.Fault{Kind: sandbox.Forbidden, PathContains: "awsServerConfig"})
	upgrade := []string{"set", "--query", "skew>0 cluster=prod-hz,aws-west", "version=cluster", "--soak", "0s", "--yes"}
	c.run(upgrade...).exits(1, "cannot tell which versions are offered")
	equal(t, "version", c.settings(awsLegacy)["version"], "1.33.4-gke.900")
	c.Heal()
	c.run(upgrade...).exits(0)
	equal(t, "version", c.settings(awsLegacy)["version"], "1.34.1-gke.4700")
}
