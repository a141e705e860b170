package gke

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"pooldeck/model"
	"pooldeck/model/kubelet"
	"pooldeck/model/settings"
	"pooldeck/providers"
	"pooldeck/providers/internal/wire"
)

var states = map[string]model.State{
	"PROVISIONING": model.Provisioning, "RUNNING": model.Running, "RECONCILING": model.Reconciling,
	"STOPPING": model.Stopping, "ERROR": model.Error, "RUNNING_WITH_ERROR": model.Degraded, "DEGRADED": model.Degraded,
}

func readPool(item gjson.Result, project string, cluster *model.Cluster) (*model.Pool, error) {
	raw := wire.Compact(item)
	pool := &model.Pool{
		Address: model.Address{
			Provider: schema.Provider, Scope: project, Location: cluster.Location, Cluster: cluster.Name,
		},
		Parent: cluster, Schema: schema, Raw: schema.Pack(raw), ReadOnly: cluster.ReadOnly,
	}
	var autoscaling, config, maskSize gjson.Result
	for key, value := range gjson.Parse(raw).ForEach {
		switch key.Str {
		case "name":
			pool.Name = strings.Clone(value.Str)
		case "status":
			pool.ProviderState = wire.Text(value)
		case "autoscaling":
			autoscaling = value
		case "config":
			config = value
		case "podIpv4CidrSize":
			maskSize = value
		case "instanceGroupUrls":
			for _, link := range value.ForEach {
				pool.Groups = append(pool.Groups, groupName(link.Str))
			}
		case "statusMessage":
			pool.AddMessage(value.Str)
		case "conditions":
			for _, condition := range value.Array() {
				code := cmp.Or(condition.Get("canonicalCode").Str, condition.Get("code").Str)
				pool.AddMessage(cmp.Or(condition.Get("message").Str, code))
			}
		}
	}
	if pool.Name == "" {
		return nil, providers.Errorf(providers.Malformed, "a pool has no name")
	}
	pool.Place = model.Place{Location: cluster.Location, Cluster: cluster.ID, Pool: pool.Name}
	pool.Key = model.Key(pool.String() + "@" + cluster.UID)
	pool.State = cmp.Or(states[pool.ProviderState], model.Unknown)
	pool.Reconciling = pool.State == model.Reconciling
	pool.Settings = withoutStockImage(schema.Read(raw))
	pool.Settings = pool.Settings.Merge(limits(autoscaling, zoneCount(pool, pool.Settings))).Shared()
	pool.Machine = describeMachine(kubelet.Machine{PodCIDRMask: int(maskSize.Int())}, pool.Settings)
	readReservations(&pool.Machine, config)
	return pool, nil
}

// groupName reduces a manager's link to ZONE/NAME, the only parts that every API spells alike.
func groupName(link string) string {
	_, rest, _ := strings.Cut(link, "/zones/")
	zone, _, _ := strings.Cut(rest, "/")
	return zone + "/" + link[strings.LastIndexByte(link, '/')+1:]
}

func limits(autoscaling gjson.Result, zones int) []settings.Entry {
	enabled := autoscaling.Get("enabled").Bool()
	entries := []settings.Entry{{Key: settings.KeyAutoscaling, Text: strconv.FormatBool(enabled)}}
	pair := func(lowKey, highKey string, low, high int64) {
		entries = append(entries,
			settings.Entry{Key: lowKey, Text: strconv.FormatInt(low, 10)},
			settings.Entry{Key: highKey, Text: strconv.FormatInt(high, 10)})
	}
	if !enabled {
		return entries
	}
	if total := autoscaling.Get("totalMaxNodeCount").Int(); total > 0 {
		pair(settings.KeyMin, settings.KeyMax, autoscaling.Get("totalMinNodeCount").Int(), total)
		return entries
	}
	low, high := autoscaling.Get("minNodeCount").Int(), autoscaling.Get("maxNodeCount").Int()
	pair(keyMinPerZone, keyMaxPerZone, low, high)
	if zones > 0 {
		pair(settings.KeyMin, settings.KeyMax, low*int64(zones), high*int64(zones))
	}
	return entries
}

func readReservations(machine *kubelet.Machine, config gjson.Result) {
	if !strings.Contains(config.Raw, `"reservedResourcesConfig"`) {
		return
	}
	// The effective figure is the default only while no override hides it.
	reserved := config.Get("kubeletConfig.reservedResourcesConfig")
	if !reserved.Get("cpuReservedMillicore").Exists() {
		machine.ReservedCPUMillis = reserved.Get("effectiveCpuReservedMillicore").Int()
	}
	if !reserved.Get("memoryReservedMib").Exists() {
		machine.ReservedMemoryBytes = reserved.Get("effectiveMemoryReservedMib").Int() * mebibyte
	}
}
