package cli_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"pooldeck/internal/sandbox"
)

// podsOf is the pods part of a command's Review.
func (c *cloud) podsOf(command string) gjson.Result {
	c.t.Helper()
	return c.run(strings.Fields(command + " --dry-run -o json")...).exits(0).json().Get("pods")
}

func outcomeOf(pods gjson.Result, workload string) string {
	return pods.Get(`workloads.#(name=="` + workload + `").outcome`).Str
}

// countKube counts the requests to Kubernetes APIs from now on.
func (c *cloud) countKube() *atomic.Int32 {
	var count atomic.Int32
	c.InterceptKube(func(http.ResponseWriter, *http.Request) bool {
		count.Add(1)
		return false
	})
	return &count
}

// refuseKube answers the requests for one resource with a status.
func (c *cloud) refuseKube(resource string, status int) {
	c.InterceptKube(func(w http.ResponseWriter, r *http.Request) bool {
		if !strings.HasSuffix(r.URL.Path, "/"+resource) {
			return false
		}
		w.WriteHeader(status)
		return true
	})
}

func TestTheDemoShowsEveryOutcome(t *testing.T) {
	c := newCloud(t)
	deleted := c.podsOf("delete " + gkeWeb)
	equal(t, "checked", deleted.Get("checked").Bool(), true)
	for workload, want := range map[string]string{
		"checkout": "stranded", "debug": "lost", "ranker": "waits", "storefront": "moves", "kube-proxy": "", "fulfilment": "",
	} {
		equal(t, workload, outcomeOf(deleted, workload), want)
	}
	equal(t, "emptyDir", deleted.Get(`workloads.#(name=="thumbnails").losesData`).Bool(), true)
	equal(t, "on a delete", deleted.Get(`budgets.#(name=="cart").outcome`).Str, "ignored")

	shrunk := c.podsOf("set " + gkeWeb + " size=3")
	equal(t, "a bare pod in a shrink", outcomeOf(shrunk, "debug"), "at-risk")
	equal(t, "in a shrink", shrunk.Get(`budgets.#(name=="cart").outcome`).Str, "slows")
	equal(t, "a DaemonSet's label", outcomeOf(c.podsOf("set "+gkeWeb+" --unset labels.env"), "edge-probe"), "stops")
	equal(t, "in an upgrade", c.podsOf("set data-us/ledger version=1.35.6-gke.1310000").Get("budgets.0.outcome").Str, "blocks")
	c.set(ackBatch, "kubelet.systemReserved.memory=6Gi --dry-run").exits(0, "data/spark-executor", "OutOfmemory")
}

func TestPodsAreCheckedOnEveryProvider(t *testing.T) {
	c := newCloud(t)
	for _, pool := range []string{gkeWeb, ackWeb, awsLegacy, vmwareLine} {
		pods := c.podsOf("delete " + pool)
		if !pods.Get("checked").Bool() || pods.Get("workloads.#").Int() == 0 {
			t.Errorf("%s: %s", pool, pods.Raw)
		}
	}
}

func TestPoolsOfOneBatchDoNotCountOnEachOthersRoom(t *testing.T) {
	c := newCloud(t)
	const taint = "taints.a=b:NoExecute --dry-run -o json"
	alone := c.set(gkeStaging, taint).exits(0).json().Get("pods")
	together := c.run(strings.Fields("set --query cluster=staging-eu " + taint)...).exits(0).json()
	equal(t, "alone", outcomeOf(alone, "web"), "moves")
	equal(t, "together", outcomeOf(together.Get(`#(target=="`+gkeStaging+`").pods`), "web"), "stranded")
}

func TestAClusterIsReadOnlyWhenACommandNeedsIt(t *testing.T) {
	c := newCloud(t)
	saved := writeFile(t, c.run("list", "-o", "json").exits(0).out)
	requests := c.countKube()
	c.run("list", "-o", "wide").exits(0)
	c.run("diff", gkeWeb, gkeStaging)
	c.set(gkeWeb, "size=9 --strict").exits(0)
	c.run("audit", "--from", saved).exits(4, "pods not checked in 50 pools")
	c.run("delete", gkeWeb, "--dry-run", "--no-kubernetes").exits(0, "pods not checked", "--no-kubernetes")
	c.run("get", gkeWeb, "--no-kubernetes").exits(0).omits("requested")
	c.configureKubernetes("enabled: false")
	c.run("doctor").exits(0, "kubernetes.enabled: false")
	equal(t, "requests", requests.Load(), 0)
}

