package cli_test

import (
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"pooldeck/internal/sandbox"
)

func sibling(pool, name string) string { return pool[:strings.LastIndex(pool, "/")+1] + name }

// notCopied are the settings in which a new pool rightly differs from its source.
func notCopied(key, _ string) bool {
	return slices.Contains([]string{"version", "displayName", "access.password", "initialNodeCount"}, key)
}

func TestCreateFromAPoolOrItsYAMLAndRerun(t *testing.T) {
	for _, source := range append(onePerProvider, ackWeb, gkePerZone, gkeTotal, gkeGPU, gkeSpot, awsLegacy, vmwareAuto) {
		for _, how := range []string{"--like", "-f"} {
			t.Run(source+" "+how, func(t *testing.T) {
				c := newCloud(t)
				from, want := source, c.settings(source)
				if how == "-f" {
					from = writeFile(t, c.run("get", source, "-o", "yaml").exits(0).out)
					delete(want, "machine.userData")
				}
				args := []string{"create", sibling(source, "copy"), how, from, "labels.made=here", "--yes", "--wait"}
				c.run(args...).exits(0, "labels.made", ": done").omits(sandbox.Secret, sandbox.UserData())

				body := c.onlyWrite().Body
				for _, unwanted := range []string{"redacted", "****", `"etag"`, `"uid"`, `"status"`, `"selfLink"`, "nodepool_id", "goog-gke-", "nvidia.com/gpu", "instanceGroupUrls"} {
					if strings.Contains(body, unwanted) {
						t.Errorf("the request holds %s:\n%s", unwanted, body)
					}
				}
				got := c.settings(sibling(source, "copy"))
				want["labels.made"] = "here"
				for _, settings := range []map[string]string{want, got} {
					maps.DeleteFunc(settings, notCopied)
					if source == ackWeb {
						delete(settings, "size") // ACK starts an autoscaled pool at its minimum
					}
				}
				equal(t, "the new pool", got, want)

				c.run(args...).exits(0, "no change")
				c.run(append(args, "labels.more=1")...).exits(2, "already exists", "labels.more")
				c.onlyWrite()
			})
		}
	}
}

func TestCreateRequests(t *testing.T) {
	for _, test := range []struct{ pool, file, path, body string }{
		{ackBatch, "settings: {size: 2, machine.type: ecs.g7.xlarge, network.vswitches: [vsw-4099c634f95fbc73f323f], taints.a: 'b:NoExecute'}", "/nodepools",
			`{"nodepool_info":{"name":"new"},"kubernetes_config":{"taints":[{"key":"a","value":"b","effect":"NoExecute"}]},
			"scaling_group":{"instance_types":["ecs.g7.xlarge"],"vswitch_ids":["vsw-4099c634f95fbc73f323f"],"instance_charge_type":"PostPaid","desired_size":2}}`},
		{gkeWeb, "settings:\n  size: 3\n  machine: {type: e2-standard-4}\n  autoscaling: {enabled: true, min: 3, max: 10}\n  labels: {build: 010}", "/nodePools",
			`{"nodePool":{"name":"new","initialNodeCount":1,"config":{"machineType":"e2-standard-4","labels":{"build":"010"}},"autoscaling":{"enabled":true,"totalMinNodeCount":3,"totalMaxNodeCount":10}}}`},
		{awsFixed, "settings: {size: 2, version: 1.34.1-gke.4700, subnet: subnet-1, maxPods: 64, access.instanceProfile: p, access.configKey: k, kubelet.podPidsLimit: 2048, kubelet.cpuCFSQuota: false}", "/awsNodePools?awsNodePoolId=new",
			`{"version":"1.34.1-gke.4700","subnetId":"subnet-1","maxPodsConstraint":{"maxPodsPerNode":"64"},"autoscaling":{"minNodeCount":2,"maxNodeCount":2},
			"config":{"iamInstanceProfile":"p","configEncryption":{"kmsKeyArn":"k"}},"kubeletConfig":{"podPidsLimit":"2048","cpuCfsQuota":false}}`},
		{vmwareLine, "settings: {size: 3, machine.imageType: cos}", "/vmwareNodePools?vmwareNodePoolId=new", `{"config":{"replicas":"3","imageType":"cos"}}`},
	} {
		t.Run(test.pool, func(t *testing.T) {
			c := newCloud(t)
			start(t, test.file, "create", sibling(test.pool, "new"), "-f", "-", "--yes", "--wait").wait().exits(0, ": done")
			write := c.onlyWrite()
			if target := strings.TrimSuffix(write.Path+"?"+write.Query, "?"); write.Method != http.MethodPost || !strings.HasSuffix(target, test.path) {
				t.Errorf("sent %s %s, want POST …%s", write.Method, target, test.path)
			}
			equalJSON(t, "body", write.Body, test.body)
		})
	}
}

