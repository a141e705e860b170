package cli_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"pooldeck/model/rawjson"
	"pooldeck/model/snapshot"
)

// describedPool is a pool as gcloud prints it by default.
func describedPool(name string) string {
	return `config:
  diskSizeGb: 50
  machineType: e2-standard-2
  metadata:
    disable-legacy-endpoints: 'true'
initialNodeCount: 1
maxPodsConstraint:
  maxPodsPerNode: '64'
name: ` + name + `
selfLink: https://container.googleapis.com/v1/projects/p/zones/europe-west1-b/clusters/c/nodePools/` + name + `
status: RUNNING
version: 1.30
`
}

func listed(t *testing.T, status int, text string, phrases ...string) []string {
	t.Helper()
	return shortIDs(run(t, "--from", writeFile(t, text), "list", "-o", "json").exits(status, phrases...).json())
}

func TestFromOpensGcloudsYAML(t *testing.T) {
	isolate(t)
	pool := run(t, "--from", writeFile(t, describedPool("a")), "get", "a", "-o", "json").exits(0).json()
	equal(t, "pool", pool.Get(`[id,version,settings.kubelet\.maxPods,unlisted.config.metadata]|@ugly`).Raw,
		`["gke/p/europe-west1-b/c/a","1.30",64,{"disable-legacy-endpoints":"true"}]`)
	equal(t, "several documents", listed(t, 0, "---\n"+describedPool("a")+"---\n"+describedPool("b")+"---\n"), []string{"c/a", "c/b"})
	run(t, "--from", writeFile(t, describedPool("a")+describedPool("b")), "list").exits(2, "line 13", "put a line of ---")
}

func TestOurOwnListingsOpenAgain(t *testing.T) {
	c := newCloud(t)
	const query = "cluster=prod-eu,prod-hz,aws-west,plant-02"
	want := c.run("list", query, "-o", "json").exits(0).out
	yaml := writeFile(t, c.run("list", query, "-o", "yaml").exits(0).out)
	equalJSON(t, "YAML", c.run("--from", yaml, "list", "-o", "json").exits(0).out, want)
	c.run("diff", "--since", yaml, query).exits(0, "no differences")

	for _, format := range []string{"json", "yaml"} {
		empty := c.run("list", "name=none", "-o", format).exits(0).out
		equal(t, "an empty snapshot", listed(t, 0, empty), nil)
		c.run("diff", "--since", writeFile(t, empty), "id="+gkeWeb).exits(4, "added    "+gkeWeb)
	}
}

func TestDiffSinceAProvidersOwnOutput(t *testing.T) {
	c := newCloud(t)
	for _, pool := range onePerProvider {
		file := writeFile(t, snapshot.YAML(c.Raw(pool)))
		c.run("diff", "--since", file, "id="+pool).exits(0, "no differences")
		c.set(pool, "labels.later=1").exits(0)
		c.run("diff", "--since", file, "id="+pool).exits(4, "changed  "+pool, "labels.later unset → 1")
		c.Vanish(pool)
		c.run("diff", "--since", file, "name="+pool[strings.LastIndex(pool, "/")+1:]).exits(4, "removed")
	}
}

const listedPool = `{"name":"a","initialNodeCount":1,"selfLink":"https://h/v1/projects/p/zones/z/clusters/c/nodePools/a"}`

func TestLinesOfTheTerminalInASavedFile(t *testing.T) {
	isolate(t)
	for _, above := range []string{
		"WARNING: Accessing a Kubernetes Engine cluster requires the kubectl plugin.", "$ gcloud container node-pools list --format=json",
		"[me@bastion ~]$ aliyun cs GET /x --access-key-secret hunter22", "me@host:~/ops$ gcloud container clusters list", `PS C:\ops> gcloud x`,
	} {
		for _, body := range []string{"[\n" + listedPool + "\n]\n", describedPool("a")} {
			file := writeFile(t, above+"\n"+body)
			result := run(t, "--from", file, "list", "-o", "json").exits(0, "line 1 ").omits("hunter22")
			equal(t, above, shortIDs(result.json()), []string{"c/a"})
			equal(t, above+" as a field", strings.Contains(result.out, "WARNING"), false)
		}
	}
	run(t, "--from", writeFile(t, "\nUpdates are available.\n"+listedPool), "list").exits(2, "on line 2")
}

