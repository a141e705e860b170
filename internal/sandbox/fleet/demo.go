package fleet

import (
	"encoding/base64"
	"time"

	"pooldeck/internal/sandbox/ack"
	"pooldeck/internal/sandbox/anthos"
	"pooldeck/internal/sandbox/cloud"
	"pooldeck/internal/sandbox/doc"
	"pooldeck/internal/sandbox/gke"
)

// Secret is part of every password, script and key in the fleet, so that one search finds any leak.
const Secret = "s3cr3t-sandbox"

type (
	template = cloud.Template
	labels   = map[string]string
)

// UserData is the start-up script of prod-hz/batch, as ACK stores it.
var UserData = base64.StdEncoding.EncodeToString([]byte("#!/bin/sh\nexport REGISTRY_TOKEN=" + Secret + "\n/opt/bootstrap/join.sh\n"))

func dedicated(to string) []cloud.Taint { return []cloud.Taint{{Key: "dedicated", Value: to}} }

func upgrading(age, length time.Duration) *activity {
	return &activity{kind: cloud.Upgrade, age: age, length: length}
}

func accelerator(kind string) []doc.Edit {
	return []doc.Edit{
		doc.Set("config.accelerators", `[{"acceleratorCount":"1","acceleratorType":"`+kind+`","gpuDriverInstallationConfig":{"gpuDriverVersion":"DEFAULT"}}]`),
		doc.Set("config.taints", `[{"key":"nvidia.com/gpu","value":"present","effect":"NO_SCHEDULE"}]`),
	}
}

func gkeCluster(name, region, version, channel string) cloud.Cluster {
	return cloud.Cluster{Dialect: gke.Dialect{}, Scope: Project, Location: region, Zones: zonesOf(region), Name: name, Version: version, Channel: channel}
}

func zonal(cluster cloud.Cluster) cloud.Cluster {
	cluster.Zones = cluster.Zones[:1]
	cluster.Location = cluster.Zones[0]
	return cluster
}

func prodEU() clusterPlan {
	cluster := gkeCluster("prod-eu", "europe-west4", gke.Version135, "REGULAR")
	cluster.Labels = labels{"env": "prod", "goog-terraform-provisioned": "true"}
	return clusterPlan{cluster, []poolPlan{
		{Template: template{Name: "web", Machine: "n2-standard-8", Nodes: 6, Version: gke.Version135Older, Labels: labels{"env": "prod", "tier": "web"}},
			past: []episode{upgraded(9 * day), resized(26 * time.Hour)}},
		{Template: template{Name: "default-pool", Machine: "e2-standard-4", Nodes: 9, Min: 1, Max: 10}},
		{Template: template{Name: "workers", Machine: "n2-standard-16", Nodes: 12, Min: 3, Max: 30, TotalLimits: true, Labels: labels{"tier": "workers"}, Kubelet: workerKubelet}},
		{Template: template{Name: "gpu", Machine: "g2-standard-8", Nodes: 3, Labels: labels{"tier": "inference"}}, edits: append(accelerator("nvidia-l4"),
			doc.Set("config.metadata.startup-script", doc.String("#!/bin/sh\nMODEL_TOKEN="+Secret+" /opt/models/warm.sh\n")),
			doc.Set("config.metadata.ssh-keys", doc.String("ops:ssh-ed25519 AAAAC3Nza-"+Secret+" ops")))},
	}}
}

const workerKubelet = `{"podPidsLimit":"8192","containerLogMaxSize":"50Mi"}`

