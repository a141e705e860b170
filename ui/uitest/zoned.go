package uitest

import (
	"slices"

	"pooldeck/model"
	"pooldeck/model/settings"
)

// ZonedFleet has two pools of a third made-up cloud, whose sizes move in steps of three and which has more settings.
func ZonedFleet() *model.Fleet {
	east := newSchema("east", "East", "", settings.KubeletRestart)
	kubeletMap := func(name string, kind settings.Kind, help string, keys ...string) settings.Setting {
		return settings.Setting{Key: settings.KubeletPrefix + name, Shape: settings.Object, Kind: kind, Keys: keys, Help: help}
	}
	rows := func(group string, added ...settings.Setting) []settings.Setting {
		return settings.Rows(group, updateCall, settings.KubeletRestart, added...)
	}
	signals := []string{"memory.available", "nodefs.available"}
	east.Table = settings.NewTable(settings.Table{Secrets: []string{"joinToken"}, Settings: slices.Concat(
		slices.DeleteFunc(slices.Clone(east.Settings), func(row settings.Setting) bool { return row.Group == settings.GroupReserved }),
		rows(settings.GroupMachine,
			settings.Setting{Key: "machine.image", Choices: []string{"small", "usual", "gpu"}, Default: "usual", Help: "What nodes boot."},
			settings.Setting{Key: settings.KeyDiskType, Help: "Kind of boot disk."}),
		rows(settings.GroupEviction,
			kubeletMap("evictionHard", settings.Threshold, "Free amount below which pods are evicted at once.", signals...),
			kubeletMap("evictionSoft", settings.Threshold, "Free amount below which pods are evicted in time.", signals...),
			settings.Setting{Key: "kubelet.evictionMaxPodGracePeriod", Kind: settings.Int, Help: "Longest shutdown of a pod."}),
		rows(settings.GroupReserved,
			kubeletMap("kubeReserved", settings.Quantity, "Kept from pods for the kubelet.", "cpu", "memory"),
			kubeletMap("systemReserved", settings.Quantity, "Kept from pods for the operating system.", "cpu", "memory")),
	)})
	east.EvenZones = func(*model.Pool) int { return 3 }

	fleet := Fleet()
	fleet.Pools = []*model.Pool{
		Pool(east, "prod", "api", 6, settings.KeyDiskType, "balanced"),
		Pool(east, "prod", "cache", 3, settings.KeyDiskType, "fast", "labels.tier", "memory"),
	}
	return fleet
}
