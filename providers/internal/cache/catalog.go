// Package cache spares the providers asking for, or decoding, what they already have.
package cache

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"

	"pooldeck/model"
	"pooldeck/providers/parallel"
)

// Capacity is the nominal size of a machine type. Zero is unknown.
type Capacity struct {
	CPUs, MemoryMiB int64
	Architecture    model.Architecture
	// Addresses is how many pod addresses its network interfaces can hold, where that limits pods.
	Addresses int
}

// askAgainAfter is how long a type that could not be looked up is left alone.
const askAgainAfter = 10 * time.Minute

// Catalog remembers machine types, which never change, and falls back on what their names say.
type Catalog struct {
	byName  func(name string) Capacity
	lookups singleflight.Group

	mu    sync.Mutex
	known map[string]Capacity
	// guessed spares each of thousands of pools the parsing of its type's name.
	guessed map[string]Capacity
	missed  map[string]miss
}

// miss is a lookup that did not give a type's capacity. Its error is nil if the provider answered without it.
type miss struct {
	when time.Time
	err  error
}

// NewCatalog makes an empty catalog.
func NewCatalog(byName func(name string) Capacity) *Catalog {
	return &Catalog{
		byName:  byName,
		known:   map[string]Capacity{},
		guessed: map[string]Capacity{},
		missed:  map[string]miss{},
	}
}

// Get does no I/O.
func (c *Catalog) Get(name string) Capacity {
	c.mu.Lock()
	defer c.mu.Unlock()
	if capacity, ok := c.known[name]; ok {
		return capacity
	}
	capacity, ok := c.guessed[name]
	if !ok {
		capacity = c.byName(name)
		c.guessed[name] = capacity
	}
	return capacity
}

// Remember keeps a type that a listing has described.
func (c *Catalog) Remember(name string, capacity Capacity) {
	c.store([]string{name}, map[string]Capacity{name: capacity}, nil)
}

// Failure says why any of the types could not be looked up, or "".
func (c *Catalog) Failure(names ...string) string {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, name := range names {
		if err := c.missed[name].err; err != nil {
			return "machine type " + name + ": " + err.Error()
		}
	}
	return ""
}

// Fetch asks the provider about some machine types.
type Fetch func(names []string) (map[string]Capacity, error)

// Learn looks up those of the names that are not known, perCall at a time.
// Callers that want the same ones share a call.
func (c *Catalog) Learn(ctx context.Context, names []string, perCall int, fetch Fetch) {
	chunks := slices.Collect(slices.Chunk(c.worthAsking(names), perCall))
	parallel.Each(chunks, func(_ int, chunk []string) {
		done := c.lookups.DoChan(strings.Join(chunk, ","), func() (any, error) {
			found, err := fetch(chunk)
			c.store(chunk, found, err)
			return nil, nil
		})
		select {
		case <-done:
		case <-ctx.Done():
		}
	})
}

func (c *Catalog) worthAsking(names []string) []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.DeleteFunc(slices.Sorted(slices.Values(names)), func(name string) bool {
		_, known := c.known[name]
		return known || time.Since(c.missed[name].when) < askAgainAfter
	})
}

func (c *Catalog) store(asked []string, found map[string]Capacity, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, name := range asked {
		capacity := found[name]
		if capacity.CPUs <= 0 || capacity.MemoryMiB <= 0 {
			c.missed[name] = miss{time.Now(), err}
			continue
		}
		c.known[name] = capacity
		delete(c.missed, name)
	}
}
