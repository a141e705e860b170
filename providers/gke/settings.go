package gke

import (
	"slices"

	"pooldeck/model"
	"pooldeck/model/settings"
	"pooldeck/providers/gke/platform"
	"pooldeck/providers/google"
)

var schema = &model.Schema{
	Provider: "gke", Title: "GKE", Kubelet: platform.GKE, ListsNodes: true, ActsOnMachines: true,
	Needs:       "container.googleapis.com with roles/container.viewer, and roles/compute.viewer for node counts",
	Verbs:       []model.Verb{model.Resume, model.Cancel, model.Rollback, model.Complete},
	PoolLabel:   google.PoolLabel,
	VersionSkew: 2, VendorCLI: "gcloud", ScopeNumbers: true, EarlyRows: earlyRows, Table: table,
	Listing: model.ListingForm{Command: "gcloud container node-pools list", Pools: "nodePools", Unreached: "missingZones"},

	Machines:    &model.MachineRules{Architecture: architectureOf, ZonesKey: keyZones, NeedEveryZone: true},
	LazyMinimum: true,
	EvenZones:   func(pool *model.Pool) int { return zoneCount(pool, pool.Settings) },
	Remedy:      remedy,

	ClusterBound: []string{keyStoragePools, keyNodeNetworks, keyPodNetworks, keyDatapath, keyPrivate},
	OwnsSetting: func(pool *model.Pool, key string) bool {
		return isGKEs(&settings.Entry{Key: key, Text: pool.Settings.Get(key).Text}, pool.Settings)
	},
}

var table = settings.NewTable(settings.Table{
	Bookkeeping: bookkeeping,
	Secrets:     []string{"config.metadata.*", headerValues, "customNodeInit.initScript.args"},
	Settings: slices.Concat(
		sizeRows(), machineRows(), linuxRows(), containerdRows(), labelRows(), managementRows(), networkRows(),
		kubeletRows(), detailRows(),
	),
})

const blueGreenInfoPath = "updateInfo.blueGreenInfo"

func detailRows() []settings.Setting {
	return settings.Rows("Details", "", settings.NoEffect, []settings.Setting{
		{Key: "etag", Path: "etag", Access: settings.Detail, Help: "Changes with every write."},
		{
			Key: "podRange", Path: "networkConfig.podIpv4CidrBlock", Access: settings.Detail,
			Help: "Addresses of the pool's pods.",
		},
		{
			Key: "blueGreenPhase", Path: blueGreenInfoPath + ".phase", Access: settings.Detail,
			Help: "Where a blue-green upgrade stands.",
		},
	}...)
}