func TestASavedErrorIsSaid(t *testing.T) {
	isolate(t)
	for reply, says := range map[string]string{
		`{"error":{"code":403,"message":"No permission.","status":"PERMISSION_DENIED"}}`: "PERMISSION_DENIED: No permission.",
		`{"Code":"Forbidden.RAM","Message":"Not allowed.","RequestId":"1"}`:              "Forbidden.RAM: Not allowed.",
		`{"code":"ErrorClusterNotFound","message":"No cluster.","status":404}`:           "ErrorClusterNotFound: No cluster.",
		"ERROR: (gcloud.container.node-pools.list) ResponseError: code=404":              "ResponseError: code=404",
	} {
		run(t, "--from", writeFile(t, reply), "list").exits(2, says)
		equal(t, "beside a pool", listed(t, 3, listedPool+"\n"+reply, says), []string{"c/a"})
	}
}

func TestAPartialReplyIsIncomplete(t *testing.T) {
	c := newCloud(t)
	cluster := `{"name":"c","location":"z","nodePools":[` + listedPool + `]}`
	for reply, want := range map[string][]string{
		`{"clusters":[` + cluster + `],"missingZones":["us-east1-b"]}`:                                          {"c/a"},
		`{"missingZones":["us-east1-b"]}`:                                                                       nil,
		`{"vmwareNodePools":[{"name":"v","config":{"replicas":"3"}}],"unreachable":["us-east1-b"]}`:             {"-/v"},
		"WARNING: The following zones did not respond: us-east1-b. List results may be incomplete.\n" + cluster: {"c/a"},
	} {
		equal(t, reply, listed(t, 3, reply, "us-east1-b"), want)
		c.run("diff", "--since", writeFile(t, reply), "name=a").exits(3, "us-east1-b")
	}
	listed(t, 3, `{"vmwareNodePools":[{"name":"v"}],"nextPageToken":"t"}`, "later pages are missing")

	snapshot := c.printed(gkeWeb, "json")
	c.run("--from", writeFile(t, `{"missingZones":["europe-west4"]}`), "diff", "--since", snapshot).exits(3).omits("removed")
}

func TestAWatchLogOpensAsTheFleetAtItsEnd(t *testing.T) {
	c := newCloud(t)
	const query = "cluster=prod-eu name=web,gpu"
	watch := start(t, "", "list", "--watch", "-o", "json", query)
	watch.says(t, `"name":"gpu"`)
	c.plant(gkeWeb, map[string]string{"config.labels.later": `"1"`})
	watch.says(t, "labels.later")
	c.Vanish(gkeGPU)
	watch.says(t, `"event":"removed"`)
	watch.interrupt()
	log := watch.wait().out
	equal(t, "pools", listed(t, 0, log), []string{"prod-eu/web"})
	c.run("diff", "--since", writeFile(t, log), query).exits(0, "no differences")

	removal := log[strings.LastIndex(strings.TrimSpace(log), "\n")+1:]
	back := rawjson.Put(strings.TrimSpace(removal), "event", `"added"`)
	equal(t, "a pool that came back", listed(t, 0, log+back), []string{"prod-eu/gpu", "prod-eu/web"})
}

func TestYAMLPastALimitIsRefused(t *testing.T) {
	c := newCloud(t)
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 12; i++ {
		bomb += fmt.Sprintf("a%d: &a%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*a%d,", i-1), 9))
	}
	for text, says := range map[string]string{
		bomb:           "aliases stand for more than 1 MiB",
		"a: &a [*a]\n": "nested more than 64",
		"a: " + strings.Repeat("[", 100) + strings.Repeat("]", 100): "nested more than 64",
		"a: " + strings.Repeat("[", 1<<20):                          "max depth",
	} {
		file := writeFile(t, text)
		c.run("--from", file, "list").exits(2, says)
		c.run("create", sibling(gkeWeb, "new"), "-f", file, "--yes").exits(2, says)
	}
	c.run("--from", writeFile(t, "a: "+strings.Repeat("x", 64<<20)), "list").exits(2, "64 MiB for YAML")
}

func TestAMistakeInAFileIsNamedByItsLine(t *testing.T) {
	isolate(t)
	run(t, "--from", writeFile(t, "{\n\"name\": \"a\",\n\"initialNodeCount\": NaN\n}"), "list").exits(2, "from line 3")
	run(t, "--from", writeFile(t, "```yaml\n"+describedPool("a")+"```\n"), "list").exits(2, "line 1")
}

func TestEscapesInJSONAreNoDifference(t *testing.T) {
	c := newCloud(t)
	c.plant(ackPlain, map[string]string{"scaling_group.future": `["a\u003db\/\ud83d\udcbb"]`})
	c.run("diff", "--since", c.printed(ackPlain, "yaml"), "id="+ackPlain).exits(0, "no differences")
	c.run("create", sibling(ackPlain, "copy"), "-f", c.printed(ackPlain, "json"), "--yes").exits(0)
	equal(t, "sent", gjson.Get(c.onlyWrite().Body, "scaling_group.future.0").Str, "a=b/💻")
}
