// Package credential holds what signing in to any cloud takes: a cache that
// renews, a safe way to run a credential command, and ways to read files and
// report failures without showing a secret.
package credential

import (
	"context"
	"errors"
	"sync"
	"time"
)

const (
	// pause spaces out failed renewals and invalidations, so that many sources
	// sharing one account cause one attempt between them.
	pause = 2 * time.Second
	// renewalTimeout leaves room for a command and the exchange that follows it.
	renewalTimeout = 45 * time.Second
)

// Fetch obtains a credential. rejected says that the API refused the previous
// one, so a copy that a vendor's tool has kept will not do.
type Fetch[T any] func(ctx context.Context, rejected bool) (Lease[T], error)

// Cache shares one credential among goroutines and renews it before it expires.
type Cache[T any] struct {
	fetch Fetch[T]

	mu            sync.Mutex
	lease         Lease[T]
	running       *renewal[T]
	failure       error
	failedAt      time.Time
	rejected      bool
	invalidatedAt time.Time
}

type renewal[T any] struct {
	done  chan struct{}
	value T
	err   error
}

// NewCache returns an empty cache. It never runs fetch twice at once.
func NewCache[T any](fetch Fetch[T]) *Cache[T] {
	return &Cache[T]{fetch: fetch}
}

// Get returns the credential, and waits only if there is no valid one.
func (c *Cache[T]) Get(ctx context.Context) (T, error) {
	var none T
	if err := ctx.Err(); err != nil {
		return none, err
	}

	c.mu.Lock()
	now := time.Now()
	resting := c.failure != nil && now.Sub(c.failedAt) < pause
	if c.running == nil && !resting && !now.Before(c.lease.renewAt) {
		c.running = &renewal[T]{done: make(chan struct{})}
		// Others will wait for this renewal, so it outlives the caller that began it.
		go c.renew(context.WithoutCancel(ctx), c.running, c.rejected)
	}
	lease := c.lease
	running := c.running
	failure := c.failure
	c.mu.Unlock()

	if now.Before(lease.expiry) {
		return lease.Value, nil
	}
	if running == nil {
		return none, failure
	}
	select {
	case <-running.done:
		return running.value, running.err
	case <-ctx.Done():
		return none, ctx.Err()
	}
}

// Invalidate forgets the credential. Calls close behind one another count as
// one, because they report the same refusal.
func (c *Cache[T]) Invalidate() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if time.Since(c.invalidatedAt) < pause {
		return
	}
	c.invalidatedAt = time.Now()
	c.lease = Lease[T]{}
	c.failure = nil
	c.rejected = true
}

func (c *Cache[T]) renew(ctx context.Context, r *renewal[T], rejected bool) {
	ctx, cancel := context.WithTimeout(ctx, renewalTimeout)
	defer cancel()
	lease, err := c.fetchOrRecover(ctx, rejected)

	c.mu.Lock()
	defer c.mu.Unlock()
	c.running = nil
	c.failure = err
	if err == nil {
		c.lease = lease
		c.rejected = false
	} else {
		c.failedAt = time.Now()
	}
	r.value = lease.Value
	r.err = err
	close(r.done)
}

// The vendors' libraries dereference fields that an answer may lack. A panic on
// this goroutine would end the program with the terminal still in raw mode.
func (c *Cache[T]) fetchOrRecover(ctx context.Context, rejected bool) (lease Lease[T], err error) {
	defer func() {
		if recover() != nil {
			err = errors.New("the sign-in service gave an incomplete answer; try again")
		}
	}()
	return c.fetch(ctx, rejected)
}
