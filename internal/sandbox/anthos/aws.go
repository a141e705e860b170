package anthos

import (
	"cmp"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"pooldeck/internal/sandbox/cloud"
	"pooldeck/internal/sandbox/doc"
	g "pooldeck/internal/sandbox/google"
	"pooldeck/internal/sandbox/rest"
)

// AWS writes the JSON of GKE on AWS.
type AWS struct{}

// The versions on offer.
const (
	AWSVersion      = "1.34.1-gke.4700"
	AWSVersionOlder = "1.33.4-gke.900"
	awsVersionEnded = "1.31.6-gke.200"
	awsNodeQuota    = 50
)

var awsVersions = []string{"1.35.1-gke.300", AWSVersion, AWSVersionOlder, "1.32.8-gke.600"}

var awsAPI = &api{
	flavour: AWS{}, prefix: "aws", protoPackage: "google.cloud.gkemulticloud.v1", poolType: "AwsNodePool", versionPath: "version",
	operationParams: []string{"filter"},
	shape: g.Message{
		"name": g.String, "uid": g.String, "etag": g.String, "state": g.String, "reconciling": g.Bool, "createTime": g.String, "updateTime": g.String,
		"errors": g.ListOf(g.Opaque), "version": g.String, "subnetId": g.String, "annotations": g.TextMap,
		"autoscaling": g.Message{"minNodeCount": g.Int32, "maxNodeCount": g.Int32}, "maxPodsConstraint": g.Message{"maxPodsPerNode": g.Int64},
		"management":     g.Message{"autoRepair": g.Bool},
		"updateSettings": g.Message{"surgeSettings": g.Message{"maxSurge": g.Int32, "maxUnavailable": g.Int32}},
		"kubeletConfig": g.Message{
			"insecureKubeletReadonlyPortEnabled": g.Bool, "cpuManagerPolicy": g.Optional(g.String), "cpuCfsQuota": g.Optional(g.Bool),
			"cpuCfsQuotaPeriod": g.Optional(g.String), "podPidsLimit": g.Optional(g.Int64),
		},
		"config": g.Message{
			"instanceType": g.String, "imageType": g.String, "iamInstanceProfile": g.String, "securityGroupIds": g.Texts,
			"taints": g.TaintList, "labels": g.TextMap, "tags": g.TextMap,
			"rootVolume": g.Message{
				"sizeGib": g.Int32, "volumeType": g.Enum{"VOLUME_TYPE_UNSPECIFIED", "GP2", "GP3"}, "iops": g.Int32, "throughput": g.Int32, "kmsKeyArn": g.String,
			},
			"sshConfig": g.Message{"ec2KeyPair": g.String}, "proxyConfig": g.Message{"secretArn": g.String, "secretVersion": g.String},
			"configEncryption": g.Message{"kmsKeyArn": g.String}, "spotConfig": g.Message{"instanceTypes": g.Texts},
			"instancePlacement":            g.Message{"tenancy": g.Enum{"TENANCY_UNSPECIFIED", "DEFAULT", "DEDICATED", "HOST"}},
			"autoscalingMetricsCollection": g.Message{"granularity": g.String, "metrics": g.Texts},
		},
	},
	mutable: mutablePaths(map[cloud.Kind][]string{
		cloud.Upgrade: {"version"},
		cloud.Configure: {
			"annotations", "autoscaling.minNodeCount", "autoscaling.maxNodeCount", "management", "management.autoRepair", "updateSettings",
			"updateSettings.surgeSettings", "updateSettings.surgeSettings.maxSurge", "updateSettings.surgeSettings.maxUnavailable",
			"config.autoscalingMetricsCollection", "config.autoscalingMetricsCollection.granularity", "config.autoscalingMetricsCollection.metrics",
		},
		cloud.Replace: {
			"config.labels", "config.tags", "config.instanceType", "config.iamInstanceProfile", "config.securityGroupIds", "config.sshConfig",
			"config.sshConfig.ec2KeyPair", "config.instancePlacement.tenancy", "config.configEncryption.kmsKeyArn", "config.rootVolume.iops",
			"config.rootVolume.throughput", "config.rootVolume.kmsKeyArn", "config.rootVolume.volumeType", "config.rootVolume.sizeGib",
			"config.proxyConfig", "config.proxyConfig.secretArn", "config.proxyConfig.secretVersion",
		},
	}),
}

func mutablePaths(byKind map[cloud.Kind][]string) map[string]cloud.Kind {
	kinds := map[string]cloud.Kind{}
	for kind, paths := range byKind {
		for _, path := range paths {
			kinds[path] = kind
		}
	}
	return kinds
}

func awsRoutes() []rest.Route {
	return awsAPI.routes(
		rest.Route{Pattern: "GET " + g.Location + "/awsServerConfig", Handle: awsServerConfig},
		rest.Route{Pattern: "POST " + g.Location + "/awsClusters/*/awsNodePools/*:rollback", Handle: awsRollback},
	)
}

