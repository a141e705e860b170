package gke

import (
	"cmp"

	"github.com/tidwall/gjson"

	"pooldeck/model"
	"pooldeck/providers/google"
	"pooldeck/providers/internal/wire"
)

// readCluster reads a cluster and the pools embedded in it. An empty project is taken from its link.
func readCluster(item gjson.Result, project string) (*model.Cluster, []*model.Pool, error) {
	fields := wire.Fields(item.Map())
	name, err := wire.Name(fields["name"], "name")
	if err != nil {
		return nil, nil, err
	}
	link := fields["selfLink"].Str
	stated := cmp.Or(wire.Text(fields["location"]), wire.Text(fields["zone"]))
	cluster := &model.Cluster{
		ID: name, Name: name, UID: wire.Text(fields["id"]), Version: wire.Text(fields["currentMasterVersion"]),
		Location: cmp.Or(stated, google.Segment(link, "locations", "zones"), model.Unnamed),
		Channel:  wire.Text(fields["releaseChannel"].Get("channel")), Zones: len(fields["locations"].Array()),
		OwnScope: google.Segment(link, "projects"),
	}
	cluster.PrivateNodes = fields["privateClusterConfig"].Get("enablePrivateNodes").Bool()
	if private := fields["networkConfig"].Get("defaultEnablePrivateNodes"); private.Exists() {
		cluster.PrivateNodes = private.Bool()
	}
	if fields["autopilot"].Get("enabled").Bool() {
		cluster.ReadOnly = autopilotReason
	}
	for _, manager := range managers {
		if cluster.ManagedBy == "" && fields["resourceLabels"].Get(manager.label).String() == "true" {
			cluster.ManagedBy = manager.tool
		}
	}
	items, err := wire.Items(fields["nodePools"], "nodePools")
	if err != nil {
		return nil, nil, err
	}
	project = cmp.Or(project, google.Segment(link, "projects"), model.Unnamed)
	pools := make([]*model.Pool, len(items))
	for i, item := range items {
		pools[i], err = readPool(item, project, cluster)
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
