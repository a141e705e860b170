package gkevmware

import (
	"errors"
	"slices"

	"pooldeck/model"
	"pooldeck/model/settings"
	"pooldeck/providers/google"
	"pooldeck/providers/google/anthos"
)

// A change of version must travel alone; one masked patch carries everything else.
const (
	callUpdate  = "update"
	callVersion = "version"
)

const (
	keyCPUs         = "machine.cpus"
	keyMemory       = "machine.memoryMb"
	keyImageType    = "machine.imageType"
	keyImage        = "machine.image"
	keyVSphere      = "machine.vsphere"
	keyDisplayName  = "displayName"
	keyLoadBalancer = "network.loadBalancer"
)

const mostNodes = 10000

var schema = &model.Schema{
	Provider:             "gke-vmware",
	Title:                "GKE on VMware",
	Table:                table,
	Kubelet:              kubeletPlatform,
	KubeletNote:          "GKE on VMware has no kubelet settings",
	LazyMinimum:          true,
	FewestUntaintedNodes: 3,
	Needs:                "gkeonprem.googleapis.com with roles/gkeonprem.viewer",
	Verbs:                []model.Verb{model.Resume, model.Cancel},
	PoolLabel:            google.PoolLabel,
	VersionSkew:          2,
	ClusterBound:         []string{keyVSphere, "machine.image", keyLoadBalancer},
	VendorCLI:            "gcloud",
	ScopeNumbers:         true,
	EarlyRows:            earlyRows,
	Listing: model.ListingForm{
		Command: "gcloud container vmware node-pools list", Pools: "vmwareNodePools", Unreached: "unreachable",
	},
}

var table = settings.NewTable(settings.Table{
	Bookkeeping: bookkeeping,
	Settings: slices.Concat(
		settings.Rows(settings.GroupSize, callUpdate, settings.Resized, sizingRows()...),
		settings.Rows(settings.GroupMachine, callUpdate, settings.Replaced, machineRows...),
		settings.Rows(settings.GroupLabels, callUpdate, settings.Replaced,
			settings.LabelsRow("config.labels", settings.Object), google.TaintsRow(settings.Editable), settings.AnnotationsRow()),
		settings.Rows(settings.GroupManagement, callUpdate, settings.NoEffect,
			settings.Setting{Key: keyDisplayName, Path: "displayName", Help: "Name shown in the console."}),
		settings.Rows(settings.GroupNetwork, callUpdate, settings.Replaced, settings.Setting{
			Key: keyLoadBalancer, Aliases: []settings.Alias{{Key: "enableLoadBalancer"}}, Path: "config.enableLoadBalancer",
			Kind: settings.Bool, Implied: "false", Help: "Whether MetalLB may run on the nodes.",
		}),
		anthos.Details(detailRows...),
	),
})

func sizingRows() []settings.Setting {
	rows := settings.SizingRows(1, mostNodes)
	size := &rows[0]
	size.Path = "config.replicas"
	size.Codec = google.Int64
	size.Aliases = []settings.Alias{{Key: "replicas"}}
	return rows
}

var machineRows = []settings.Setting{
	{
		Key: settings.KeyVersion, Aliases: []settings.Alias{{Key: "onPremVersion"}}, Path: "onPremVersion", Kind: settings.Version,
		Check: settings.FullVersion("1.33.0-gke.100"), Required: true, Call: callVersion, Help: "Version of the product on the nodes.",
	},
	{
		Key: keyCPUs, Path: "config.cpus", Kind: settings.Int, Codec: google.Int64, Required: true,
		Range: &settings.Range{Min: 4, Max: 1024}, Help: "CPUs of each node.",
	},
	{
		Key: keyMemory, Path: "config.memoryMb", Kind: settings.Int, Codec: google.Int64, Unit: "MiB", Required: true,
		Range: &settings.Range{Min: 8192, Max: 1 << 25}, Check: multipleOfFour, Help: "Memory of each node; a multiple of 4.",
	},
	{
		Key: settings.KeyDiskSize, Path: "config.bootDiskSizeGb", Kind: settings.Int, Codec: google.Int64, Unit: "GiB",
		Required: true, Range: &settings.Range{Min: 40, Max: 65536}, Help: "Boot disk size.",
	},
	{
		Key: keyImageType, Path: "config.imageType", Required: true, Help: "Operating system of the nodes.",
		Choices: []string{"cos", "cos_cgv2", "ubuntu", "ubuntu_cgv2", "ubuntu_containerd", "windows"},
	},
	{Key: keyImage, Path: "config.image", Help: "Name of the image in vCenter, for Windows."},
	{Key: keyVSphere, Path: "config.vsphereConfig", Kind: settings.JSON, Help: "Datastore, tags and host groups."},
}

var detailRows = []settings.Setting{
	{Key: "deleteTime", Path: "deleteTime", Access: settings.Detail, Help: "When the pool was deleted."},
	{
		Key: "conditions", Path: "status.conditions", Codec: &settings.Codec{Read: showConditions}, Access: settings.Detail,
		Help: "What the cluster reports of the pool.",
	},
}

func multipleOfFour(_, text string) error {
	if settings.ParseCount(text).N%4 != 0 {
		return errors.New("must be a multiple of 4")
	}
	return nil
}

var bookkeeping = settings.Bookkeeping{
	Paths: []string{
		"name", "uid", "etag", "createTime", "updateTime", "deleteTime", "state", "reconciling",
		"status", "validationCheck", "nodePoolAutoscaling.minReplicas", "nodePoolAutoscaling.maxReplicas",
	},
	Identities: []string{"displayName"},
}
