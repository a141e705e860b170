package google

import (
	"math"

	"github.com/tidwall/gjson"

	"pooldeck/internal/sandbox/cloud"
)

var taintEffects = map[string]string{"NO_SCHEDULE": "NoSchedule", "PREFER_NO_SCHEDULE": "PreferNoSchedule", "NO_EXECUTE": "NoExecute"}

// NodeOf is what every node of a Google pool has in common.
func NodeOf(pool *cloud.Pool, version string, machine cloud.Machine) cloud.Node {
	const evictionMiB = 100
	machine.ReservedMillis = cloud.Reserve(machine.CPUs*1000,
		cloud.Tier{Units: 1000, BasisPoints: 600}, cloud.Tier{Units: 1000, BasisPoints: 100},
		cloud.Tier{Units: 2000, BasisPoints: 50}, cloud.Tier{Units: math.MaxInt32, BasisPoints: 25})
	machine.ReservedMiB = evictionMiB + cloud.Reserve(machine.MemoryMiB,
		cloud.Tier{Units: 4000, BasisPoints: 2500}, cloud.Tier{Units: 4000, BasisPoints: 2000}, cloud.Tier{Units: 8000, BasisPoints: 1000},
		cloud.Tier{Units: 112000, BasisPoints: 600}, cloud.Tier{Units: math.MaxInt32, BasisPoints: 200})
	node := cloud.Node{
		Pool: pool, Version: "v" + version, Machine: machine,
		Labels: map[string]string{"cloud.google.com/gke-nodepool": pool.Name},
	}
	pool.Get("config.labels").ForEach(func(key, value gjson.Result) bool {
		node.Labels[key.Str] = value.Str
		return true
	})
	for _, taint := range pool.Get("config.taints").Array() {
		node.Taints = append(node.Taints, cloud.NodeTaint{
			Key: taint.Get("key").Str, Value: taint.Get("value").Str, Effect: taintEffects[taint.Get("effect").Str],
		})
	}
	return node
}
