package kubelet

import (
	"strconv"
	"strings"
	"time"
)

// kind is the JSON type that the kubelet demands of a field.
type kind int

const (
	int32Kind kind = iota
	int64Kind
	boolKind
	stringKind
	durationKind
	listKind
	numaListKind
	stringMapKind
	boolMapKind
	// recordKind has its members in the table under dotted names.
	recordKind
)

type field struct {
	kind kind
	// fallback is the kubelet's own default.
	fallback string
	// zeroIsUnset marks numbers and durations whose zero the kubelet replaces.
	zeroIsUnset bool
	// since is the first release with the field, if later than 1.20.
	since release
}

const emptyMap = "{}"

var fields = map[string]field{
	"allowedUnsafeSysctls":        {kind: listKind},
	"clusterDNS":                  {kind: listKind},
	"containerLogMaxFiles":        {kind: int32Kind, fallback: "5"},
	"containerLogMaxSize":         {kind: stringKind, fallback: "10Mi"},
	"containerLogMaxWorkers":      {kind: int32Kind, fallback: "1", since: 30},
	"containerLogMonitorInterval": {kind: durationKind, fallback: "10s", since: 30},
	"cpuCFSQuota":                 {kind: boolKind, fallback: "true"},
	"cpuCFSQuotaPeriod":           {kind: durationKind, fallback: "100ms"},
	"cpuManagerPolicy":            {kind: stringKind, fallback: "none"},
	"crashLoopBackOff":            {kind: recordKind},
	restartPeriodKey:              {kind: durationKind, since: 32},
	"eventBurst":                  {kind: int32Kind, fallback: "100", zeroIsUnset: true},
	"eventRecordQPS":              {kind: int32Kind, fallback: "50"},
	"evictionHard":                {kind: stringMapKind},
	"evictionMaxPodGracePeriod":   {kind: int32Kind, fallback: "0"},
	"evictionMinimumReclaim":      {kind: stringMapKind},
	"evictionSoft":                {kind: stringMapKind},
	"evictionSoftGracePeriod":     {kind: stringMapKind},
	"featureGates":                {kind: boolMapKind},
	"healthzPort":                 {kind: int32Kind, fallback: "10248"},
	"imageGCHighThresholdPercent": {kind: int32Kind, fallback: "85"},
	"imageGCLowThresholdPercent":  {kind: int32Kind, fallback: "80"},
	"imageMaximumGCAge":           {kind: durationKind, fallback: "0s", since: 29},
	"imageMinimumGCAge":           {kind: durationKind, fallback: "2m", zeroIsUnset: true},
	insecurePortKey:               {kind: boolKind},
	"kubeAPIBurst":                {kind: int32Kind, fallback: "100", zeroIsUnset: true},
	"kubeAPIQPS":                  {kind: int32Kind, fallback: "50"},
	"kubeReserved":                {kind: stringMapKind},
	"maxParallelImagePulls":       {kind: int32Kind, since: 27},
	"maxPods":                     {kind: int32Kind, fallback: "110", zeroIsUnset: true},
	"memoryManagerPolicy":         {kind: stringKind, fallback: "None", since: 21},
	mergeEvictionKey:              {kind: boolKind, fallback: "false", since: 33},
	"podPidsLimit":                {kind: int64Kind, fallback: "-1"},
	"podsPerCore":                 {kind: int32Kind, fallback: "0"},
	"port":                        {kind: int32Kind, fallback: "10250", zeroIsUnset: true},
	"readOnlyPort":                {kind: int32Kind, fallback: "0"},
	"registryBurst":               {kind: int32Kind, fallback: "10", zeroIsUnset: true},
	"registryPullQPS":             {kind: int32Kind, fallback: "5"},
	"reservedMemory":              {kind: numaListKind, since: 21},
	"reservedSystemCPUs":          {kind: stringKind},
	"serializeImagePulls":         {kind: boolKind, fallback: "true"},
	"serverTLSBootstrap":          {kind: boolKind, fallback: "false"},
	"shutdownGracePeriod":         {kind: durationKind, fallback: "0s"},
	criticalShutdownKey:           {kind: durationKind, fallback: "0s"},
	"singleProcessOOMKill":        {kind: boolKind, fallback: "false", since: 32},
	"systemReserved":              {kind: stringMapKind},
	"topologyManagerPolicy":       {kind: stringKind, fallback: "none"},
	"topologyManagerScope":        {kind: stringKind, fallback: "container"},
	"tracing":                     {kind: recordKind, since: 25},
	"tracing.endpoint":            {kind: stringKind, since: 25},
	samplingRateKey:               {kind: int32Kind, since: 25},
}

