package gke

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"pooldeck/model"
	"pooldeck/model/rawjson"
	"pooldeck/model/safetext"
)

// gcloud takes some settings as a file, in its own spelling. Each function here returns "" when gcloud
// would drop or reject a field, or when the file would hold a secret.

func gcloudWithFile(pool *model.Pool, flag, file string) string {
	if file == "" {
		return ""
	}
	return "printf %s " + safetext.ShellCommand(file) + " | " + gcloudUpdate(pool, flag+"=/dev/stdin")
}

// plainKubeletFields are spelt as in the API.
var plainKubeletFields = strings.Fields(`
	cpuManagerPolicy insecureKubeletReadonlyPortEnabled allowedUnsafeSysctls containerLogMaxSize containerLogMaxFiles
	imageGcHighThresholdPercent imageGcLowThresholdPercent imageMinimumGcAge imageMaximumGcAge topologyManager
	memoryManager singleProcessOomKill maxParallelImagePulls shutdownGracePeriodSeconds
	shutdownGracePeriodCriticalPodsSeconds evictionSoft evictionSoftGracePeriod evictionMinimumReclaim
	evictionMaxPodGracePeriodSeconds crashLoopBackOff`)

func kubeletFile(config gjson.Result) string {
	file := ""
	for name, value := range config.ForEach {
		switch {
		case name.Str == "cpuCfsQuota":
			file = rawjson.Put(file, "kubeletConfig.cpuCFSQuota", value.Raw)
		case name.Str == "cpuCfsQuotaPeriod":
			file = rawjson.Put(file, "kubeletConfig.cpuCFSQuotaPeriod", value.Raw)
		case name.Str == "podPidsLimit":
			file = rawjson.Put(file, "kubeletConfig.podPidsLimit", value.String())
		case slices.Contains(plainKubeletFields, name.Str):
			file = rawjson.Put(file, "kubeletConfig."+name.Str, value.Raw)
		default:
			return ""
		}
	}
	return file
}

// plainLinuxFields are spelt as in the API.
var plainLinuxFields = strings.Fields(`
	cgroupMode transparentHugepageEnabled transparentHugepageDefrag nodeKernelModuleLoading
	accurateTimeConfig nodeVfioConfig diskIoScheduler`)

func linuxFile(config gjson.Result) string {
	file := ""
	for name, value := range config.ForEach {
		switch {
		case name.Str == "sysctls":
			file = rawjson.Put(file, "linuxConfig.sysctl", value.Raw)
		case name.Str == "hugepages":
			pages := strings.ReplaceAll(value.Raw, `"hugepageSize`, `"hugepage_size`)
			file = rawjson.Put(file, "linuxConfig.hugepageConfig", pages)
		case name.Str == "swapConfig":
			file = rawjson.Put(file, "linuxConfig.swapConfig", quotedInteger.ReplaceAllString(value.Raw, "$1"))
		case slices.Contains(plainLinuxFields, name.Str):
			file = rawjson.Put(file, "linuxConfig."+name.Str, value.Raw)
		default:
			return ""
		}
	}
	return file
}

var quotedInteger = regexp.MustCompile(`"(\d+)"`)

func containerdFile(config gjson.Result) string {
	file := ""
	for name, value := range config.ForEach {
		switch {
		case name.Str == "privateRegistryAccessConfig":
			file = rawjson.Put(file, name.Str, strings.ReplaceAll(value.Raw, `"secretUri":`, `"secretURI":`))
		case name.Str == "writableCgroups", name.Str == "registryHosts" && len(headersIn(value.Raw)) == 0:
			file = rawjson.Put(file, name.Str, value.Raw)
		default:
			return ""
		}
	}
	return file
}