// Provider is cloud.AWS.
func (AWS) Provider() cloud.Provider { return cloud.AWS }

// OperationID is the last part of an operation's name.
func (AWS) OperationID(seed cloud.Seed, at time.Time) string { return g.OperationID(seed, at) }

var awsRegions = map[string]string{"us-west1": "us-west-2", "europe-west1": "eu-west-1"}

func kmsKey(c *cloud.Cluster) string {
	return doc.Object("kmsKeyArn", doc.String("arn:aws:kms:"+awsRegions[c.Location]+":111122223333:key/"+c.Seed.UUID()))
}

func subnet(c *cloud.Cluster) string { return doc.String("subnet-0" + c.Seed.Child(1).Hex(16)) }

// DescribeCluster writes the cluster without its state.
func (AWS) DescribeCluster(c *cloud.Cluster) {
	c.ID = c.Seed.UUID()
	c.JSON = doc.Object(
		"name", doc.String(clusterName(c)), "awsRegion", doc.String(awsRegions[c.Location]),
		"networking", doc.Object("vpcId", doc.String("vpc-0"+c.Seed.Hex(16)), "podAddressCidrBlocks", `["10.2.0.0/16"]`, "serviceAddressCidrBlocks", `["10.1.0.0/16"]`),
		"controlPlane", doc.Object("version", doc.String(c.Version), "instanceType", `"m5.large"`, "subnetIds", doc.List(subnet(c)),
			"iamInstanceProfile", doc.String(c.Name+"-control-plane"), "rootVolume", `{"sizeGib":32,"volumeType":"GP3"}`, "mainVolume", `{"sizeGib":8,"volumeType":"GP3"}`,
			"databaseEncryption", kmsKey(c), "configEncryption", kmsKey(c),
			"awsServicesAuthentication", `{"roleArn":"arn:aws:iam::111122223333:role/gke-multicloud-api","roleSessionName":"multicloud-service-agent"}`),
		"authorization", `{"adminUsers":[{"username":"platform@example.com"}]}`, "endpoint", doc.String("gke-"+c.Seed.Hex(12)+".elb.example.com"),
		"uid", doc.String(c.ID), "createTime", `"2024-06-04T15:21:09.412876Z"`, "updateTime", `"2026-04-20T07:03:55.180231Z"`, "etag", doc.String(c.Seed.Hex(32)),
		"workloadIdentityConfig", doc.Object("workloadPool", doc.String(c.Scope+".svc.id.goog")),
		"fleet", doc.Object("project", doc.String("projects/"+c.Project.Number), "membership", doc.String("projects/"+c.Project.Number+"/locations/global/memberships/"+c.Name)),
		"loggingConfig", `{"componentConfig":{"enableComponents":["SYSTEM_COMPONENTS","WORKLOADS"]}}`)
}

// Build returns a seeded pool. One without limits is pinned to its size.
func (AWS) Build(c *cloud.Cluster, t cloud.Template) string {
	if t.Max == 0 {
		t.Min, t.Max = t.Nodes, t.Nodes
	}
	return doc.Object(
		"version", doc.String(cmp.Or(t.Version, c.Version)),
		"config", doc.Object("instanceType", doc.String(t.Machine), "rootVolume", `{"sizeGib":64,"volumeType":"GP3","iops":3000,"throughput":125}`,
			"taints", g.Taints(t.Taints), "labels", doc.NonZero(doc.Map(t.Labels)), "tags", `{"cost-centre":"platform"}`,
			"iamInstanceProfile", doc.String(c.Name+"-nodes"), "imageType", `"ubuntu"`, "sshConfig", `{"ec2KeyPair":"platform-ops"}`,
			"securityGroupIds", doc.Strings("sg-0"+c.Seed.Child(2).Hex(16)), "configEncryption", kmsKey(c), "instancePlacement", `{"tenancy":"DEFAULT"}`,
			"autoscalingMetricsCollection", `{"granularity":"1Minute","metrics":["GroupMinSize","GroupMaxSize"]}`),
		"autoscaling", doc.Object("minNodeCount", doc.NonZero(doc.Int(t.Min)), "maxNodeCount", doc.Int(t.Max)), "subnetId", subnet(c),
		"annotations", `{"example.com/owner":"platform"}`, "maxPodsConstraint", `{"maxPodsPerNode":"110"}`, "management", `{"autoRepair":true}`,
		"kubeletConfig", cmp.Or(t.Kubelet, "{}"), "updateSettings", `{"surgeSettings":{"maxSurge":1}}`)
}

// Render writes the pool's state. The API has no node counts.
func (AWS) Render(p *cloud.Pool) {
	render(p, "errors", doc.If(p.Cause != "", doc.List(doc.Object("message", doc.String(p.Cause)))))
}

