package cli_test

import (
	"maps"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"pooldeck/internal/app"
	"pooldeck/model/settings"
)

// field is a kubelet setting, a value for it, and the JSON that the references say it travels as.
// With holds what must be set alongside for the kubelet to start.
type field struct {
	key, value, wirePath, wire, with string
}

var ackFields = []field{
	{"allowedUnsafeSysctls", "net.core.somaxconn,kernel.sem", "", `["net.core.somaxconn","kernel.sem"]`, ""},
	{"clusterDNS", `["10.0.0.10"]`, "", `["10.0.0.10"]`, ""},
	{"containerLogMaxFiles", "7", "", `7`, ""},
	{"containerLogMaxSize", "50Mi", "", `"50Mi"`, ""},
	{"containerLogMaxWorkers", "2", "", `2`, ""},
	{"containerLogMonitorInterval", "30s", "", `"30s"`, ""},
	{"cpuCFSQuota", "false", "", `false`, ""},
	{"cpuCFSQuotaPeriod", "50ms", "", `"50ms"`, "kubelet.featureGates.CustomCPUCFSQuotaPeriod=true"},
	{"cpuManagerPolicy", "static", "", `"static"`, ""},
	{"eventBurst", "0", "", `0`, ""},
	{"eventRecordQPS", "7", "", `7`, ""},
	{"evictionHard", `{"memory.available":"1Gi","nodefs.available":"12%","nodefs.inodesFree":"6%","imagefs.available":"15%"}`, "", `{"memory.available":"1Gi","nodefs.available":"12%","nodefs.inodesFree":"6%","imagefs.available":"15%"}`, ""},
	{"evictionSoft", `{"memory.available":"1Gi"}`, "", `{"memory.available":"1Gi"}`, "kubelet.evictionSoftGracePeriod.memory.available=1m"},
	{"evictionSoftGracePeriod", `{"memory.available":"90s"}`, "", `{"memory.available":"90s"}`, ""},
	{"featureGates", `{"RotateKubeletServerCertificate":true}`, "", `{"RotateKubeletServerCertificate":true}`, ""},
	{"imageGCHighThresholdPercent", "84", "", `84`, ""},
	{"imageGCLowThresholdPercent", "60", "", `60`, ""},
	{"kubeAPIBurst", "100", "", `100`, ""},
	{"kubeAPIQPS", "10", "", `10`, ""},
	{"kubeReserved", `{"cpu":"100m","memory":"1Gi","pid":1000}`, "", `{"cpu":"100m","memory":"1Gi","pid":"1000"}`, ""},
	{"maxPods", "40", "", `40`, ""},
	{"memoryManagerPolicy", "Static", "", `"Static"`, "kubelet.kubeReserved.memory=1Gi kubelet.systemReserved.memory=1Gi kubelet.evictionHard.memory.available=300Mi kubelet.reservedMemory=0:memory=2348Mi"},
	{"podPidsLimit", "-1", "", `-1`, ""},
	{"readOnlyPort", "0", "", `0`, ""},
	{"registryBurst", "20", "", `20`, ""},
	{"registryPullQPS", "0", "", `0`, ""},
	{"reservedMemory", `[{"numaNode":0,"limits":{"memory":"1Gi"}}]`, "", `[{"numaNode":0,"limits":{"memory":"1Gi"}}]`, ""},
	{"serializeImagePulls", "true", "", `true`, ""},
	{"systemReserved", `{"cpu":"100m","memory":"512Mi","pid":"2000"}`, "", `{"cpu":"100m","memory":"512Mi","pid":"2000"}`, ""},
	{"topologyManagerPolicy", "best-effort", "", `"best-effort"`, ""},
	{"tracing", `{"endpoint":"localhost:4317","samplingRatePerMillion":100}`, "", `{"endpoint":"localhost:4317","samplingRatePerMillion":100}`, ""},
	{"serverTLSBootstrap", "true", "", `true`, ""},
}

