package cli_test

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tidwall/gjson"
)

const gkeLedger = "gke/acme-platform/us-east4/data-us/ledger"

func texts(list gjson.Result) []string {
	var all []string
	for _, item := range list.Array() {
		all = append(all, item.Str)
	}
	return all
}

func (c *cloud) nodeNames(pool string) []string {
	c.t.Helper()
	return slices.Sorted(slices.Values(texts(c.run("nodes", pool, "-o", "json").exits(0).json().Get("#.name"))))
}

func (c *cloud) cordoned(pool string) []string {
	c.t.Helper()
	nodes := c.run("nodes", pool, "-o", "json").exits(0).json()
	return slices.Sorted(slices.Values(texts(nodes.Get("#(cordoned==true)#.name"))))
}

// countKubeWrites counts the requests to any cluster that are not reads.
func (c *cloud) countKubeWrites() *atomic.Int32 {
	var writes atomic.Int32
	c.InterceptKube(func(_ http.ResponseWriter, r *http.Request) bool {
		if r.Method != http.MethodGet {
			writes.Add(1)
		}
		return false
	})
	return &writes
}

// nodeWith finds the node of a pool whose drain would disturb a workload.
func (c *cloud) nodeWith(pool, workload string) string {
	c.t.Helper()
	for _, name := range c.nodeNames(pool) {
		if outcomeOf(c.podsOf("node drain "+pool+"/"+name), workload) != "" {
			return name
		}
	}
	c.t.Fatalf("no node of %s has a pod of %s", pool, workload)
	return ""
}

func TestANodeIsCordonedDrainedAndGivenBackOnEveryProvider(t *testing.T) {
	c := newCloud(t)
	for _, pool := range []string{gkeStaging, ackPlain, awsLegacy, vmwareLine} {
		node := c.nodeNames(pool)[0]
		c.run("node", "cordon", pool+"/"+node, "--yes").exits(0, "Cordon "+node+" of "+pool, "Left cordoned: "+node)
		equal(t, "cordoned", c.cordoned(pool), []string{node})
		c.run("node", "cordon", pool+"/"+node, "--yes").exits(0, "no change")
		c.run("undo", c.lastEntry().Get("id").Str, "--yes").exits(0)
		equal(t, "cordoned after undo", c.cordoned(pool), nil)

		c.run("node", "drain", pool+"/"+node, "--yes").exits(0, node+": drained")
		c.run("node", "drain", pool+"/"+node, "--yes").exits(0, "no change")
		c.run("node", "uncordon", "--pool", pool, "--yes").exits(0)
		equal(t, "cordoned at the end", c.cordoned(pool), nil)
	}
	c.nothingSent()
}

func TestABareNameFindsItsPoolAndNodesOfSeveralPoolsRunAsOneBatch(t *testing.T) {
	c := newCloud(t)
	a, b := c.nodeNames(gkeStaging)[0], c.nodeNames(ackPlain)[0]
	review := c.run("node", "cordon", "node/"+a, "--dry-run", "-o", "json").exits(0).json()
	equalJSON(t, "the review", review.Get("[kind,target,effect]").Raw, `["cordon","`+gkeStaging+`","in place"]`)
	c.run("node", "cordon", a, b, a, "--yes").exits(0, "2 of 2 pools changed", "Left cordoned", a, b)
	c.run("undo", c.lastEntry().Get("id").Str, "--yes", "--soak", "0s").exits(0)
	equal(t, "cordoned", slices.Concat(c.cordoned(gkeStaging), c.cordoned(ackPlain)), nil)
}

func TestAMisspeltNodeIsSuggestedAndAReviewNamesItsNodes(t *testing.T) {
	c := newCloud(t)
	node := c.nodeNames(gkeStaging)[0]
	c.run("nodes", node+"x").exits(0, "did you mean "+node)
	c.run("node", "cordon", node+"x", "--yes").exits(2, "did you mean "+node)
	review := c.run("node", "drain", node, "--dry-run", "-o", "json").exits(0).json()
	equal(t, "nodes", texts(review.Get("nodes")), []string{node})
}

