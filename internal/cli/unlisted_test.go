package cli_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"pooldeck/internal/sandbox"
	"pooldeck/model/rawjson"
	"pooldeck/model/settings"
)

// plant sets JSON at paths of a pool, as another tool would.
func (c *cloud) plant(pool string, fields map[string]string) {
	c.Mutate(pool, func(raw string) string {
		for path, value := range fields {
			raw = rawjson.Put(raw, path, value)
		}
		return raw
	})
}

// printed saves what get prints of a pool.
func (c *cloud) printed(pool, format string) string {
	return writeFile(c.t, c.run("get", pool, "-o", format).exits(0).omits(sandbox.Secret, sandbox.UserData()).out)
}

// sourceFlags are the ways to make a pool from another.
func (c *cloud) sourceFlags(pool, how string) []string {
	if how == "clone" {
		return []string{"--like", pool}
	}
	return []string{"-f", c.printed(pool, how)}
}

var unlistedFields = map[string]map[string]string{
	gkeWeb: {
		"config.confidentialNodes":          `{"enabled":true}`,
		"config.metadata":                   `{"disable-legacy-endpoints":"true","enable-oslogin":"TRUE"}`,
		"config.nodeImageConfig":            `{"image":"hardened-7","imageProject":"acme-images"}`,
		"config.linuxNodeConfig.swapConfig": `{"enabled":false}`,
		"networkConfig.podRange":            `"spare-pods"`,
		"networkConfig.subnetwork":          `"projects/acme-platform/regions/europe-west4/subnetworks/spare"`,
	},
	ackPlain: {
		"scaling_group.system_disk_encrypted":  `true`,
		"scaling_group.system_disk_kms_key_id": `"key-1"`,
		"node_config.node_os_config":           `{"sysctl":{"fs.file-max":"1048576"}}`,
		"node_components": `[{"name":"kubelet","config":{"custom_config":{"cpuManagerPolicy":"none"}},"version":"1.33.3-aliyun.1"},
			{"name":"containerd","version":"2.1.5"}]`,
	},
	awsFixed:   {"config.instancePlacement": `{"tenancy":"DEDICATED"}`, "config.rootVolume.throughput": `250`},
	vmwareLine: {"config.vsphereConfig": `{"datastore":"fast"}`},
}

func TestANewPoolGetsTheSettingsThatHaveNoKey(t *testing.T) {
	for source, fields := range unlistedFields {
		for _, how := range []string{"clone", "yaml", "json"} {
			t.Run(source+" "+how, func(t *testing.T) {
				c := newCloud(t)
				c.plant(source, fields)
				made := sibling(source, "copy")
				args := append([]string{"create", made, "--yes", "--wait"}, c.sourceFlags(source, how)...)
				c.run(args...).exits(0, ": done").omits("not copied", "does not show")
				for path, want := range fields {
					equalJSON(t, path, gjson.Get(c.Raw(made), path).Raw, want)
				}
				c.run("diff", source, made).omits(settings.RawPrefix)
				c.run(args...).exits(0, "no change")
			})
		}
	}
}

func TestAPoolThatLacksAnUnlistedSettingIsNotTheOneAskedFor(t *testing.T) {
	c := newCloud(t)
	c.run("create", "copy", "--like", gkeWeb, "--yes", "--wait").exits(0)
	c.plant(gkeWeb, map[string]string{"config.enableConfidentialStorage": "true"})
	c.run("create", "copy", "--like", gkeWeb, "--yes").exits(2, "raw:config.enableConfidentialStorage is unset, not true")
}

