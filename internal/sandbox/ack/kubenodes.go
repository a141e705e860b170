package ack

import (
	"encoding/base64"
	"math"
	"time"

	"github.com/tidwall/gjson"
	"k8s.io/apimachinery/pkg/api/resource"

	"pooldeck/internal/sandbox/cloud"
	"pooldeck/internal/sandbox/doc"
	"pooldeck/internal/sandbox/rest"
)

// Nodes are the instances that DescribeClusterNodes lists, less any that has yet to join.
func (Dialect) Nodes(pool *cloud.Pool) []cloud.Node {
	common := cloud.Node{
		Pool: pool, Version: "v" + pool.Cluster.Version,
		Labels: map[string]string{"alibabacloud.com/nodepool-id": pool.ID, "ack.aliyun.com": pool.Cluster.ID},
	}
	for _, label := range pool.Get("kubernetes_config.labels").Array() {
		common.Labels[label.Get("key").Str] = label.Get("value").Str
	}
	for _, taint := range pool.Get("kubernetes_config.taints").Array() {
		common.Taints = append(common.Taints, cloud.NodeTaint{
			Key: taint.Get("key").Str, Value: taint.Get("value").Str, Effect: taint.Get("effect").Str,
		})
	}
	nodes := make([]cloud.Node, pool.Nodes)
	for i := range nodes {
		row := gjson.Parse(nodeJSON(node{pool, i}))
		nodes[i] = common
		nodes[i].Name = row.Get("node_name").Str
		nodes[i].ProviderID = pool.Cluster.Location + "." + row.Get("instance_id").Str
		nodes[i].Zone = pool.Cluster.Location + "-" + string(rune('h'+pool.Serial("", i)%2))
		nodes[i].Ready = row.Get("node_status").Str == "Ready"
		nodes[i].Machine = machineOf(pool, row.Get("instance_type").Str)
		nodes[i].MemoryPressure = i == 0 && reservesNoMemory(pool)
	}
	return nodes
}

// reservesNoMemory gives the demo an incident with a cause to find and mend.
func reservesNoMemory(pool *cloud.Pool) bool {
	memory, err := resource.ParseQuantity(pool.Get(kubeletPath + ".kubeReserved.memory").Str)
	return err == nil && memory.Value() < 1<<20
}

// machineOf splits ACK's default reservation evenly between the kubelet and the system, unless the pool sets either.
func machineOf(pool *cloud.Pool, instanceType string) cloud.Machine {
	const hostNetworkPods, evictionMiB = 3, 300
	described := gjson.Parse(instanceTypeJSON(instanceType))
	machine := cloud.Machine{
		Type: instanceType, CPUs: int(described.Get("CpuCoreCount").Int()), MemoryMiB: int(described.Get("MemorySize").Float() * 1024),
		Arm: described.Get("CpuArchitecture").Str == "ARM", DiskGiB: int(pool.Get("scaling_group.system_disk_size").Int()),
		MaxPods: int((described.Get("EniQuantity").Int()-1)*described.Get("EniPrivateIpAddressQuantity").Int()) + hostNetworkPods,
		Kubelet: pool.Get(kubeletPath).Raw, ReservedMiB: evictionMiB,
	}
	if pool.Cluster.Flannel {
		machine.MaxPods = 64
	}
	usualMillis := cloud.Reserve(machine.CPUs*1000, cloud.Tier{Units: 1000, BasisPoints: 600}, cloud.Tier{Units: 1000, BasisPoints: 100},
		cloud.Tier{Units: 2000, BasisPoints: 50}, cloud.Tier{Units: math.MaxInt32, BasisPoints: 25})
	usualMiB := min(11*machine.MaxPods+255, machine.MemoryMiB/4)
	for _, part := range []string{"kubeReserved", "systemReserved"} {
		reserved := gjson.Get(machine.Kubelet, part)
		machine.ReservedMillis += usualMillis / 2
		if cpu, err := resource.ParseQuantity(reserved.Get("cpu").Str); err == nil {
			machine.ReservedMillis += int(cpu.MilliValue()) - usualMillis/2
		}
		machine.ReservedMiB += usualMiB / 2
		if memory, err := resource.ParseQuantity(reserved.Get("memory").Str); err == nil {
			machine.ReservedMiB += int(memory.Value()>>20) - usualMiB/2
		}
	}
	return machine
}

// issueKubeconfig gives every cluster the same names, as ACK does. No cluster here has a public endpoint.
func issueKubeconfig(call *rest.Call, cluster *cloud.Cluster) (string, error) {
	life := 3 * 365 * 24 * time.Hour
	if minutes := call.Query.Get("TemporaryDurationMinutes"); minutes != "" {
		asked, err := time.ParseDuration(minutes + "m")
		if err != nil || asked < 15*time.Minute || asked > 72*time.Hour {
			return "", invalid(call, "TemporaryDurationMinutes must be between 15 and 4320")
		}
		life = asked
	}
	server := doc.If(call.Flag("PrivateIpAddress"), doc.String("https://"+cluster.Endpoint()))
	authority := doc.String(base64.StdEncoding.EncodeToString([]byte(cluster.Kubernetes.CA)))
	context := doc.String("kubernetes-admin-" + cluster.ID)
	config := doc.Object("apiVersion", `"v1"`, "kind", `"Config"`, "current-context", context,
		"clusters", doc.List(doc.Object("name", `"kubernetes"`, "cluster", doc.Object("server", server, "certificate-authority-data", authority))),
		"users", doc.List(doc.Object("name", `"kubernetes-admin"`, "user", doc.Object("token", doc.String(cluster.Kubernetes.Token)))),
		"contexts", doc.List(doc.Object("name", context, "context", `{"cluster":"kubernetes","user":"kubernetes-admin"}`)))
	return doc.Object("config", doc.String(config), "expiration", timestamp(call.World.Now.Add(life))), nil
}
