package cli_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"github.com/tidwall/pretty"
	"golang.org/x/text/encoding/unicode"

	"pooldeck/internal/testkit/shared"
)

func TestFromOpensFilesAsPeopleSaveThem(t *testing.T) {
	c := newCloud(t)
	raw := string(pretty.Pretty([]byte(c.Raw("数据处理"))))
	want := c.run("--from", writeFile(t, raw), "list", "-o", "json").exits(0, `"id": "ack/-/cn-hangzhou/-/数据处理"`).out
	encoded := func(order unicode.Endianness) string {
		text, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(raw, "\n", "\r\n"))
		must(t, err)
		return text
	}
	for name, text := range map[string]string{
		"UTF-8 with a mark": "\uFEFF" + raw, "PowerShell": encoded(unicode.LittleEndian), "big-endian": encoded(unicode.BigEndian),
		"in a list": `{"nodepools":[` + raw + `]}`, "in an array": "[" + raw + "]", "twice, from a loop": raw + raw,
	} {
		equal(t, name, c.run("--from", writeFile(t, text), "list", "-o", "json").exits(0).out, want)
		equal(t, name+", piped", start(t, text, "--from", "-", "list", "-o", "json").wait().exits(0).out, want)
	}

	var files []string
	for _, pool := range onePerProvider {
		files = append(files, "--from", writeFile(t, c.Raw(pool)))
	}
	c.ResetLog()
	equal(t, "several files", c.ids(files...), []string{"-/batch", "prod-eu/web", "aws-west/fixed", "plant-02/line"})
	c.run(append(files, "set", "web", "labels.a=b", "--yes")...).exits(2, "read-only")
	c.run(append(files, "set", "web", "machine.type=n2-standard-16", "--dry-run")...).exits(0, "Allocatable CPU per node  7.91 → 15.89")
	equal(t, "requests", len(c.Requests()), 0)
}

func TestFromNamesTheFileAndTheCause(t *testing.T) {
	isolate(t)
	huge := writeFile(t, "")
	must(t, os.Truncate(huge, 256<<20+1))
	for path, says := range map[string]string{
		writeFile(t, ""): "is empty", writeFile(t, `{"clusters":[{"cluster_id":"c1"}]}`): "holds no node pools",
		writeFile(t, `{"nodePools":[{"name":"a"`): "cut short", writeFile(t, "name: web\n"): "holds no node pools", writeFile(t, "[]\nDone."): "from line 2",
		writeFile(t, `{"nodePools":7}`): "not a list", writeFile(t, strings.Repeat("[", 1<<20)): "nested more than", huge: "256 MiB",
		filepath.Join(t.TempDir(), "absent"): "no such file", t.TempDir(): "is a directory",
	} {
		run(t, "--from", path, "list").exits(2, path, says)
	}
}

const samplesFolder = "../../../shared/samples"

// samples returns other projects' recorded and documented bodies, which are kept beside the checkout.
func samples(t *testing.T, patterns ...string) []string {
	t.Helper()
	shared.Path(t, "samples")
	isolate(t)
	var files []string
	for _, pattern := range patterns {
		found, _ := filepath.Glob(filepath.Join(samplesFolder, pattern))
		if files = append(files, found...); len(found) == 0 {
			t.Fatalf("no sample matches %s", pattern)
		}
	}
	return files
}

func TestEveryGKESampleOpens(t *testing.T) {
	for _, file := range samples(t, "gke/cluster*.json", "gke/nodepool*.json", "gke/request-create-*.json") {
		document := gjson.Parse(readFile(t, file))
		want := document.Get("[clusters.#.nodePools,nodePools,nodePool]|@flatten|@flatten").Array()
		if strings.HasPrefix(filepath.Base(file), "nodepool-") {
			want = []gjson.Result{document}
		}
		result := run(t, "--from", file, "list", "-o", "json")
		if len(want) == 0 {
			result.exits(2, "holds no node pools")
			continue
		}
		got := result.exits(0).json()
		equal(t, file, len(got.Array()), len(want))
		for _, pool := range want {
			name, cluster := pool.Get("name").Str, "-"
			if _, rest, ok := strings.Cut(pool.Get("selfLink").Str, "/clusters/"); ok {
				cluster, _, _ = strings.Cut(rest, "/")
			}
			record := got.Get(`#(name=="` + name + `")#|#(cluster=="` + cluster + `")`)
			if len(want) == 1 {
				record = got.Get("0")
			}
			equal(t, file+" name", record.Get("name").Str, name)
			equal(t, file+" state", record.Get("state").Str, map[string]string{"RUNNING": "RUNNING", "": "UNKNOWN"}[pool.Get("status").Str])
			equal(t, file+" size, which a pool does not state", record.Get("size").Raw, "null")
			for key, path := range map[string]string{"version": "version", "machine.type": "config.machineType", "machine.diskSizeGb": "config.diskSizeGb",
				"initialNodeCount": "initialNodeCount", "kubelet.podPidsLimit": "config.kubeletConfig.podPidsLimit", "kubelet.cpuCFSQuota": "config.kubeletConfig.cpuCfsQuota",
				"autoscaling.maxPerZone": "autoscaling.maxNodeCount", "kubelet.maxPods": "maxPodsConstraint.maxPodsPerNode"} {
				equal(t, file+" "+key, record.Get("settings."+gjson.Escape(key)).String(), pool.Get(path).String())
			}
		}
	}
}