func TestSecretsThatAFileCannotHoldAreNamedAndNeverSent(t *testing.T) {
	const registry = `{"registryHosts":[{"server":"r","hosts":[{"host":"h","header":[{"key":"Authorization","value":["Bearer ` +
		sandbox.Secret + `"]}]}]}]}`
	for source, secrets := range map[string][]string{
		gkeGPU:   {"raw:config.metadata.startup-script", "raw:config.metadata.ssh-keys", "header.Authorization"},
		ackBatch: {"machine.userData", "access.password", "raw:node_components.kubelet.config.envs.HTTPS_PROXY"},
	} {
		t.Run(source, func(t *testing.T) {
			c := newCloud(t)
			if source == gkeGPU {
				c.plant(source, map[string]string{"config.containerdConfig": registry})
			} else {
				proxy := `[{"name":"HTTPS_PROXY","value":"http://ops:` + sandbox.Secret + `@proxy"}]`
				c.plant(source, map[string]string{"node_components.0.config.envs": proxy})
			}
			result := c.run("create", sibling(source, "copy"), "-f", c.printed(source, "yaml"), "--yes", "--wait")
			for _, secret := range secrets {
				result.exits(0, secret+" is hidden")
			}
			body := c.onlyWrite().Body
			equal(t, "a placeholder is sent", strings.Contains(body, "redacted") || strings.Contains(body, "Authorization"), false)
			if source == gkeGPU {
				equalJSON(t, "metadata", gjson.Get(body, "nodePool.config.metadata").Raw, `{"disable-legacy-endpoints":"true"}`)
			}
		})
	}
}

func TestASecretPutBackIntoTheFileIsSentAndNotShown(t *testing.T) {
	c := newCloud(t)
	for source, test := range map[string]struct{ key, value, path string }{
		gkeGPU:   {"startup-script", "echo " + sandbox.Secret, "nodePool.config.metadata.startup-script"},
		ackBatch: {"machine.userData", sandbox.UserData(), "kubernetes_config.user_data"},
	} {
		c.ResetLog()
		file := strings.Replace(readFile(t, c.printed(source, "yaml")), test.key+": <redacted>", test.key+": "+test.value, 1)
		c.run("create", sibling(source, "copy"), "-f", writeFile(t, file), "--yes", "--wait", "--show-requests").
			exits(0).omits(test.value, test.key+" is hidden")
		equal(t, test.key, gjson.Get(c.onlyWrite().Body, test.path).Str, test.value)
	}
	c.run("history", "-o", "json").exits(0).omits(sandbox.Secret, sandbox.UserData())
}

func TestAnotherClustersNetworkIsNamedAndNotCopied(t *testing.T) {
	c := newCloud(t)
	for _, how := range []string{"clone", "yaml"} {
		result := c.run(append([]string{"create", "staging-eu/copy", "--dry-run", "--show-requests"}, c.sourceFlags(gkeWeb, how)...)...)
		result.exits(0, "raw:networkConfig.podRange (prod-eu-pods) does not suit").omits(`"podRange"`, `"subnetwork"`)
	}
}

func TestOnlyACustomImageIsCopied(t *testing.T) {
	c := newCloud(t)
	c.run("create", "copy", "--like", gkeWeb, "--dry-run", "--show-requests").exits(0).omits("nodeImageConfig")
	c.plant(gkeWeb, map[string]string{"config.imageType": `"CUSTOM_CONTAINERD"`, "config.nodeImageConfig.image": `"pinned"`})
	for _, how := range []string{"clone", "yaml"} {
		args := append([]string{"create", "prod-eu/copy", "--dry-run", "--show-requests"}, c.sourceFlags(gkeWeb, how)...)
		c.run(args...).exits(0, `"image": "pinned"`, `"imageType": "CUSTOM_CONTAINERD"`)
		c.run(append(args, "machine.imageType=COS_CONTAINERD")...).exits(0).omits(`"nodeImageConfig"`)
	}
}

const containerd = `{"registryMirrors":["docker.io=https://mirror.example"],"maxConcurrentDownloads":5}`

