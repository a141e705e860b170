package gke

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"pooldeck/model"
	"pooldeck/model/diagnostic"
	"pooldeck/model/plan"
	"pooldeck/model/settings"
	"pooldeck/model/words"
)

const (
	hyperdisk   = "hyperdisk-balanced"
	customImage = "CUSTOM_CONTAINERD"
	// largerDiskSince is the first version that needs a boot disk of 15 GB.
	largerDiskSince = "1.36.3-gke.1480000"
)

var diskPerformanceKeys = []string{keyDiskIOPS, keyDiskThroughput}

func settleDisk(draft *plan.Draft) {
	checkDiskSize(draft)
	checkDiskType(draft)
	if draft.Values.Get(settings.KeyDiskType).Text == hyperdisk {
		return
	}
	refuseWithout(draft, settings.KeyDiskType+"="+hyperdisk, keyDiskIOPS, keyDiskThroughput, keyStoragePools)
	if draft.Changed(settings.KeyDiskType) {
		unsetOthers(draft, "only for "+hyperdisk, diskPerformanceKeys...)
	}
}

func checkDiskSize(draft *plan.Draft) {
	version := cmp.Or(draft.Values.Get(settings.KeyVersion).Text, draft.Pool.Parent.Version)
	smallest := 12
	if version != "" && model.CompareVersions(version, largerDiskSince) >= 0 {
		smallest = 15
	}
	size := draft.Values.Count(settings.KeyDiskSize)
	switch {
	case !size.Known || size.N >= smallest:
	case draft.Changed(settings.KeyDiskSize) || draft.Kind == model.CreateKind:
		draft.Refuse(settings.KeyDiskSize, "a boot disk of %d GB is too small for this version; set %s to at least %d",
			size.N, settings.KeyDiskSize, smallest)
	case draft.Changed(settings.KeyVersion):
		draft.Add(diagnostic.Warning, settings.KeyDiskSize,
			"%s needs a boot disk of %d GB and the pool has %d, so GKE may refuse the upgrade", version, smallest, size.N)
	}
}

// checkDiskType goes by the type's family, so it holds for an account that may not look types up.
func checkDiskType(draft *plan.Draft) {
	if draft.Kind != model.CreateKind && !draft.Changed(settings.KeyMachineType, settings.KeyDiskType) {
		return
	}
	name := draft.Values.Get(settings.KeyMachineType).Text
	disk := draft.Values.Get(settings.KeyDiskType)
	usable := familyOf(name).bootDisks
	if disk.Set && usable != nil && !slices.Contains(usable, disk.Text) {
		draft.Refuse(settings.KeyDiskType, "%s cannot boot from %s; set %s to %s",
			name, disk.Text, settings.KeyDiskType, words.Either(usable))
	}
}

func settleImage(draft *plan.Draft) {
	if !draft.Changed(keyImageType, keyImage, keyImageProject) {
		return
	}
	isCustom := isCustomImageType(draft.Values.Get(keyImageType).Text)
	if !isCustom && (draft.Changed(keyImageType) || !draft.Pool.Settings.Get(keyImage).Set) {
		refuseWithout(draft, keyImageType+"="+customImage, keyImage, keyImageProject)
		unsetOthers(draft, "GKE picks the image", keyImage, keyImageProject)
		return
	}
	if !draft.Values.Get(keyImage).Set || !draft.Values.Get(keyImageProject).Set {
		draft.Refuse(keyImage, "a custom image needs both %s and %s; give them, or choose another %s",
			keyImage, keyImageProject, keyImageType)
	}
}

func settleConfidential(draft *plan.Draft) {
	if draft.Values.Is(keyConfidential) {
		return
	}
	refuseWithout(draft, keyConfidential+"=true", keyConfidentialType)
	if draft.Changed(keyConfidential) {
		unsetOthers(draft, "only for confidential nodes", keyConfidentialType)
	}
}

func obsoleteMachinePaths(draft *plan.Draft) []string {
	var paths []string
	if draft.Changed(settings.KeyDiskType) && draft.Values.Get(settings.KeyDiskType).Text != hyperdisk {
		paths = append(paths, table.Row(keyDiskIOPS).Path, table.Row(keyDiskThroughput).Path)
	}
	if draft.Changed(keyImageType) && !draft.Values.Get(keyImage).Set {
		paths = append(paths, imagePath)
	}
	if draft.Changed(keyConfidential) && !draft.Values.Is(keyConfidential) {
		paths = append(paths, table.Row(keyConfidentialType).Path)
	}
	return paths
}

// checkOperatingSystem refuses Linux's settings on Windows, and the reverse.
func checkOperatingSystem(draft *plan.Draft) {
	if !isWindows(draft.Values) {
		refuseWithout(draft, "a Windows image", keyWindowsVersion)
		return
	}
	for _, call := range []string{callKubelet, callLinux} {
		for _, diff := range draft.Diffs(call) {
			// A pool that is moving to Windows has to be able to shed them.
			if diff.New.Set || isWindows(draft.Pool.Settings) {
				draft.Refuse(diff.Key,
					"%s cannot be changed: GKE takes no node system configuration on Windows", diff.Key)
			}
		}
	}
}

func isWindows(values settings.Values) bool {
	return strings.HasPrefix(values.Get(keyImageType).Text, "WINDOWS")
}

// multiHostTopology is that of a TPU slice which spans several machines, or "".
func multiHostTopology(pool *model.Pool) string {
	topology := gjson.Get(pool.Raw.JSON(), "placementPolicy.tpuTopology").Str
	chips := 1
	for side := range strings.SplitSeq(topology, "x") {
		chips *= settings.ParseCount(side).N
	}
	if chips <= tpuChips(pool.Settings.Get(settings.KeyMachineType).Text) {
		return ""
	}
	return topology
}

func checkSlice(draft *plan.Draft) {
	if !draft.Changed(settings.KeySize, keySizePerZone) {
		return
	}
	if topology := multiHostTopology(draft.Pool); topology != "" {
		draft.Refuse(settings.KeySize, "a multi-host TPU slice cannot be resized: its topology, %s, fixes its size; "+
			"make a new pool with another topology", topology)
	}
}
