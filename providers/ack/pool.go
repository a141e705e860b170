package ack

import (
	"cmp"
	"strconv"
	"strings"
	"unique"

	"github.com/tidwall/gjson"

	"pooldeck/model"
	"pooldeck/model/rawjson"
	"pooldeck/model/settings"
	"pooldeck/providers"
	"pooldeck/providers/internal/wire"
)

// states maps the words that are known. The set is open.
var states = map[string]model.State{
	"active":         model.Running,
	"initial":        model.Provisioning,
	"deleting":       model.Stopping,
	"failed":         model.Error,
	"delete_failed":  model.Error,
	"scaling":        model.Reconciling,
	"updating":       model.Reconciling,
	"removing":       model.Reconciling,
	"removing_nodes": model.Reconciling,
}

func readCluster(item gjson.Result) (*model.Cluster, error) {
	fields := wire.Fields(item.Map())
	id, err := wire.Name(fields["cluster_id"], "cluster_id")
	if err != nil {
		return nil, err
	}
	region, err := wire.Name(fields["region_id"], "region_id")
	if err != nil {
		return nil, err
	}
	cluster := &model.Cluster{
		Location: region,
		ID:       id,
		UID:      id,
		Name:     cmp.Or(wire.Text(fields["name"]), id),
		Version:  wire.Text(fields["current_version"]),
		Subnets:  clusterVSwitches(fields),
	}
	readNetwork(cluster, fields)
	// The only trace that Terraform leaves is the name it gives a cluster that has none.
	if strings.HasPrefix(cluster.Name, "Terraform-Creation") {
		cluster.ManagedBy = "Terraform"
	}
	return cluster, nil
}

// clusterVSwitches reads the list, or the text with commas that older replies have instead.
func clusterVSwitches(fields wire.Fields) string {
	listed := strings.Join(settings.SplitList(fields["vswitch_ids"].Raw), " ")
	return strings.Clone(cmp.Or(listed, strings.ReplaceAll(fields["vswitch_id"].Str, ",", " ")))
}

func readPool(item gjson.Result, profile string, cluster *model.Cluster) (*model.Pool, error) {
	return decodePool(rawjson.Parse(item.Raw), profile, cluster)
}

func decodePool(item rawjson.Node, profile string, cluster *model.Cluster) (*model.Pool, error) {
	raw := wire.Compact(item)
	info := item.Member("nodepool_info")
	id := strings.Clone(info.Member("nodepool_id").Text())
	name := cmp.Or(strings.Clone(info.Member("name").Text()), id)
	if name == "" || id == "" && profile != model.Unnamed {
		return nil, providers.Errorf(providers.Malformed, "a pool has no ID")
	}
	pool := &model.Pool{
		Address: model.Address{
			Provider: schema.Provider, Scope: profile, Location: cluster.Location, Cluster: cluster.Name, Name: name,
		},
		Key:      model.Key("ack:" + cluster.ID + "/" + id),
		Place:    model.Place{Location: cluster.Location, Cluster: cluster.ID, Pool: id},
		Parent:   cluster,
		Schema:   schema,
		Raw:      schema.Pack(raw),
		Settings: readSettings(item),
	}
	readStatus(pool, item.Member("status").Result())
	pool.Machine = describeMachine(pool.Settings, cluster)
	return pool, nil
}

func countOf(value gjson.Result) settings.Count { return settings.ParseCount(value.String()) }

func readStatus(pool *model.Pool, status gjson.Result) {
	pool.ProviderState = wire.Text(status.Get("state"))
	pool.State = cmp.Or(states[pool.ProviderState], model.Unknown)
	pool.Reconciling = pool.State == model.Reconciling

	// healthy_nodes can count nodes that never joined.
	pool.Nodes = countOf(status.Get("healthy_nodes"))
	if serving := countOf(status.Get("serving_nodes")); serving.Known && pool.Nodes.Known {
		pool.Nodes.N = min(pool.Nodes.N, serving.N)
	}
	// ACK's console calls offline nodes failed. While a pool is changing, a node may be offline for its turn.
	pool.Failed = countOf(status.Get("failed_nodes"))
	if offline := countOf(status.Get("offline_nodes")); offline.N > 0 && !pool.Changing() {
		pool.Failed = settings.Counted(pool.Failed.N + offline.N)
	}
	if pool.State != model.Running || pool.Failed.N > 0 {
		for _, condition := range status.Get("conditions").Array() {
			pool.AddMessage(cmp.Or(condition.Get("message").Str, condition.Get("reason").Str))
		}
	}
}

func readSettings(item rawjson.Node) settings.Values {
	values := schema.ReadNode(item).Add(computed(item))
	values = withInheritedKubelet(values, item.Member("node_components").Result())
	management := item.Member("management").Result()
	hasOnlyOlderSwitch := !management.Get("auto_upgrade").Exists() && management.Get("upgrade_config.auto_upgrade").Bool()
	if hasOnlyOlderSwitch {
		values = values.With(keyAutoUpgrade, settings.Is("true"))
	}
	return values
}

func computed(item rawjson.Node) settings.Values {
	var entries settings.Values
	add := func(key, text string) { entries = append(entries, &settings.Entry{Key: key, Text: text}) }

	scaling := item.Member("auto_scaling").Result()
	autoscaled := scaling.Get("enable").Bool()
	add(settings.KeyAutoscaling, strconv.FormatBool(autoscaled))
	if autoscaled {
		add(settings.KeyMin, strconv.FormatInt(scaling.Get("min_instances").Int(), 10))
		add(settings.KeyMax, strconv.FormatInt(scaling.Get("max_instances").Int(), 10))
	}
	// A pool without a desired size aims for nothing but the nodes that it has.
	size := countOf(item.Member("scaling_group").Member("desired_size").Result())
	if autoscaled || !size.Known {
		size = countOf(item.Member("status").Result().Get("total_nodes"))
	}
	if size.Known {
		add(settings.KeySize, size.String())
	}
	if version := item.Member("node_components").Result().Get(`#(name=="kubelet").version`).Str; version != "" {
		add(settings.KeyVersion, unique.Make(version).Value())
	}
	return entries
}
