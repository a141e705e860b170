package cli_test

import (
	"encoding/csv"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"
	"go.yaml.in/yaml/v3"

	"pooldeck/internal/sandbox"
	"pooldeck/model/rawjson"
	"pooldeck/model/safetext"
)

func TestListShowsEveryPoolOfEveryProvider(t *testing.T) {
	for _, pools := range []int{0, 1500} {
		c := newCloudWith(t, sandbox.Options{Pools: pools})
		c.unjudged = pools > 0
		var ids []string
		for _, id := range c.run("list", "-o", "json").exits(0).json().Get("#.id").Array() {
			ids = append(ids, id.Str)
		}
		equal(t, "pools", slices.Sorted(slices.Values(ids)), slices.Sorted(slices.Values(c.Addresses())))
	}
}

func TestRecords(t *testing.T) {
	c := newCloud(t)
	const shape = "{formatVersion,state,providerState,reconciling,size,nodes,version,\"causes\":messages.#}"
	for pool, want := range map[string]string{
		ackWeb:             `{"formatVersion":1,"state":"RUNNING","providerState":"active","reconciling":false,"size":6,"nodes":6,"version":"1.33.3-aliyun.1","causes":0}`,
		"shop-sg/media":    `{"formatVersion":1,"state":"UNKNOWN","providerState":"migrating","reconciling":false,"size":3,"nodes":3,"version":"1.33.3-aliyun.1","causes":0}`,
		"shop-sg/promo":    `{"formatVersion":1,"state":"ERROR","providerState":"failed","reconciling":false,"size":2,"nodes":0,"version":"1.33.3-aliyun.1","causes":1}`,
		"data-us/reports":  `{"formatVersion":1,"state":"DEGRADED","providerState":"RUNNING_WITH_ERROR","reconciling":false,"size":6,"nodes":5,"version":"1.35.6-gke.1310000","causes":1}`,
		"apps-auto/pool-1": `{"formatVersion":1,"state":"RUNNING","providerState":"RUNNING","reconciling":false,"size":null,"nodes":null,"version":"1.35.6-gke.1310000","causes":0}`,
		awsLegacy:          `{"formatVersion":1,"state":"RUNNING","providerState":"RUNNING","reconciling":false,"size":null,"nodes":null,"version":"1.33.4-gke.900","causes":0}`,
		"plant-02/edge":    `{"formatVersion":1,"state":"DEGRADED","providerState":"DEGRADED","reconciling":false,"size":5,"nodes":4,"version":"1.33.200-gke.70","causes":3}`,
	} {
		asJSON := c.run("get", pool, "-o", "json", "--no-kubernetes").exits(0).json()
		equalJSON(t, pool, asJSON.Get(shape).Raw, want)
		var decoded any
		must(t, yaml.Unmarshal([]byte(c.run("get", pool, "-o", "yaml", "--no-kubernetes").out), &decoded))
		asYAML, err := json.Marshal(decoded)
		must(t, err)
		equalJSON(t, pool+" as YAML", string(asYAML), asJSON.Raw)
	}
	c.run("get", awsFixed).exits(0, "details.uid", "details.etag", "details.createTime", "details.updateTime", "network.subnet", "kubelet.maxPods")
	c.run("get", "plant-02/edge").exits(0, "details.conditions", "Ready=false", "displayName")
}

func TestAddresses(t *testing.T) {
	c := newCloud(t)
	ids := c.run("get", ackBatch, "-o", "json").json()
	cluster, pool := ids.Get("clusterId").Str, ids.Get("poolId").Str
	for _, text := range []string{"prod-hz/batch", "cn-hangzhou/prod-hz/batch", pool, cluster + "/batch", "ack/default/cn-hangzhou/" + cluster + "/" + pool} {
		equal(t, text, c.run("get", text, "-o", "json").exits(0).json().Get("id").Str, ackBatch)
	}
	c.run("get", "数据处理").exits(0)
	c.run("get", "batch").exits(2, "ambiguous", ackBatch, "staging-sh/batch")
	c.run("get", "atch").exits(2, "did you mean batch?")
	c.run("get", sibling(gkeWeb, "wbe")).exits(2, "no pool")
	c.run("get", "ack/default/evil.example#/c/p").exits(2, "is not a region")
	c.run("get", "gke/acme-platform/europe-west4/../web").exits(2)
	c.run("get").exits(2, "POOL is missing")
	c.run("list", "-o", "xml").exits(2, "use table, wide, json, yaml or csv")
	c.run("lsit").exits(2, "did you mean `pooldeck list`?")
	c.unjudged = true
}

