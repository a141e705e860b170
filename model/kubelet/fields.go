package kubelet

import (
	"slices"
	"strings"
)

type field struct {
	kind kind
	// fallback is the kubelet's own default.
	fallback string
	// zeroIsUnset marks numbers and durations whose zero the kubelet replaces.
	zeroIsUnset bool
	// since is the first release with the field, if later than 1.20.
	since Release
	// nullable marks the few durations that may be null; in the others, null is fatal.
	nullable bool
	// typeOnly marks a field whose value no rule judges.
	typeOnly bool
}

const emptyMap = "{}"

// fields holds every field of a v1beta1 KubeletConfiguration. The members of a
// record follow a dot, and those of a list's entries follow "[].".
var fields = map[string]field{
	"allowedUnsafeSysctls":        {kind: listKind},
	"clusterDNS":                  {kind: listKind},
	"containerLogMaxFiles":        {kind: int32Kind, fallback: "5"},
	"containerLogMaxSize":         {kind: stringKind, fallback: "10Mi"},
	"containerLogMaxWorkers":      {kind: int32Kind, fallback: "1", since: 30},
	"containerLogMonitorInterval": {kind: durationKind, fallback: "10s", since: 30, nullable: true},
	"cpuCFSQuota":                 {kind: boolKind, fallback: "true"},
	"cpuCFSQuotaPeriod":           {kind: durationKind, fallback: "100ms", nullable: true},
	"cpuManagerPolicy":            {kind: stringKind, fallback: "none"},
	"crashLoopBackOff":            {kind: recordKind},
	restartPeriodKey:              {kind: durationKind, since: 32, nullable: true},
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

	// These are judged only where they are set, so they need no default here.
	"authentication":                              {kind: recordKind},
	"authentication.anonymous":                    {kind: recordKind},
	"authentication.webhook":                      {kind: recordKind},
	"authentication.x509":                         {kind: recordKind},
	"authorization":                               {kind: recordKind},
	"authorization.mode":                          {kind: stringKind},
	"authorization.webhook":                       {kind: recordKind},
	"cgroupRoot":                                  {kind: stringKind},
	"cgroupsPerQOS":                               {kind: boolKind},
	"configMapAndSecretChangeDetectionStrategy":   {kind: stringKind},
	"defaultPodSysctls":                           {kind: stringMapKind, since: 37},
	"enableSystemLogHandler":                      {kind: boolKind},
	"enableSystemLogQuery":                        {kind: boolKind, since: 27},
	"enforceNodeAllocatable":                      {kind: listKind},
	"hairpinMode":                                 {kind: stringKind},
	"imagePullCredentialsVerificationPolicy":      {kind: stringKind, since: 33},
	"iptablesDropBit":                             {kind: int32Kind},
	"iptablesMasqueradeBit":                       {kind: int32Kind},
	"kubeReservedCgroup":                          {kind: stringKind},
	"logging":                                     {kind: recordKind},
	"logging.flushFrequency":                      {kind: durationOrNanosKind},
	"logging.format":                              {kind: stringKind},
	"logging.options":                             {kind: recordKind},
	"logging.options.json":                        {kind: recordKind},
	"logging.options.json.infoBufferSize":         {kind: quantityKind},
	"logging.options.json.splitStream":            {kind: boolKind},
	"logging.options.text":                        {kind: recordKind, since: 30},
	"logging.options.text.infoBufferSize":         {kind: quantityKind, since: 30},
	"logging.options.text.splitStream":            {kind: boolKind, since: 30},
	"logging.verbosity":                           {kind: levelKind},
	"logging.vmodule":                             {kind: recordListKind},
	"logging.vmodule[].filePattern":               {kind: stringKind},
	"logging.vmodule[].verbosity":                 {kind: levelKind},
	"maxOpenFiles":                                {kind: int64Kind},
	"memoryReservationPolicy":                     {kind: stringKind, since: 36},
	"memorySwap":                                  {kind: recordKind},
	"memorySwap.swapBehavior":                     {kind: stringKind, since: 22},
	"memoryThrottlingFactor":                      {kind: floatKind, since: 22},
	"nodeLeaseDurationSeconds":                    {kind: int32Kind},
	"nodeStatusMaxImages":                         {kind: int32Kind},
	"oomScoreAdj":                                 {kind: int32Kind},
	"podLogsDir":                                  {kind: stringKind, since: 30},
	"preloadedImagesVerificationAllowlist":        {kind: listKind, since: 33},
	"registerWithTaints":                          {kind: recordListKind, since: 23},
	"registerWithTaints[].effect":                 {kind: stringKind},
	"registerWithTaints[].key":                    {kind: stringKind},
	"registerWithTaints[].timeAdded":              {kind: stringKind},
	"registerWithTaints[].value":                  {kind: stringKind},
	"runOnce":                                     {kind: boolKind},
	"showHiddenMetricsForVersion":                 {kind: stringKind},
	"shutdownGracePeriodByPodPriority":            {kind: recordListKind, since: 23},
	"shutdownGracePeriodByPodPriority[].priority": {kind: int32Kind},
	"shutdownGracePeriodByPodPriority[].shutdownGracePeriodSeconds": {kind: int64Kind},
	"systemCgroups":            {kind: stringKind},
	"systemReservedCgroup":     {kind: stringKind},
	"tlsCipherSuites":          {kind: listKind},
	"tlsMinVersion":            {kind: stringKind},
	"userNamespaces":           {kind: recordKind, since: 33},
	"userNamespaces.idsPerPod": {kind: int64Kind, since: 33},

	"address":                                    {kind: stringKind, typeOnly: true},
	"authentication.anonymous.enabled":           {kind: boolKind, typeOnly: true},
	"authentication.webhook.cacheTTL":            {kind: durationKind, typeOnly: true},
	"authentication.webhook.enabled":             {kind: boolKind, typeOnly: true},
	"authentication.x509.clientCAFile":           {kind: stringKind, typeOnly: true},
	"authorization.webhook.cacheAuthorizedTTL":   {kind: durationKind, typeOnly: true},
	"authorization.webhook.cacheUnauthorizedTTL": {kind: durationKind, typeOnly: true},
	"cgroupDriver":                               {kind: stringKind, typeOnly: true},
	"clusterDomain":                              {kind: stringKind, typeOnly: true},
	"containerRuntimeEndpoint":                   {kind: stringKind, typeOnly: true},
	"contentType":                                {kind: stringKind, typeOnly: true},
	"cpuManagerPolicyOptions":                    {kind: stringMapKind, typeOnly: true},
	"cpuManagerReconcilePeriod":                  {kind: durationKind, typeOnly: true},
	"enableContentionProfiling":                  {kind: boolKind, typeOnly: true},
	"enableControllerAttachDetach":               {kind: boolKind, typeOnly: true},
	"enableDebugFlagsHandler":                    {kind: boolKind, typeOnly: true},
	"enableDebuggingHandlers":                    {kind: boolKind, typeOnly: true},
	"enableProfilingHandler":                     {kind: boolKind, typeOnly: true},
	"enableServer":                               {kind: boolKind, typeOnly: true},
	"evictionPressureTransitionPeriod":           {kind: durationKind, typeOnly: true},
	"failCgroupV1":                               {kind: boolKind, typeOnly: true},
	"failSwapOn":                                 {kind: boolKind, typeOnly: true},
	"fileCheckFrequency":                         {kind: durationKind, typeOnly: true},
	"healthzBindAddress":                         {kind: stringKind, typeOnly: true},
	"httpCheckFrequency":                         {kind: durationKind, typeOnly: true},
	"imageServiceEndpoint":                       {kind: stringKind, typeOnly: true},
	"kernelMemcgNotification":                    {kind: boolKind, typeOnly: true},
	"kubeletCgroups":                             {kind: stringKind, typeOnly: true},
	"localStorageCapacityIsolation":              {kind: boolKind, typeOnly: true},
	"makeIPTablesUtilChains":                     {kind: boolKind, typeOnly: true},
	"nodeStatusReportFrequency":                  {kind: durationKind, typeOnly: true},
	"nodeStatusUpdateFrequency":                  {kind: durationKind, typeOnly: true},
	"podCIDR":                                    {kind: stringKind, typeOnly: true},
	"protectKernelDefaults":                      {kind: boolKind, typeOnly: true},
	"providerID":                                 {kind: stringKind, typeOnly: true},
	"qosReserved":                                {kind: stringMapKind, typeOnly: true},
	"registerNode":                               {kind: boolKind, typeOnly: true},
	"resolvConf":                                 {kind: stringKind, typeOnly: true},
	"rotateCertificates":                         {kind: boolKind, typeOnly: true},
	"runtimeRequestTimeout":                      {kind: durationKind, typeOnly: true},
	"seccompDefault":                             {kind: boolKind, typeOnly: true},
	"staticPodPath":                              {kind: stringKind, typeOnly: true},
	"staticPodURL":                               {kind: stringKind, typeOnly: true},
	"staticPodURLHeader":                         {kind: listMapKind, typeOnly: true},
	"streamingConnectionIdleTimeout":             {kind: durationKind, typeOnly: true},
	"syncFrequency":                              {kind: durationKind, typeOnly: true},
	"tlsCertFile":                                {kind: stringKind, typeOnly: true},
	"tlsCurvePreferences":                        {kind: int32ListKind, typeOnly: true},
	"tlsPrivateKeyFile":                          {kind: stringKind, typeOnly: true},
	"topologyManagerPolicyOptions":               {kind: stringMapKind, typeOnly: true},
	"volumePluginDir":                            {kind: stringKind, typeOnly: true},
	"volumeStatsAggPeriod":                       {kind: durationKind, typeOnly: true},
}