func demoGKE() []clusterPlan {
	autopilot := gkeCluster("apps-auto", "asia-northeast1", gke.Version135, "REGULAR")
	autopilot.Autopilot = true
	return []clusterPlan{
		prodEU(),
		{gkeCluster("staging-eu", "europe-west4", gke.Version136, ""), []poolPlan{
			{Template: template{Name: "web", Machine: "n2-standard-4", Nodes: 3, Labels: labels{"env": "staging", "tier": "web"}}},
			{Template: template{Name: "default-pool", Machine: "e2-standard-4", Nodes: 3, Min: 1, Max: 3, Labels: labels{"debug": "true"}},
				edits: []doc.Edit{doc.Set("upgradeSettings.maxSurge", "3")}},
			{Template: template{Name: "workers", Machine: "n2-standard-8", Nodes: 3, Max: 9, TotalLimits: true, Labels: labels{"tier": "workers"}, Kubelet: workerKubelet}},
		}},
		{gkeCluster("prod-us", "us-central1", gke.Version135, "STABLE"), []poolPlan{
			{Template: template{Name: "web", Machine: "n2-standard-8", Nodes: 9, Labels: labels{"env": "prod", "tier": "web"}}},
			{Template: template{Name: "default-pool", Machine: "e2-standard-4", Nodes: 6, Min: 1, Max: 10}},
			{Template: template{Name: "workers", Machine: "n2-standard-16", Nodes: 15, Min: 3, Max: 30, TotalLimits: true, Labels: labels{"tier": "workers"},
				Kubelet: `{"podPidsLimit":"4096","containerLogMaxSize":"50Mi"}`}},
		}},
		{zonal(gkeCluster("ml-us", "us-central1", gke.Version137, "RAPID")), []poolPlan{
			{Template: template{Name: "spot", Machine: "n2-standard-8", Nodes: 4, Spot: true}},
			{Template: template{Name: "gpu-a100", Machine: "a2-highgpu-1g", Nodes: 4, Max: 8}, edits: accelerator("nvidia-tesla-a100"),
				past: []episode{upgraded(6 * day), resized(30 * time.Hour), failedToGrow(47 * time.Minute)},
				Condition: cloud.Condition{Health: cloud.Broken, Unready: 1,
					Cause: "[GCE_STOCKOUT]: Instance creation failed: the zone us-central1-a does not have enough resources available to fulfill the request."}},
			{Template: template{Name: "notebooks", Machine: "n2-custom-6-24576", Nodes: 6, Min: 1, Max: 6, Taints: dedicated("notebooks")}},
		}},
		{gkeCluster("data-us", "us-east4", gke.Version135, ""), []poolPlan{
			{Template: template{Name: "ingest", Machine: "n2d-standard-8", Nodes: 18, Version: gke.Version134}, activity: upgrading(40*time.Second, 4*time.Minute)},
			{Template: template{Name: "ledger", Machine: "n2-highmem-8", Nodes: 6, Version: gke.Version134, Taints: dedicated("ledger")},
				activity: &activity{kind: cloud.Upgrade, age: 14 * time.Minute, length: 4 * time.Minute, stall: true}},
			{Template: template{Name: "api", Machine: "c3-standard-8", Nodes: 6, Version: gke.Version135Older}, edits: []doc.Edit{doc.Set("upgradeSettings",
				`{"strategy":"BLUE_GREEN","blueGreenSettings":{"standardRolloutPolicy":{"batchNodeCount":2,"batchSoakDuration":"10s"},"nodePoolSoakDuration":"120s"}}`)}},
			{Template: template{Name: "etl", Machine: "n2-standard-16", Nodes: 15, Min: 3, Max: 12, TotalLimits: true, Kubelet: `{"cpuCfsQuota":false}`}},
			{Template: template{Name: "archive", Machine: "n1-standard-4", Nodes: 3, Version: gke.Version132, Kubelet: `{"insecureKubeletReadonlyPortEnabled":true}`},
				edits: []doc.Edit{doc.Set("management", "{}")}},
			{Template: template{Name: "reports", Machine: "e2-highmem-4", Nodes: 6}, past: []episode{failedToGrow(5 * time.Hour)},
				Condition: cloud.Condition{Health: cloud.Degraded, Unready: 1, Cause: "1 of 6 nodes has not registered with the control plane."}},
			{Template: template{Name: "streaming", Machine: "n2-standard-8"}, edits: []doc.Edit{doc.Set("initialNodeCount", "4")},
				activity: &activity{kind: cloud.Create, grow: 12, age: 2 * time.Minute, length: 12 * time.Minute}},
			{Template: template{Name: "retired", Machine: "n1-standard-8", Nodes: 6},
				activity: &activity{kind: cloud.Delete, grow: -6, age: time.Minute, length: 11 * time.Minute}},
		}},
		{autopilot, []poolPlan{
			{Template: template{Name: "pool-1", Machine: "e2-standard-2", Nodes: 3, Max: 1000}},
			{Template: template{Name: "pool-2", Machine: "e2-standard-8", Nodes: 2, Max: 1000}},
		}},
		{zonal(gkeCluster("tools", "europe-west2", gke.Version135, "STABLE")), []poolPlan{
			{Template: template{Name: "runners", Machine: "e2-medium", Nodes: 2, Version: gke.Version135Older}, activity: upgrading(5*time.Hour, 9*time.Minute)},
		}},
	}
}