func TestContainerdSettingsFollowAnACKCreate(t *testing.T) {
	for _, how := range []string{"clone", "yaml"} {
		t.Run(how, func(t *testing.T) {
			c := newCloud(t)
			c.plant(ackPlain, map[string]string{"node_config.containerd_config": containerd})
			made := sibling(ackPlain, "copy")
			c.run(append([]string{"create", made, "--yes", "--wait"}, c.sourceFlags(ackPlain, how)...)...).
				exits(0, "step 2, containerd: applied")

			writes := c.Writes()
			equal(t, "writes", len(writes), 2)
			equal(t, "containerd in the create", strings.Contains(writes[0].Body, "containerd_config"), false)
			id := gjson.Get(c.Raw(made), "nodepool_info.nodepool_id").Str
			equal(t, "second call", writes[1].Method+" "+writes[1].Path, http.MethodPut+" "+writes[0].Path+"/"+id+"/node_config")
			equalJSON(t, "second body", writes[1].Body, `{"containerd_config":`+containerd+`,"rolling_policy":{"max_parallelism":1}}`)
			equal(t, "journal", c.lastEntry().Get("steps.#.result|@ugly").Raw, `["done","done"]`)
			c.run("diff", ackPlain, made).exits(0, "no differences")
		})
	}
}

func TestDiffShowsUnlistedSettingsAndNoBookkeeping(t *testing.T) {
	c := newCloud(t)
	before := writeFile(t, c.run("list", "-o", "json").exits(0).out)
	noise := map[string]map[string]string{
		gkeWeb: {"kubeletCertInfo.tpmBootstrapCertExpireTime": `"2031-01-01T00:00:00Z"`, "networkConfig.podIpv4RangeUtilization": "0.5",
			"config.nodeImageConfig.image": `"gke-newer"`, "management.upgradeOptions.description": `"soon"`},
		ackPlain:   {"scaling_group.scaling_group_id": `"asg-2"`, "scaling_group.rds_instances": "null"},
		awsFixed:   {"updateTime": `"2031-01-01T00:00:00Z"`},
		vmwareLine: {"updateTime": `"2031-01-01T00:00:00Z"`},
	}
	var pools []string
	for pool, fields := range noise {
		c.plant(pool, fields)
		pools = append(pools, pool)
	}
	query := "id=" + strings.Join(pools, ",")
	c.run("diff", "--since", before, query).exits(0, "no differences")

	for pool, fields := range unlistedFields {
		c.plant(pool, fields)
	}
	c.run("diff", "--since", before, query).exits(4, "machine.confidentialNodes.enabled unset → true",
		"machine.diskEncrypted false → true", "raw:node_components.containerd.version unset → 2.1.5",
		"machine.tenancy", "machine.vsphere")
	c.run("diff", gkeWeb, gkePerZone).exits(4, "machine.swap.enabled").omits("etag", "selfLink", "instanceGroup")
}

func TestWatchTellsOfAnUnlistedSettingAndOfNoBookkeeping(t *testing.T) {
	c := newCloud(t)
	watch := start(t, "", "list", "--watch", "id="+gkeWeb)
	watch.says(t, "added")
	c.plant(gkeWeb, map[string]string{"networkConfig.podIpv4RangeUtilization": "0.5", "config.minCpuPlatform": `"Intel Ice Lake"`})
	watch.says(t, "raw:config.minCpuPlatform unset → Intel Ice Lake")
	watch.interrupt()
	watch.wait().omits("Utilization", "etag")
}

func TestASnapshotWithoutUnlistedSettingsDiffersInNone(t *testing.T) {
	c := newCloud(t)
	old := rawjson.Drop(readFile(t, c.printed(gkeWeb, "json")), "unlisted")
	c.plant(gkeWeb, unlistedFields[gkeWeb])
	file := writeFile(t, old)
	c.run("diff", "--since", file, "id="+gkeWeb).exits(0, "no differences")
	c.run("--from", file, "list", "-o", "json").exits(0).omits("unlisted")
	c.run("create", "prod-eu/copy", "-f", file, "--dry-run").exits(0, "has no `unlisted:` part")
	c.run("--from", file, "--from", c.printed(gkeWeb, "json"), "diff", "web", "web").exits(0, "unlisted settings are not compared")
}