const (
	criticalShutdownKey = "shutdownGracePeriodCriticalPods"
	mergeEvictionKey    = "mergeDefaultEvictionSettings"
	restartPeriodKey    = "crashLoopBackOff.maxContainerRestartPeriod"
	samplingRateKey     = "tracing.samplingRatePerMillion"
	// insecurePortKey is Google's switch for readOnlyPort, not a kubelet field.
	insecurePortKey = "insecureKubeletReadonlyPortEnabled"
)

// fieldOf describes a flat key. An entry of a map has the kind of its values.
func fieldOf(key string) (field, bool) {
	if found, ok := fields[key]; ok {
		return found, true
	}
	name, _, _ := strings.Cut(key, ".")
	parent := fields[name].kind
	if parent == boolMapKind {
		return field{kind: boolKind}, true
	}
	return field{kind: stringKind}, parent == stringMapKind
}

// accepts reports whether text is the flat form of a value of this kind.
func (k kind) accepts(text string) bool {
	var err error
	ok := true
	switch k {
	case int32Kind:
		_, err = strconv.ParseInt(text, 10, 32)
	case int64Kind:
		_, err = strconv.ParseInt(text, 10, 64)
	case durationKind:
		_, err = time.ParseDuration(text)
	case boolKind:
		ok = text == "true" || text == "false"
	case listKind:
		_, ok = parseList(text)
	case numaListKind:
		_, ok = parseNUMALimits(text)
	case stringMapKind, boolMapKind, recordKind:
		ok = text == emptyMap
	case stringKind:
	}
	return ok && err == nil
}

func (k kind) String() string {
	return [...]string{
		int32Kind:     "a whole number within ±2147483647",
		int64Kind:     "a whole number",
		boolKind:      "true or false",
		stringKind:    "a string",
		durationKind:  "a duration with a unit of ms, s, m or h, such as 30s",
		listKind:      "a list of strings",
		numaListKind:  `a list such as [{"numaNode":0,"limits":{"memory":"1Gi"}}]`,
		stringMapKind: "a map of strings",
		boolMapKind:   "a map of true or false",
		recordKind:    "a map",
	}[k]
}

// fieldsWithoutRules are the kubelet's other fields, known only to tell them from misspellings.
const fieldsWithoutRules = `
address authentication authorization cgroupDriver cgroupRoot cgroupsPerQOS clusterDomain
configMapAndSecretChangeDetectionStrategy containerRuntimeEndpoint contentType cpuManagerPolicyOptions
cpuManagerReconcilePeriod defaultPodSysctls enableContentionProfiling enableControllerAttachDetach
enableDebugFlagsHandler enableDebuggingHandlers enableProfilingHandler enableServer enableSystemLogHandler
enableSystemLogQuery enforceNodeAllocatable evictionPressureTransitionPeriod failCgroupV1 failSwapOn
fileCheckFrequency hairpinMode healthzBindAddress httpCheckFrequency imagePullCredentialsVerificationPolicy
imageServiceEndpoint iptablesDropBit iptablesMasqueradeBit kernelMemcgNotification kubeReservedCgroup
kubeletCgroups localStorageCapacityIsolation logging makeIPTablesUtilChains maxOpenFiles
memoryReservationPolicy memorySwap memoryThrottlingFactor nodeLeaseDurationSeconds nodeStatusMaxImages
nodeStatusReportFrequency nodeStatusUpdateFrequency oomScoreAdj podCIDR podLogsDir
preloadedImagesVerificationAllowlist protectKernelDefaults providerID qosReserved registerNode
registerWithTaints resolvConf rotateCertificates runOnce runtimeRequestTimeout seccompDefault
showHiddenMetricsForVersion shutdownGracePeriodByPodPriority staticPodPath staticPodURL staticPodURLHeader
streamingConnectionIdleTimeout syncFrequency systemCgroups systemReservedCgroup tlsCertFile tlsCipherSuites
tlsCurvePreferences tlsMinVersion tlsPrivateKeyFile topologyManagerPolicyOptions userNamespaces
volumePluginDir volumeStatsAggPeriod`
