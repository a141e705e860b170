package cli_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"pooldeck/internal/testkit/shared"
)

const kubeletHeader = "apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\n"

func checkText(t *testing.T, text string, flags ...string) result {
	t.Helper()
	return run(t, append([]string{"check", writeFile(t, text)}, flags...)...)
}

// checkRefusals gives the settings that check refuses, in order.
func checkRefusals(t *testing.T, text string, flags ...string) string {
	t.Helper()
	record := checkText(t, text, append(flags, "-o", "json")...).json()
	var settings []string
	for _, setting := range record.Get(`findings.#(severity=="refused")#.setting`).Array() {
		settings = append(settings, setting.Str)
	}
	return strings.Join(settings, " ")
}

func indentYAML(text string, columns int) string {
	margin := strings.Repeat(" ", columns)
	return margin + strings.ReplaceAll(strings.TrimSpace(text), "\n", "\n"+margin) + "\n"
}

func TestCheckJudgesWhatAWrapperHolds(t *testing.T) {
	isolate(t)
	const nodeConfig = "apiVersion: node.eks.aws/v1alpha1\nkind: NodeConfig\nspec:\n  kubelet:\n    config:\n      FIELD\n"
	const userData = "MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=\"B\"\n\n" +
		"--B\nContent-Type: text/x-shellscript\n\n#!/bin/sh\necho up: [\n" +
		"--B\nContent-Type: application/node.eks.aws\n\n" + nodeConfig + "--B--\n"
	configMap := "kind: ConfigMap\nmetadata: {name: kubelet-config}\ndata:\n  kubelet: |\n" +
		indentYAML(kubeletHeader+"FIELD", 4)
	for name, wrapper := range map[string]string{
		"GKE system config": "kubeletConfig:\n  FIELD\nlinuxConfig: {sysctl: {net.core.somaxconn: '2048'}}",
		"GKE, given a kind": kubeletHeader + "kubeletConfig:\n  FIELD",
		"GKE node pool":     "name: web\nconfig:\n  kubeletConfig:\n    FIELD",
		"GKE ComputeClass":  "kind: ComputeClass\nspec:\n  priorities:\n  - nodeSystemConfig: {kubeletConfig: {FIELD}}",
		"ACK node pool":     "nodepool_info: {name: web}\nnode_config: {kubelet_configuration: {FIELD}}",
		"ACK request":       "kubelet_config: {FIELD}",
		"OpenShift":         "kind: KubeletConfig\nspec:\n  kubeletConfig:\n    FIELD",
		"kubeadm ConfigMap": configMap,
		"List": "kind: List\nitems:\n-\n" + indentYAML(configMap, 2) +
			"- {kind: ConfigMap, data: {a: 'port: 80', b: '{['}}",
		"ConfigMap, other key": "kind: ConfigMap\ndata:\n  node.yaml: 'FIELD'",
		"kubeadm documents":    "kind: InitConfiguration\n---\n" + kubeletHeader + "FIELD\n---\nkind: KubeProxyConfiguration",
		"EKS NodeConfig":       nodeConfig,
		"EKS user data":        userData,
		"Karpenter":            "kind: EC2NodeClass\nspec:\n  kubelet: {FIELD}",
		"Karpenter user data":  "kind: EC2NodeClass\nspec:\n  userData: |\n" + indentYAML(userData, 4),
		"eksctl":               "kind: ClusterConfig\nnodeGroups:\n- name: a\n  kubeletExtraConfig: {FIELD}",
		"kind":                 "kind: Cluster\nkubeadmConfigPatches:\n- |\n  kind: KubeletConfiguration\n  FIELD",
		"Talos":                "machine:\n  kubelet:\n    extraConfig: {FIELD}",
		"k0s":                  "kind: ClusterConfig\nspec:\n  workerProfiles:\n  - values: {FIELD}",
		"Kubespray":            "kubelet_config_extra_args: {FIELD}",
		"configz":              "kubeletconfig: {FIELD}",
	} {
		t.Run(name, func(t *testing.T) {
			checkText(t, strings.Replace(wrapper, "FIELD", "containerLogMaxFiles: 4", 1)).exits(0, "verdict: ok")
			faulty := strings.Replace(wrapper, "FIELD", "containerLogMaxFiles: 1", 1)
			equal(t, "refused", checkRefusals(t, faulty), "containerLogMaxFiles")
		})
	}

	inner, err := json.Marshal(`{"maxPods":-1}`)
	must(t, err)
	equal(t, "JSON in JSON", checkRefusals(t, `{"kind":"ConfigMap","data":{"config.json":`+string(inner)+`}}`), "maxPods")
	checkText(t, strings.Replace(configMap, "FIELD", "maxPods: many", 1)).
		exits(4, "data.kubelet of kubelet-config", "maxPods (line 7)")
	checkText(t, strings.Replace(userData, "FIELD", "maxPods: many", 1)).exits(4, "maxPods (line 17)")
}

