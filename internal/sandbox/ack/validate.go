package ack

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"

	"github.com/tidwall/gjson"

	"pooldeck/internal/sandbox/doc"
	"pooldeck/internal/sandbox/rest"
)

// test judges a value. ACK wants real JSON types: a number in quotes is not a number.
type test func(gjson.Result) bool

func text(v gjson.Result) bool    { return v.Type == gjson.String }
func boolean(v gjson.Result) bool { return v.IsBool() }
func object(v gjson.Result) bool  { return v.IsObject() }

var integer = between(math.MinInt64, math.MaxInt64)

func between(low, high int64) test {
	return func(v gjson.Result) bool {
		return v.Type == gjson.Number && v.Num == math.Trunc(v.Num) && v.Int() >= low && v.Int() <= high
	}
}

func oneOf(choices ...string) test {
	return func(v gjson.Result) bool { return text(v) && slices.Contains(choices, v.Str) }
}

func listOf(item test, shortest, longest int) test {
	return func(v gjson.Result) bool {
		items := v.Array()
		return v.IsArray() && len(items) >= shortest && len(items) <= longest && !slices.ContainsFunc(items, func(i gjson.Result) bool { return !item(i) })
	}
}

func mapOf(entry test) test {
	return func(v gjson.Result) bool { return v.IsObject() && listOf(entry, 0, math.MaxInt)(v.Get("@values")) }
}

func record(fields map[string]test) test {
	return func(v gjson.Result) bool { return v.IsObject() && checkFields(v, fields) == nil }
}

func checkFields(body gjson.Result, fields map[string]test) error {
	for path, valid := range fields {
		if value := body.Get(path); value.Type != gjson.Null && !valid(value) {
			return fmt.Errorf("%s has an invalid value: %s", path, value.Raw)
		}
	}
	return nil
}

var reserved = regexp.MustCompile(`^(aliyun|acs:|https?://)`)

// unreserved is the test for the keys and values of labels and tags.
func unreserved(longest int) test {
	return func(v gjson.Result) bool {
		return text(v) && len([]rune(v.Str)) <= longest && !reserved.MatchString(v.Str)
	}
}

var poolName = regexp.MustCompile(`^[\pL\d][-\pL\d]*$`)

var (
	texts     = listOf(text, 0, math.MaxInt)
	nodeLabel = record(map[string]test{"key": unreserved(64), "value": unreserved(128)})
	tag       = record(map[string]test{"key": unreserved(128), "value": unreserved(128)})
	taint     = record(map[string]test{"key": text, "value": text, "effect": oneOf("", "NoSchedule", "PreferNoSchedule", "NoExecute")})

	poolFields = map[string]test{
		"nodepool_info.name": func(v gjson.Result) bool { return poolName.MatchString(v.Str) && len([]rune(v.Str)) <= 63 },
		"update_nodes":       boolean, "auto_scaling": object, "scaling_group": object, "kubernetes_config": object, "management": object,
		"auto_scaling.enable": boolean, "auto_scaling.min_instances": between(0, 2000), "auto_scaling.max_instances": between(0, 2000),
		desiredSize: between(0, 2000), "scaling_group.system_disk_size": between(20, 2048), "scaling_group.vswitch_ids": listOf(text, 1, 8),
		"scaling_group.instance_types":       listOf(func(v gjson.Result) bool { return instanceTypeJSON(v.Str) != "" }, 0, 10),
		"scaling_group.instance_charge_type": oneOf("PostPaid", "PrePaid"),
		"kubernetes_config.labels":           listOf(nodeLabel, 0, 20), "kubernetes_config.taints": listOf(taint, 0, math.MaxInt),
		"kubernetes_config.unschedulable": boolean, "kubernetes_config.cpu_policy": oneOf("none", "static"),
		"management.enable": boolean, "management.auto_repair": boolean, "management.auto_upgrade": boolean, "management.auto_vul_fix": boolean,
		"management.upgrade_config": record(map[string]test{"surge": integer, "surge_percentage": integer, "max_unavailable": between(1, 1000)}),

		"scaling_group.tags":                       listOf(tag, 0, math.MaxInt),
		"scaling_group.data_disks":                 listOf(object, 0, 10),
		"scaling_group.period":                     between(1, 60),
		"scaling_group.period_unit":                oneOf("Month", "Week"),
		"scaling_group.spot_strategy":              oneOf("NoSpot", "SpotAsPriceGo", "SpotWithPriceLimit"),
		"scaling_group.spot_instance_pools":        between(1, 10),
		"scaling_group.multi_az_policy":            oneOf("PRIORITY", "BALANCE", "COST_OPTIMIZED"),
		"scaling_group.scaling_policy":             oneOf("release", "recycle"),
		"scaling_group.internet_max_bandwidth_out": between(1, 100),
	}
	nodeConfigFields = map[string]test{
		"rolling_policy.max_parallelism": between(1, 10), "node_names": texts, "containerd_config": object,
		"os_config": record(map[string]test{"sysctl": object, "hugepage": object}),
	}
	upgradeFields = map[string]test{
		"kubernetes_version": text, "use_replace": boolean, "node_names": texts, "rolling_policy.max_parallelism": between(1, 10),
		"rolling_policy.batch_interval": between(5, 120), "rolling_policy.pause_policy": oneOf("FirstBatch", "EveryBatch", "NotPause"),
	}
	// Beyond types and the documented limits, ACK takes any kubelet setting, even one that stops every node.
	kubeletFields = map[string]test{
		"allowedUnsafeSysctls": texts, "clusterDNS": texts, "containerLogMaxFiles": integer, "containerLogMaxSize": text,
		"containerLogMaxWorkers": integer, "containerLogMonitorInterval": text, "cpuCFSQuota": boolean, "cpuCFSQuotaPeriod": text,
		"cpuManagerPolicy": oneOf("none", "static"), "eventBurst": between(0, 100), "eventRecordQPS": between(0, 50),
		"evictionHard": mapOf(text), "evictionSoft": mapOf(text), "evictionSoftGracePeriod": mapOf(text), "featureGates": mapOf(boolean),
		"imageGCHighThresholdPercent": integer, "imageGCLowThresholdPercent": integer, "kubeAPIBurst": between(0, 100), "kubeAPIQPS": between(0, 50),
		"kubeReserved": mapOf(text), "systemReserved": mapOf(text), "maxPods": integer, "memoryManagerPolicy": oneOf("None", "none", "Static"),
		"podPidsLimit": integer, "readOnlyPort": integer, "registryBurst": between(0, 100), "registryPullQPS": between(0, 50),
		"reservedMemory":      listOf(record(map[string]test{"numaNode": integer, "limits": mapOf(text)}), 0, math.MaxInt),
		"serializeImagePulls": boolean, "serverTLSBootstrap": boolean,
		"topologyManagerPolicy": oneOf("none", "best-effort", "restricted", "single-numa-node"),
		"tracing":               record(map[string]test{"endpoint": text, "samplingRatePerMillion": between(0, 1_000_000)}),
	}
)

// readKubelet returns the overrides that ACK would keep: it drops emptied lists and maps, and keys that it does not know.
func readKubelet(call *rest.Call, config gjson.Result) (string, error) {
	if !config.IsObject() {
		return "", errors.New("kubelet_config must be an object")
	}
	var members []string
	for key, value := range config.ForEach {
		known := kubeletFields[key.Str] != nil || call.World.NewKeys[key.Str]
		if known && value.Type != gjson.Null && value.Raw != "[]" && value.Raw != "{}" {
			members = append(members, key.Str, value.Raw)
		}
	}
	return doc.Object(members...), checkFields(config, kubeletFields)
}