// Adopt renews the etag.
func (f AWS) Adopt(p *cloud.Pool, before string) { adopt(f, p, before) }

// Resize moves both limits of a pinned pool. On another it is the autoscaler's doing, which nothing shows.
func (AWS) Resize(p *cloud.Pool, nodes int) cloud.Work {
	work := cloud.Work{Kind: cloud.Scale, Grow: nodes - p.Nodes, Eager: true}
	if p.Get("autoscaling.minNodeCount").Int() == p.Get("autoscaling.maxNodeCount").Int() {
		count := doc.NonZero(doc.Int(nodes))
		work.Edits = []doc.Edit{doc.Set("autoscaling.minNodeCount", count), doc.Set("autoscaling.maxNodeCount", count)}
	}
	return work
}

// Upgrade moves the pool to the control plane's version.
func (AWS) Upgrade(p *cloud.Pool) cloud.Work {
	return cloud.Work{Kind: cloud.Upgrade, Eager: true, Edits: []doc.Edit{doc.Set("version", doc.String(p.Cluster.Version))}}
}

func (AWS) withDefaults(_ *cloud.Cluster, pool gjson.Result) string {
	return fillIn(pool, doc.Set("config.instanceType", doc.If(!pool.Get("config.spotConfig").Exists(), `"m5.large"`)), doc.Set("config.imageType", `"ubuntu"`),
		doc.Set("config.rootVolume.sizeGib", "32"), doc.Set("config.rootVolume.volumeType", `"GP2"`), doc.Set("management", "{}"))
}

func (AWS) check(cluster *cloud.Cluster, before, after gjson.Result) error {
	low, high := after.Get("autoscaling.minNodeCount").Int(), after.Get("autoscaling.maxNodeCount").Int()
	surge := after.Get("updateSettings.surgeSettings")
	switch {
	case low < 0 || high < max(1, low):
		return g.Invalid("autoscaling.max_node_count must be at least 1 and no less than autoscaling.min_node_count.")
	case high > awsNodeQuota:
		return g.Invalid("autoscaling.max_node_count must not exceed the quota of %d nodes for a node pool.", awsNodeQuota)
	case surge.Get("maxSurge").Int()+surge.Get("maxUnavailable").Int() > 20:
		return g.Invalid("The sum of max_surge and max_unavailable must not exceed 20.")
	}
	return cmp.Or(
		require(after, "version", "subnetId", "maxPodsConstraint.maxPodsPerNode", "config.iamInstanceProfile", "config.configEncryption.kmsKeyArn"),
		g.CheckTaints(after.Get("config.taints")), awsAPI.checkVersion(cluster, before, after, awsVersions))
}

func (AWS) size(settings gjson.Result, nodes int) int {
	return min(max(nodes, int(settings.Get("autoscaling.minNodeCount").Int())), int(settings.Get("autoscaling.maxNodeCount").Int()))
}

func (AWS) progress(op *cloud.Operation) []string {
	var detail string
	switch {
	case op.Stalled():
		detail = cloud.StallReason
	case op.Over():
	case op.Kind.ReplacesNodes():
		detail = "Replacing the node pool's instances."
	default:
		detail = "Updating the Auto Scaling group."
	}
	return []string{"statusDetail", doc.NonZero(doc.String(detail)), "errorDetail", doc.NonZero(doc.String(op.Failure))}
}

func (AWS) checkCancel(op *cloud.Operation) error {
	if op.Kind == cloud.Create || op.Kind == cloud.Delete {
		return g.Precondition("Only updates can be cancelled, and operation %s is a %s.", op.ID, verb(op))
	}
	return nil
}

func awsRollback(call *rest.Call) (string, error) {
	pool, err := awsAPI.findPool(call)
	if err != nil {
		return "", err
	}
	_, err = g.Message{"name": g.String, "respectPdb": g.Bool}.Read(call)
	if err := cmp.Or(err, g.CheckIdle(pool.Blocker())); err != nil {
		return "", err
	}
	work := cloud.Work{Kind: cloud.Rollback} // after a success it is accepted and changes nothing
	if pool.Last != nil && pool.Last.Abandoned() {
		work = pool.Last.Reversal()
	}
	return awsAPI.begin(call, pool, work), nil
}

func awsServerConfig(call *rest.Call) (string, error) {
	return doc.Object(
		"name", doc.String("projects/"+g.Project(call).Number+"/locations/"+call.Args[1]+"/awsServerConfig"),
		"validVersions", doc.ListOf(append(slices.Clone(awsVersions), awsVersionEnded), func(version string) string {
			ended := version == awsVersionEnded
			return doc.Object("version", doc.String(version), "enabled", doc.If(!ended, "true"), "endOfLife", doc.If(ended, "true"))
		}),
		"supportedAwsRegions", doc.Strings(cmp.Or(awsRegions[call.Args[1]], "us-east-2")),
	), nil
}
