package cli_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/sjson"
)

func (c *cloud) findings(args ...string) map[string][]string {
	c.t.Helper()
	found := map[string][]string{}
	for _, finding := range c.run(append([]string{"audit", "-o", "json"}, args...)...).json().Array() {
		rule, parts := finding.Get("rule").Str, strings.Split(finding.Get("pool").Str, "/")
		found[rule] = slices.Compact(append(found[rule], parts[3]+"/"+parts[4]))
	}
	return found
}

// Each rule fires on exactly these pools, and so is quiet on the other forty-odd.
func TestTheDemoFleetShowsEveryKindOfFinding(t *testing.T) {
	c := newCloud(t)
	equal(t, "findings", c.findings(), map[string][]string{
		"pool-error":       {"shop-sg/promo", "ml-us/gpu-a100"},
		"pool-degraded":    {"data-us/reports", "aws-ireland/render", "plant-02/edge"},
		"failed-nodes":     {"shop-sg/promo", "analytics-bj/presto"},
		"at-maximum":       {"ml-us/notebooks"},
		"outside-limits":   {"data-us/etl"},
		"auto-repair-off":  {"shop-sg/search", "data-us/archive"},
		"version-skew":     {"analytics-bj/hive", "data-us/archive"},
		"service-ending":   {"aws-ireland/queue", "aws-ireland/render", "aws-west/fixed", "aws-west/general", "aws-west/legacy"},
		"odd-one-out":      {"prod-us/workers"},
		"read-only-port":   {"analytics-bj/hive", "data-us/archive"},
		"eviction-dropped": {"analytics-bj/kafka"},
		"cpu-limits-off":   {"analytics-bj/hive", "data-us/etl"},
		"unit-slip":        {"analytics-bj/flink"},

		"budget-blocks-drain": {"data-us/ledger"},
		"no-spare-node":       {"tools/runners"},
		"stranded-pods":       {"ml-us/gpu-a100"},
	})
	c.run("audit").exits(4, "2027-03-17", "50 pools audited")
	c.run("audit", "cluster=prod-hz").exits(0, "0 findings in 4 pools audited")
	equal(t, "siblings are sought beyond the query", c.findings("cluster=prod-us"), map[string][]string{"odd-one-out": {"prod-us/workers"}})
}

func TestEachFixMendsItsFinding(t *testing.T) {
	c := newCloud(t)
	fixed := 0
	for _, finding := range c.run("audit", "-o", "json").json().Array() {
		pool, fix := finding.Get("pool").Str, strings.Fields(strings.ReplaceAll(finding.Get("fix").Str, "'", ""))
		if len(fix) == 0 {
			continue
		}
		fixed++
		c.run(append(fix[1:], "--yes", "--wait")...).exits(0)
		c.run("audit", pool).omits(finding.Get("reason").Str)
	}
	if fixed < 10 {
		t.Errorf("only %d findings came with a fix", fixed)
	}
}

func TestNoMajorityMeansNoOddOneOut(t *testing.T) {
	c := newCloud(t)
	c.set("staging-eu/workers", "kubelet.containerLogMaxFiles=3").exits(0)
	equal(t, "odd ones", c.findings()["odd-one-out"], nil)
}

func TestARuleCanBeSilencedForAQuery(t *testing.T) {
	c := newCloud(t)
	c.configure("audit: {silence: [{rule: cpu-limits-off, match: provider=gke}, {rule: service-ending}]}")
	findings := c.findings()
	equal(t, "left", [][]string{findings["cpu-limits-off"], findings["service-ending"]}, [][]string{{"analytics-bj/hive"}, nil})
	c.run("audit", "aws-west").exits(0, "3 silenced")
}

func TestDiff(t *testing.T) {
	c := newCloud(t)
	c.run("diff", "staging-eu", "prod-eu").exits(4, "staging-eu/web", "n2-standard-4", "n2-standard-8", "gpu is only in prod-eu").omits("machine.imageType")
	c.run("diff", gkeStaging, gkeWeb, "--all").exits(4, "machine.imageType", "true (default)")
	c.run("diff", ackBatch, vmwareLine).exits(4, "kubelet.containerLogMaxFiles", "n/a")

	c.run("create", "twin", "--like", ackPlain, "--yes", "--wait").exits(0)
	c.set("twin", "kubelet.containerLogMaxSize=1Gi").exits(0)
	c.set(ackPlain, "kubelet.containerLogMaxSize=1024Mi").exits(0)
	keys := func() string {
		return c.run("diff", ackPlain, "twin", "-o", "json").json().Get("0.settings.#.key|@ugly").Raw
	}
	equal(t, "equal quantities", strings.Replace(keys(), `"access.password"`, "", 1), "[]")
	c.set("twin", "kubelet.cpuCFSQuota=true").exits(0)
	c.run("diff", ackPlain, "twin").exits(4, "true (default)")
	c.run("diff", gkeWeb, gkeWeb).exits(0, "no differences")
}

