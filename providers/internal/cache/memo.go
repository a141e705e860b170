package cache

import (
	"hash/maphash"
	"sync"
	"sync/atomic"

	"pooldeck/model"
)

// Memo spares a source decoding clusters whose JSON has not changed since its last listing.
// Every listing still asks the cloud.
type Memo struct {
	last atomic.Pointer[map[memoKey][]*model.Pool]
}

type memoKey struct {
	sum    uint64
	parent model.Cluster
}

var memoSeed = maphash.MakeSeed()

// Decoding is one listing's use of a Memo. A nil Decoding remembers nothing.
type Decoding struct {
	memo *Memo
	mu   sync.Mutex
	seen map[memoKey][]*model.Pool
}

// Begin starts a listing.
func (m *Memo) Begin() *Decoding { return &Decoding{memo: m, seen: map[memoKey][]*model.Pool{}} }

// Pools returns what decode makes of raw under a parent. The caller may change the pools until it calls End,
// and may get them back next time with those changes.
func (d *Decoding) Pools(
	raw string, parent model.Cluster, decode func() ([]*model.Pool, error),
) (pools []*model.Pool, err error) {
	if d == nil {
		return decode()
	}
	key := memoKey{maphash.String(memoSeed, raw), parent}
	var kept []*model.Pool
	if last := d.memo.last.Load(); last != nil {
		kept = (*last)[key]
	}
	for _, pool := range kept {
		pools = append(pools, new(*pool))
	}
	if len(kept) == 0 {
		pools, err = decode()
		if err != nil {
			return nil, err
		}
		kept = pools
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.seen[key] = kept
	return pools, nil
}

// End makes this listing the one that the next is compared with.
func (d *Decoding) End() { d.memo.last.Store(&d.seen) }
