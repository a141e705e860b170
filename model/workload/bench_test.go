//go:build !race

package workload_test

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"syscall"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"pooldeck/model/workload"
)

// largeCluster has ten pools in three zones and 30 pods a node, three of them from DaemonSets. Its workloads have 20 replicas
// and a budget each. Half have a selector, an anti-affinity or a spread rule, and one in ten is a StatefulSet with zonal disks.
func largeCluster(nodes int, millis int64) (*workload.Cluster, []workload.Pool) {
	const replicas, podsPerNode = 20, 27
	cluster, random := workload.NewCluster(), rand.New(rand.NewPCG(1, 1))
	var pools []workload.Pool
	for i := range 10 {
		pools = append(pools, workload.Pool{ID: fmt.Sprint("p", i), Name: fmt.Sprint("p", i), Size: nodes / 10})
	}
	zoneOf := func(node int) string { return fmt.Sprint("z", node%3) }
	for i := range nodes {
		node := newNode(fmt.Sprint("n", i), pools[i%10].ID, zoneOf(i), millis, 65536)
		node.Labels["tier"] = "web"
		cluster.AddNode(node)
	}
	for i := range nodes * 3 {
		pod := newPod("system", fmt.Sprint("agent", i%3), fmt.Sprint("agent-", i), fmt.Sprint("n", i/3), podSpec(100, 128))
		ownedBy("DaemonSet")(pod)
		cluster.AddPod(pod)
	}
	order := random.Perm(nodes)
	for i := range nodes * podsPerNode {
		number, node := i/replicas, order[i%nodes]
		app, namespace := fmt.Sprint("app", number), fmt.Sprint("team", number%100)
		pod := newPod(namespace, app, fmt.Sprint(app, "-", i), fmt.Sprint("n", node), podSpec(int64(100+number%7*100), int64(256+number%5*256)))
		tolerating(corev1.TaintNodeNotReady, new(int64(300)))(pod)
		switch number % 10 {
		case 0, 1:
			apartFrom(app, corev1.LabelHostname)(pod)
		case 2, 3:
			spreadOver(zoneLabel, 1)(pod)
		case 4:
			selecting("tier", "web")(pod)
		case 5:
			ownedBy("StatefulSet")(pod)
			pod.Labels["statefulset.kubernetes.io/pod-name"] = pod.Name
			claiming(pod.Name)(pod)
			volume, claim := newVolume(namespace, pod.Name, zoneLabel, zoneOf(node))
			cluster.AddVolume(volume)
			cluster.AddClaim(claim)
		}
		cluster.AddPod(pod)
		if i%replicas == 0 {
			budget := newBudget(app, app, replicas-1, replicas, replicas)
			budget.Namespace = namespace
			cluster.AddBudget(budget)
		}
	}
	return cluster, pools
}

// BenchmarkLargeCluster reports the CPU time of one call, the collector's included, and the peak memory of the process,
// the cluster included. For that figure, run one case at a time.
func BenchmarkLargeCluster(b *testing.B) {
	const roomy, full = 16000, 11500
	shrink := func(pools []workload.Pool) workload.Change {
		return workload.Change{Pool: "p0", After: &pools[0], Sizes: []workload.Size{{Nodes: pools[0].Size / 2}}}
	}
	for _, nodes := range []int{500, 5000} {
		measure := func(name string, millis int64, run func(*workload.Cluster, []workload.Pool)) {
			b.Run(fmt.Sprint(name, "/", nodes), func(b *testing.B) {
				cluster, pools := largeCluster(nodes, millis)
				before := usage(b)
				for b.Loop() {
					run(cluster, pools)
				}
				after := usage(b)
				spent := after.Utime.Nano() + after.Stime.Nano() - before.Utime.Nano() - before.Stime.Nano()
				b.ReportMetric(float64(spent)/1e6/float64(b.N), "cpu-ms/op")
				b.ReportMetric(peakMegabytes(after), "peak-MB")
			})
		}
		remove := func(cluster *workload.Cluster, pools []workload.Pool) {
			workload.Predict(cluster, poolLabel, pools, []workload.Change{deletion("p0")})
		}
		measure("delete", roomy, remove)
		measure("no-room", full, remove)
		measure("shrink", roomy, func(cluster *workload.Cluster, pools []workload.Pool) {
			workload.Predict(cluster, poolLabel, pools, []workload.Change{shrink(pools)})
		})
		measure("summarize", roomy, func(cluster *workload.Cluster, pools []workload.Pool) { workload.Summarize(cluster, poolLabel, pools) })
	}
}

func usage(b *testing.B) syscall.Rusage {
	var usage syscall.Rusage
	err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	if err != nil {
		b.Fatal(err)
	}
	return usage
}

func peakMegabytes(usage syscall.Rusage) float64 {
	if runtime.GOOS == "darwin" {
		return float64(usage.Maxrss) / 1e6 // in bytes there
	}
	return float64(usage.Maxrss) * 1024 / 1e6
}

// In a cluster too large for every choice of nodes to be tried, each workload on the pool still gets a verdict.
func TestALargeShrinkLeavesNoWorkloadOut(t *testing.T) {
	cluster, pools := largeCluster(500, 16000)
	want := len(workload.Predict(cluster, poolLabel, pools, []workload.Change{deletion("p0")})[0].Workloads)
	shrink := workload.Change{Pool: "p0", After: &pools[0], Sizes: []workload.Size{{Nodes: 45}}}
	p := workload.Predict(cluster, poolLabel, pools, []workload.Change{shrink})[0]
	if len(p.Budgets) > 0 && p.Budgets[0].Outcome == workload.Blocks {
		t.Errorf("every replacement can start, yet: %+v", p.Budgets[0])
	}
	got := p.Workloads
	if len(got) != want || want == 0 || got[0].Outcome != workload.Moves {
		t.Errorf("got %d workloads, the worst %+v; want %d that move", len(got), got[0], want)
	}
}

// When thousands of pods compete for too little room, those that were lucky in the few trials do not pass as moving.
func TestALargeShortageSparesNoWorkload(t *testing.T) {
	cluster, pools := largeCluster(2000, 11500)
	p := workload.Predict(cluster, poolLabel, pools, []workload.Change{deletion("p0")})[0]
	for _, v := range p.Workloads {
		var number int
		_, _ = fmt.Sscanf(v.Name, "app%d", &number)
		if isLarge := number%7 >= 3; isLarge && v.Outcome == workload.Moves {
			t.Fatalf("%s moves", v.Name)
		}
	}
	if p.Shortfall == "" {
		t.Error("the shortfall is certain")
	}
}