func TestACloneCarriesUserDataWithoutShowingIt(t *testing.T) {
	c := newCloud(t)
	c.run("create", "copy", "--like", ackBatch, "--yes", "--show-requests").exits(0, "machine.userData", "<redacted>", "access.password is hidden").omits(sandbox.UserData())
	equal(t, "user data", gjson.Get(c.onlyWrite().Body, "kubernetes_config.user_data").Str, sandbox.UserData())
}

func TestCreateRefusals(t *testing.T) {
	c := newCloud(t)
	yaml := c.run("get", gkeWeb, "-o", "yaml").out
	for file, says := range map[string]string{
		strings.Replace(yaml, "  size: 6", "  size: 9", 1):                   "size is 6 at the top and 9 under settings",
		strings.ReplaceAll(yaml, "size: 6", "size: 9"):                       "sizePerZone is 2",
		strings.Replace(yaml, "settings:", "setings:", 1):                    "did you mean settings?",
		strings.Replace(yaml, "labels.env: prod", "lables.env: prod", 1):     `no setting "lables.env"`,
		strings.Replace(yaml, "labels.env: prod", "labels.a: <redacted>", 1): "never sent",
		c.run("get", ackBatch, "-o", "yaml").out:                             "describes a pool on ack",
		yaml + "---\n" + yaml:                                                "more than one document",
	} {
		c.run("create", sibling(gkeWeb, "new"), "-f", writeFile(t, file), "--yes").exits(2, says)
	}
	c.run("create", "prod-eu/new", "--like", gkeStaging, "--yes").exits(2, "newer than the cluster's")
	c.run("create", "Bad_Name", "--like", gkeWeb, "--yes").exits(2, "not a valid name")
	c.run("create", "prod-hz/new", "--like", gkeWeb, "--yes").exits(2, "cannot be copied")
	c.run("create", "gke/acme-platform/europe-west4/nowhere/new", "--like", gkeWeb, "--yes").exits(2, "0 clusters")
	c.nothingSent()
}

func TestDeleteSendsTheEtagAndCanBeRerun(t *testing.T) {
	for _, pool := range onePerProvider {
		t.Run(pool, func(t *testing.T) {
			c := newCloud(t)
			etag := gjson.Get(c.Raw(pool), "etag").Str
			c.run("delete", pool, "--yes", "--wait").exits(0, "Removes", ": done").omits("last pool")
			write := c.onlyWrite()
			equal(t, "request", []string{write.Method, write.Query}, []string{http.MethodDelete, map[string]string{ackBatch: "force=true", awsFixed: "etag=" + etag, vmwareLine: "etag=" + etag}[pool]})
			equal(t, "what is left", c.Raw(pool), "")
			c.run("delete", pool, "--yes", "--wait").exits(0, "no change")
			c.run("delete", pool[strings.Index(pool, "/")+1:], "--yes").exits(2, "no pool")
		})
	}
	t.Run("the last pool", func(t *testing.T) {
		newCloud(t).run("delete", "tools/runners", "--dry-run").exits(0, "last pool of tools", "nodes that will go: gke-")
	})
}