func TestTheStoredSnapshotWithUnlistedSettingsOpensWhole(t *testing.T) {
	isolate(t)
	const stored = "testdata/released/snapshot-1-unlisted.json"
	got := run(t, "--from", stored, "list", "-o", "json").exits(0).json()
	equal(t, "pools", len(got.Array()), 4)
	equal(t, "pod range", got.Get("1.unlisted.networkConfig.podRange").Str, "prod-eu-pods")
	equalJSON(t, "identities", got.Get("#.id").Raw, gjson.Get(readFile(t, stored), "#.id").Raw)
	run(t, "--from", stored, "diff", "--since", stored).exits(0, "no differences")
}

func TestRecordedPairsDiffer(t *testing.T) {
	for pair, says := range map[string]string{
		"swap":             "machine.swap.enabled",
		"containerdconfig": "machine.containerd.registryHosts",
	} {
		files := samples(t, "gke/nodepool-"+pair+"-before.json", "gke/nodepool-"+pair+"-after.json")
		const name = "nodepool-sample-abc123"
		snapshot := writeFile(t, run(t, "--from", files[0], "list", "-o", "json").exits(0).out)
		for _, result := range []result{
			run(t, "--from", files[0], "--from", files[1], "diff", name, name),
			run(t, "--from", files[1], "diff", "--since", files[0]),
			run(t, "--from", files[1], "diff", "--since", snapshot),
		} {
			result.exits(4, says).omits("kubeletCertInfo", "token123", "token456")
		}
	}
}

// plannedBody is the first request of a create that is not sent. It is "" when the plan is refused.
func plannedBody(t *testing.T, args ...string) string {
	t.Helper()
	planned := run(t, append(args, "--dry-run", "--show-requests")...)
	if planned.status != 0 {
		t.Logf("%q: %s", args, planned.err)
		return ""
	}
	return gjson.Parse(planned.out[strings.Index(planned.out, "\n{"):]).Get("@ugly").Raw
}

// leaves flattens a request, without what the APIs take to be the same: zero and absent, and 1 and "1".
func leaves(body string) map[string]string {
	found := map[string]string{}
	var walk func(path string, value gjson.Result)
	walk = func(path string, value gjson.Result) {
		if value.Type == gjson.JSON {
			for key, member := range value.ForEach {
				walk(path+"/"+key.String(), member)
			}
		} else if text := value.String(); text != "" && text != "0" {
			found[path] = text
		}
	}
	body, _ = settings.DropPlaceholders(body)
	walk("", gjson.Parse(body))
	return found
}

func randomJSON(random *rand.Rand, depth int) string {
	scalars := []string{`true`, `false`, `7`, `0.25`, `"1.30"`, `"010"`, `"no"`, `"null"`, `"a: b # c"`, `"two\nlines\n"`,
		`"数据"`, `"<<"`, `" padded "`, `"2030-01-01"`, `9007199254740993`, `["x","y"]`, `{}`}
	keys := []string{"plain", "with.dots", "a/b", "10", "true", "*", "#", "<<"}
	switch kind := random.IntN(4); {
	case depth == 0 || kind < 2:
		return scalars[random.IntN(len(scalars))]
	case kind == 2:
		return `[{"item":` + randomJSON(random, depth-1) + `}]`
	}
	return fmt.Sprintf(`{%q:%s,"other":%s}`, keys[random.IntN(len(keys))], randomJSON(random, depth-1), randomJSON(random, depth-1))
}

