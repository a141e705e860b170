package gkeaws

import (
	"errors"
	"slices"

	"github.com/tidwall/gjson"

	"pooldeck/model"
	"pooldeck/model/settings"
	"pooldeck/providers/google"
	"pooldeck/providers/google/anthos"
)

// callUpdate is the one masked patch that carries every change.
const callUpdate = "update"

const (
	keyDiskIOPS       = "machine.diskIops"
	keyDiskThroughput = "machine.diskThroughput"
	keySpotTypes      = "machine.spotTypes"
	keyTags           = "tags"
	keyMaxSurge       = "upgrade.maxSurge"
	keyMaxUnavailable = "upgrade.maxUnavailable"
	keyGranularity    = "metrics.granularity"
	keyMetrics        = "metrics.names"
	keySubnet         = "network.subnet"
	keyMaxPods        = "kubelet.maxPods"
	keySecurityGroups = "network.securityGroups"
	keyProxy          = "network.proxy"
	keyProfile        = "access.instanceProfile"
	keyKeyPair        = "access.keyPair"
	keyConfigKey      = "access.configKey"
	keyDiskKey        = "access.diskKey"
)

const mostNodes = 10000

var schema = &model.Schema{
	Provider:     "gke-aws",
	Title:        "GKE on AWS",
	Table:        table,
	Kubelet:      kubeletPlatform,
	KubeletNote:  "GKE on AWS has five kubelet settings, fixed when a pool is created",
	Machines:     &model.MachineRules{Architecture: architectureOf, ZonesKey: keySubnet, NeedEveryZone: true},
	EndOfService: "2027-03-17",
	Needs:        "gkemulticloud.googleapis.com with roles/gkemulticloud.viewer",
	Verbs:        []model.Verb{model.Resume, model.Cancel, model.Rollback},
	PoolLabel:    google.PoolLabel,
	VersionSkew:  2,
	ClusterBound: []string{keySecurityGroups, keyProxy, keyProfile, keyKeyPair, keyConfigKey, keyDiskKey},
	VendorCLI:    "gcloud",
	ScopeNumbers: true,
	EarlyRows:    earlyRows,
	Listing:      model.ListingForm{Command: "gcloud container aws node-pools list", Pools: "awsNodePools"},
}

var table = settings.NewTable(settings.Table{
	Bookkeeping: bookkeeping,
	Settings: slices.Concat(
		settings.Rows(settings.GroupSize, callUpdate, settings.Resized, settings.SizingRows(0, mostNodes)...),
		settings.Rows(settings.GroupMachine, callUpdate, settings.Replaced, machineRows...),
		settings.Rows(settings.GroupLabels, callUpdate, settings.Replaced, labelRows...),
		settings.Rows(settings.GroupManagement, callUpdate, settings.NoEffect, managementRows...),
		settings.Rows(settings.GroupNetwork, callUpdate, settings.Replaced, networkRows...),
		settings.KubeletRows("kubeletConfig", settings.Rows(settings.GroupResources, callUpdate, settings.Replaced, kubeletRows...)),
		anthos.Details(),
	),
})

var machineRows = []settings.Setting{
	{
		Key: settings.KeyVersion, Path: "version", Kind: settings.Version, Required: true,
		Check: settings.FullVersion("1.33.3-gke.100"), Help: "Kubernetes version of the nodes.",
	},
	{Key: settings.KeyMachineType, Path: "config.instanceType", Required: true, Help: "EC2 instance type."},
	{
		Key: settings.KeyDiskSize, Path: "config.rootVolume.sizeGib", Kind: settings.Int, Unit: "GiB", Required: true,
		Range: &settings.Range{Min: 1, Max: 65536}, Help: "Root volume size.",
	},
	{
		Key: settings.KeyDiskType, Path: "config.rootVolume.volumeType", Required: true,
		Choices: []string{"GP2", "GP3"}, AnyCase: true, Help: "Root volume type.",
	},
	{
		Key: keyDiskIOPS, Path: "config.rootVolume.iops", Kind: settings.Int, ZeroIsUnset: true, ServerFills: true,
		Help: "Operations a second of a GP3 root volume.",
	},
	{
		Key: keyDiskThroughput, Path: "config.rootVolume.throughput", Kind: settings.Int, Unit: "MiB/s",
		ZeroIsUnset: true, ServerFills: true, Help: "Throughput of a GP3 root volume; 125 when not given.",
	},
	{
		Key: "machine.tenancy", Path: "config.instancePlacement.tenancy", ServerFills: true,
		Choices: []string{"DEFAULT", "DEDICATED", "HOST"}, AnyCase: true, Help: "Whether the instances share their hardware.",
	},
	{Key: "machine.imageType", Path: "config.imageType", Access: settings.CreateOnly, Help: "Node image."},
	{
		Key: keySpotTypes, Path: "config.spotConfig.instanceTypes", Kind: settings.List, Access: settings.CreateOnly,
		Help: "Instance types of a Spot pool.",
	},
}