func TestCheckReadsGKESpellings(t *testing.T) {
	isolate(t)
	const grace = ", evictionSoftGracePeriod: {memoryAvailable: 30s}"
	for fields, refused := range map[string]string{
		"cpuManagerPolicy: static, podPidsLimit: 500":     "podPidsLimit",
		"cpuManagerPolicy: static, podPidsLimit: '4096'":  "",
		"cpuCFSQuota: true, cpuCFSQuotaPeriod: 50ms":      "",
		"cpuCfsQuota: 'no', cpuCfsQuotaPeriod: 2s":        "cpuCFSQuota cpuCFSQuotaPeriod",
		"imageGcHighThresholdPercent: 90":                 "imageGCHighThresholdPercent",
		"imageMinimumGcAge: 5m":                           "imageMinimumGCAge",
		"evictionSoft: {memoryAvailable: 50Mi}" + grace:   "evictionSoft.memory.available",
		"evictionSoft: {memoryAvailable: 500Mi}" + grace:  "",
		"evictionSoft: {nodefsAvailable: 20%}":            "evictionSoftGracePeriod.nodefs.available",
		"evictionMaxPodGracePeriodSeconds: 301":           "evictionMaxPodGracePeriod",
		"topologyManager: {policy: strict, scope: pod}":   "topologyManagerPolicy",
		"memoryManager: {policy: Static}":                 "",
		"memoryManager: Static":                           "memoryManager",
		"shutdownGracePeriodSeconds: 30":                  "",
		"shutdownGracePeriodSeconds: 45":                  "shutdownGracePeriod",
		"shutdownGracePeriodSeconds: 30s":                 "shutdownGracePeriodSeconds",
		"reservedResourcesConfig: {memoryReservedMib: 9}": "kubeReserved.memory",
		"kubeAPIQPS: 50, failSwapOn: false":               "failSwapOn kubeAPIQPS",
	} {
		got := checkRefusals(t, "kubeletConfig: {"+fields+"}", "--provider", "gke", "--kubelet-version", "1.35")
		equal(t, fields, got, refused)
	}
	checkText(t, "kubeletConfig: {podPidsLimit: 500}").exits(4, "on GKE's defaults: refused", "1024 to 4194303")
	checkText(t, "kubeletConfig:\n  cpuCfsQuota: true\n  cpuCFSQuota: false").
		exits(2, "line 3: cpuCFSQuota is already set on line 2")
}

func TestCheckKnowsThatInstallersReserve(t *testing.T) {
	isolate(t)
	const openShift = "kind: KubeletConfig\nspec:\n  kubeletConfig:\n"
	checkText(t, openShift+"    cpuManagerPolicy: static").exits(0, "on OpenShift's defaults")
	checkText(t, "kind: NodeConfig\nspec: {kubelet: {config: {cpuManagerPolicy: static}}}").exits(0, "on EKS's defaults")
	static := "memoryManagerPolicy: Static\nsystemReserved: {memory: 3Gi}\nreservedMemory: [{limits: {memory: 1Gi}}]"
	checkText(t, openShift+indentYAML(static, 4)).exits(4, "verdict: refused", "must total 3172Mi")
}