func TestUndoLeavesSomeoneElsesCordon(t *testing.T) {
	c := newCloud(t)
	theirs := c.nodeNames(gkeStaging)[1]
	c.run("node", "cordon", gkeStaging+"/"+theirs, "--yes").exits(0)
	c.run("node", "cordon", "--pool", gkeStaging, "--yes").exits(0)
	c.run("undo", c.lastEntry().Get("id").Str, "--yes").exits(0)
	equal(t, "cordoned", c.cordoned(gkeStaging), []string{theirs})
}

func TestAWriteToNodesIsRefusedBeforeAnythingIsSent(t *testing.T) {
	c := newCloud(t)
	web, aws := gkeStaging+"/"+c.nodeNames(gkeStaging)[0], awsLegacy+"/"+c.nodeNames(awsLegacy)[0]
	bare := gkeWeb + "/" + c.nodeWith(gkeWeb, "debug")
	c.Resize(ackPlain, 0)
	writes := c.countKubeWrites()
	for command, phrase := range map[string]string{
		"node":                                       "cordon, drain",
		"node drian x":                               "drain",
		"node repair --yes":                          "no node is named",
		"node repair --yes --pool " + ackPlain:       "no node of prod-hz/default-nodepool is named",
		"node remove --yes --pool " + ackPlain:       "no node of prod-hz/default-nodepool is named",
		"node remove --yes " + ackWeb + "/":          "names no node",
		"node drain --yes --pool " + gkeWeb + " x":   "write POOL/NAME",
		"node drain --yes nowhere":                   "no node that could be listed",
		"node drain --yes " + web + "x":              "has no node",
		"node drain " + web:                          "no terminal to confirm on",
		"node drain --yes --read-only " + web:        "--read-only",
		"node drain --yes --no-kubernetes " + web:    "needs the pool's cluster",
		"node remove --yes --no-kubernetes " + web:   "drained before it is removed",
		"node drain --yes --strict " + bare:          "no controller brings back",
		"node cordon --yes --detach " + web:          "--detach is for a batch",
		"node remove --yes " + aws:                   "no call to remove one node",
		"node repair --yes " + aws:                   "no call to repair one node",
		"migrate --yes " + gkeStaging:                "--to is missing",
		"migrate --yes --to web " + gkeStaging:       "cannot move to itself",
		"migrate --yes --to prod-eu/x " + gkeStaging: "another cluster",
	} {
		c.run(strings.Fields(command)...).exits(2, phrase)
	}
	c.run("node", "repair", "--yes", "").exits(2, "names no node")
	c.configure("policies: [{match: cluster=staging-eu, deletion: PREVENT}, {match: cluster=prod-eu, readOnly: true}]")
	c.run("node", "remove", "--pool", gkeStaging, "--yes").exits(2, "PREVENT")
	c.run("migrate", gkeStaging, "--to", "web-2", "--yes").exits(2, "PREVENT")
	c.run("node", "cordon", bare, "--yes").exits(2, "read-only")
	c.run("node", "drain", web, "--dry-run").exits(0)
	c.nothingSent()
	equal(t, "writes to clusters", writes.Load(), 0)
}

func TestBarePodsAndLocalDataAreDangersOfADrain(t *testing.T) {
	c := newCloud(t)
	review := c.run("node", "drain", "--pool", gkeWeb, "--dry-run", "-o", "json").exits(0).json()
	for _, rule := range []string{"lost-pods", "data-loss"} {
		equal(t, rule, slices.Contains(texts(review.Get("dangers.#.rule")), rule), true)
	}
}

func TestABlockedRemovalNamesItsBudgetAndRemovesNothing(t *testing.T) {
	c := newCloud(t)
	node := c.nodeWith(gkeLedger, "postgres")
	c.run("node", "remove", gkeLedger+"/"+node, "--yes", "--timeout", "1s").
		exits(1, "waiting for ledger/postgres-", "disruption budget postgres needs 6", "Left cordoned: "+node)
	c.nothingSent()
	c.run("undo", c.lastEntry().Get("id").Str, "--yes").exits(0)
	equal(t, "cordoned", c.cordoned(gkeLedger), nil)
}

