package model_test

import (
	"testing"

	"pooldeck/model"
	"pooldeck/model/kubelet"
	"pooldeck/model/modeltest"
	"pooldeck/model/settings"
)

func TestAChangedCopyOfAPreparedPoolHasItsOwnAllocation(t *testing.T) {
	const reserved = settings.KubeletPrefix + "kubeReserved.memory"
	pool := &model.Pool{
		Schema:   modeltest.Schema,
		Machine:  kubelet.Machine{CPUMillis: 4000, MemoryBytes: 16 << 30},
		Settings: settings.Values{{Key: reserved, Text: "1Gi"}},
	}
	pool.Prepare()
	edited, larger := *pool, *pool
	edited.Settings = pool.Settings.With(reserved, settings.Is("2Gi")).With(settings.KeySize, settings.Number(3))
	if pool.Size().Known || edited.Size() != settings.Counted(3) {
		t.Errorf("the sizes are %v and %v", pool.Size(), edited.Size())
	}
	larger.Machine.MemoryBytes *= 2
	for _, each := range []*model.Pool{pool, &edited, &larger} {
		if got, want := each.Allocation(), each.Node().Allocation(); got != want || !got.Memory.Known {
			t.Errorf("got %+v, want %+v", got.Memory, want.Memory)
		}
	}
	if allocations := testing.AllocsPerRun(10, func() { pool.Allocation(); edited.Allocation() }); allocations > 0 {
		t.Errorf("a lookup allocates %v times", allocations)
	}
}
