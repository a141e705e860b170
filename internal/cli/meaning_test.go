package cli_test

import (
	"net/http"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"pooldeck/internal/sandbox"
	"pooldeck/model"
	"pooldeck/model/rawjson"
	"pooldeck/model/settings"
)

func TestASpaceAfterACommaDoesNotInvertABatch(t *testing.T) {
	c := newCloud(t)
	c.run("set", "--query", "name=web provider=gke cluster!=prod-eu, prod-us", "labels.a=b", "--yes").exits(0)
	equal(t, "written to", c.written(), []string{gkeStaging})
}

func TestUnknownMatchesNeitherATestNorItsNegation(t *testing.T) {
	c := newCloud(t)
	// GKE on AWS never tells the size of an autoscaled pool.
	c.run("list", "provider=gke-aws size>2").exits(0, "fixed", "skipped ", "aws-west/legacy")
	c.run("set", "--query", "cluster=aws-west !size>5", "annotations.a=b", "--yes").exits(0, "skipped "+awsLegacy)
	equal(t, "written to", c.written(), []string{awsFixed})

	c.ResetLog()
	c.Inject(sandbox.Fault{Kind: sandbox.ServerError, Provider: "compute"})
	c.run("set", "--query", "provider=gke name=web !size>5", "taints.a=b:NoSchedule", "--yes").exits(2, "cannot tell whether the query matches")
	c.run("list", "provider=gke size>5").exits(3, "skipped ")
	c.nothingSent()
}

func TestASignChangesACountOfNodesAndNothingElse(t *testing.T) {
	c := newCloud(t)
	const flink = "analytics-bj/flink"
	c.set(flink, "size=+4").exits(0, "8 → 12")
	c.set(flink, "size=-4").exits(0, "12 → 8")
	c.set(gkeWeb, "size=+3").exits(0, "6 → 9")
	c.set(vmwareLine, "size=+1").exits(0, "3 → 4")
	c.set(awsLegacy, "autoscaling.max=+2").exits(0, "5 → 7")

	c.ResetLog()
	c.run("set", flink, "size=800", "--dry-run").exits(0, "danger: this more than triples the pool")
	c.run("set", flink, "size=16", "--dry-run").exits(0).omits("danger")
	c.set(flink, "size=-9").exits(2, "take at most 8")
	c.set(gkeWeb, "machine.diskSizeGb=+50").exits(2, "ambiguous")
	c.set(flink, "kubelet.kubeReserved.memory=+1Gi").exits(2, "ambiguous")
	c.nothingSent()
}

func TestAFlagIsHonouredOrRefused(t *testing.T) {
	c := newCloud(t)
	for line, says := range map[string]string{
		"set " + gkeWeb + " kubelet.podPidsLimit=4096 --yes --new-nodes-only":     "--new-nodes-only",
		"set " + gkeWeb + " kubelet.podPidsLimit=4096 --yes --max-parallelism 99": "--max-parallelism",
		"set " + ackBatch + " kubelet.maxPods=40 --yes --new-nodes-only":          "--new-nodes-only",
		"set " + ackBatch + " labels.a=b --yes --max-parallelism 2":               "--max-parallelism",
		"set " + awsFixed + " labels.a=b --yes --new-nodes-only":                  "--new-nodes-only",
		"set " + vmwareLine + " machine.cpus=16 --yes --new-nodes-only":           "--new-nodes-only",
		"set " + gkeWeb + " size=9 --yes --soak 1m":                               "--soak",
		"set " + gkeWeb + " size=9 --yes --timeout -1s":                           "negative",
		"set " + gkeWeb + " size=9 --yes -o json":                                 "--dry-run",
		"set --query name=web --query cluster=prod-eu labels.a=b --yes":           "takes one value",
		"list -o json --group cluster":                                            "--group",
		"list -o json --columns name":                                             "--columns",
		"list --watch --sort size":                                                "--sort",
		"diff --since yesterday.json --all":                                       "--all",
		"--demo --profile prod list":                                              "--profile",
	} {
		c.run(strings.Fields(line)...).exits(2, says)
	}
	c.nothingSent()
}

func TestADeleteAtTheWrongLocationIsNoSuccess(t *testing.T) {
	c := newCloud(t)
	for pool, wrong := range map[string]string{gkeWeb: "europe-west1", ackBatch: "cn-beijing", awsFixed: "europe-west1", vmwareLine: "europe-central2"} {
		address, _ := model.ParseAddress(pool)
		right := address.Location
		address.Location = wrong
		c.run("delete", address.String(), "--yes").exits(2, right+"/"+address.Cluster)
	}
	c.nothingSent()
}

