package gke

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"pooldeck/model/diagnostic"
	"pooldeck/model/plan"
	"pooldeck/model/settings"
	"pooldeck/model/words"
)

var swapSizeKeys = []string{keySwapBootGiB, keySwapBootPercent, keySwapSSDGiB, keySwapSSDPercent, keySwapOwnSSDs}

func settleSwap(draft *plan.Draft) {
	if !draft.Values.Is(keySwap) {
		refuseWithout(draft, keySwap+"=true", swapSizeKeys...)
		if draft.Changed(keySwap) {
			unsetOthers(draft, "swap is off", swapSizeKeys...)
		}
		return
	}
	chooseOne(draft, swapSizeKeys...)
	size := draft.Values.Count(keySwapBootGiB)
	disk := draft.Values.Count(settings.KeyDiskSize)
	if draft.Changed(keySwapBootGiB, settings.KeyDiskSize) && disk.Known && size.N >= disk.N {
		draft.Refuse(keySwapBootGiB, "%d GiB of swap does not fit on a boot disk of %d; lower it, or raise %s",
			size.N, disk.N, settings.KeyDiskSize)
	}
}

// obsoleteSwapPaths are the profiles that hold none of the sizes, once a size or the switch has changed.
func obsoleteSwapPaths(draft *plan.Draft) []string {
	turnsOff := draft.Changed(keySwap) && !draft.Values.Is(keySwap)
	if !turnsOff && !slices.ContainsFunc(swapSizeKeys, draft.Asked) {
		return nil
	}
	var unused []string
	for _, profile := range []string{"bootDiskProfile", "ephemeralLocalSsdProfile", "dedicatedLocalSsdProfile"} {
		path := swapPath + "." + profile
		isChosen := func(key string) bool { return draft.Asked(key) && strings.HasPrefix(table.Row(key).Path, path) }
		if !slices.ContainsFunc(swapSizeKeys, isChosen) {
			unused = append(unused, path)
		}
	}
	return unused
}

func checkHugepages(draft *plan.Draft) {
	large := int64(draft.Values.Count(keyHugepages1G).N)
	taken := (2*int64(draft.Values.Count(keyHugepages2M).N) + 1024*large) * mebibyte
	if taken == 0 || !draft.Changed(keyHugepages2M, keyHugepages1G, settings.KeyMachineType) {
		return
	}
	name := draft.Values.Get(settings.KeyMachineType).Text
	memory := draft.Machine.MemoryBytes
	percent := int64(60)
	if memory >= 30<<30 {
		percent = 80
	}
	switch {
	case large > 0 && familyOf(name).lacksLargePages:
		draft.Refuse(keyHugepages1G,
			"%s has no huge pages of 1 GiB; use %s, or a family such as c3 or c4", name, keyHugepages2M)
	case memory == 0:
		draft.Add(diagnostic.Unchecked, keyHugepages2M,
			"the memory of %s is unknown, so the huge pages may not fit", name)
	case taken*100 > memory*percent:
		draft.Refuse(keyHugepages2M, "huge pages would take %s, and %s allows %d%% of its memory; keep them within %s",
			words.Bytes(taken), name, percent, words.Bytes(memory*percent/100))
	default:
		draft.Add(diagnostic.Note, keyHugepages2M,
			"huge pages take %s more from each node's allocatable memory than is shown",
			words.Bytes(taken))
	}
}

// checkSysctls refuses a parameter that GKE does not list, unless the pool already has it.
func checkSysctls(draft *plan.Draft) {
	if !newlySet(draft, keySysctls) || draft.Change.Exact {
		return
	}
	present := gjson.Parse(draft.Pool.Settings.Get(keySysctls).Text).Map()
	for name := range gjson.Parse(draft.Values.Get(keySysctls).Text).ForEach {
		if !present[name.Str].Exists() && !slices.Contains(supportedSysctls, name.Str) {
			draft.Refuse(keySysctls, "GKE does not set the sysctl %q%s", name.Str,
				words.Suggest(name.Str, supportedSysctls, "its node system configuration lists those that it does"))
		}
	}
}

var supportedSysctls = strings.Fields(`
	fs.aio-max-nr fs.file-max fs.inotify.max_user_instances fs.inotify.max_user_watches fs.nr_open
	kernel.core_pattern kernel.dmesg_restrict kernel.keys.maxbytes kernel.keys.maxkeys kernel.kptr_restrict
	kernel.perf_event_paranoid kernel.sched_rt_runtime_us kernel.shmall kernel.shmmax kernel.shmmni
	kernel.softlockup_panic kernel.sysrq kernel.yama.ptrace_scope net.core.busy_poll net.core.busy_read
	net.core.netdev_max_backlog net.core.optmem_max net.core.rmem_default net.core.rmem_max net.core.somaxconn
	net.core.wmem_default net.core.wmem_max net.ipv4.neigh.default.gc_thresh1 net.ipv4.neigh.default.gc_thresh2
	net.ipv4.neigh.default.gc_thresh3 net.ipv4.tcp_congestion_control net.ipv4.tcp_ecn net.ipv4.tcp_max_orphans
	net.ipv4.tcp_max_tw_buckets net.ipv4.tcp_mtu_probing net.ipv4.tcp_rmem net.ipv4.tcp_syn_retries
	net.ipv4.tcp_tw_reuse net.ipv4.tcp_wmem net.netfilter.nf_conntrack_acct net.netfilter.nf_conntrack_buckets
	net.netfilter.nf_conntrack_max net.netfilter.nf_conntrack_tcp_timeout_close_wait
	net.netfilter.nf_conntrack_tcp_timeout_established net.netfilter.nf_conntrack_tcp_timeout_time_wait
	vm.dirty_background_bytes vm.dirty_background_ratio vm.dirty_bytes vm.dirty_expire_centisecs vm.dirty_ratio
	vm.dirty_writeback_centisecs vm.max_map_count vm.min_free_kbytes vm.overcommit_memory vm.overcommit_ratio
	vm.swappiness vm.vfs_cache_pressure vm.watermark_scale_factor`)
