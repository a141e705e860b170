package cli_test

import (
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"pooldeck/internal/sandbox"
	"pooldeck/internal/testkit"
)

func (r result) csv() [][]string {
	r.t.Helper()
	rows, err := csv.NewReader(strings.NewReader(strings.TrimPrefix(r.out, "\uFEFF"))).ReadAll()
	must(r.t, err)
	return rows
}

func TestGroupedCSVHasARowForEachPoolAndItsGroupsTotals(t *testing.T) {
	c := newCloud(t)
	rows := c.run("list", "staging-eu,aws-ireland", "!default", "--group", "provider", "-o", "csv", "--columns", "name,size")
	equal(t, "rows", rows.exits(0).csv(), [][]string{
		{"group", "name", "size", "group.pools", "group.nodes", "group.cpu", "group.memoryGiB", "group.unknown"},
		{"gke", "web", "3", "2", "6", "36", "144", "0"},
		{"gke", "workers", "3", "2", "6", "36", "144", "0"},
		{"gke-aws", "queue", "", "2", "", "", "", "2"},
		{"gke-aws", "render", "", "2", "", "", "", "2"},
	})
}

func TestDiffAsCSV(t *testing.T) {
	c := newCloud(t)
	pools := c.run("diff", gkeStaging, gkeWeb, "-o", "csv").exits(4).csv()
	equal(t, "pools", pools[:2], [][]string{{"setting", gkeStaging, gkeWeb}, {"size", "3", "6"}})
	equal(t, "same", c.run("diff", gkeWeb, gkeWeb, "-o", "csv").exits(0).csv(), [][]string{{"setting", gkeWeb, gkeWeb}})
	c.run("diff", "staging-eu", "prod-eu", "-o", "csv").exits(4, "web,labels.env,staging,prod", "gpu,pool,absent,present").csv()

	snapshot := writeFile(t, c.run("list", "prod-eu", "-o", "json").out)
	c.set(gkeWeb, "labels.day=2026-01-02").exits(0)
	equal(t, "since", c.run("diff", "--since", snapshot, "prod-eu", "-o", "csv").exits(4).csv(), [][]string{
		{"id", "event", "setting", "old", "new"}, {gkeWeb, "changed", "labels.day", "unset", "'2026-01-02"},
	})
}

func TestHistoryOfOnePoolAndOfTheLastDays(t *testing.T) {
	c := newCloud(t)
	c.set(gkeWeb, "labels.a=recent").exits(0)
	c.run("set", "--query", "name=web provider=gke", "labels.b=batch", "--soak", "0s", "--yes").exits(0)
	c.set(ackPlain, "labels.c=before").exits(0)
	c.set(ackPlain, "name=renamed").exits(0)
	c.run("delete", "prod-hz/renamed", "--yes", "--wait").exits(0)
	path := filepath.Join(os.Getenv("XDG_STATE_HOME"), "pooldeck", "journal.jsonl")
	old := fmt.Sprintf(`{"formatVersion":1,"id":"longago","time":%q,"kind":"edit","target":%q,"outcome":"done"}`+"\n",
		time.Now().Add(-50*time.Hour).Format(time.RFC3339), gkeWeb)
	must(t, os.WriteFile(path, []byte(old+readFile(t, path)), 0o600))

	c.run("history", "prod-eu/web").exits(0, "longago", "recent", "labels.b").omits("prod-us", "before")
	c.run("history", "prod-eu/web", "--since", "2d").exits(0, "recent").omits("longago")
	c.run("history", "--since", "2d3h").exits(0, "longago", "prod-us")
	c.run("history", "--since", "24h").exits(0, "before").omits("longago")
	c.run("history", "renamed").exits(0, "before", "delete")
	equal(t, "no writes", c.run("history", "prod-eu/gpu", "-o", "json").exits(0).json().Get("#").Int(), 0)
	c.run("history", "web").exits(2, gkeWeb, gkeStaging)
	c.run("history", "no-such-pool").exits(2)
	for _, bad := range []string{"yesterday", "-1h", "7", "", "0d"} {
		c.run("history", "--since", bad).exits(2, "write it like")
	}
}

func TestAuditFailsOnlyOnTheSeverityThatWasAskedFor(t *testing.T) {
	c := newCloud(t)
	for _, test := range []struct {
		pool, failOn string
		status       int
	}{
		{"shop-sg/promo", "critical", 4}, {"shop-sg/promo", "warning", 4},
		{"aws-west/fixed", "critical", 0}, {"aws-west/fixed", "warning", 4},
		{"prod-us/workers", "warning", 0}, {"prod-us/workers", "notice", 4},
	} {
		c.run("audit", test.pool, "--fail-on", test.failOn, "--no-kubernetes").exits(test.status, test.pool)
	}
	c.run("audit", "--fail-on", "high").exits(2, "critical, warning or notice")
}

