package gkevmware

import (
	"testing"

	"pooldeck/model/kubelet"
	"pooldeck/model/kubelet/kubelettest"
)

func TestKubeletReservations(t *testing.T) {
	machine := kubelet.Machine{CPUMillis: 4000, MemoryBytes: 8000 * kubelet.MiB, Exact: true}
	node := kubelettest.Node(kubeletPlatform, "", machine, "")
	kubelettest.AssertDefaults(t, node, "kubeReserved.cpu=120m kubeReserved.memory=730Mi")
}