func TestSelectingSources(t *testing.T) {
	c := newCloud(t)
	equal(t, "one provider", c.ids("--provider", "gke-aws", "name=fixed,web"), []string{"aws-west/fixed"})
	equal(t, "regions of both clouds", c.ids("--region", "cn-shanghai", "--region", "us-central1", "name=web,spot"), []string{"staging-sh/web", "prod-us/web", "ml-us/spot"})
	equal(t, "every project", len(c.ids("--project", "*")), len(c.Addresses()))
	c.run("list", "--provider", "eks").exits(2, "no provider")
	c.run("list", "--project", sandbox.IdleProject, "--provider", "gke").exits(3, "has not been used")
	c.run("doctor", "--project", sandbox.IdleProject).exits(0, "gke/acme-billing: not in use", "container.googleapis.com")
}

func TestQueries(t *testing.T) {
	c := newCloud(t)
	for query, want := range map[string]string{
		"kubelet.cpuCFSQuota=false":                               "analytics-bj/hive data-us/etl",
		"kubelet.cpu_cfs_quota!=true":                             "analytics-bj/hive data-us/etl",
		"kubelet.readOnlyPort>0":                                  "analytics-bj/hive data-us/archive",
		"kubelet.kubeReserved.memory=1024Mi cluster=prod-hz":      "prod-hz/batch",
		"reserved.memory<1Gi cluster=prod-hz,staging-eu":          "prod-hz/default-nodepool prod-hz/web prod-hz/数据处理",
		"version<1.33 provider=gke":                               "data-us/archive",
		"version=1.36 name=w*":                                    "staging-eu/web staging-eu/workers",
		"version>1.35.5-gke.999999 version<1.35.6 PROD":           "prod-eu/web",
		"size >= 15 !provider=ack state=running":                  "prod-us/workers data-us/etl data-us/ingest",
		"state=ERROR":                                             "shop-sg/promo ml-us/gpu-a100",
		"taints.dedicated=batch hz":                               "prod-hz/batch",
		"labels.workload=* prod-hz/b":                             "prod-hz/batch",
		"effectiveAnnotations.example.com/owner=manufacturing li": "plant-02/line",
		`displayName="plant-02 burst"`:                            "plant-02/burst",
	} {
		equal(t, query, strings.Join(c.ids(query), " "), want)
	}
	for query, says := range map[string]string{
		"kubelet.cpuCFSQouta=false": "did you mean kubelet.cpuCFSQuota?", "state=RUNING": "did you mean RUNNING?", "size>many": "not a valid integer",
		"kubelet.evictionHard.memory.availble>1": "did you mean memory.available?", "labels=a": "name one", "size=": "needs a value", `name="a`: "quote",
	} {
		c.run("list", query).exits(2, says)
	}
}

func TestColumnsSortAndGroups(t *testing.T) {
	c := newCloud(t)
	fields := func(args ...string) string {
		return strings.Join(strings.Fields(c.run(append([]string{"list"}, args...)...).exits(0).out), " ")
	}
	equal(t, "by value, not by text", fields("cluster=prod-eu", "--columns", "name,size,kubelet.cpuCFSQuota", "--sort", "-size"),
		"POOL SIZE kubelet.cpuCFSQuota workers 12 true* default-pool 9 true* web 6 true* gpu 3 true*")
	equal(t, "totals", fields("cluster=staging-eu,aws-west", "--columns", "name", "--group", "provider"),
		"POOL gke: 3 pools, 9 nodes, 48 CPU, 192Gi memory default-pool web workers "+
			"gke-aws: 3 pools, 3+ nodes, 0+ CPU, 0+ memory (incomplete: 3 unknown) fixed general legacy")
	c.run("list", "--columns", "sise").exits(2, "did you mean size?")
	table := strings.Split(c.run("list", "prod-hz").out, "\n")
	equal(t, "a Chinese name takes two cells a character", strings.Index(table[4], "prod-hz")-len("数据处理")+8, strings.Index(table[1], "prod-hz"))
}