func TestSamplesOfEachProviderHaveTheirSettings(t *testing.T) {
	for pattern, want := range map[string]map[string]string{
		"ack/describe_cluster_node_pool*.json": {"id": "ack/-/cn-beijing/-/default-nodepool", "state": "RUNNING", "size": "3", "nodes": "3", "version": "",
			"autoscaling.max": "10", "labels.env": "prod", "taints.key": "value:NoSchedule", "machine.type": "ecs.n4.large", "management.autoUpgrade": "true", "machine.userData": "<redacted>"},
		"gke/nodepool-kubeletconfig-after.json": {"id": "gke/example-project/us-central1-a/cluster-sample-abc123/nodepool-sample-abc123",
			"kubelet.imageGCHighThresholdPercent": "80", "kubelet.imageMaximumGCAge": "2h0m0s", "kubelet.cpuCFSQuotaPeriod": "100ms"},
		"gke/nodepool-removetaint-before.json": {"taints.taintB": "anythingB:NoSchedule", "autoscaling.min": "1", "autoscaling.max": "3"},
		"gke-aws/*.json": {"id": "gke-aws/123456789012/us-west1/cluster-1/pool-1", "state": "UNKNOWN", "size": "", "version": "1.30.3-gke.100",
			"autoscaling.enabled": "true", "kubelet.maxPods": "110", "network.subnet": "subnet-0123456789abcdef0"},
		"gke-aws/request-nodepool-update.json": {"autoscaling.min": "3", "kubelet.podPidsLimit": "1024", "upgrade.maxSurge": "2",
			"taints.taint-key": "taint-value:PreferNoSchedule", "annotations.label-two": "value-two", "management.autoRepair": "false"},
		"gke-vmware/*.json":                     {"id": "gke-vmware/-/-/-/-", "state": "UNKNOWN", "size": "3", "machine.imageType": "ubuntu_containerd", "network.loadBalancer": "true"},
		"gke-vmware/request-nodepool-full.json": {"version": "1.33.0-gke.35", "machine.memoryMb": "8196", "autoscaling.max": "5"},
	} {
		for _, file := range samples(t, pattern) {
			record := run(t, "--from", file, "list", "-o", "json").exits(0).omits("IyEvYmluL3No").json().Get("0")
			for key, value := range want {
				got := record.Get("settings." + gjson.Escape(key))
				if !strings.Contains(key, ".") {
					got = record.Get(key)
				}
				equal(t, file+" "+key, got.String(), value)
			}
		}
	}
	run(t, "--from", samples(t, "ack/describe_clusters_v1.json")[0], "list").exits(2, "DescribeClusterNodePools")
	run(t, "--from", samples(t, "ack/describe_cluster_node_pool_detail.json")[0], "create", "new", "--like", "default-nodepool", "--dry-run", "--show-requests").
		exits(0).omits(`"auto_upgrade": false`, "login_password")
}

func TestCountsSurviveAToolThatRespellsNumbers(t *testing.T) {
	isolate(t)
	for _, twelve := range []string{`12`, `12.0`, `"12"`} {
		pool := run(t, "get", "batch", "-o", "json", "--from", writeFile(t, `{"nodepool_info": {"name": "batch"},
			"scaling_group": {"desired_size": `+twelve+`}, "status": {"state": "active", "healthy_nodes": `+twelve+`}}`)).exits(0).json()
		equal(t, "size and nodes from "+twelve, pool.Get("[size,nodes]").Raw, "[12,12]")
	}
}
