package gkeaws

import (
	"testing"

	"pooldeck/model/kubelet"
	"pooldeck/model/kubelet/kubelettest"
)

func TestKubeletLimits(t *testing.T) {
	kubelettest.RunRules(t, kubeletPlatform, kubelet.Machine{}, []kubelettest.Case{
		{"1.30", "cpuManagerPolicy=static cpuCFSQuotaPeriod=50ms podPidsLimit=1024", ""},
		{"1.30", "podPidsLimit=1023", "refused:provider-limit"},
		{"1.30", "insecureKubeletReadonlyPortEnabled=true", "risky:read-only-port"},
	})
}

func TestKubeletReservationsAreUnknown(t *testing.T) {
	node := kubelettest.Node(kubeletPlatform, "1.33", kubelettest.Seen, "")
	kubelettest.AssertDefaults(t, node, "kubeReserved.cpu= evictionHard.memory.available=")
	if got := node.Allocation().CPU; got.Known || got.Estimated || got.Allocatable != 0 {
		t.Errorf("got %+v", got)
	}
}