func TestPolicies(t *testing.T) {
	c := newCloud(t)
	c.configure(`policies:
  - {match: cluster=prod-*, deletion: DELETE}
  - {match: cluster=prod-hz, deletion: PREVENT}
  - {match: "cluster=prod-hz,prod-eu", deletion: ABANDON}
  - {match: provider=gke-vmware, readOnly: true}
`)
	c.run("delete", ackBatch, "--yes").exits(2, "PREVENT")
	c.set(ackBatch, "size=0").exits(2, "PREVENT")
	c.set(ackWeb, "autoscaling.min=0 autoscaling.max=0").exits(2, "PREVENT")
	c.set(vmwareLine, "size=4").exits(2, "read-only")
	c.run("delete", vmwareLine, "--yes").exits(2, "read-only")

	c.run("delete", gkeWeb, "--yes").exits(0, "abandoned, not deleted")
	equal(t, "in view", c.ids("prod-eu/web"), nil)
	c.run("get", gkeWeb).exits(2, "abandoned")
	c.run("delete", gkeWeb, "--yes").exits(0, "no change")
	c.run("undo", c.lastEntry().Get("id").Str, "--yes").exits(0)
	equal(t, "in view again", c.ids("prod-eu/web"), []string{"prod-eu/web"})
	c.nothingSent()
	c.set(ackBatch, "size=11").exits(0)
}

func TestAMistakeInTheConfigurationStopsEverything(t *testing.T) {
	c := newCloud(t)
	for text, says := range map[string]string{
		"polices: []": `line 1: unknown key "polices"; did you mean policies?`,
		"policies:\n  - match: cluster=a\n    deleton: PREVENT":     `line 3: unknown key "deleton"; did you mean deletion?`,
		"policies:\n  - match: cluster=a\n    deletion: PREVNT":     "did you mean PREVENT?",
		"policies:\n  - match: cluster=a\n    deletion:":            "line 3",
		"policies:\n  - match: clustr=a\n    deletion: PREVENT":     "did you mean cluster?",
		"policies:\n  - match: provider=gk\n    readOnly: true":     "did you mean gke?",
		"policies:\n  - match: labels.a=b\n    readOnly: true":      "could be edited away",
		"policies:\n  - match: !staging x\n    readOnly: true":      "needs quotes",
		"policies:\n  - match: cluster=a\n  - deletion: PREVENT":    "line 2: this policy does nothing",
		"policies:\n  - deletion: PREVENT":                          "needs a match",
		"policies: []\npolicies: []":                                "line 2: policies is given twice",
		"theme: dark\n---\npolicies: []":                            "second document",
		"policies:\n\t- match: a":                                   "tabs",
		"policies: [{match: cluster=a AND name=b, readOnly: true}]": "AND is not needed",
		"policies: [{match: 'cluster:a', readOnly: true}]":          "write cluster=a",
		"policies: [{match: cluster=a cluster=b, readOnly: true}]":  "cluster=A,B",
		"poll: {fleet: 60}":                                         "not an interval",
		"views: {a: {columns: [name, kubelet.maxPod]}}":             "did you mean kubelet.maxPods?",
		"audit: {silence: [{rule: at-maximun}]}":                    "did you mean at-maximum?",
		"keys: {scale: e}":                                          `"e" is bound to both edit and scale`,
		"keys: {scael: z}":                                          "did you mean scale?",
		"keys: {unset: x}":                                          "works while you type",
	} {
		c.run("delete", gkeWeb, "--yes", "--config", writeFile(t, text)).exits(2, says)
	}
	c.run("list", "--config", c.folder+"/absent.yaml").exits(2, "absent.yaml")
	c.nothingSent()
}

func TestTheExampleConfigurationLoadsAsItIsAndUncommented(t *testing.T) {
	isolate(t)
	example := run(t, "config").exits(0, ".config/pooldeck/config.yaml").out
	run(t, "config", "--config", writeFile(t, example)).exits(0)
	run(t, "--demo", "list", "--view", "memory", "--config", writeFile(t, strings.ReplaceAll(example, "\n#", "\n"))).exits(0, "allocatable.memory", "gke: ")
}