func TestStrictRefusesUncheckedPodsAndNothingElseDoes(t *testing.T) {
	c := newCloud(t)
	const harmless = "taints.a=b:PreferNoSchedule labels.env=other"
	c.refuseKube("pods", http.StatusForbidden)
	c.set(gkeStaging, harmless+" --strict").exits(2, "--strict needs the pods to be checked", "listing pods is forbidden")
	c.nothingSent()
	c.set(gkeStaging, harmless).exits(0, "pods not checked", "docs/pods.md", ": done")
}

func TestAMissingPermissionCostsOnlyItsOwnChecks(t *testing.T) {
	c := newCloud(t)
	c.refuseKube("poddisruptionbudgets", http.StatusForbidden)
	pods := c.podsOf("delete " + gkeWeb)
	equal(t, "checkout", outcomeOf(pods, "checkout"), "stranded")
	equal(t, "budgets", pods.Get("budgets").Raw, "[]")
	if unchecked := pods.Get("unchecked").Raw; !strings.Contains(unchecked, "poddisruptionbudgets is forbidden") {
		t.Errorf("unchecked is %s", unchecked)
	}
	c.set("prod-us/web", "size=6 --strict").exits(2, "--strict needs the pods to be checked", "poddisruptionbudgets")
	c.InterceptKube(nil)
	c.set("prod-us/web", "size=6 --strict").exits(0)
}

func TestAListingThatExpiresHalfwayStartsAgain(t *testing.T) {
	c := newCloud(t)
	want := c.podsOf("delete " + gkeWeb).Raw
	var expired atomic.Bool
	c.InterceptKube(func(w http.ResponseWriter, r *http.Request) bool {
		query := r.URL.Query()
		query.Set("limit", "20")
		r.URL.RawQuery = query.Encode()
		if !strings.HasSuffix(r.URL.Path, "/pods") || query.Get("continue") != "80" || expired.Swap(true) {
			return false
		}
		w.WriteHeader(http.StatusGone)
		return true
	})
	equal(t, "the pods", c.podsOf("delete "+gkeWeb).Raw, want)
	equal(t, "a page expired", expired.Load(), true)
}

func TestAnAnswerThatIsNoListIsNotAnEmptyCluster(t *testing.T) {
	c := newCloud(t)
	c.InterceptKube(func(w http.ResponseWriter, r *http.Request) bool {
		if strings.HasSuffix(r.URL.Path, "/pods") {
			_, _ = w.Write([]byte(`{"login":"required"}`))
		}
		return strings.HasSuffix(r.URL.Path, "/pods")
	})
	equal(t, "checked", c.podsOf("delete "+gkeWeb).Get("checked").Bool(), false)
}

func TestAClusterThatNeverAnswersIsAskedOnceAndBlocksNoWrite(t *testing.T) {
	c := newCloud(t)
	var asked atomic.Int32
	c.InterceptKube(func(_ http.ResponseWriter, r *http.Request) bool {
		asked.Add(1)
		<-r.Context().Done()
		return true
	})
	c.run("set", "--query", "cluster=staging-eu", "taints.a=b:NoExecute", "--yes", "--soak", "0s").
		exits(0, "pods not checked", "did not answer in time", "kubernetes.contexts")
	equal(t, "writes", len(c.Writes()), 3)
	equal(t, "requests", asked.Load(), 1)
}

func TestANewDangerToPodsStopsTheWrite(t *testing.T) {
	c := newCloud(t)
	var readings atomic.Int32
	c.InterceptKube(func(_ http.ResponseWriter, r *http.Request) bool {
		// The budgets are the last that the Review reads.
		if strings.HasSuffix(r.URL.Path, "/poddisruptionbudgets") && readings.Add(1) == 1 {
			c.Vanish("staging-eu/workers")
			c.Vanish("staging-eu/default-pool")
		}
		return false
	})
	c.run("delete", gkeStaging, "--yes").exits(2, "the pods changed since the plan was shown", "apps/web would be stranded")
	c.nothingSent()
}