func TestASnapshotOpensAgainAndShowsWhatChangedSince(t *testing.T) {
	c := newCloud(t)
	saved := c.run("list", "-o", "json").out
	snapshot := writeFile(t, saved)
	equalJSON(t, "reopened", c.run("--from", snapshot, "list", "-o", "json").exits(0).out, saved)
	equal(t, "its audit", c.findings("--from", snapshot), c.findings("--no-kubernetes"))
	c.run("diff", "--since", snapshot).exits(0, "no differences")

	c.set(gkeWeb, "size=9").exits(0)
	c.run("create", "new", "--like", awsFixed, "--yes", "--wait").exits(0)
	c.Vanish(vmwareLine)
	c.Recreate(awsLegacy)
	c.Mutate(ackBatch, func(raw string) string {
		raw, _ = sjson.Set(raw, "nodepool_info.name", "renamed")
		return raw
	})
	since := c.run("diff", "--since", snapshot, "-o", "json").exits(4).json()
	equalJSON(t, "changes", since.Get(`#.[event,id,changes.0.key]`).Raw, `[["changed","`+sibling(ackBatch, "renamed")+`","name"],
		["removed","`+awsLegacy+`"],["added","`+awsLegacy+`"],["added","`+sibling(awsFixed, "new")+`"],["removed","`+vmwareLine+`"],["changed","`+gkeWeb+`","nodes"]]`)
	c.run("diff", "--since", snapshot, "--provider", "gke").exits(4, "size 6 → 9").omits("removed")
}

// The files in testdata/released were written by each released format version, and are never edited.
func TestWhatReleasedVersionsStoredStillOpens(t *testing.T) {
	folder := isolate(t)
	const snapshot = "testdata/released/snapshot-1.json"
	equalJSON(t, "snapshot", run(t, "--from", snapshot, "list", "-o", "json").exits(0).json().Get("#.{id,state,size,nodes,version,settings}").Raw,
		result{t: t, out: readFile(t, snapshot)}.json().Get("#.{id,state,size,nodes,version,settings}").Raw)
	run(t, "--from", writeFile(t, `[{"formatVersion":2}]`), "list").exits(2, "upgrade pooldeck")

	t.Setenv("XDG_STATE_HOME", folder)
	must(t, os.Mkdir(folder+"/pooldeck", 0o700))
	must(t, os.WriteFile(folder+"/pooldeck/journal.jsonl", []byte(readFile(t, "testdata/released/journal-1.jsonl")), 0o600))
	run(t, "history").exits(0, "done, undone", "size 6 → 9", "labels.wave=1, 3 pools", "delete")
	must(t, os.WriteFile(folder+"/pooldeck/journal.jsonl", []byte(readFile(t, "testdata/released/journal-1-canaries.jsonl")), 0o600))
	equalJSON(t, "batch", run(t, "history", "-o", "json").exits(0).json().Get(`0.{soak,timeout,"soaked":canaries.#.soaked,"pools":pools.#}`).Raw,
		`{"soak":"1s","timeout":"1h0m0s","soaked":[true,true],"pools":3}`)
	must(t, os.WriteFile(folder+"/pooldeck/journal.jsonl", []byte(readFile(t, "testdata/released/journal-1-nodes.jsonl")), 0o600))
	equalJSON(t, "work on nodes", run(t, "history", "-o", "json").exits(0).json().Get(`{"kinds":#.kind,0.nodes,2.migration.to,"parts":2.pools.#.kind}`).Raw,
		`{"kinds":["cordon","remove","migrate"],"nodes":["gke-prod-eu-web-997bb785-40d1"],"to":"web-2","parts":["create","cordon"]}`)
	run(t, "config", "--config", "testdata/released/config-1.yaml").exits(0)
}