func TestCheckJudgesEveryConfigurationOfAFile(t *testing.T) {
	isolate(t)
	const groups = "kind: ClusterConfig\nmetadata: {name: prod}\nnodeGroups:\n" +
		"- kubeletExtraConfig: {kubeReserved: {cpu: '1'}}\n- kubeletExtraConfig: {maxPods: -1, kubeReserved: {cpu: '2'}}"
	const second = "nodeGroups[1].kubeletExtraConfig of prod (line 5)"
	record := checkText(t, groups, "--capacity", "cpu=4", "-o", "json").exits(4).json()
	equal(t, "verdict", record.Get("verdict").Str, "refused")
	equal(t, "source", record.Get("findings.0.source").Str, second)
	equalJSON(t, "verdicts", record.Get("configurations.#.verdict").Raw, `["ok","refused"]`)
	equalJSON(t, "allocatable", record.Get("configurations.#.allocatable.cpuMillis").Raw, `[3000,2000]`)
	equal(t, "one allocatable for both", record.Get("allocatable").Exists(), false)
	checkText(t, groups).exits(4, second+", on EKS's defaults: refused")

	equal(t, "two documents", checkRefusals(t, "maxPods: -1\n---\n"+kubeletHeader+"port: -1"), "maxPods port")
	equal(t, "beside a wrapper", checkRefusals(t, "maxPods: -1\nkubeletConfig: {podPidsLimit: 1}"), "maxPods podPidsLimit")
	equal(t, "a misspelt kind", checkRefusals(t, "maxPods: 20\n---\nkind: kubeletConfiguration\nmaxPods: 30"), "kind")
}

func TestCheckIsNeverOKWithNothingJudged(t *testing.T) {
	isolate(t)
	const nothingKnown = "no field here is the kubelet's"
	for text, says := range map[string]string{
		"```yaml\nmaxPods: 5\n```":                           "remove the ``` lines",
		"kubeletConfig:\n\tpodPidsLimit: 500":                "not tabs",
		"kind:\u00a0KubeletConfiguration\nmaxPods: 5":        "no-break spaces",
		kubeletHeader + "colour: blue":                       nothingKnown,
		kubeletHeader + "maxPod: 5":                          "did you mean maxPods?",
		kubeletHeader + "spec: {maxPods: 5}":                 nothingKnown,
		"MaxPods: 5":                                         "use maxPods",
		"kubeletConfig: {colour: blue}":                      nothingKnown,
		"kubeletConfig: {topologyManager: {polcy: none}}":    nothingKnown,
		"linuxConfig: {cgroupMode: CGROUP_MODE_V2}":          nothingKnown,
		"maxPods: 20\n---\nmaxPod: 5":                        "line 3: " + nothingKnown,
		kubeletHeader + "kubeletConfig:":                     "kubeletConfig (line 3) is empty",
		`{"kubeletconfig":{}}`:                               "is empty",
		"kubeletConfig:\n- podPidsLimit: 500":                "is a list",
		"kind: ConfigMap\ndata: {app.yaml: 'port: 80'}":      "holds no KubeletConfiguration",
		"kind: ConfigMap\ndata: {kubelet: 'maxPods: ['}":     "in the text of data.kubelet (line 2)",
		"kind: ConfigMap\ndata: {kubelet: 'colour: blue'}":   nothingKnown,
		"kind: ConfigMap\ndata: {kubelet: 'kind: Anything'}": "holds no KubeletConfiguration",
	} {
		checkText(t, text).exits(2, says).omits("verdict")
	}
	checkText(t, "maxPods: 64\ncolour: blue").exits(0, "verdict: ok", "unchecked (unknown-field): colour")
	checkText(t, "{}", "--capacity", "cpu=4").exits(0, "verdict: ok")
}