func TestADangerIsSaidOnEveryPath(t *testing.T) {
	for _, pool := range []string{ackBatch, gkeWeb, vmwareLine} {
		for _, how := range [][]string{{pool, "--dry-run"}, {pool, "--yes"}, {"--query", "id=" + pool, "--yes"}, {"--query", "id=" + pool, "--dry-run"}} {
			t.Run(strings.Join(how, " "), func(t *testing.T) {
				c := newCloud(t)
				c.run(slices.Concat([]string{"set"}, how, []string{"taints.x=y:NoExecute"})...).
					exits(0, "danger: ", "evicts pods", "are evicted")
			})
		}
	}
}

func TestAReviewAsJSON(t *testing.T) {
	c := newCloud(t)
	review := c.run("delete", gkeWeb, "--dry-run", "-o", "json", "--no-kubernetes").exits(0).json()
	equalJSON(t, "review", review.Get(`{formatVersion,kind,target,effect,diff,"rules":dangers.#.rule,pods.checked,pods.workloads,pods.budgets}`).Raw,
		`{"formatVersion":1,"kind":"delete","target":"`+gkeWeb+`","effect":"added or removed","diff":[{"key":"size","old":"6","new":null}],
		"rules":["delete"],"checked":false,"workloads":[],"budgets":[]}`)

	refused := c.run("set", gkeWeb, "size=7", "--dry-run", "-o", "json").exits(2).json()
	equalJSON(t, "refusal", refused.Get(`{dangers,findings.0.severity,findings.0.key}`).Raw, `{"dangers":[],"severity":"refused","key":"size"}`)

	batch := c.run("set", "--query", "name=web", "kubelet.containerLogMaxFiles=7", "--dry-run", "-o", "json").exits(0).json()
	equalJSON(t, "effects", batch.Get(`#.effect`).Raw, `["kubelet restart","replaced","kubelet restart","replaced","replaced"]`)

	c.run("delete", gkeWeb, "--yes", "--strict").exits(2, "--strict allows no danger")
	c.run("set", "--query", "name=web", "kubelet.containerLogMaxFiles=7", "--yes", "--strict").exits(2, "--strict")
	c.nothingSent()
}

func TestACKsDefaultsAreCarriedOnlyWhenTheyAreCertain(t *testing.T) {
	c := newCloud(t)
	const pool = "ack/default/cn-beijing/analytics-bj/hive"
	c.Mutate(pool, func(raw string) string {
		raw = rawjson.Put(raw, "kubernetes_config.kubernetes_version", `"1.33.3-aliyun.1"`)
		return strings.ReplaceAll(strings.ReplaceAll(raw, "ecs.g6.2xlarge", "ecs.g7.xlarge"), "1.30.", "1.33.")
	})
	withMask := func(mask string) func(string) string {
		return func(raw string) string {
			metadata := rawjson.Put(gjson.Get(raw, "meta_data").Str, "Capabilities.NodeCIDRMask", mask)
			return rawjson.Put(rawjson.Put(raw, "meta_data", rawjson.Quote(metadata)), "node_cidr_mask", mask)
		}
	}
	c.MutateCluster(pool, withMask(`""`))
	c.set(pool, "kubelet.kubeReserved.cpu=200m").exits(2, "kubeReserved.memory cannot be carried along")
	c.nothingSent()

	c.MutateCluster(pool, withMask(`"24"`))
	for _, name := range []string{"analytics-bj/hive", pool} {
		c.run("set", name, "kubelet.kubeReserved.cpu=200m", "--dry-run").exits(0, "1535Mi")
	}
	c.set(pool, "kubelet.kubeReserved.cpu=200m").exits(0)
	equal(t, "sent", gjson.Get(c.onlyWrite().Body, "kubelet_config.kubeReserved.memory").Str, "1535Mi")
}

func TestTheStaticMemoryPolicyPinsWhatItsSumRestsOn(t *testing.T) {
	c := newCloud(t)
	const terms = `kubelet_config.[kubeReserved.memory,systemReserved.memory,evictionHard.memory\.available]`
	c.set(ackPlain, "kubelet.memoryManagerPolicy=Static").exits(2, "1082Mi")
	c.set(ackPlain, "kubelet.memoryManagerPolicy=Static kubelet.reservedMemory=0:memory=1082Mi").
		exits(0, "kubeReserved.memory", "systemReserved.memory", "evictionHard.memory.available", "pinned")
	equalJSON(t, "pinned", gjson.Get(c.onlyWrite().Body, terms).Raw, `["391Mi","391Mi","300Mi"]`)

	c.Mutate(ackPlain, func(raw string) string {
		return rawjson.Drop(raw, "node_config.kubelet_configuration.kubeReserved", "node_config.kubelet_configuration.evictionHard")
	})
	c.ResetLog()
	c.set(ackPlain, "kubelet.containerLogMaxFiles=7").exits(0, "pinned")
	equalJSON(t, "pinned by a later edit", gjson.Get(c.onlyWrite().Body, terms).Raw, `["391Mi","391Mi","300Mi"]`)
}