func TestPodsEnvironmentsReachNoOutputLogOrJournal(t *testing.T) {
	c := newCloud(t)
	for _, command := range []string{"get " + gkeWeb + " -o yaml", "audit -o json", "delete " + gkeWeb + " --yes --show-requests"} {
		c.run(append(strings.Fields(command), "--debug")...).omits(sandbox.Secret)
	}
	stored, err := filepath.Glob(filepath.Join(os.Getenv("XDG_STATE_HOME"), "pooldeck", "*.*"))
	must(t, err)
	all := ""
	for _, path := range stored {
		all += readFile(t, path)
	}
	if !strings.Contains(all, "/api/v1/pods") || strings.Contains(all, sandbox.Secret) {
		t.Errorf("%v should log the listing of pods, and none of their environment", stored)
	}
}

func TestRequestedIsAColumnAndAQueryField(t *testing.T) {
	c := newCloud(t)
	c.run("list", "cluster=prod-eu", "--columns", "requested.cpu,requested.memory").exits(0, "64%", "36%")
	equal(t, "busy pools", c.ids("cluster=prod-eu", "requested.cpu>60"), []string{"prod-eu/web", "prod-eu/workers"})
	equal(t, "with the sign", c.ids("cluster=prod-eu", "requested.cpu>=65%"), []string{"prod-eu/workers"})
	c.run("get", awsLegacy).exits(0, "3 ready of ?", "requested.cpu").omits("~")

	c.refuseKube("nodes", http.StatusForbidden)
	c.run("list", "cluster=prod-eu", "--columns", "requested.cpu").exits(0, "?", "pods not checked in prod-eu").omits("0%")
	c.run("get", gkeWeb).exits(0, "pods not checked in prod-eu", "~")
	c.run("list", "cluster=prod-eu", "!requested.cpu>60").exits(3, "requested.cpu could not be read")
	c.run("set", "--query", "cluster=prod-eu requested.cpu<50", "labels.a=b", "--yes").exits(2, "cannot tell whether the query matches")
	c.nothingSent()
}

func TestAnAuditSaysWhosePodsItCouldNotCheck(t *testing.T) {
	c := newCloud(t)
	c.run("audit", "data-us/ledger").exits(4, "budget ledger/postgres would block a drain").omits("not checked")
	c.refuseKube("nodes", http.StatusForbidden)
	c.run("audit", gkeStaging).exits(0, "pods not checked in 1 pool")
}

func TestAStalledRolloutNamesItsBudgetAndPod(t *testing.T) {
	c := newCloud(t)
	c.StartRollout("data-us/ledger", sandbox.Script{Stall: true})
	waiting := start(t, "", "wait", "data-us/ledger")
	waiting.says(t, "budget ledger/postgres holds pod postgres-")
	c.Release("data-us/ledger")
	waiting.wait().exits(0)
}

func TestAPoolWhoseNodesAreNotFoundIsUnknownNotEmpty(t *testing.T) {
	c := newCloud(t)
	c.Mutate(gkeWeb, func(raw string) string {
		relabelled, err := sjson.Set(raw, `config.labels.cloud\.google\.com/gke-nodepool`, "other")
		must(t, err)
		return relabelled
	})
	equal(t, "checked", c.podsOf("delete "+gkeWeb).Get("checked").Bool(), false)
	c.run("get", gkeWeb).exits(0, "no node has the label", "6 ready of 6").omits("requested")
}

func TestWhatIsNotCheckedSaysWhy(t *testing.T) {
	c := newCloud(t)
	refused := c.run("set", gkeWeb, "size=7", "--dry-run", "-o", "json").exits(2).json()
	equalJSON(t, "a refused plan's pods", refused.Get("pods.{checked,unchecked}").Raw,
		`{"checked":false,"unchecked":["the pods were not read, since nothing would be sent"]}`)
	c.run("--no-kubernetes", "set", "--query", "cluster=aws-west", "labels.a=b", "--soak", "0s", "--yes").
		exits(0, "aws-west/fixed: its ready nodes cannot be counted")
	off := writeFile(t, "kubernetes: {enabled: false}")
	c.run("--demo", "--config", off, "delete", "prod-eu/web", "--dry-run").exits(0, "kubernetes.enabled: false")
}
