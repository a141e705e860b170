package gkevmware

import (
	"pooldeck/model/settings"
	"pooldeck/providers/google"
	"pooldeck/providers/google/anthos"
)

// plainFlags take a setting's value as it is.
var plainFlags = map[string]string{
	settings.KeySize:     "replicas",
	settings.KeyMin:      "min-replicas",
	settings.KeyMax:      "max-replicas",
	settings.KeyVersion:  "version",
	settings.KeyDiskSize: "boot-disk-size",
	keyCPUs:              "cpus",
	keyMemory:            "memory",
	keyImageType:         "image-type",
	keyImage:             "image",
	keyDisplayName:       "display-name",
}

// flags gives, for each setting that gcloud can change, the flags that carry its new value.
func flags(values settings.Values) anthos.Flags {
	all := anthos.PlainFlags(plainFlags, values)
	all[settings.KeyAutoscaling] = nil // the limits carry it
	all[settings.KeyLabels] = []string{"--node-labels=" + google.Pairs(values, settings.KeyLabels)}
	all[settings.KeyTaints] = []string{"--node-taints=" + google.Pairs(values, settings.KeyTaints)}
	all[keyLoadBalancer] = []string{"--disable-load-balancer"}
	if values.Is(keyLoadBalancer) {
		all[keyLoadBalancer] = []string{"--enable-load-balancer"}
	}
	return all
}
