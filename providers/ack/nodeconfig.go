package ack

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"net/http"
	"regexp"
	"strconv"

	"github.com/tidwall/gjson"

	"pooldeck/model"
	"pooldeck/model/diagnostic"
	"pooldeck/model/plan"
	"pooldeck/model/rawjson"
	"pooldeck/model/settings"
)

const (
	containerdPrefix = "containerd."
	containerdPath   = "node_config.containerd_config"

	osPrefix   = "os."
	osPath     = "node_config.node_os_config"
	keySysctls = osPrefix + "sysctls"
)

func containerdRows() []settings.Setting {
	rows := []settings.Setting{
		{Key: "registryMirrors", Kind: settings.List, Help: "Mirrors, each as REGISTRY=URL."},
		{Key: "insecureRegistries", Kind: settings.List, Help: "Registries whose certificates are not checked."},
		{Key: "maxConcurrentDownloads", Kind: settings.Int, Range: between(1, 20), Help: "Layers downloaded at once."},
		{Key: "ignoreImageDefinedVolume", Kind: settings.Bool, Default: "true",
			Help: "Whether an image's VOLUME instructions are ignored."},
		{Key: "limitCore", Kind: settings.Int, Unit: "bytes", Range: between(0, math.MaxInt64), Help: "Largest core dump."},
		{Key: "limitNoFile", Kind: settings.Int, Range: between(0, math.MaxInt64), Help: "Most open files."},
		{Key: "limitMemLock", Kind: settings.Int, Unit: "bytes", Range: between(0, math.MaxInt64),
			Help: "Most locked memory."},
	}
	for i := range rows {
		rows[i].Path = containerdPath + "." + rows[i].Key
		rows[i].Key = containerdPrefix + rows[i].Key
	}
	return settings.Rows("containerd", callContainerd, settings.KubeletRestart, rows...)
}

func osRows() []settings.Setting {
	const key, path = osPrefix + "hugepages.", osPath + ".hugepage."
	count := between(0, math.MaxUint32)
	return settings.Rows("Operating system", callOS, settings.KubeletRestart, []settings.Setting{
		{Key: keySysctls, Path: osPath + ".sysctl", Shape: settings.Object, Check: checkSysctl,
			Help: "Kernel parameters, such as fs.file-max. Needs 1.28."},
		{Key: key + "enabled", Path: path + "transparentEnabled", Choices: []string{"always", "madvise", "never"},
			Help: "When transparent huge pages are used."},
		{Key: key + "defrag", Path: path + "transparentDefrag",
			Choices: []string{"always", "defer", "defer+madvise", "madvise", "never"},
			Help:    "When memory is compacted to make them."},
		{Key: key + "khugepagedDefrag", Path: path + "khugepagedDefrag", Kind: settings.Int, Range: between(0, 1),
			Help: "1 lets khugepaged compact memory in the background."},
		{Key: key + "allocSleep", Path: path + "khugepagedAllocSleepMillisecs", Kind: settings.Int, Unit: "ms",
			Range: count, Help: "How long khugepaged waits after it fails to get a huge page."},
		{Key: key + "scanSleep", Path: path + "khugepagedScanSleepMillisecs", Kind: settings.Int, Unit: "ms",
			Range: count, Help: "How long khugepaged waits between scans."},
		{Key: key + "pagesToScan", Path: path + "khugepagedPagesToScan", Kind: settings.Int, Range: count,
			Help: "Pages in each scan."},
	}...)
}

var sysctlName = regexp.MustCompile(`^[a-z0-9_]+(\.[-\w]+)+$`)

func checkSysctl(name, value string) error {
	switch {
	case !sysctlName.MatchString(name):
		return fmt.Errorf("%q is not a sysctl; write it like net.core.somaxconn", name)
	case value == "":
		return errors.New("needs a value; unset it to return to the default")
	}
	return nil
}

// nodeConfig is the request that rolls one section of the configuration out to the nodes.
// The section is whole, because ACK replaces it.
func nodeConfig(draft *plan.Draft, section, config string) plan.Request {
	body := rawjson.Put("{}", section, config)
	return plan.Request{
		Action: "ModifyNodePoolNodeConfig",
		Method: http.MethodPut,
		Path:   poolPath(draft.Pool) + "/node_config",
		Body:   rawjson.Put(body, "rolling_policy.max_parallelism", strconv.Itoa(parallelism(draft))),
	}
}

func planKubelet(draft *plan.Draft, step *plan.Step) {
	if version := nodeVersion(draft.Pool); isBefore(version, "1.20") {
		draft.Refuse("", "ACK edits kubelet settings only from Kubernetes 1.20, and this pool has %s", version)
	}
	// The carried defaults are pinned as shown, since an earlier step may change what they are computed from.
	for _, diff := range step.Diff {
		if diff.Note != "" && diff.New.Set && !draft.Asked(diff.Key) && len(draft.Steps) > 0 {
			step.Edits = append(step.Edits, settings.Edit{Key: diff.Key, Value: diff.New})
		}
	}
	step.Request = nodeConfig(draft, "kubelet_config", kubeletConfig(draft))
	step.Impact = fmt.Sprintf("Restarts the kubelet on %s, %d at a time.", draft.Nodes(), draft.Parallelism)
	draft.Add(diagnostic.Note, "", "a kubelet edit can move the pool to ACK's newer default reservations, where it sets none")
}

func planContainerd(draft *plan.Draft, step *plan.Step) {
	const leastVersion = "1.6.20"
	runtime := cmp.Or(draft.Values.Get(keyRuntime).Text, "containerd")
	version := draft.Values.Get(keyRuntimeVersion).Text
	if runtime != "containerd" || isBefore(version, leastVersion) {
		draft.Refuse("", "ACK configures containerd only from %s, and this pool runs %s %s; upgrade its runtime first",
			leastVersion, runtime, version)
	}
	step.Request = nodeConfig(draft, "containerd_config", rawjson.Take(draft.Patched(), containerdPath, "{}"))
	step.Impact = fmt.Sprintf("Configures containerd on %s, %d at a time, which restarts the kubelet; "+
		"no node is replaced or drained.", draft.Nodes(), draft.Parallelism)
}

func planOS(draft *plan.Draft, step *plan.Step) {
	if version := draft.Pool.Parent.Version; isBefore(version, "1.28") {
		draft.Refuse("", "ACK edits operating system settings only from Kubernetes 1.28, and this cluster has %s", version)
	}
	config := rawjson.Take(draft.Patched(), osPath, "{}")
	// A part that has been emptied is sent as empty, since ACK may leave alone one that is absent.
	for part := range gjson.Get(draft.Pool.Raw.JSON(), osPath).Map() {
		if gjson.Get(draft.Pool.Raw.JSON(), osPath+"."+part).IsObject() {
			config = rawjson.Put(config, part, rawjson.Take(config, part, "{}"))
		}
	}
	step.Request = nodeConfig(draft, "os_config", config)
	step.Impact = fmt.Sprintf("Changes kernel settings on %s, %d at a time, which restarts the kubelet and may recreate pods; "+
		"no node is replaced or drained.", draft.Nodes(), draft.Parallelism)
	if draft.Kind == model.EditKind && len(draft.Pool.Settings.Under(keySysctls+".")) == 0 {
		draft.Add(diagnostic.Unchecked, keySysctls, "ACK does not promise to show a pool's sysctls; "+
			"any that were set elsewhere and are not shown may be lost")
	}
}
