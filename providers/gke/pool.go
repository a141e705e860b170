package gke

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"pooldeck/model"
	"pooldeck/model/kubelet"
	"pooldeck/model/rawjson"
	"pooldeck/model/settings"
	"pooldeck/providers"
	"pooldeck/providers/internal/wire"
)

var states = map[string]model.State{
	"PROVISIONING": model.Provisioning, "RUNNING": model.Running, "RECONCILING": model.Reconciling,
	"STOPPING": model.Stopping, "ERROR": model.Error, "RUNNING_WITH_ERROR": model.Degraded, "DEGRADED": model.Degraded,
}

func readPool(item gjson.Result, project string, cluster *model.Cluster) (*model.Pool, error) {
	return decodePool(rawjson.Parse(item.Raw), project, cluster)
}

func decodePool(item rawjson.Node, project string, cluster *model.Cluster) (*model.Pool, error) {
	raw := wire.Compact(item)
	pool := &model.Pool{
		Address: model.Address{
			Provider: schema.Provider, Scope: project, Location: cluster.Location, Cluster: cluster.Name,
		},
		Parent: cluster, Schema: schema, Raw: schema.Pack(raw), ReadOnly: cluster.ReadOnly,
	}
	var autoscaling, config, maskSize rawjson.Node
	for name, value := range item.Children() {
		switch name {
		case "name":
			pool.Name = strings.Clone(value.Text())
		case "status":
			pool.ProviderState = wire.Text(value.Result())
		case "autoscaling":
			autoscaling = value
		case "config":
			config = value
		case "podIpv4CidrSize":
			maskSize = value
		case "instanceGroupUrls":
			pool.Groups = groupNames(value, cluster.Zones)
		case "statusMessage":
			pool.AddMessage(value.Result().Str)
		case "conditions":
			for _, condition := range value.Result().Array() {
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
	pool.Settings = withoutStockImage(schema.ReadNode(item))
	pool.Settings = pool.Settings.Add(limits(autoscaling, zoneCount(pool, pool.Settings)))
	pool.Machine = describeMachine(kubelet.Machine{PodCIDRMask: int(maskSize.Result().Int())}, pool.Settings)
	readReservations(&pool.Machine, config.Member("kubeletConfig").Member("reservedResourcesConfig").Result())
	return pool, nil
}

func groupNames(links rawjson.Node, expected int) []string {
	var names []string
	for _, link := range links.Children() {
		if names == nil {
			names = make([]string, 0, expected)
		}
		text := rawjson.Scan(link.View())
		names = append(names, groupName(text.Text()))
	}
	return names
}

// groupName reduces a manager's link to ZONE/NAME, the only parts that every API spells alike.
func groupName(link string) string {
	_, rest, _ := strings.Cut(link, "/zones/")
	zone, _, _ := strings.Cut(rest, "/")
	return zone + "/" + link[strings.LastIndexByte(link, '/')+1:]
}

func limits(autoscaling rawjson.Node, zones int) settings.Values {
	field := func(name string) gjson.Result { return autoscaling.Member(name).Result() }
	enabled := field("enabled").Bool()
	entries := make(settings.Values, 0, 5)
	entries = append(entries, &settings.Entry{Key: settings.KeyAutoscaling, Text: strconv.FormatBool(enabled)})
	pair := func(lowKey, highKey string, low, high int64) {
		entries = append(entries,
			&settings.Entry{Key: lowKey, Text: strconv.FormatInt(low, 10)},
			&settings.Entry{Key: highKey, Text: strconv.FormatInt(high, 10)})
	}
	if !enabled {
		return entries
	}
	if total := field("totalMaxNodeCount").Int(); total > 0 {
		pair(settings.KeyMin, settings.KeyMax, field("totalMinNodeCount").Int(), total)
		return entries
	}
	low, high := field("minNodeCount").Int(), field("maxNodeCount").Int()
	pair(keyMinPerZone, keyMaxPerZone, low, high)
	if zones > 0 {
		pair(settings.KeyMin, settings.KeyMax, low*int64(zones), high*int64(zones))
	}
	return entries
}

func readReservations(machine *kubelet.Machine, reserved gjson.Result) {
	if !reserved.Exists() {
		return
	}
	// The effective figure is the default only while no override hides it.
	if !reserved.Get("cpuReservedMillicore").Exists() {
		machine.ReservedCPUMillis = reserved.Get("effectiveCpuReservedMillicore").Int()
	}
	if !reserved.Get("memoryReservedMib").Exists() {
		machine.ReservedMemoryBytes = reserved.Get("effectiveMemoryReservedMib").Int() * mebibyte
	}
}