func TestACloneAndAFileMakeTheSameRequestWithUnknownFields(t *testing.T) {
	c := newCloud(t)
	c.unjudged = true
	random := rand.New(rand.NewPCG(1, 2))
	objects := map[string][]string{
		"ack":        {"", "scaling_group.", "kubernetes_config.", "management.", "auto_scaling.", "node_config.kubelet_configuration."},
		"gke":        {"", "config.", "networkConfig.", "config.kubeletConfig.", "config.bootDisk.", "upgradeSettings."},
		"gke-aws":    {"", "config.", "config.rootVolume.", "autoscaling."},
		"gke-vmware": {"", "config."},
	}
	compared := 0
	for _, source := range c.Addresses() {
		if c.Busy(source) {
			continue
		}
		provider, _, _ := strings.Cut(source, "/")
		fields := map[string]string{}
		for i, object := range objects[provider] {
			fields[fmt.Sprintf("%sfuture%d", object, i)] = randomJSON(random, 3)
		}
		c.plant(source, fields)
		create := []string{"create", sibling(source, "copy"), "--read-only"}
		cloned := plannedBody(t, slices.Concat(create, c.sourceFlags(source, "clone"))...)
		if cloned == "" {
			continue // Autopilot, or a kubelet configuration that no new pool may have
		}
		fromFile := plannedBody(t, slices.Concat(create, c.sourceFlags(source, "yaml"))...)
		// A clone does not take its source's display name, and a file states one.
		equal(t, source, leaves(rawjson.Drop(fromFile, "displayName")), leaves(cloned))
		for path, want := range fields {
			if provider == "gke" {
				path = "nodePool." + path
			}
			equal(t, source+" "+path+" in the clone", gjson.Get(cloned, path).Raw, want)
			equal(t, source+" "+path+" from the file", gjson.Get(fromFile, path).Raw, want)
		}
		compared++
	}
	if compared < 40 {
		t.Errorf("only %d pools were compared", compared)
	}
}

func TestACloneAndAFileMakeTheSameRequestForEverySample(t *testing.T) {
	files := samples(t, "gke/nodepool*.json", "gke/request-create-*.json", "gke-aws/*.json", "gke-vmware/*.json",
		"ack/*node_pool_detail*.json", "ack/describe_cluster_node_pools.json")
	compared := 0
	for _, file := range files {
		for _, record := range run(t, "--from", file, "list", "-o", "json").exits(0).json().Array() {
			source := record.Get("id").Str
			create := []string{"--from", file, "create", sibling(source, "copy")}
			if record.Get("provider").Str == "gke" {
				create = append(create, "sizePerZone=1", "zones=us-central1-a") // a saved pool may not say
			}
			cloned := plannedBody(t, append(slices.Clone(create), "--like", source)...)
			printed := filepath.Join(t.TempDir(), "pool.yaml")
			must(t, os.WriteFile(printed, []byte(run(t, "--from", file, "get", source, "-o", "yaml").exits(0).out), 0o600))
			if record.Get(`settings.machine\.diskSizeGb`).Int() == 10 && record.Get("provider").Str == "gke-vmware" {
				// A file may have been edited, so it is held to the documented minimum.
				run(t, append(create, "-f", printed, "--dry-run")...).exits(2, "machine.diskSizeGb")
				continue
			}
			fromFile := plannedBody(t, append(create, "-f", printed)...)
			equal(t, file+" is planned", cloned != "", true)
			equal(t, file, leaves(fromFile), leaves(cloned))
			compared++
		}
	}
	if compared < 40 {
		t.Errorf("only %d samples were compared", compared)
	}
}

func TestACreateWhoseSecondStepFailsIsPartlyApplied(t *testing.T) {
	c := newCloud(t)
	c.plant(ackPlain, map[string]string{"node_config.containerd_config": containerd})
	c.Inject(sandbox.Fault{Kind: sandbox.Forbidden, Method: http.MethodPut, PathContains: "node_config"})
	args := []string{"create", "copy", "--like", ackPlain, "--yes"}
	c.run(args...).exits(1, "partly applied", "step 1, create: applied")
	c.run(args...).exits(2, "already exists", "containerd.maxConcurrentDownloads is unset")
}