func TestCheckRefusesWhatValidationRejects(t *testing.T) {
	isolate(t)
	for fields, refused := range map[string]string{
		"memorySwap: {swapBehavior: UnlimitedSwap}":       "memorySwap.swapBehavior",
		"enforceNodeAllocatable: [pods, system-reserved]": "enforceNodeAllocatable",
		"cgroupsPerQOS: false":                            "cgroupsPerQOS",
		"logging: {format: yaml}":                         "logging.format",
		"authentication: {anonymous: {enabled: 'false'}}": "authentication.anonymous.enabled",
		"syncFrequency:":                                  "syncFrequency",
	} {
		equal(t, fields, checkRefusals(t, kubeletHeader+fields), refused)
	}
	const oldSwap = "memorySwap: {swapBehavior: UnlimitedSwap}\nfeatureGates: {NodeSwap: true}"
	checkText(t, oldSwap, "--kubelet-version", "1.29").exits(0, "verdict: ok")
	checkText(t, oldSwap, "--kubelet-version", "1.30").exits(4, "use one of NoSwap, LimitedSwap")
}

// configzReply has the form of a managed node's reply, with the fields that 1.35 fills in.
const configzReply = `{"kubeletconfig":{"enableServer":true,"podLogsDir":"/var/log/pods","syncFrequency":"1m0s",
"address":"0.0.0.0","port":10250,"tlsCertFile":"/etc/pki/node.crt","rotateCertificates":true,
"authentication":{"x509":{"clientCAFile":"/etc/pki/ca.crt"},"webhook":{"enabled":true,"cacheTTL":"2m0s"},
"anonymous":{"enabled":false}},
"authorization":{"mode":"Webhook","webhook":{"cacheAuthorizedTTL":"5m0s","cacheUnauthorizedTTL":"30s"}},
"eventRecordQPS":50,"eventBurst":100,"healthzPort":10248,"oomScoreAdj":-999,"clusterDNS":["10.0.0.10"],
"nodeLeaseDurationSeconds":40,"imageMinimumGCAge":"2m0s","imageMaximumGCAge":"0s","imageGCHighThresholdPercent":85,
"cgroupRoot":"/","cgroupsPerQOS":true,"cgroupDriver":"systemd","hairpinMode":"promiscuous-bridge","maxPods":110,
"podPidsLimit":-1,"cpuCFSQuotaPeriod":"100ms","maxOpenFiles":1000000,"serializeImagePulls":false,"maxParallelImagePulls":3,
"evictionHard":{"memory.available":"100Mi","nodefs.available":"10%","nodefs.inodesFree":"5%","pid.available":"10%"},
"kubeReserved":{"cpu":"70m","memory":"1843Mi","ephemeral-storage":"41Gi"},"enforceNodeAllocatable":["pods"],
"memorySwap":{},"failSwapOn":false,"containerLogMaxWorkers":1,"featureGates":{"RotateKubeletServerCertificate":true},
"logging":{"format":"text","flushFrequency":"5s","verbosity":0,
"options":{"text":{"infoBufferSize":"0"},"json":{"infoBufferSize":"0"}}},
"enableSystemLogQuery":false,"shutdownGracePeriod":"0s","memoryThrottlingFactor":0.9,"aFieldOfNextYear":1,
"imagePullCredentialsVerificationPolicy":"NeverVerifyPreloadedImages",
"crashLoopBackOff":{"maxContainerRestartPeriod":"5m0s"}}}`