var labelRows = []settings.Setting{
	settings.LabelsRow("config.labels", settings.Object),
	google.TaintsRow(settings.CreateOnly),
	settings.AnnotationsRow(),
	{Key: keyTags, Path: "config.tags", Shape: settings.Object, Help: "AWS tags on the pool's resources."},
}

var managementRows = []settings.Setting{
	{
		Key: settings.KeyAutoRepair, Path: "management.autoRepair", Kind: settings.Bool, Implied: "false",
		Help: "Whether unhealthy nodes are recreated.",
	},
	{
		Key: keyMaxSurge, Path: "updateSettings.surgeSettings.maxSurge", Kind: settings.Int, Unit: "nodes", Implied: "0",
		Range: &settings.Range{Min: 0, Max: 20}, Help: "Extra nodes during a rollout. Google support must enable surge.",
	},
	{
		Key: keyMaxUnavailable, Path: "updateSettings.surgeSettings.maxUnavailable", Kind: settings.Int, Unit: "nodes", Implied: "0",
		Range: &settings.Range{Min: 0, Max: 20}, Help: "Nodes that may be down during a rollout.",
	},
	{
		Key: keyGranularity, Path: "config.autoscalingMetricsCollection.granularity", Choices: []string{"1Minute"},
		Help: "How often the Auto Scaling group reports to CloudWatch. Unset, it reports nothing.",
	},
	{
		Key: keyMetrics, Path: "config.autoscalingMetricsCollection.metrics", Kind: settings.List,
		Help: "Which of the group's metrics are reported; all when unset.",
	},
}

var networkRows = []settings.Setting{
	{
		Key: keySubnet, Aliases: []settings.Alias{{Key: "subnet"}, {Key: "subnetId"}}, Path: "subnetId",
		Access: settings.CreateOnly, Help: "Subnet of the nodes.",
	},
	{
		Key: keyMaxPods, Aliases: []settings.Alias{{Key: "maxPods"}, {Key: "maxPodsPerNode"}},
		Path: "maxPodsConstraint.maxPodsPerNode", Kind: settings.Int, Codec: google.Int64,
		Access: settings.CreateOnly, Help: "Most pods on a node.",
	},
	{Key: keySecurityGroups, Path: "config.securityGroupIds", Kind: settings.List, Help: "Further security groups of the nodes."},
	{
		Key: keyProxy, Path: "config.proxyConfig", Kind: settings.JSON, Check: checkProxy,
		Help: "Where the nodes find their proxy settings: secretArn and secretVersion.",
	},
	{Key: keyProfile, Path: "config.iamInstanceProfile", Required: true, Help: "IAM instance profile of the nodes."},
	{Key: keyKeyPair, Path: "config.sshConfig.ec2KeyPair", Help: "Name of the EC2 key pair for SSH."},
	{
		Key: keyConfigKey, Path: "config.configEncryption.kmsKeyArn", Required: true,
		Help: "ARN of the KMS key that encrypts node configuration.",
	},
	{Key: keyDiskKey, Path: "config.rootVolume.kmsKeyArn", Help: "ARN of the KMS key that encrypts the root volume."},
}

var kubeletRows = []settings.Setting{
	{
		Key: "cpuManagerPolicy", Choices: []string{"none", "static"}, Default: "none", Access: settings.CreateOnly,
		Help: "static gives Guaranteed pods cores of their own.",
	},
	{
		Key: "cpuCFSQuota", Path: "cpuCfsQuota", Kind: settings.Bool, Default: "true", Access: settings.CreateOnly,
		Help: "Whether CPU limits are enforced.",
	},
	{
		Key: "cpuCFSQuotaPeriod", Path: "cpuCfsQuotaPeriod", Kind: settings.Duration, Default: "100ms", Access: settings.CreateOnly,
		Help: "Period over which CPU limits are measured; 1ms-1s.",
	},
	{
		Key: "podPidsLimit", Kind: settings.Int, Codec: google.Int64, Access: settings.CreateOnly,
		Help: "Most processes and threads in a pod; 1024-4194303.",
	},
	google.ReadOnlyPortRow(settings.CreateOnly),
}

func checkProxy(_, text string) error {
	proxy := gjson.Parse(text)
	if len(proxy.Map()) != 2 || proxy.Get("secretArn").Str == "" || proxy.Get("secretVersion").Str == "" {
		return errors.New(`needs exactly {"secretArn":"ARN","secretVersion":"ID"}; unset it for no proxy`)
	}
	return nil
}

var bookkeeping = settings.Bookkeeping{
	Paths: []string{
		"name", "uid", "etag", "createTime", "updateTime", "state", "reconciling", "errors",
		"autoscaling.minNodeCount", "autoscaling.maxNodeCount",
	},
}
