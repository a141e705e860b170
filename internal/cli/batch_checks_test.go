package cli_test

import (
	"strings"
	"testing"
	"time"

	"pooldeck/internal/sandbox"
)

func TestABatchCannotGiveTwoPoolsOfAClusterOneName(t *testing.T) {
	c := newCloud(t)
	c.run("set", "--query", "cluster=prod-hz state=RUNNING", "name=jobs", "--yes", "--soak", "0s").
		exits(2, "rename them one at a time")
	c.nothingSent()
}

func TestABatchIsJudgedWithoutThePoolsThatItSkips(t *testing.T) {
	const command = "set --query cluster=staging-eu taints.a=b:NoExecute --dry-run -o json"
	c := newCloud(t)
	outcome := func() string {
		records := c.run(strings.Fields(command)...).exits(0).json()
		return outcomeOf(records.Get(`#(target=="`+gkeStaging+`").pods`), "web")
	}
	equal(t, "when every pool is tainted", outcome(), "stranded")

	for _, id := range c.ids("cluster=staging-eu") {
		_, name, _ := strings.Cut(id, "/")
		if name != "web" {
			c.plant(sibling(gkeStaging, name), map[string]string{"status": `"RUNNING_WITH_ERROR"`})
		}
	}
	equal(t, "when the others are skipped", outcome(), "moves")
}

func TestAnUnfinishedRenameNamesAnAddressThatLasts(t *testing.T) {
	newCloudWith(t, sandbox.Options{OperationTime: time.Hour})
	command := start(t, "", "set", ackBatch, "name=jobs", "--yes", "--wait")
	command.says(t, "accepted as")
	command.interrupt()
	stopped := command.wait()
	stopped.exits(stopped.status, "`pooldeck wait ack/").omits("`pooldeck wait " + ackBatch + "`")
}