func gkeFields() []field {
	fields := []field{
		{"cpuManagerPolicy", "static", "", `"static"`, ""},
		{"cpuCFSQuota", "false", "cpuCfsQuota", `false`, ""},
		{"cpuCFSQuotaPeriod", "50ms", "cpuCfsQuotaPeriod", `"50ms"`, ""},
		{"podPidsLimit", "4096", "", `"4096"`, ""},
		{"insecureKubeletReadonlyPortEnabled", "true", "", `true`, ""},
		{"imageGCLowThresholdPercent", "60", "imageGcLowThresholdPercent", `60`, ""},
		{"imageGCHighThresholdPercent", "82", "imageGcHighThresholdPercent", `82`, ""},
		{"imageMinimumGCAge", "1m", "imageMinimumGcAge", `"1m"`, ""},
		{"imageMaximumGCAge", "24h", "imageMaximumGcAge", `"24h"`, ""},
		{"containerLogMaxSize", "50Mi", "", `"50Mi"`, ""},
		{"containerLogMaxFiles", "4", "", `4`, ""},
		{"containerLogMaxWorkers", "2", "", `2`, ""},
		{"containerLogMonitorInterval", "1m", "", `"60s"`, ""},
		{"allowedUnsafeSysctls", "net.*", "", `["net.*"]`, ""},
		{"maxParallelImagePulls", "4", "", `4`, ""},
		{"singleProcessOOMKill", "true", "singleProcessOomKill", `true`, ""},
		{"topologyManagerPolicy", "best-effort", "topologyManager.policy", `"best-effort"`, ""},
		{"topologyManagerScope", "pod", "topologyManager.scope", `"pod"`, ""},
		{"memoryManagerPolicy", "Static", "memoryManager.policy", `"Static"`, ""},
		{"crashLoopBackOff.maxContainerRestartPeriod", "30s", "", `"30s"`, ""},
		{"shutdownGracePeriod", "2m", "shutdownGracePeriodSeconds", `120`, ""},
		{"shutdownGracePeriodCriticalPods", "10s", "shutdownGracePeriodCriticalPodsSeconds", `10`, "kubelet.shutdownGracePeriodSeconds=30"},
		{"reservedSystemCPUs", "0-1", "reservedSystemCpus", `"0-1"`, ""},
		{"kubeReserved.cpu", "0.5", "reservedResourcesConfig.cpuReservedMillicore", `"500"`, ""},
		{"kubeReserved.memory", "4Gi", "reservedResourcesConfig.memoryReservedMib", `"4096"`, ""},
		{"evictionMaxPodGracePeriod", "60", "evictionMaxPodGracePeriodSeconds", `60`, ""},
	}
	for signal, wire := range map[string]string{"memory.available": "memoryAvailable", "nodefs.available": "nodefsAvailable", "nodefs.inodesFree": "nodefsInodesFree",
		"imagefs.available": "imagefsAvailable", "imagefs.inodesFree": "imagefsInodesFree", "pid.available": "pidAvailable"} {
		threshold := map[bool]string{true: "500Mi", false: "20%"}[signal == "memory.available"]
		fields = append(fields,
			field{"evictionSoft." + signal, threshold, "evictionSoft." + wire, `"` + threshold + `"`, "kubelet.evictionSoftGracePeriod." + signal + "=1m"},
			field{"evictionSoftGracePeriod." + signal, "90s", "evictionSoftGracePeriod." + wire, `"90s"`, ""},
			field{"evictionMinimumReclaim." + signal, "5%", "evictionMinimumReclaim." + wire, `"5%"`, ""})
	}
	return fields
}

