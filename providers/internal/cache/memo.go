package cache

import (
	"sync"
	"sync/atomic"

	"pooldeck/model"
	"pooldeck/providers/internal/wire"
)

// Memo spares a source decoding clusters whose JSON has not changed since its last listing.
// Every listing still asks the cloud.
type Memo struct {
	last atomic.Pointer[decoded]
}

type decoded struct {
	pools map[memoKey][]*model.Pool
	// order holds the JSON's fingerprints as they came.
	order []wire.Fingerprint
}

type memoKey struct {
	json   wire.Fingerprint
	parent model.Cluster
}

// Decoding is one listing's use of a Memo. A nil Decoding remembers nothing.
type Decoding struct {
	memo *Memo
	last decoded
	mu   sync.Mutex
	seen decoded
}

// Begin starts a listing.
func (m *Memo) Begin() *Decoding {
	d := &Decoding{memo: m, seen: decoded{pools: map[memoKey][]*model.Pool{}}}
	if last := m.last.Load(); last != nil {
		d.last = *last
	}
	return d
}

// Earlier lists what the last listing was given, in order.
func (d *Decoding) Earlier() []wire.Fingerprint { return d.last.order }

// Pools returns what decode makes of some JSON under a parent. The caller may change the pools until it calls End,
// and may get them back next time with those changes.
func (d *Decoding) Pools(
	json wire.Fingerprint, parent model.Cluster, decode func() ([]*model.Pool, error),
) ([]*model.Pool, error) {
	pools, isNew, err := d.Recall(json, parent, decode)
	if isNew {
		return pools, err
	}
	copies := make([]*model.Pool, len(pools))
	for i, pool := range pools {
		copies[i] = new(*pool)
	}
	return copies, nil
}

// Recall is Pools without the copies. Unless the pools are new they have been handed out, and must not be changed.
func (d *Decoding) Recall(
	json wire.Fingerprint, parent model.Cluster, decode func() ([]*model.Pool, error),
) (pools []*model.Pool, isNew bool, err error) {
	key := memoKey{json, parent}
	if d != nil {
		pools = d.last.pools[key]
	}
	isNew = len(pools) == 0
	if isNew {
		pools, err = decode()
	}
	if d == nil || err != nil {
		return pools, isNew, err
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.seen.pools[key] = pools
	d.seen.order = append(d.seen.order, json)
	return pools, isNew, nil
}

// End makes this listing the one that the next is compared with.
func (d *Decoding) End() { d.memo.last.Store(new(d.seen)) }
