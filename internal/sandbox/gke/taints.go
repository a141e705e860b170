package gke

import (
	"strings"

	"github.com/tidwall/gjson"

	"pooldeck/internal/sandbox/doc"
)

const sandboxTaintKey = "sandbox.gke.io/runtime"

// withOwnTaints appends the taints that GKE gives a new pool, so a request that declares one ends up with two.
func withOwnTaints(pool string) string {
	config := gjson.Get(pool, "config")
	machine, _ := findMachine(config.Get("machineType").Str)
	for _, taint := range []struct {
		key, value string
		applies    bool
	}{
		{"nvidia.com/gpu", "present", config.Get("accelerators").Exists()},
		{"google.com/tpu", "present", strings.HasPrefix(machine.name, "ct")},
		{"kubernetes.io/arch", "arm64", machine.arm && config.Get("taintConfig.architectureTaintBehavior").Str != "NONE"},
		{"node.kubernetes.io/os", "windows", runsWindows(gjson.Parse(pool))},
		{sandboxTaintKey, "gvisor", config.Get("sandboxConfig.type").Exists()},
	} {
		if !taint.applies {
			continue
		}
		if !gjson.Get(pool, "config.taints").Exists() {
			pool = doc.Apply(pool, doc.Set("config.taints", "[]"))
		}
		added := doc.Object("key", doc.String(taint.key), "value", doc.String(taint.value), "effect", `"NO_SCHEDULE"`)
		pool = doc.Apply(pool, doc.Set("config.taints.-1", added))
	}
	return pool
}
