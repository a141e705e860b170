package gke

import (
	"strings"

	"github.com/tidwall/gjson"

	"pooldeck/model"
	"pooldeck/model/plan"
	"pooldeck/model/settings"
	"pooldeck/providers/google"
)

func gcloudPool(pool *model.Pool, verb string, flags ...string) string {
	return google.Gcloud(pool, append([]string{"node-pools", verb, pool.Name, "--cluster=" + pool.Cluster}, flags...)...)
}

func gcloudUpdate(pool *model.Pool, flags ...string) string {
	return gcloudPool(pool, "update", flags...)
}

// gcloudFor is the equivalent of an update with this body, or "" when gcloud cannot make it.
func gcloudFor(draft *plan.Draft, call string, body gjson.Result) string {
	switch call {
	case callVersion:
		return gcloudUpgrade(draft)
	case callImage:
		if draft.Values.Get(keyImage).Set || draft.Pool.Version() == "" {
			return ""
		}
		return gcloudUpgrade(draft, "--image-type="+body.Get("imageType").Str)
	case callKubelet:
		return gcloudWithFile(draft.Pool, "--system-config-from-file", kubeletFile(body.Get("kubeletConfig")))
	case callLinux:
		return gcloudWithFile(draft.Pool, "--system-config-from-file", linuxFile(body.Get("linuxNodeConfig")))
	case callContainerd:
		return gcloudWithFile(draft.Pool, "--containerd-config-from-file", containerdFile(body.Get("containerdConfig")))
	}
	flags := updateFlags(draft, call, body)
	if len(flags) == 0 {
		return ""
	}
	return gcloudUpdate(draft.Pool, flags...)
}

// gcloudUpgrade always names a version, because without one gcloud takes the control plane's.
func gcloudUpgrade(draft *plan.Draft, flags ...string) string {
	pool := draft.Pool
	version := draft.Values.Get(settings.KeyVersion).Text
	args := []string{"clusters", "upgrade", pool.Cluster, "--node-pool=" + pool.Name, "--cluster-version=" + version}
	return google.Gcloud(pool, append(args, flags...)...)
}

// switches are the calls that set one boolean.
var switches = []struct{ key, flag string }{
	{keyStreaming, "enable-image-streaming"},
	{keyGVNIC, "enable-gvnic"},
	{keyFastSocket, "enable-fast-socket"},
	{keyPrivate, "enable-private-nodes"},
	{keyQueued, "enable-queued-provisioning"},
	{keyFlexStart, "flex-start"},
}

func updateFlags(draft *plan.Draft, call string, body gjson.Result) []string {
	values := draft.Values
	for _, known := range switches {
		if table.Row(known.key).Call == call {
			return []string{google.Switch(known.flag, values.Is(known.key))}
		}
	}
	switch call {
	case callUpgrade:
		return upgradeFlags(draft, body.Get("upgradeSettings"))
	case callDrain:
		return drainFlags(body.Get("nodeDrainConfig"))
	case callMachine:
		return machineFlags(draft, body)
	case callAccelerators:
		return acceleratorFlags(body.Get("accelerators").Array())
	case callTaints:
		return taintFlags(values)
	case callConfidential:
		return confidentialFlags(values)
	case callExclusion:
		if values.Is(keyExclusion) {
			return []string{"--add-maintenance-exclusion-until-end-of-support"}
		}
		return []string{"--remove-maintenance-exclusion-until-end-of-support"}
	}
	if flag := valueFlag(values, call, body); flag != "" {
		return []string{flag}
	}
	return nil
}

// valueFlag is for the calls that one flag with a value makes.
func valueFlag(values settings.Values, call string, body gjson.Result) string {
	switch call {
	case callLabels:
		return "--node-labels=" + google.Pairs(values, settings.KeyLabels)
	case callResourceLabels:
		return "--labels=" + google.Pairs(values, keyResourceLabels)
	case callManagerTags:
		return "--resource-manager-tags=" + google.Pairs(values, keyManagerTags)
	case callTags:
		return "--tags=" + settings.List.Show(values.Get(keyTags).Text)
	case callStoragePools:
		return "--storage-pools=" + settings.List.Show(values.Get(keyStoragePools).Text)
	case callMetadata:
		return "--workload-metadata=" + valueOrDefault(values, keyMetadata)
	case callLogging:
		return "--logging-variant=" + valueOrDefault(values, keyLogging)
	case callArmTaint:
		return "--node-architecture-taint-behavior=" + strings.ToLower(valueOrDefault(values, keyArmTaint))
	case callBandwidth:
		return "--network-performance-configs=total-egress-bandwidth-tier=" + valueOrDefault(values, keyBandwidth)
	case callMaxRun:
		return "--max-run-duration=" + body.Get("maxRunDuration").Str
	case callConsolidation:
		return "--consolidation-delay=" + body.Get("consolidationDelay").Str
	case callWindows:
		if release, isRelease := strings.CutPrefix(values.Get(keyWindowsVersion).Text, "OS_VERSION_LTSC"); isRelease {
			return "--windows-os-version=ltsc" + release
		}
	}
	return ""
}