func ackCluster(name, region string) cloud.Cluster {
	return cloud.Cluster{Dialect: ack.Dialect{}, Scope: ackScope, Location: region, Name: name, Version: ack.Version133, Labels: labels{"owner": "platform"}}
}

const batchKubelet = `{"kubeReserved":{"cpu":"200m","memory":"1Gi"},"systemReserved":{"cpu":"200m","memory":"1Gi"},"containerLogMaxFiles":5,"serializeImagePulls":false}`

func prodHZ() clusterPlan {
	return clusterPlan{ackCluster("prod-hz", "cn-hangzhou"), []poolPlan{
		{Template: template{Name: "batch", Machine: "ecs.g7.2xlarge", Nodes: 12, Version: ack.Version132,
			Labels: labels{"team": "data", "workload": "batch"}, Taints: dedicated("batch"), Kubelet: batchKubelet},
			edits: []doc.Edit{
				doc.Set("kubernetes_config.user_data", doc.String(UserData)),
				doc.Set("scaling_group.login_password", doc.String("Pw-"+Secret)), doc.Set("scaling_group.key_pair", `""`),
			}},
		{Template: template{Name: "web", Machine: "ecs.c7.2xlarge,ecs.g7.2xlarge", Nodes: 6, Min: 3, Max: 20, Labels: labels{"env": "prod", "tier": "web"}}},
		{Template: template{Name: "default-nodepool", Machine: "ecs.g7.xlarge", Nodes: 3}},
		{Template: template{Name: "数据处理", Machine: "ecs.r7.2xlarge", Nodes: 4, Labels: labels{"team": "data"}}},
	}}
}

func demoACK() []clusterPlan {
	analytics := ackCluster("analytics-bj", "cn-beijing")
	analytics.Flannel = true
	return []clusterPlan{
		prodHZ(),
		{ackCluster("staging-sh", "cn-shanghai"), []poolPlan{
			{Template: template{Name: "batch", Machine: "ecs.g7.xlarge", Nodes: 2, Labels: labels{"team": "data", "workload": "batch"}, Taints: dedicated("batch"), Kubelet: batchKubelet}},
			{Template: template{Name: "web", Machine: "ecs.c7.xlarge", Nodes: 2, Min: 1, Max: 6, Labels: labels{"env": "staging", "tier": "web"}}},
			{Template: template{Name: "default-nodepool", Machine: "ecs.g7.xlarge", Nodes: 2}},
		}},
		{analytics, []poolPlan{
			{Template: template{Name: "spark", Machine: "ecs.r7.4xlarge", Nodes: 8, Spot: true},
				activity: &activity{kind: cloud.Scale, grow: 16, age: 15 * time.Second, length: 2 * time.Minute}},
			{Template: template{Name: "kafka", Machine: "ecs.g7.4xlarge", Nodes: 5, Kubelet: `{"evictionHard":{"memory.available":"500Mi"}}`},
				past: []episode{{kind: cloud.Upgrade, age: 95 * time.Minute, length: 12 * time.Minute, losesNode: true}}},
			{Template: template{Name: "flink", Machine: "ecs.g7.2xlarge", Nodes: 8,
				Kubelet: `{"kubeReserved":{"cpu":"200m","memory":"500m"},"systemReserved":{"cpu":"200m","memory":"1Gi"}}`}},
			{Template: template{Name: "hive", Machine: "ecs.g6.2xlarge", Nodes: 4, Version: ack.Version130, Kubelet: `{"readOnlyPort":10255,"cpuCFSQuota":false}`}},
			{Template: template{Name: "presto", Machine: "ecs.r7.2xlarge", Nodes: 10}, past: []episode{upgraded(4 * day), failedToGrow(2 * time.Hour)},
				Condition: cloud.Condition{Health: cloud.Degraded, Unready: 2, Cause: "The node failed to join: pulling the pause image timed out."}},
		}},
		{ackCluster("shop-sg", "ap-southeast-1"), []poolPlan{
			{Template: template{Name: "checkout", Machine: "ecs.c7.2xlarge", Nodes: 12, Version: ack.Version132}, activity: upgrading(50*time.Second, 5*time.Minute)},
			{Template: template{Name: "search", Machine: "ecs.g7.xlarge", Nodes: 6,
				Kubelet: `{"kubeReserved":{"cpu":"100m","memory":"384Mi"},"systemReserved":{"cpu":"100m","memory":"384Mi"}}`},
				edits: []doc.Edit{doc.Set("management.auto_repair", "false")}},
			{Template: template{Name: "media", Machine: "ecs.c7.4xlarge", Nodes: 3}, Condition: cloud.Condition{Word: "migrating"}},
			{Template: template{Name: "promo", Machine: "ecs.g8i.2xlarge", Nodes: 2}, past: []episode{failedToGrow(22 * time.Minute)},
				Condition: cloud.Condition{Health: cloud.Broken, Unready: 2, Cause: "InvalidVSwitchId.IpNotEnough: the vSwitch has no private address left."}},
		}},
	}
}

