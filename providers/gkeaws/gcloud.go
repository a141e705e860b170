package gkeaws

import (
	"strings"

	"github.com/tidwall/gjson"

	"pooldeck/model/settings"
	"pooldeck/providers/google"
	"pooldeck/providers/google/anthos"
)

// plainFlags take a setting's value as it is.
var plainFlags = map[string]string{
	settings.KeyMin:         "min-nodes",
	settings.KeyMax:         "max-nodes",
	settings.KeyVersion:     "node-version",
	settings.KeyMachineType: "instance-type",
	settings.KeyDiskSize:    "root-volume-size",
	keyDiskIOPS:             "root-volume-iops",
	keyDiskThroughput:       "root-volume-throughput",
	keyDiskKey:              "root-volume-kms-key-arn",
	keyConfigKey:            "config-encryption-kms-key-arn",
	keyMaxSurge:             "max-surge-update",
	keyMaxUnavailable:       "max-unavailable-update",
	keyProfile:              "iam-instance-profile",
}

// flags gives, for each setting that gcloud can change, the flags that carry its new value.
func flags(values settings.Values) anthos.Flags {
	all := anthos.PlainFlags(plainFlags, values)
	all[settings.KeySize] = nil // the limits carry these two
	all[settings.KeyAutoscaling] = nil
	all[settings.KeyAutoRepair] = []string{google.Switch("enable-autorepair", values.Is(settings.KeyAutoRepair))}
	all[settings.KeyDiskType] = []string{"--root-volume-type=" + strings.ToLower(values.Get(settings.KeyDiskType).Text)}
	all[settings.KeyLabels] = setOrClear("node-labels", google.Pairs(values, settings.KeyLabels))
	all[settings.KeyAnnotations] = setOrClear("annotations", google.Pairs(values, settings.KeyAnnotations))
	all[keyTags] = setOrClear("tags", google.Pairs(values, keyTags))
	all[keyKeyPair] = setOrClear("ssh-ec2-key-pair", values.Get(keyKeyPair).Text)
	all[keySecurityGroups] = setOrClear("security-group-ids", joined(values.Get(keySecurityGroups)))
	all[keyProxy] = proxyFlags(values.Get(keyProxy))
	all[keyGranularity] = metricsFlags(values)
	all[keyMetrics] = metricsFlags(values)
	return all
}

func setOrClear(flag, value string) []string {
	if value == "" {
		return []string{"--clear-" + flag}
	}
	return []string{"--" + flag + "=" + value}
}

func joined(list settings.Value) string {
	var items []string
	for _, item := range gjson.Parse(list.Text).Array() {
		items = append(items, item.Str)
	}
	return strings.Join(items, ",")
}

func proxyFlags(proxy settings.Value) []string {
	if !proxy.Set {
		return []string{"--clear-proxy-config"}
	}
	return []string{
		"--proxy-secret-arn=" + gjson.Get(proxy.Text, "secretArn").Str,
		"--proxy-secret-version-id=" + gjson.Get(proxy.Text, "secretVersion").Str,
	}
}

func metricsFlags(values settings.Values) []string {
	granularity := values.Get(keyGranularity)
	if !granularity.Set {
		return []string{"--clear-autoscaling-metrics"}
	}
	return []string{"--autoscaling-metrics-granularity=" + granularity.Text, "--autoscaling-metrics=" + joined(values.Get(keyMetrics))}
}