func TestCheckCountsWhatIsUncheckedInAConfigzReply(t *testing.T) {
	isolate(t)
	for _, flags := range [][]string{nil, {"--provider", "gke"}, {"--provider", "ack"}, {"--kubelet-version", "1.35"}} {
		table := checkText(t, configzReply, flags...).exits(0, "verdict: ok")
		equal(t, "unchecked lines", strings.Count(table.out, "unchecked"), 1)
	}
	record := checkText(t, configzReply, "--kubelet-version", "1.35", "--capacity", "cpu=2", "-o", "json").exits(0).json()
	equal(t, "findings", record.Get("findings.#").Int(), 1)
	equal(t, "fields counted", record.Get("findings.0.settings.#").Int(), 16)
	equal(t, "message", strings.HasPrefix(record.Get("findings.0.message").Str, "16 fields are "), true)
	equal(t, "allocatable", record.Get("allocatable.cpuMillis").Int(), 1930)

	equal(t, "an excerpt", checkRefusals(t, `{"kubeletconfig":{"podPidsLimit":500}}`, "--provider", "gke"), "podPidsLimit")
	equal(t, "a faulty reply", checkRefusals(t, strings.Replace(configzReply, "-999", "-9999", 1)), "oomScoreAdj")

	misspelt := checkText(t, strings.Replace(configzReply, "failSwapOn", "failSwapOnn", 1)).exits(0, "did you mean failSwapOn?")
	equal(t, "unchecked lines", strings.Count(misspelt.out, "unchecked"), 2)
	checkText(t, "maxPods: 64\nmemorySwap: {swapBehaviour: NoSwap}").exits(0, "did you mean swapBehavior?")
	checkText(t, "cgroupDriver: systemd\nfailSwapOn: false\nregisterNode: true").exits(0, "3 fields are outside these rules")
}

func TestCheckFlagsMeanWhatWasTyped(t *testing.T) {
	isolate(t)
	for _, flags := range [][]string{
		{"--capacity", "cpu=4, memory=8Gi"},
		{"--capacity", " cpu = 4000m ,memory=8Gi,"},
		{"--capacity", "cpu=4\nmemory=8Gi"},
		{"--capacity", "cpu=4", "--capacity", "memory=8Gi,podCIDRMaskSize=/24"},
	} {
		got := checkText(t, "maxPods: 64", append(flags, "-o", "json")...).exits(0).json().Get("allocatable")
		equal(t, "allocatable", []int64{got.Get("cpuMillis").Int(), got.Get("memoryBytes").Int()}, []int64{4000, 8<<30 - 100<<20})
	}
	for capacity, says := range map[string]string{
		"cpu=4,cpu=8":        "cpu is given twice",
		"cpu=4 memory=8Gi":   "not one resource and its size",
		"memory=7,5Gi":       "add a unit",
		"cpu=3,5":            "not one resource and its size",
		"":                   "it is empty",
		"cpu=8Gi":            "give its cores",
		"cpu=4m":             "give its cores",
		"numaNodes=1.5":      "whole number",
		"podCIDRMaskSize=64": "from 1 to 30",
	} {
		checkText(t, "maxPods: 64", "--capacity", capacity).exits(2, says)
	}
	checkText(t, "maxPods: 64", "--capacity", "cpu=4", "--capacity", "cpu=8").exits(2, "cpu is given twice")
	for _, version := range []string{"1.3", "1.33-1.35", "1.34.1,1.35", ""} {
		checkText(t, "maxPods: 64", "--kubelet-version", version).exits(2, "not a kubelet version")
	}
	for _, version := range []string{"v1.33.3-aliyun.1", "1.35.5-gke.1241004", "v1.34.1+k3s1", "1.34.x"} {
		checkText(t, "maxPods: 64", "--kubelet-version", version).exits(0, "verdict: ok")
	}
}

func TestCheckRefusesTheSharedFaults(t *testing.T) {
	isolate(t)
	for name, refused := range map[string]string{
		"gke-system-config.yaml":       "podPidsLimit",
		"openshift-kubeletconfig.yaml": "reservedMemory",
		"swap-behaviour.yaml":          "memorySwap.swapBehavior",
		"enforce-no-cgroup.yaml":       "enforceNodeAllocatable",
	} {
		text, err := os.ReadFile(shared.Path(t, "faults/"+name))
		if err != nil {
			t.Fatal(err)
		}
		equal(t, name, checkRefusals(t, string(text)), refused)
	}
}
