package sandbox_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"pooldeck/internal/sandbox"
	"pooldeck/internal/sandbox/cloud"
)

// states counts the pools in each state, as the APIs list them.
func (c client) states() map[string]int {
	counts := map[string]int{}
	count := func(states []gjson.Result) {
		for _, state := range states {
			counts[state.Str]++
		}
	}
	for _, project := range c.Projects() {
		count(c.get("/v1/projects/" + project + "/locations/-/clusters?prettyPrint=false").Get("clusters.#.nodePools.#.status|@flatten").Array())
	}
	for collection, where := range map[string][]string{"aws": {"us-west1", "europe-west1", "us-east4"}, "vmware": {"-"}} {
		for _, location := range where {
			for _, cluster := range collect(c.pages("GET", locations+location+"/"+collection+"Clusters?alt=json"), collection+"Clusters.#.name") {
				count(collect(c.pages("GET", "/v1/"+cluster.Str+"/"+collection+"NodePools?alt=json"), collection+"NodePools.#.state"))
			}
		}
	}
	for _, id := range c.ack("GET", "/api/v1/clusters?page_size=100", "").Get("clusters.#.cluster_id").Array() {
		count(c.ack("GET", "/clusters/"+id.Str+"/nodepools", "").Get("nodepools.#.status.state").Array())
	}
	return counts
}

func TestDemoFleetShowsEveryState(t *testing.T) {
	c := start(t, sandbox.Options{})
	want := map[string]int{
		"RUNNING": 24, "RECONCILING": 4, "PROVISIONING": 1, "STOPPING": 1, "ERROR": 1, "RUNNING_WITH_ERROR": 1, "DEGRADED": 2,
		"active": 12, "scaling": 1, "updating": 1, "failed": 1, "migrating": 1,
	}
	if got := c.states(); !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	c.get(locations+"europe-west4/serverConfig").has("channels.#", "3")
	if found := collect(c.pages("GET", "/v3/projects:search?alt=json"), "projects.#.projectId"); len(found) != 2 {
		t.Errorf("projects: %v", found)
	}
}

func TestQuietFleetHasNothingInFlight(t *testing.T) {
	c := instant(t)
	if states := c.states(); states["RECONCILING"]+states["scaling"]+states["updating"] != 0 || states["PROVISIONING"] != 1 {
		t.Errorf("states: %v", states)
	}
	c.get(locations+"-/operations").has(`operations.#(status!="DONE")#`, "[]")
}

func TestFleetHasExactlyTheSizeAskedFor(t *testing.T) {
	for _, size := range []int{4, 17, 50, 51, 199, 200, 333} {
		t.Run(fmt.Sprint(size), func(t *testing.T) {
			c := start(t, sandbox.Options{Pools: size})
			listed := 0
			for _, n := range c.states() {
				listed += n
			}
			distinct := slices.Compact(slices.Sorted(slices.Values(c.Addresses())))
			if listed != size || len(distinct) != size {
				t.Errorf("%d pools listed, %d addresses", listed, len(distinct))
			}
			c.get(gkeWeb).has("status", `"RUNNING"`)
			c.json(c.Raw("prod-hz/batch")).has("scaling_group.desired_size", "12")
		})
	}
}

func TestLargeFleetProportions(t *testing.T) {
	c := start(t, sandbox.Options{Pools: 10_000})
	providers, clusters := map[string]int{}, map[string]bool{}
	for _, address := range c.Addresses() {
		parts := strings.Split(address, "/")
		providers[parts[0]]++
		clusters[parts[3]] = true
	}
	want := map[string]int{"gke": 8000, "ack": 1400, "gke-aws": 300, "gke-vmware": 300}
	if !maps.Equal(providers, want) || len(clusters) != 500 || len(c.Projects()) != 10 {
		t.Errorf("%v in %d clusters and %d projects", providers, len(clusters), len(c.Projects()))
	}
}

func TestRivalWriter(t *testing.T) {
	c := instant(t)
	etag := c.get(gkeWeb).Get("etag").Raw
	c.google("PUT", gkeWeb, `{"kubeletConfig":{"futureKnob":1}}`).refused(400, "futureKnob")
	c.Mutate("prod-eu/web", func(raw string) string {
		edited, _ := sjson.Set(raw, "config.kubeletConfig.futureKnob", 1)
		return edited
	})
	c.get(prodEU).has("nodePools.0.config.kubeletConfig.futureKnob", "1")
	c.google("PUT", gkeWeb, `{"etag":`+etag+`,"labels":{}}`).refused(409, "ABORTED")
	c.google("PUT", gkeWeb, `{"kubeletConfig":{"futureKnob":2}}`).ok()
	c.get(gkeWeb).has("config.kubeletConfig.futureKnob", "2")
	c.ResetLog() // the schemas do not know that key

	c.Resize("prod-hz/batch", 7)
	c.json(c.Raw("prod-hz/batch")).has("scaling_group.desired_size", "7", "status.serving_nodes", "7")
}

func TestRecreatedPoolHasANewIdentity(t *testing.T) {
	c := instant(t)
	for pool, identity := range map[string]string{
		"prod-hz/batch": "nodepool_info.nodepool_id", "prod-eu/web": "instanceGroupUrls.0", "legacy": "uid", "line": "uid",
	} {
		old := gjson.Get(c.Raw(pool), identity).Str
		if c.Vanish(pool); c.Raw(pool) != "" {
			t.Errorf("%s is still there", pool)
		}
		c.Recreate(pool)
		if fresh := gjson.Get(c.Raw(pool), identity).Str; fresh == "" || fresh == old {
			t.Errorf("%s: %s went from %q to %q", pool, identity, old, fresh)
		}
	}
}

func TestScriptsThatBetrayASuccess(t *testing.T) {
	c := instant(t)
	c.Next("prod-eu/web", sandbox.Script{IgnoreWrite: true})
	c.google("PUT", gkeWeb, `{"machineType":"e2-medium"}`).ok().has("status", `"DONE"`, "error", "")
	c.get(gkeWeb).has("config.machineType", `"n2-standard-8"`)
	c.StartRollout("prod-eu/web", sandbox.Script{LoseNode: true})
	c.get(gkeWeb).has("status", `"RUNNING"`)
	c.get(c.managers(gkeWeb)[0]).has("currentActions.none", "1", "targetSize", "2")
	c.StartRollout("prod-eu/web", sandbox.Script{Degrade: true})
	c.get(gkeWeb).has("status", `"RUNNING_WITH_ERROR"`, "conditions.#", "1")
}

func TestOldOperationsAreForgotten(t *testing.T) {
	c := instant(t)
	held := c.StartRollout("prod-eu/gpu", sandbox.Script{Hold: true})
	first := c.StartRollout("line", sandbox.Script{})
	for range cloud.OperationsKept {
		c.StartRollout("line", sandbox.Script{})
	}
	c.google("GET", locations+"us-east1/operations/"+first, "").refused(404, "NOT_FOUND")
	c.Release("prod-eu/gpu")
	c.get(gkeOperations+held).has("status", `"DONE"`)
}

func TestAmbiguousPoolPanics(t *testing.T) {
	c := instant(t)
	defer func() {
		if recover() == nil {
			t.Error("no panic")
		}
	}()
	c.Raw("web")
}
