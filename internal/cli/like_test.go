package cli_test

import "testing"

func TestLikeCopiesAndUnsetsButLeavesSizeAndVersion(t *testing.T) {
	c := newCloud(t)
	c.set(gkeWeb, "kubelet.podPidsLimit=4096 taints.tier=web:NoSchedule").exits(0)
	c.set(gkeStaging, "labels.debug=true taints.tier=web:PreferNoSchedule kubelet.cpuCFSQuota=false").exits(0)
	want := c.settings(gkeStaging)

	c.set(gkeStaging, "--like prod-eu/web --only kubelet.pod --only labels.d").exits(0)
	want["kubelet.podPidsLimit"] = "4096"
	delete(want, "labels.debug")
	equal(t, "with --only", c.settings(gkeStaging), want)

	c.set(gkeStaging, "--like prod-eu/web labels.env=staging").exits(0, "network.tags (particular to each cluster)")
	want["machine.type"] = "n2-standard-8"
	want["taints.tier"] = "web:NoSchedule"
	delete(want, "kubelet.cpuCFSQuota")
	equal(t, "all but a label", c.settings(gkeStaging), want)

	c.ResetLog()
	c.set(gkeStaging, "--like prod-eu/web labels.env=staging").exits(0, "no change")
	c.nothingSent()
}

func TestLikeSaysWhatItCannotCopy(t *testing.T) {
	c := newCloud(t)
	c.set(awsFixed, "--like aws-west/legacy").exits(0, "taints.dedicated", "create-only on GKE on AWS", "part of the pool's size")
	got := c.settings(awsFixed)
	equal(t, "copied", []string{got["labels.team"], got["size"]}, []string{"billing", "3"})

	vswitches := c.settings("staging-sh/web")["network.vswitches"]
	c.set("staging-sh/web", "--like prod-hz/batch").exits(0, "network.vswitches", "a secret is never copied").omits("s3cr3t")
	got = c.settings("staging-sh/web")
	equal(t, "vSwitches", got["network.vswitches"], vswitches)
	equal(t, "limits and kubelet", []string{got["autoscaling.max"], got["kubelet.kubeReserved.memory"]}, []string{"6", "1Gi"})
	c.set("staging-sh/web", "--like prod-hz/batch").exits(0, "no change")

	c.set("staging-sh/web", "--like prod-hz/web --only autoscaling").exits(0)
	equal(t, "named limits", c.settings("staging-sh/web")["autoscaling.max"], "20")
	c.set(gkeStaging, "--like prod-eu/gpu --dry-run").exits(0, "taints.nvidia.com/gpu", "set by the provider itself")
}

func TestLikeCopiesWhatMeansTheSameOnAnotherCloud(t *testing.T) {
	c := newCloud(t)
	c.set(gkeStaging, "--like prod-hz/batch").exits(0, "values on ACK mean nothing on GKE", "GKE has no such setting")
	got := c.settings(gkeStaging)
	equal(t, "settings",
		[]string{got["labels.team"], got["labels.env"], got["taints.dedicated"], got["machine.diskSizeGb"], got["machine.type"]},
		[]string{"data", "", "batch:NoSchedule", "120", "n2-standard-4"})
	c.set(gkeStaging, "--like prod-hz/batch").exits(0, "no change")
	c.set(gkeStaging, "--like analytics-bj/hive --only kubelet.readOnlyPort").exits(0)
	equal(t, "port", c.settings(gkeStaging)["kubelet.insecureKubeletReadonlyPortEnabled"], "true")
	c.set("analytics-bj/hive", "--like staging-eu/web --only kubelet.readOnlyPort").exits(0, "no change")

	for _, target := range onePerProvider {
		for _, source := range onePerProvider {
			c.set(target, "--dry-run --like "+source).exits(0)
		}
	}
}

func TestLikeRefusesWhatWouldPassForNoChange(t *testing.T) {
	c := newCloud(t)
	c.set(gkeStaging, "--like prod-eu/web --only kublet").exits(2, "did you mean kubelet")
	c.set(gkeStaging, "--like prod-eu/web --only version").exits(2, "version=VALUE")
	c.set(gkeStaging, "--only labels labels.a=b").exits(2, "add --like")
	c.set(gkeStaging, "--like web").exits(2, "prod-us/web")
	c.run("set", "--query", "name=web", "--like", gkeWeb, "--yes").exits(2, "one pool")
	c.nothingSent()
}
