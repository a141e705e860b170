package ack

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"pooldeck/model"
	"pooldeck/model/settings"
	"pooldeck/providers"
	"pooldeck/providers/internal/wire"
)

// states maps the words that are known. The set is open.
var states = map[string]model.State{
	"active": model.Running, "initial": model.Provisioning, "deleting": model.Stopping, "failed": model.Error, "delete_failed": model.Error,
	"scaling": model.Reconciling, "updating": model.Reconciling, "removing": model.Reconciling, "removing_nodes": model.Reconciling,
}

func readCluster(item gjson.Result) (*model.Cluster, error) {
	fields := wire.Fields(item.Map())
	id, idErr := wire.Name(fields["cluster_id"], "cluster_id")
	region, regionErr := wire.Name(fields["region_id"], "region_id")
	if err := cmp.Or(idErr, regionErr); err != nil {
		return nil, err
	}
	cluster := &model.Cluster{Location: region, ID: id, UID: id, Name: cmp.Or(wire.Text(fields["name"]), id), Version: wire.Text(fields["current_version"])}
	readNetwork(cluster, fields)
	// The only trace that Terraform leaves is the name it gives a cluster that has none.
	if strings.HasPrefix(cluster.Name, "Terraform-Creation") {
		cluster.ManagedBy = "Terraform"
	}
	return cluster, nil
}

func readPool(item gjson.Result, profile string, cluster *model.Cluster) (*model.Pool, error) {
	raw := wire.Compact(item)
	fields := wire.Fields(gjson.Parse(raw).Map())
	info, status := fields["nodepool_info"], fields["status"]
	id := strings.Clone(info.Get("nodepool_id").Str)
	name := cmp.Or(strings.Clone(info.Get("name").Str), id)
	if name == "" || id == "" && profile != model.Unnamed {
		return nil, providers.Errorf(providers.Malformed, "a pool has no ID")
	}
	pool := &model.Pool{
		Address: model.Address{Provider: schema.Provider, Scope: profile, Location: cluster.Location, Cluster: cluster.Name, Name: name},
		Key:     model.Key("ack:" + cluster.ID + "/" + id), Place: model.Place{Location: cluster.Location, Cluster: cluster.ID, Pool: id},
		Parent: cluster, Schema: schema, Raw: schema.Pack(raw), ProviderState: wire.Text(status.Get("state")),
		Nodes: settings.ParseCount(status.Get("healthy_nodes").String()), Failed: settings.ParseCount(status.Get("failed_nodes").String()),
	}
	pool.State = cmp.Or(states[pool.ProviderState], model.Unknown)
	pool.Reconciling = pool.State == model.Reconciling
	// healthy_nodes can count nodes that never joined.
	if serving := settings.ParseCount(status.Get("serving_nodes").String()); serving.Known && pool.Nodes.Known {
		pool.Nodes.N = min(pool.Nodes.N, serving.N)
	}
	if pool.State != model.Running || pool.Failed.N > 0 {
		for _, condition := range status.Get("conditions").Array() {
			pool.AddMessage(cmp.Or(condition.Get("message").Str, condition.Get("reason").Str))
		}
	}
	if fields["auto_mode"].Get("enable").Bool() {
		pool.ReadOnly = "ACK's auto mode manages this pool, so it is read-only"
	}
	pool.Settings = schema.Read(raw).Merge(computed(fields)).Shared()
	if management := fields["management"]; !management.Get("auto_upgrade").Exists() && management.Get("upgrade_config.auto_upgrade").Bool() {
		pool.Settings = pool.Settings.With(keyAutoUpgrade, settings.Is("true"))
	}
	pool.Machine = describeMachine(pool.Settings, cluster)
	return pool, nil
}

func computed(fields wire.Fields) []settings.Entry {
	scaling := fields["auto_scaling"]
	autoscaled := scaling.Get("enable").Bool()
	entries := []settings.Entry{{Key: settings.KeyAutoscaling, Text: strconv.FormatBool(autoscaled)}}
	size := settings.ParseCount(fields["scaling_group"].Get("desired_size").String())
	if autoscaled {
		entries = append(entries, settings.Entry{Key: settings.KeyMin, Text: strconv.FormatInt(scaling.Get("min_instances").Int(), 10)},
			settings.Entry{Key: settings.KeyMax, Text: strconv.FormatInt(scaling.Get("max_instances").Int(), 10)})
	}
	// A pool without a desired size aims for nothing but the nodes that it has.
	if autoscaled || !size.Known {
		size = settings.ParseCount(fields["status"].Get("total_nodes").String())
	}
	if size.Known {
		entries = append(entries, settings.Entry{Key: settings.KeySize, Text: size.String()})
	}
	if version := fields["node_components"].Get(`#(name=="kubelet").version`).Str; version != "" {
		entries = append(entries, settings.Entry{Key: settings.KeyVersion, Text: version})
	}
	return entries
}