const hostile = "=cmd|' /C calc'!A0\x1b]52;c;ZXZpbA==\a\u009b2J\u202e\r\nX"

func TestCloudTextStaysText(t *testing.T) {
	c := newCloud(t)
	id := gjson.Get(c.Raw(ackBatch), "nodepool_info.nodepool_id").Str
	c.Mutate(ackBatch, func(raw string) string {
		raw, _ = sjson.Set(raw, "nodepool_info.name", hostile)
		raw, _ = sjson.SetRaw(raw, "kubernetes_config.labels", `[{"key":"note","value":`+rawjson.Quote(hostile)+`},{"key":"","value":""},{"key":"day","value":"3-12"}]`)
		return raw
	})
	for _, args := range [][]string{{"list"}, {"list", "-o", "json"}, {"list", "-o", "yaml"}, {"list", "-o", "wide"}, {"get", id}, {"get", id, "-o", "raw"},
		{"diff", id, ackWeb}, {"set", id, "labels.note=x", "--yes", "--wait", "--show-requests"}, {"history"}, {"history", "-o", "json"}, {"undo", "--dry-run"}, {"__complete", "get", ""}} {
		result := c.run(args...)
		if i := strings.IndexFunc(result.out+result.err, func(r rune) bool { return r != '\n' && safetext.Unsafe(r) }); i >= 0 {
			t.Errorf("pooldeck %q sends the terminal %q", args, (result.out + result.err)[i:i+4])
		}
	}
	equal(t, "JSON keeps the value", c.run("get", id, "-o", "json").json().Get("name").Str, hostile)

	sheet := c.run("list", id, "-o", "csv", "--columns", "name,labels.day,nodes,size").exits(0).out
	rows, err := csv.NewReader(strings.NewReader(strings.TrimPrefix(sheet, "\uFEFF"))).ReadAll()
	must(t, err)
	equal(t, "cells", []string{rows[1][0][:5], rows[1][1], rows[1][2]}, []string{"'=cmd", "'3-12", "12"})
	if all := c.run("list", "-o", "csv").out; !strings.HasPrefix(all, "\uFEFFid,") || !strings.Contains(all, ",数据处理,") {
		t.Errorf("a spreadsheet would not read this as UTF-8: %q", all[:40])
	}
}

