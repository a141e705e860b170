package gkevmware

import (
	"errors"
	"slices"

	"pooldeck/model"
	"pooldeck/model/kubelet"
	"pooldeck/providers/google"
	"pooldeck/providers/google/standard"
)

// A change of version must travel alone; one masked patch carries everything else.
const (
	callUpdate  = "update"
	callVersion = "version"
)

const (
	keyCPUs   = "machine.cpus"
	keyMemory = "machine.memoryMb"
	mostNodes = 10000
)

var schema = &model.Schema{
	Provider: "gke-vmware", Title: "GKE on VMware", Kubelet: kubelet.GKEOnVMware,
	KubeletNote: "GKE on VMware has no kubelet settings",
	Needs:       "gkeonprem.googleapis.com with roles/gkeonprem.viewer",
	Verbs:       []model.Verb{model.Resume, model.Cancel},
	VersionSkew: 2, VendorCLI: "gcloud", ScopeNumbers: true, EarlyRows: earlyRows, Table: table,
}

var table = model.NewTable(model.Table{
	Bookkeeping: bookkeeping,
	Settings: slices.Concat(
		model.Rows(model.GroupSize, callUpdate, model.NoEffect, sizingRows()...),
		model.Rows(model.GroupMachine, callUpdate, model.Replaced, []model.Setting{
			{Key: model.KeyVersion, Aliases: []model.Alias{{Key: "onPremVersion"}}, Path: "onPremVersion", Kind: model.Version, Check: model.FullVersion("1.33.0-gke.100"), Required: true, Call: callVersion, Help: "Version of the product on the nodes."},
			{Key: keyCPUs, Path: "config.cpus", Kind: model.Int, Codec: google.Int64, Required: true, Range: &model.Range{Min: 4, Max: 1024}, Help: "CPUs of each node."},
			{Key: keyMemory, Path: "config.memoryMb", Kind: model.Int, Codec: google.Int64, Unit: "MiB", Required: true, Range: &model.Range{Min: 8192, Max: 1 << 25}, Check: multipleOfFour, Help: "Memory of each node; a multiple of 4."},
			{Key: model.KeyDiskSize, Path: "config.bootDiskSizeGb", Kind: model.Int, Codec: google.Int64, Unit: "GiB", Required: true, Range: &model.Range{Min: 40, Max: 65536}, Help: "Boot disk size."},
			{Key: "machine.imageType", Path: "config.imageType", Required: true, Choices: []string{"cos", "cos_cgv2", "ubuntu", "ubuntu_cgv2", "ubuntu_containerd", "windows"}, Help: "Operating system of the nodes."},
			{Key: "machine.image", Path: "config.image", Help: "Name of the image in vCenter, for Windows."},
			{Key: "machine.vsphere", Path: "config.vsphereConfig", Kind: model.JSON, Access: model.CreateOnly, Help: "Datastore, tags and host groups."},
		}...),
		model.Rows(model.GroupLabels, callUpdate, model.Replaced, model.LabelsRow("config.labels", model.Object),
			google.TaintsRow(model.Editable), model.AnnotationsRow()),
		model.Rows(model.GroupManagement, callUpdate, model.NoEffect,
			model.Setting{Key: "displayName", Path: "displayName", Help: "Name shown in the console."}),
		model.Rows(model.GroupNetwork, callUpdate, model.Replaced,
			model.Setting{Key: "network.loadBalancer", Aliases: []model.Alias{{Key: "enableLoadBalancer"}}, Path: "config.enableLoadBalancer", Kind: model.Bool, Implied: "false", Help: "Whether MetalLB may run on the nodes."}),
		standard.Details(model.Setting{Key: "deleteTime", Path: "deleteTime", Access: model.Detail, Help: "When the pool was deleted."},
			model.Setting{Key: "conditions", Path: "status.conditions", Codec: &model.Codec{Read: showConditions}, Access: model.Detail, Help: "What the cluster reports of the pool."}),
	),
})

func sizingRows() []model.Setting {
	rows := model.SizingRows(1, mostNodes)
	rows[0].Path, rows[0].Codec, rows[0].Aliases = "config.replicas", google.Int64, []model.Alias{{Key: "replicas"}}
	return rows
}

func multipleOfFour(_, text string) error {
	if model.ParseCount(text).N%4 != 0 {
		return errors.New("must be a multiple of 4")
	}
	return nil
}

var bookkeeping = model.Bookkeeping{
	Paths: []string{
		"name", "uid", "etag", "createTime", "updateTime", "deleteTime", "state", "reconciling",
		"status", "validationCheck", "nodePoolAutoscaling.minReplicas", "nodePoolAutoscaling.maxReplicas",
	},
	Identities: []string{"displayName"},
}
