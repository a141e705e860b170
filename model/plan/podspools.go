package plan

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"pooldeck/model"
	"pooldeck/model/kubelet"
	"pooldeck/model/settings"
	"pooldeck/model/workload"
)

// Keys that only some clouds have.
const (
	keyZones        = "zones"
	keySizePerZone  = "sizePerZone"
	keyMaxPerZone   = "autoscaling.maxPerZone"
	keyAccelerators = "machine.accelerators"
	keyArmTaint     = "machine.architectureTaint"
)

// armTaint is put on Arm nodes by the cloud that has keyArmTaint, whether or not the pool's taints list it.
var armTaint = workload.Taint{Key: "kubernetes.io/arch", Value: "arm64", Effect: "NoSchedule"}

// NodePools describes pools to package workload.
func NodePools(pools []*model.Pool) []workload.Pool {
	described := make([]workload.Pool, len(pools))
	for i, pool := range pools {
		described[i] = nodePool(pool)
	}
	return described
}

func nodePool(pool *model.Pool) workload.Pool {
	values, allocation := pool.Settings, pool.Allocation()
	described := workload.Pool{
		ID: pool.Place.Pool, Name: pool.Name, Size: max(pool.Size().N, pool.Nodes.N),
		Autoscaled: pool.Autoscaled() && pool.State != model.Stopping,
		Max:        values.Count(settings.KeyMax).N, MaxPerZone: values.Count(keyMaxPerZone).N,
		Labels: map[string]string{}, Zones: zonesOf(pool), Architecture: string(pool.Architecture()), Windows: pool.Machine.Windows,
		Allocatable: workload.Allocatable{
			CPU: figureOf(allocation.CPU), Memory: figureOf(allocation.Memory),
			Storage: figureOf(allocation.Storage), Pods: figureOf(allocation.Pods),
		},
		// Where accelerators are no setting, they come with the machine type.
		MayHaveDevices: pool.Schema.Row(keyAccelerators) == nil || values.Get(keyAccelerators).Set,
	}
	if types := pool.MachineTypes(); len(types) == 1 {
		described.MachineType = types[0]
	}
	for _, entry := range values.Under(settings.KeyLabels + ".") {
		described.Labels[strings.TrimPrefix(entry.Key, settings.KeyLabels+".")] = entry.Text
	}
	for _, entry := range values.Under(settings.KeyTaints + ".") {
		for _, taint := range settings.SplitTaints(entry.Text) {
			value, effect, _ := strings.Cut(taint, ":")
			key := strings.TrimPrefix(entry.Key, settings.KeyTaints+".")
			described.Taints = append(described.Taints, workload.Taint{Key: key, Value: value, Effect: effect})
		}
	}
	taintsArm := pool.Schema.Row(keyArmTaint) != nil && values.Get(keyArmTaint).Text != "NONE"
	if taintsArm && pool.Architecture() == model.ARM64 && !slices.Contains(described.Taints, armTaint) {
		described.Taints = append(described.Taints, armTaint)
	}
	return described
}

// zonesOf is empty unless the cloud has a setting that lists zones. Elsewhere ZonesKey lists networks.
func zonesOf(pool *model.Pool) []string {
	key := keyZones
	if rules := pool.Schema.Machines; rules != nil && rules.NeedEveryZone {
		key = rules.ZonesKey
	}
	var zones []string
	for _, zone := range gjson.Parse(pool.Settings.Get(key).Text).Array() {
		zones = append(zones, zone.String())
	}
	return zones
}

func figureOf(share kubelet.Share) workload.Figure {
	switch {
	case share.Known && share.Estimated:
		return workload.Figure{Basis: workload.Estimated, Amount: share.Allocatable}
	case share.Known:
		return workload.Figure{Basis: workload.Exact, Amount: share.Allocatable}
	case share.Capacity > 0:
		return workload.Figure{Basis: workload.Capacity, Amount: share.Capacity}
	}
	return workload.Figure{Basis: workload.Unknown}
}