func TestEveryKubeletFieldIsSentReadBackAndUnsetAlone(t *testing.T) {
	skipIfShort(t)
	for _, provider := range []struct {
		pool, request, stored string
		fields                []field
	}{
		{ackPlain, "kubelet_config", "node_config.kubelet_configuration", ackFields},
		{gkeSpot, "kubeletConfig", "config.kubeletConfig", gkeFields()},
	} {
		for _, schema := range app.BuiltIn.Schemas() {
			for _, row := range schema.Settings {
				name, isKubelet := strings.CutPrefix(row.Key, settings.KubeletPrefix)
				covered := !isKubelet || row.Access != settings.Editable || !strings.HasPrefix(provider.pool, schema.Provider+"/")
				for _, f := range provider.fields {
					covered = covered || strings.HasPrefix(name+".", f.key+".")
				}
				if !covered {
					t.Errorf("%s of %s has no case", row.Key, schema.Title)
				}
			}
		}
		for _, f := range provider.fields {
			t.Run(provider.request+" "+f.key, func(t *testing.T) {
				c := newCloud(t)
				if f.with != "" {
					c.set(provider.pool, f.with).exits(0)
				}
				before, key, path := c.settings(provider.pool), "kubelet."+f.key, f.wirePath
				if path == "" {
					path = f.key
				}
				c.ResetLog()
				c.set(provider.pool, key+"="+f.value).exits(0, ": done")
				equalJSON(t, "sent", gjson.Get(c.onlyWrite().Body, provider.request+"."+path).Raw, f.wire)
				equalJSON(t, "stored", gjson.Get(c.Raw(provider.pool), provider.stored+"."+path).Raw, f.wire)

				ours := func(other, _ string) bool { return strings.HasPrefix(other+".", key+".") }
				after, others := c.settings(provider.pool), maps.Clone(before)
				if maps.Equal(after, before) {
					t.Errorf("get does not show %s", key)
				}
				maps.DeleteFunc(after, ours)
				maps.DeleteFunc(others, ours)
				equal(t, "other settings", after, others)

				c.ResetLog()
				c.set(provider.pool, "--unset "+key).exits(0, ": done")
				if sent := gjson.Get(c.onlyWrite().Body, provider.request+"."+path); sent.Exists() {
					t.Errorf("unsetting sent %s", sent.Raw)
				}
				restored := c.settings(provider.pool)
				if before[key] != "" { // one that the server fills in
					maps.DeleteFunc(restored, ours)
					before = others
				}
				equal(t, "settings after unsetting", restored, before)
			})
		}
	}
}

func TestCPULimitsAreNeverTurnedOffByTheWayAndStayOffOnPurpose(t *testing.T) {
	c := newCloud(t)
	quota := func(edits string) string {
		c.ResetLog()
		c.set(gkeWeb, edits).exits(0)
		return gjson.Get(c.onlyWrite().Body, "kubeletConfig.cpuCfsQuota").Raw
	}
	equal(t, "an unrelated edit", quota("kubelet.podPidsLimit=4096"), "")
	equal(t, "turning them off", quota("kubelet.cpu_cfs_quota=false"), "false")
	equal(t, "the next edit", quota("kubelet.podPidsLimit=8192"), "false")
}

func TestUnsettingOneEvictionSignalDropsNone(t *testing.T) {
	c := newCloud(t)
	hard := func() string { return gjson.Get(c.Raw(ackPlain), "node_config.kubelet_configuration.evictionHard").Raw }
	c.set(ackPlain, "kubelet.evictionHard.memory.available=1Gi kubelet.evictionHard.nodefs.available=12%").exits(0)
	c.set(ackPlain, "--unset kubelet.evictionHard.memory.available").exits(0)
	equalJSON(t, "with another still chosen", hard(), `{"memory.available":"300Mi","nodefs.available":"12%","nodefs.inodesFree":"5%","imagefs.available":"15%"}`)
	c.set(ackPlain, "--unset kubelet.evictionHard.nodefs.available").exits(0)
	equal(t, "with only defaults left", hard(), "")
}