func TestProblemIsAFieldAndAColumn(t *testing.T) {
	c := newCloud(t)
	c.StartRollout("prod-us/web", sandbox.Script{Stall: true, Duration: time.Millisecond})
	c.StartRollout("prod-us/workers", sandbox.Script{Fail: true, Duration: time.Millisecond})
	testkit.Eventually(t, "the stall shows", func() bool { return len(c.ids("problem=stalled")) == 1 })
	equal(t, "errors", c.ids("problem=error"), []string{"shop-sg/promo", "ml-us/gpu-a100"})
	equal(t, "by cause", c.ids("problem=*stockout*"), []string{"ml-us/gpu-a100"})
	equal(t, "healthy", c.ids("prod-us", "!problem=*"), []string{"prod-us/default-pool"})
	c.run("list", "presto", "--columns", "name,state,problem").exits(0, "RUNNING (2 failed)", "failed-nodes: 2 nodes failed")
	c.run("list", "problem=eror").exits(2, "did you mean error")
	c.run("set", "--query", "problem=unfinished", "labels.a=b", "--dry-run").exits(0, "prod-us/workers")

	c.Inject(sandbox.Fault{Kind: sandbox.Forbidden, PathContains: "/operations"})
	c.run("list", "problem=unfinished").exits(3)
	c.run("set", "--query", "!problem=*", "labels.a=b", "--yes").exits(2, "nothing was changed")
	c.nothingSent()
}

func TestProblemsThatOnlyKubernetesKnowsAreFoundOrSaidToBeUnknown(t *testing.T) {
	c := newCloud(t)
	equal(t, "pressure", c.ids("problem=pressure"), []string{"analytics-bj/flink"})
	c.run("node", "cordon", "--pool", gkeStaging, "--yes").exits(0)
	equal(t, "cordoned", c.ids("staging-eu", "problem=cordoned"), []string{"staging-eu/web"})
	for _, term := range []string{"problem=cordoned", "!problem=cordoned"} {
		c.run("list", "staging-eu/web", term, "--no-kubernetes").exits(0, "skipped staging-eu/web").omits("RUNNING")
	}
}

func TestOnesOwnCancelIsNotAFailure(t *testing.T) {
	edits := map[string]string{gkeWeb: "kubelet.podPidsLimit=4096", ackBatch: "kubelet.podPidsLimit=4096", awsFixed: "labels.a=b"}
	for _, providerSaysFailed := range []bool{false, true} {
		c := newCloud(t)
		for pool, edit := range edits {
			c.Next(pool, sandbox.Script{Hold: true, FailOnCancel: providerSaysFailed})
			waiting := start(t, "", "set", pool, edit, "--yes", "--wait")
			testkit.Eventually(t, "the rollout starts", func() bool { return c.Busy(pool) })
			c.run("rollout", "cancel", pool, "--yes", "--wait").exits(0)
			ended := waiting.wait().exits(1, pool+": cancelled: operation").omits(": failed")
			if !providerSaysFailed { // else its own words are quoted
				ended.omits("failed")
			}

			operation := c.lastEntry().Get("steps.0.operation").Str
			c.run("get", pool).exits(0, "operation "+operation+" cancelled")
			c.run("audit").exits(4, "operation "+operation+" cancelled")
		}
		c.run("history").exits(0, "cancelled").omits("failed")
	}
}

func TestAFailureThatNobodyHereCancelledStaysOne(t *testing.T) {
	c := newCloud(t)
	c.Next(ackBatch, sandbox.Script{Hold: true})
	c.run("set", ackBatch, "kubelet.podPidsLimit=4096", "--yes").exits(0)
	c.run("rollout", "cancel", ackBatch, "--yes", "--wait").exits(0)
	operation := c.StartRollout(ackBatch, sandbox.Script{Fail: true})
	c.run("get", ackBatch).exits(0, "operation "+operation+" failed")
}

func TestWhatWasTypedLeadsAndEachKeyHasItsPartOfALoss(t *testing.T) {
	c := newCloud(t)
	out := c.set(ackPlain, "kubelet.evictionHard.nodefs.available=15%").exits(0).out
	history := c.run("history").out
	for _, text := range []string{out, history} {
		if typed := strings.Index(text, "nodefs.available"); typed < 0 || typed > strings.Index(text, "imagefs.available") {
			t.Errorf("a carried default leads:\n%s", text)
		}
	}
	c.set(ackBatch, "kubelet.kubeReserved.memory=2Gi kubelet.systemReserved.memory=1536Mi --dry-run").exits(0,
		"kubeReserved.memory lowers allocatable memory by 1Gi a node (1536Mi with the rest of this edit)",
		"systemReserved.memory lowers allocatable memory by 512Mi a node (1536Mi with the rest of this edit)")
	c.set(ackBatch, "kubelet.kubeReserved.memory=768Mi kubelet.systemReserved.memory=2Gi --dry-run").
		exits(0, "systemReserved.memory lowers allocatable memory by 1Gi a node (768Mi with").omits("kubeReserved.memory lowers")
}
