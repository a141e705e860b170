package uitest

import (
	"fmt"
	"slices"
	"time"

	"pooldeck/model"
	"pooldeck/model/kubelet"
	"pooldeck/model/settings"
)

// Two made-up clouds. North replaces nodes to change their kubelet, and South restarts it.
var (
	North = newSchema("north", "North", "northctl", settings.Replaced)
	South = newSchema("south", "South", "", settings.KubeletRestart)
)

// Secret is in every pool's JSON, and must never be seen.
const Secret = "s3cr3t-join-token"

const (
	oldVersion = "1.33.4"
	newVersion = "1.34.1"
)

func newSchema(provider, title, cli string, kubeletEffect settings.Effect) *model.Schema {
	var rows []settings.Setting
	add := func(group, call string, effect settings.Effect, added ...settings.Setting) {
		for _, row := range added {
			row.Group, row.Call, row.Effect = group, call, effect
			rows = append(rows, row)
		}
	}
	add(settings.GroupSize, resizeCall, settings.Resized, settings.SizingRows(0, 100)...)
	add(settings.GroupMachine, updateCall, settings.Replaced,
		settings.Setting{Key: settings.KeyVersion, Kind: settings.Version, Help: "Kubernetes version of the nodes."},
		settings.Setting{Key: settings.KeyMachineType, Help: "Machine type of the nodes."})
	add(settings.GroupLabels, updateCall, settings.InPlace,
		settings.LabelsRow("labels", settings.Object), settings.TaintsRow("taints", settings.Editable))
	add(settings.GroupManagement, updateCall, settings.NoEffect,
		settings.Setting{Key: settings.KeyAutoRepair, Kind: settings.Bool, Default: "true", Help: "Replace broken nodes."})
	add(settings.GroupReserved, updateCall, kubeletEffect,
		settings.Setting{Key: "kubelet.kubeReserved.memory", Kind: settings.Quantity, Help: "Memory kept for the kubelet."})
	add(settings.GroupResources, updateCall, kubeletEffect,
		settings.Setting{Key: "kubelet.podPidsLimit", Kind: settings.Int, Help: "Most processes in a pod."})
	return &model.Schema{
		Table:    settings.NewTable(settings.Table{Settings: rows, Secrets: []string{"joinToken"}}),
		Provider: provider, Title: title, VendorCLI: cli, Kubelet: kubelet.Upstream,
		Verbs: []model.Verb{model.Pause, model.Resume}, ListsNodes: true, VersionSkew: 2,
		Machines: &model.MachineRules{Architecture: func(string) model.Architecture { return model.AMD64 }, NeedEveryZone: true},
		Needs:    "permission to list node pools",
	}
}

// Pool is a healthy pool, with further settings given as keys and values.
func Pool(schema *model.Schema, cluster, name string, size int, more ...string) *model.Pool {
	values := settings.NewValues(settings.Values{
		{Key: settings.KeySize, Text: fmt.Sprint(size)},
		{Key: settings.KeyAutoscaling, Text: "false"},
		{Key: settings.KeyVersion, Text: oldVersion},
		{Key: settings.KeyMachineType, Text: "standard-4"},
		{Key: "labels.team", Text: "shop"},
		{Key: "kubelet.kubeReserved.memory", Text: "1Gi"},
	})
	for pair := range slices.Chunk(more, 2) {
		values = values.With(pair[0], settings.Is(pair[1]))
	}
	address := model.Address{Provider: schema.Provider, Scope: "acme", Location: "west-1", Cluster: cluster, Name: name}
	return &model.Pool{
		Address:  address,
		Key:      model.Key(address.String()),
		Place:    model.Place{Location: address.Location, Cluster: cluster, Pool: name},
		Parent:   &model.Cluster{Location: address.Location, ID: cluster, Name: cluster, Version: newVersion},
		Schema:   schema,
		State:    model.Running,
		Nodes:    settings.Counted(size),
		Settings: values,
		Machine:  kubelet.Machine{CPUMillis: 4000, MemoryBytes: 16 << 30, DiskBytes: 100 << 30},
		Raw:      schema.Pack(fmt.Sprintf(`{"name":%q,"size":%d,"labels":{"team":"shop"},"joinToken":%q}`, name, size, Secret)),
	}
}

// Operation is a rollout on a pool that began some minutes ago.
func Operation(id string, pool *model.Pool, status model.Status) model.Operation {
	operation := model.Operation{
		ID: id, Source: pool.Source(), Place: pool.Place, ClusterName: pool.Cluster, PoolName: pool.Name,
		Kind: "upgrade nodes", Status: status, Started: time.Now().Add(-7 * time.Minute), Done: 1, Total: pool.Size().N,
	}
	if !operation.InFlight() {
		operation.Ended = time.Now()
	}
	return operation
}

// Fleet has a pool in each of the usual conditions. The first is healthy.
func Fleet() *model.Fleet {
	changing := Pool(North, "prod", "workers", 4)
	changing.Reconciling = true
	broken := Pool(North, "staging", "gpu", 3)
	broken.State = model.Error
	broken.Nodes = settings.Counted(1)
	broken.Messages = []string{"The quota for GPUs in west-1 is used up."}
	pools := []*model.Pool{
		Pool(North, "prod", "web", 6, "taints.dedicated", "web:NoSchedule"),
		changing,
		broken,
		Pool(South, "data", "batch", 12, "kubelet.kubeReserved.memory", "500m"),
		Pool(South, "data", "数据", 2, settings.KeyAutoscaling, "true", settings.KeyMin, "1", settings.KeyMax, "5"),
	}
	running := Operation("op-17", changing, model.InProgress)
	failed := Operation("op-12", broken, model.Failed)
	failed.FailedNodes = 1
	failed.Message = "A node did not start."
	signIn := model.SignIn{Identity: "ops@example.com", Origin: "the environment"}
	return &model.Fleet{
		Pools: pools,
		Sources: []model.SourceStatus{
			{ID: pools[0].Source(), SignIn: signIn, Pools: 3, Loaded: time.Now()},
			{ID: pools[3].Source(), SignIn: signIn, Pools: 2, Loaded: time.Now()},
		},
		Operations: []model.Operation{running, failed},
		Active:     map[model.Key]model.Operation{changing.Key: running},
	}
}

// FailingFleet is Fleet once South has stopped answering.
func FailingFleet() *model.Fleet {
	fleet := Fleet()
	since := time.Now().Add(-3 * time.Minute)
	south := &fleet.Sources[1]
	south.Problem = "the token has expired; sign in again"
	south.Loaded, south.Since = since, since
	south.RetryAt = time.Now().Add(time.Minute)
	south.Stale = south.Pools
	fleet.Stale = map[model.Key]model.Staleness{}
	for _, pool := range fleet.Pools {
		if pool.Schema == South {
			fleet.Stale[pool.Key] = model.Staleness{Read: since, Cause: south.Problem}
		}
	}
	return fleet
}