func TestRemovalUsesTheVendorsCallsAndLowersTheSize(t *testing.T) {
	c := newCloud(t)
	before := c.nodeNames(gkeStaging)
	c.run("node", "remove", gkeStaging+"/"+before[1], "--yes", "--wait").exits(0, "size  3 → 2", "drained")
	write := c.onlyWrite()
	_, inZone, _ := strings.Cut(write.Path, "/zones/")
	zone, _, _ := strings.Cut(inZone, "/")
	equal(t, "the call", strings.HasSuffix(write.Path, "-grp/deleteInstances"), true)
	equalJSON(t, "its body", write.Body, `{"instances":["zones/`+zone+`/instances/`+before[1]+`"]}`)
	equal(t, "the nodes", c.nodeNames(gkeStaging), []string{before[0], before[2]})
	equal(t, "the size", c.settings(gkeStaging)["size"], "2")
	c.run("undo", "--dry-run").exits(2, "cannot be brought back")

	before = c.nodeNames(ackPlain)
	c.run("node", "remove", ackPlain+"/"+before[0], "--yes", "--wait").exits(0)
	write = c.Writes()[1]
	query, err := url.ParseQuery(write.Query)
	must(t, err)
	equal(t, "the call", write.Method+" "+write.Path[strings.LastIndex(write.Path, "/"):], "DELETE /nodes")
	equal(t, "its switches", query.Get("drain_node")+" "+query.Get("release_node"), "true true")
	equal(t, "its instances", len(gjson.Parse(query.Get("instance_ids")).Array()), 1)
	equal(t, "the nodes", c.nodeNames(ackPlain), before[1:])
	equal(t, "the size", c.settings(ackPlain)["size"], "2")
}

func TestRepairUsesTheVendorsCalls(t *testing.T) {
	c := newCloud(t)
	node := c.nodeNames(ackPlain)[1]
	c.run("node", "repair", ackPlain+"/"+node, "--yes", "--wait", "--no-kubernetes").exits(0, "with no drain")
	equalJSON(t, "ACK's body", c.onlyWrite().Body, `{"nodes":["`+node+`"]}`)

	node = c.nodeNames(gkeStaging)[0]
	c.run("node", "repair", gkeStaging+"/"+node, "--yes").exits(0, node+": drained").omits("Left cordoned")
	equal(t, "GKE's call", strings.HasSuffix(c.Writes()[1].Path, "/recreateInstances"), true)
	equal(t, "cordoned", c.cordoned(gkeStaging), nil)
	c.run("node", "repair", gkeStaging+"/"+node, "--dry-run", "--no-kubernetes").exits(0, "nothing is drained")
}

func TestAClusterThatForbidsTheWriteNamesTheRight(t *testing.T) {
	c := newCloud(t)
	node := gkeStaging + "/" + c.nodeNames(gkeStaging)[0]
	var forbidden atomic.Value
	c.InterceptKube(func(w http.ResponseWriter, r *http.Request) bool {
		isForbidden := r.Method == forbidden.Load()
		if isForbidden {
			w.WriteHeader(http.StatusForbidden)
		}
		return isForbidden
	})
	forbidden.Store(http.MethodPatch)
	c.run("node", "drain", node, "--yes").exits(2, "patch nodes").omits("Left cordoned")
	forbidden.Store(http.MethodPost)
	c.run("node", "drain", node, "--yes").exits(1, "create pods/eviction", "Left cordoned")
}

func TestAShrinkOffersTheEmptiestNodesOfEachZone(t *testing.T) {
	c := newCloud(t)
	bare := c.nodeWith(gkeWeb, "debug")
	_, offer, _ := strings.Cut(c.run("set", gkeWeb, "size=3", "--dry-run").exits(0).out, "instead: pooldeck ")
	offer, _, _ = strings.Cut(offer, "\n")
	c.run(append(strings.Fields(offer), "--yes", "--wait")...).exits(0, "size  6 → 3").omits(bare)
	equal(t, "each zone", c.settings(gkeWeb)["sizePerZone"], "1")
}