const (
	criticalShutdownKey = "shutdownGracePeriodCriticalPods"
	mergeEvictionKey    = "mergeDefaultEvictionSettings"
	restartPeriodKey    = "crashLoopBackOff.maxContainerRestartPeriod"
	samplingRateKey     = "tracing.samplingRatePerMillion"
)

// fieldSet is the kubelet's fields and those that platforms add.
type fieldSet struct {
	// portSwitches are the booleans that providers have in place of readOnlyPort.
	portSwitches []string
}

func fieldSetOf(platforms ...*Platform) fieldSet {
	var set fieldSet
	for _, platform := range platforms {
		if platform.ReadOnlyPortSwitch != "" {
			set.portSwitches = append(set.portSwitches, platform.ReadOnlyPortSwitch)
		}
	}
	return set
}

// namedField describes a field by its whole name.
func (s fieldSet) namedField(name string) (field, bool) {
	found, known := fields[name]
	if !known && slices.Contains(s.portSwitches, name) {
		return field{kind: boolKind}, true
	}
	return found, known
}

func (s fieldSet) isTopLevelField(name string) bool {
	_, known := s.namedField(name)
	return known && !strings.Contains(name, ".")
}

// fieldOf describes a flat key. An entry of a map has the kind of its values.
func (s fieldSet) fieldOf(key string) (field, bool) {
	if found, ok := s.namedField(key); ok {
		return found, true
	}
	name, _, _ := strings.Cut(key, ".")
	parent := fields[name]
	entry, isMap := mapEntryKinds[parent.kind]
	return field{kind: entry, since: parent.since, typeOnly: parent.typeOnly}, isMap
}

// fieldsUnder lists the names of a record's members, or with "" the top-level fields.
func fieldsUnder(prefix string) []string {
	var names []string
	for key := range fields {
		name, found := strings.CutPrefix(key, prefix)
		if found && !strings.Contains(name, ".") {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}