func TestAFaultThatThePoolHasBlocksNoOtherEdit(t *testing.T) {
	c := newCloud(t)
	c.Mutate(ackBatch, func(raw string) string {
		raw, _ = sjson.SetRaw(raw, "node_config.kubelet_configuration.allowedUnsafeSysctls", `["vm.max_map_count"]`)
		return raw
	})
	c.set(ackBatch, "size=13").exits(0).omits("vm.max_map_count")
	c.set(ackBatch, "kubelet.podPidsLimit=20000").exits(0, "already so before this edit")
	c.set(ackBatch, "kubelet.allowedUnsafeSysctls=vm.max_map_count,net.*").exits(2, "vm.max_map_count")
}

func TestDryRunShowsAllocatableBeforeAndAfter(t *testing.T) {
	c := newCloud(t)
	c.run("set", ackBatch, "kubelet.kubeReserved.memory=2Gi", "--dry-run").
		exits(0, "1Gi → 2Gi", "Allocatable memory per node  ~27.5Gi → ~26.5Gi", "-1Gi", "-12Gi", "newer default reservations", "dry run")
	c.run("set", vmwareLine, "machine.cpus=16", "--dry-run").exits(0, "Allocatable CPU per node  ~7.84 → ~15.76")
	c.run("get", awsFixed, "--no-kubernetes").exits(0, "allocatable.memory", "unknown")
	c.nothingSent()
}

func TestCheck(t *testing.T) {
	isolate(t)
	capacity := []string{"--capacity", "cpu=4,memory=8Gi,ephemeral-storage=100Gi"}
	for _, test := range []struct {
		config, verdict string
		flags           []string
	}{
		{"apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\nmaxPods: 64\n", "ok", nil},
		{"\uFEFFmaxPods: 64\r\nstaticPodPath: /etc/manifests\r\n", "ok", nil},
		{`{"maxPods":"64"}`, "refused", nil},
		{"evictionHard: {memory.available: 500Mi}", "risky", nil},
		{"kubeReserved: {memory: 8093Mi}", "refused", capacity},
		{"cpuCFSQuotaPeriod: 50ms", "refused", nil},
		{"cpuCFSQuotaPeriod: 50ms", "ok", []string{"--kubelet-version", "1.36"}},
		{"kubeAPIQPS: 100", "ok", nil},
		{"kubeAPIQPS: 100", "refused", []string{"--provider", "ack"}},
	} {
		result := run(t, append([]string{"check", writeFile(t, test.config), "-o", "json"}, test.flags...)...)
		result.exits(map[bool]int{true: 0, false: 4}[test.verdict == "ok"])
		equal(t, test.config, result.json().Get("verdict").Str, test.verdict)
	}
	allocatable := start(t, "kubeReserved: {cpu: 500m, memory: 1Gi}", append([]string{"check", "-", "-o", "json"}, capacity...)...).wait().exits(0).json().Get("allocatable")
	equal(t, "allocatable", []int64{allocatable.Get("cpuMillis").Int(), allocatable.Get("memoryBytes").Int(), allocatable.Get("storageBytes").Int()},
		[]int64{3500, 7<<30 - 100<<20, 90<<30 - 160})
	run(t, "check", writeFile(t, "maxPods: 64"), "--capacity", "memory=8").exits(2, "add a unit")
	run(t, "check", writeFile(t, "maxPods: 64"), "--capacity", "cpus=8").exits(2, "did you mean cpu?")
	run(t, "check", writeFile(t, "")).exits(2, "input")
}

func TestAnACKKubeletEditIsJudgedOnTheNodesThatExist(t *testing.T) {
	c := newCloud(t)
	c.set(ackPlain, "machine.type=ecs.g7.4xlarge kubelet.kubeReserved.memory=2Gi").exits(0, "step 2, kubelet: applied")
	c.set(ackBatch, "machine.type=ecs.g7.8xlarge").exits(0, "per new node").omits("in the pool")
	c.set(ackBatch, "kubelet.kubeReserved.cpu=9400m").exits(2, "another machine type")
}
