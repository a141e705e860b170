package gkeaws

import (
	"regexp"
	"strings"

	"pooldeck/model"
	"pooldeck/model/kubelet"
	"pooldeck/model/plan"
	"pooldeck/model/settings"
)

// instanceType splits a name such as c7gn.large into its family, generation and attribute letters.
var instanceType = regexp.MustCompile(`^([a-z]+)(\d+)([a-z-]*)\.[a-z0-9-]+$`)

// architectureOf goes by EC2's naming rule: a "g" after the generation stands for Graviton. A1 came before that rule.
func architectureOf(name string) model.Architecture {
	parts := instanceType.FindStringSubmatch(name)
	switch {
	case parts == nil || parts[1] == "mac":
		return ""
	case strings.HasPrefix(parts[3], "g") || strings.HasPrefix(name, "a1."):
		return model.ARM64
	}
	return model.AMD64
}

func describeMachine(values settings.Values) kubelet.Machine {
	return kubelet.Machine{
		DiskBytes: int64(values.Count(settings.KeyDiskSize).N) << 30,
		MaxPods:   values.Count(keyMaxPods).N,
	}
}

// settleMachine refuses what no instance could be, and drops the performance figures that only a GP3 volume has.
func settleMachine(draft *plan.Draft) {
	name := draft.Values.Get(settings.KeyMachineType).Text
	if draft.Asked(settings.KeyMachineType) && !instanceType.MatchString(name) {
		draft.Refuse(settings.KeyMachineType, "%q is not the name of an EC2 instance type; give one such as m5.xlarge", name)
	}
	if draft.Changed(settings.KeyMachineType) && draft.Values.Get(keySpotTypes).Set && name != "" {
		draft.Refuse(settings.KeyMachineType, "a Spot pool takes its types from %s, which is create-only; make a new pool", keySpotTypes)
	}
	if !strings.EqualFold(draft.Values.Get(settings.KeyDiskType).Text, "GP2") {
		return
	}
	for _, key := range []string{keyDiskIOPS, keyDiskThroughput} {
		switch {
		case draft.Asked(key) && draft.Values.Get(key).Set:
			draft.Refuse(key, "only a GP3 volume takes %s; add %s=GP3", key, settings.KeyDiskType)
		case draft.Changed(settings.KeyDiskType):
			draft.Derive(key, settings.Value{}, "only a GP3 volume takes it")
		}
	}
}
