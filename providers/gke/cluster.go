package gke

import (
	"cmp"

	"github.com/tidwall/gjson"

	"pooldeck/model"
	"pooldeck/model/rawjson"
	"pooldeck/providers/google"
	"pooldeck/providers/internal/wire"
)

// readCluster reads a cluster and the pools embedded in it. An empty project is taken from its link.
func readCluster(item gjson.Result, project string) (*model.Cluster, []*model.Pool, error) {
	return decodeCluster(rawjson.Parse(item.Raw), project)
}

func decodeCluster(item rawjson.Node, project string) (*model.Cluster, []*model.Pool, error) {
	field := func(name string) gjson.Result { return item.Member(name).Result() }
	name, err := wire.Name(field("name"), "name")
	if err != nil {
		return nil, nil, err
	}
	link := field("selfLink").Str
	stated := cmp.Or(wire.Text(field("location")), wire.Text(field("zone")))
	cluster := &model.Cluster{
		ID: name, Name: name, UID: wire.Text(field("id")), Version: wire.Text(field("currentMasterVersion")),
		Location: cmp.Or(stated, google.Segment(link, "locations", "zones"), model.Unnamed),
		Channel:  wire.Text(field("releaseChannel").Get("channel")), Zones: len(field("locations").Array()),
		OwnScope: google.Segment(link, "projects"),
	}
	cluster.PrivateNodes = field("privateClusterConfig").Get("enablePrivateNodes").Bool()
	if private := field("networkConfig").Get("defaultEnablePrivateNodes"); private.Exists() {
		cluster.PrivateNodes = private.Bool()
	}
	if field("autopilot").Get("enabled").Bool() {
		cluster.ReadOnly = autopilotReason
	}
	for _, manager := range managers {
		if cluster.ManagedBy == "" && field("resourceLabels").Get(manager.label).String() == "true" {
			cluster.ManagedBy = manager.tool
		}
	}
	items, err := wire.Nodes(item.Member("nodePools"), "nodePools")
	if err != nil {
		return nil, nil, err
	}
	project = cmp.Or(project, cluster.OwnScope, model.Unnamed)
	pools := make([]*model.Pool, len(items))
	for i, item := range items {
		pools[i], err = decodePool(item, project, cluster)
		if err != nil {
			return nil, nil, err
		}
	}
	return cluster, pools, nil
}

var managers = []struct{ label, tool string }{
	{"goog-pulumi-provisioned", "Pulumi"},
	{"managed-by-cnrm", "Config Connector"},
	{"goog-terraform-provisioned", "Terraform"},
}

const autopilotReason = "Autopilot manages this pool, so it is read-only"