func demoAWS() []clusterPlan {
	cluster := func(name, location string) cloud.Cluster {
		return cloud.Cluster{Dialect: anthos.AWS{}, Scope: Project, Location: location, Name: name, Version: anthos.AWSVersion}
	}
	return []clusterPlan{
		{cluster("aws-west", "us-west1"), []poolPlan{
			{Template: template{Name: "legacy", Machine: "m5.xlarge", Nodes: 3, Min: 1, Max: 5, Version: anthos.AWSVersionOlder, Labels: labels{"team": "billing"},
				Taints: dedicated("billing"), Kubelet: `{"cpuManagerPolicy":"none","cpuCfsQuota":true,"podPidsLimit":"4096"}`}},
			{Template: template{Name: "fixed", Machine: "m5.large", Nodes: 3}},
			{Template: template{Name: "general", Machine: "t3.xlarge", Nodes: 4, Min: 2, Max: 8}},
		}},
		{cluster("aws-ireland", "europe-west1"), []poolPlan{
			{Template: template{Name: "queue", Machine: "c5.2xlarge", Nodes: 4, Min: 2, Max: 10, Version: anthos.AWSVersionOlder}, activity: upgrading(30*time.Second, 3*time.Minute)},
			{Template: template{Name: "render", Machine: "c5.4xlarge", Nodes: 2, Max: 6},
				Condition: cloud.Condition{Health: cloud.Degraded, Cause: "The instance profile aws-ireland-nodes may not decrypt with the configured KMS key."}},
		}},
	}
}

func demoVMware() []clusterPlan {
	cluster := func(name, location string) cloud.Cluster {
		return cloud.Cluster{Dialect: anthos.VMware{}, Scope: Project, Location: location, Name: name, Version: anthos.VMwareVersion}
	}
	return []clusterPlan{
		{cluster("plant-02", "us-east1"), []poolPlan{
			{Template: template{Name: "line", Machine: "8x32", Nodes: 3, Version: anthos.VMwareVersionOlder, Labels: labels{"site": "plant-02"}}},
			{Template: template{Name: "edge", Machine: "4x16", Nodes: 5, Min: 3, Max: 6, Taints: dedicated("edge")}, past: []episode{failedToGrow(9 * time.Hour)},
				Condition: cloud.Condition{Health: cloud.Degraded, Unready: 1, Cause: "A machine failed to power on: the datastore vsan-01 has too little free space."}},
			{Template: template{Name: "burst", Machine: "8x16", Nodes: 4, Min: 3, Max: 10}},
		}},
		{cluster("plant-07", "europe-central2"), []poolPlan{
			{Template: template{Name: "vision", Machine: "16x64", Nodes: 8, Version: anthos.VMwareVersionOlder}, activity: upgrading(20*time.Second, 200*time.Second)},
			{Template: template{Name: "scada", Machine: "4x8", Nodes: 3}},
		}},
	}
}