func TestSecretsAppearNowhere(t *testing.T) {
	c := newCloud(t)
	const token, sts = "ya29.planted-access-token", "planted-security-token"
	c.Allow(token)
	t.Setenv("CLOUDSDK_AUTH_ACCESS_TOKEN", token)
	t.Setenv("ALIBABA_CLOUD_SECURITY_TOKEN", sts)
	c.unjudged = true
	c.Mutate(vmwareLine, func(raw string) string {
		raw, _ = sjson.Set(raw, "config.vsphereConfig.password", sandbox.Secret)
		raw, _ = sjson.Set(raw, "status.errorMessage", "login failed with "+sandbox.Secret)
		raw, _ = sjson.Set(raw, "status.conditions.0", map[string]string{"type": "Ready", "state": "STATE_FALSE", "message": "bad password " + sandbox.Secret})
		return raw
	})
	var everything strings.Builder
	try := func(args ...string) {
		result := c.run(append(args, "--debug")...)
		everything.WriteString(result.out + result.err)
	}
	for _, pool := range []string{ackBatch, gkeGPU, vmwareLine} {
		for _, format := range []string{"table", "wide", "json", "yaml", "csv", "raw"} {
			try("get", pool, "-o", format)
		}
		try("set", pool, "labels.a=b", "--yes", "--wait", "--show-requests")
		try("create", "copy", "--like", pool, "--yes", "--wait", "--show-requests")
		try("diff", pool, gkeWeb, "--all")
		try("--from", writeFile(t, c.Raw(pool)), "list", "-o", "json")
	}
	for _, kind := range []sandbox.FaultKind{sandbox.ExpiredToken, sandbox.Reset, ""} {
		if c.Heal(); kind != "" {
			c.Inject(sandbox.Fault{Kind: kind})
		}
		try("doctor")
	}
	t.Setenv("ALIBABA_CLOUD_ACCESS_KEY_SECRET", "planted-wrong-secret")
	try("audit")
	try("history", "-o", "json")
	must(t, filepath.WalkDir(os.Getenv("XDG_STATE_HOME"), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			everything.WriteString(readFile(t, path))
		}
		return err
	}))
	for _, expected := range []string{"<redacted>", "msg=request", `"outcome":"done"`, "SignatureDoesNotMatch"} {
		if !strings.Contains(everything.String(), expected) {
			t.Errorf("the outputs, log and journal lack %q, so the search below proves little", expected)
		}
	}
	for _, secret := range []string{sandbox.Secret, sandbox.UserData(), token, sts, sandbox.AccessKeySecret, "planted-wrong-secret"} {
		if i := strings.Index(everything.String(), secret); i >= 0 {
			t.Errorf("%s leaks: …%s", secret, everything.String()[max(i-120, 0):i])
		}
	}
}

func TestWithNothingConfiguredItSaysWhatItLookedFor(t *testing.T) {
	folder := isolate(t)
	for _, command := range []string{"list", "doctor", "audit"} {
		run(t, command).exits(2, "ALIBABA_CLOUD_ACCESS_KEY_ID", "gcloud", "--demo", "--instance-credentials")
	}
	run(t, "--demo", "set", "prod-eu/web", "size=9", "--yes").exits(0, "accepted")
	if left, _ := os.ReadDir(folder); len(left) > 0 {
		t.Errorf("the demo left %s in the home folder", left[0].Name())
	}
}

func TestPlainHTTPIsForLoopbackOnly(t *testing.T) {
	c := newCloud(t)
	// The address is the sandbox's own, under a name that does not show it to be loopback.
	disguised := strings.Replace(c.URL(), "127.0.0.1", "localhost.", 1)
	t.Setenv("POOLDECK_ACK_ENDPOINT", disguised)
	t.Setenv("CLOUDSDK_API_ENDPOINT_OVERRIDES_GKEONPREM", disguised+"/")
	c.run("list", "--provider", "ack,gke-vmware").exits(3, "plain HTTP is accepted for loopback only")
	equal(t, "requests", len(c.Requests()), 0)
}

func TestDoctorNamesIdentitiesAndWhatIsMissing(t *testing.T) {
	c := newCloud(t)
	c.run("doctor").exits(0, "ack/default: ok, 16 pools", "gke/acme-platform: ok", "identity", "CLOUDSDK_AUTH_ACCESS_TOKEN")
	c.Inject(sandbox.Fault{Kind: sandbox.Forbidden, Provider: "gke-vmware"})
	c.Inject(sandbox.Fault{Kind: sandbox.Forbidden, Provider: "compute"})
	c.run("doctor").exits(3, "gke-vmware/acme-platform: cannot be read", "roles/gkeonprem.viewer", "node counts are unknown", "roles/compute.viewer")
}

func TestCompletion(t *testing.T) {
	c := newCloud(t)
	c.run("__complete", "get", "prod-eu/w").exits(0, "prod-eu/web\nprod-eu/workers\n")
	c.run("__complete", "set", "web", "kubelet.cpuCFSQ").exits(0, "kubelet.cpuCFSQuota=\n")
	c.run("__complete", "list", "state=E").exits(0, "state=ERROR\n")
	c.run("completion", "bash").exits(0, "pooldeck")
}