func TestWhatWasForNewNodesOnlyReachesTheOthersWhenAskedAndSaysSo(t *testing.T) {
	const taint, reaches = "taints.x=y:NoExecute", "kubernetes_config.taints"
	for name, edit := range map[string]string{"the same edit": taint, "another edit": "labels.a=b"} {
		t.Run(name, func(t *testing.T) {
			c := newCloud(t)
			c.set(ackBatch, taint+" --new-nodes-only").exits(0, "existing nodes stay").omits("danger")
			c.set(ackBatch, taint+" --new-nodes-only").exits(0, "no change")
			c.ResetLog()
			c.set(ackBatch, edit).exits(0, "taints.x", "now reaches existing ones", "evicts pods")
			sent := c.onlyWrite().Body
			equal(t, "update_nodes", gjson.Get(sent, "update_nodes").Bool(), true)
			equal(t, "taint", gjson.Get(sent, reaches+`.#(key=="x").effect`).Str, "NoExecute")
			c.set(ackBatch, taint).exits(0, "no change")
		})
	}
}

func TestAnOperationsErrorLosesItsSecrets(t *testing.T) {
	const control = "\x1b[201~\u202e\nforged line"
	for pool, quoted := range map[string]string{
		ackBatch: "user_data " + sandbox.UserData() + " failed at: export REGISTRY_TOKEN=" + sandbox.Secret + ", login Pw-" + sandbox.Secret,
		gkeGPU:   "startup-script exited in MODEL_TOKEN=" + sandbox.Secret + " /opt/models/warm.sh",
		awsFixed: `bad proxy {"password": "` + sandbox.Secret + `"}`,
	} {
		t.Run(pool, func(t *testing.T) {
			c := slowCloud(t)
			fail := sandbox.Script{Fail: true, Failure: quoted + control}
			c.Next(pool, fail)
			results := []result{c.set(pool, "labels.a=b").exits(1, settings.Redacted), c.run("wait", pool).exits(1, settings.Redacted)}
			c.Next(pool, fail)
			results = append(results, c.run("set", "--query", "id="+pool, "labels.b=c", "--yes"),
				c.run("history", "-o", "json"), c.run("audit"), c.run("get", pool), c.run("get", pool, "-o", "json"), c.run("get", pool, "-o", "raw"))
			for _, result := range results {
				result.omits(sandbox.Secret, sandbox.UserData(), "\x1b", "\u202e", "\nforged")
			}
		})
	}
}

func TestACopiedCommandIsSafeToPasteAndExact(t *testing.T) {
	shell, err := exec.LookPath("bash")
	must(t, err)
	c := newCloud(t)
	const theirs = "a\x1b[201~b\nc 'd' $(e) \u202e"
	c.Mutate(awsFixed, func(raw string) string { return rawjson.Put(raw, "annotations", `{"note":`+rawjson.Quote(theirs)+`}`) })
	shown := c.run("set", awsFixed, "annotations.ours=1", "--dry-run", "--show-requests").exits(0).omits("\x1b", "\u202e")
	_, command, _ := strings.Cut(shown.out, "\n$ gcloud ")
	command, _, _ = strings.Cut(command, "\n")
	words, err := exec.Command(shell, "-c", `printf '%s\0' `+command).Output()
	must(t, err)
	if !strings.Contains(string(words), "note="+theirs) {
		t.Errorf("the shell reads %s as %q", command, words)
	}
}

func TestTheSandboxListsClustersAsACKDoes(t *testing.T) {
	c := newCloud(t)
	c.run("list", "provider=ack", "--provider", "ack").exits(0)
	for _, request := range c.Requests() {
		isListing := request.Method == http.MethodGet && strings.HasSuffix(request.Path, "/clusters")
		if isListing && (strings.Contains(request.Reply, `"node_cidr_mask"`) || strings.Contains(request.Reply, `"parameters"`)) {
			t.Errorf("the sandbox lists what only ACK's detail call gives: %s", request.Reply)
		}
	}
}
