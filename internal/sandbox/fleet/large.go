package fleet

import (
	"fmt"
	"slices"
	"time"

	"pooldeck/internal/sandbox/ack"
	"pooldeck/internal/sandbox/anthos"
	"pooldeck/internal/sandbox/cloud"
	"pooldeck/internal/sandbox/gke"
)

const poolsPerCluster = 20

// style is what one provider's generated clusters are drawn from.
type style struct {
	dialect   cloud.Dialect
	tag       string // keeps cluster names apart between providers
	locations []string
	machines  []string
	// versions holds the cluster's, then the one that some pools lag on.
	versions [2]string
	kubelet  string
}

var (
	gkeStyle = style{
		gke.Dialect{}, "gke", []string{"europe-west4", "us-central1", "us-east4", "asia-northeast1", "europe-west2", "asia-south1", "europe-west3"},
		[]string{"e2-standard-4", "n2-standard-8", "n2-standard-16", "n2d-standard-8", "n2-highmem-8", "c3-standard-8"},
		[2]string{gke.Version135, gke.Version135Older}, workerKubelet,
	}
	ackStyle = style{
		ack.Dialect{}, "ack", []string{"cn-hangzhou", "cn-shanghai", "cn-beijing", "ap-southeast-1"},
		[]string{"ecs.g7.xlarge", "ecs.g7.2xlarge", "ecs.c7.2xlarge", "ecs.r7.2xlarge", "ecs.g7.4xlarge"},
		[2]string{ack.Version133, ack.Version132}, batchKubelet,
	}
	awsStyle = style{
		anthos.AWS{}, "aws", []string{"us-west1", "europe-west1"}, []string{"m5.large", "m5.xlarge", "c5.2xlarge"},
		[2]string{anthos.AWSVersion, anthos.AWSVersionOlder}, `{"podPidsLimit":"8192"}`,
	}
	vmwareStyle = style{
		anthos.VMware{}, "dc", []string{"us-east1", "europe-central2"}, []string{"4x16", "8x32", "16x64"},
		[2]string{anthos.VMwareVersion, anthos.VMwareVersionOlder}, "",
	}

	projects = []string{Project, "acme-shop", "acme-search", "acme-payments", "acme-data", "acme-ml", "acme-media", "acme-ads", "acme-games", "acme-internal"}
	teams    = []string{"shop", "search", "payments", "data", "ml", "media", "ads", "games", "maps", "mail", "auth"}
	stages   = []string{"prod", "staging", "dev"}
	roles    = [poolsPerCluster]string{
		"system", "frontend", "backend", "gateway", "cache", "queue", "indexer", "ingest", "etl", "reports",
		"cron", "builds", "monitoring", "logging", "database", "sessions", "images", "training", "serving", "canary",
	}
)

// large is 80% GKE in ten projects, 14% ACK in four regions, and 3% each AWS and VMware.
func large(pools int) []clusterPlan {
	onACK, onEachOther := pools*14/100, pools*3/100
	onGKE := generate(gkeStyle, pools-onACK-2*onEachOther, 0, projects)
	alibaba := generate(ackStyle, onACK, 0, []string{ackScope})
	onGKE[0].standInFor(prodEU())
	alibaba[0].standInFor(prodHZ())
	aws, vmware := generate(awsStyle, onEachOther, 0, projects[:1]), generate(vmwareStyle, onEachOther, 0, projects[:1])
	for i, cluster := range []clusterPlan{onGKE[1], onGKE[2], alibaba[1], aws[0], vmware[0]} {
		cluster.pools[1].activity = upgrading(20*time.Second, time.Duration(150+30*i)*time.Second)
	}
	return slices.Concat(onGKE, alibaba, aws, vmware)
}

// standInFor takes over a demo cluster's name and first pool, so that one address works at every size.
func (c *clusterPlan) standInFor(demo clusterPlan) {
	c.Cluster, c.pools[0] = demo.Cluster, demo.pools[0]
}

// generate fills clusters with so many pools, numbering the clusters from first.
func generate(s style, pools, first int, scopes []string) []clusterPlan {
	var clusters []clusterPlan
	for n := first; pools > 0; n++ {
		location, team, stage := s.locations[n%len(s.locations)], teams[n%len(teams)], stages[n%len(stages)]
		plan := clusterPlan{Cluster: cloud.Cluster{
			Dialect: s.dialect, Scope: scopes[n%len(scopes)], Location: location, Zones: zonesOf(location),
			Name: fmt.Sprintf("%s-%s-%s%03d", team, stage, s.tag, n), Version: s.versions[0], Channel: "REGULAR", Labels: labels{"env": stage},
		}}
		plan.pools = make([]poolPlan, min(pools, poolsPerCluster))
		for i := range plan.pools {
			plan.pools[i] = s.pool(cloud.NewSeed(plan.Name).Child(i), i, labels{"team": team, "env": stage, "role": roles[i]})
		}
		clusters = append(clusters, plan)
		pools -= len(plan.pools)
	}
	return clusters
}

func (s style) pool(seed cloud.Seed, index int, nodeLabels labels) poolPlan {
	oneIn := func(draw, n int) bool { return seed.Child(draw).Below(n) == 0 }
	plan := poolPlan{Template: template{
		Name: roles[index], Machine: s.machines[seed.Below(len(s.machines))], Nodes: 3 * (1 + seed.Child(0).Below(6)), Labels: nodeLabels,
	}}
	if oneIn(1, 2) {
		plan.Min, plan.Max, plan.TotalLimits = 1, plan.Nodes+6, oneIn(2, 2)
	}
	if oneIn(3, 5) {
		plan.Version = s.versions[1]
	}
	if index%4 == 3 {
		plan.Taints, plan.Kubelet = dedicated(plan.Name), s.kubelet
	}
	if oneIn(4, 400) {
		plan.Condition = cloud.Condition{Health: cloud.Degraded, Unready: 1, Cause: "A node has not registered with the control plane."}
	}
	return plan
}
