package providers

import (
	"context"
	"sync"
	"time"
)

// Capacity is the nominal size of a machine type. Zero is unknown.
type Capacity struct {
	CPUs, MemoryMiB int64
	// Addresses is how many pod addresses its network interfaces can hold, where that limits pods.
	Addresses int
}

// Catalog remembers machine types, which never change, and falls back on what their names say.
type Catalog struct {
	byName func(name string) Capacity

	mu    sync.Mutex
	known map[string]Capacity
	// guessed spares each of thousands of pools the parsing of its type's name.
	guessed map[string]Capacity
	asked   map[string]*lookup
	// failures say why a type could not be looked up.
	failures map[string]string
}

type lookup struct {
	started time.Time
	done    chan struct{}
}

// NewCatalog makes an empty catalog.
func NewCatalog(byName func(name string) Capacity) *Catalog {
	return &Catalog{byName: byName, known: map[string]Capacity{}, guessed: map[string]Capacity{}, asked: map[string]*lookup{}, failures: map[string]string{}}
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

// Put records what the provider said of a type.
func (c *Catalog) Put(name string, capacity Capacity) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if capacity.CPUs > 0 && capacity.MemoryMiB > 0 {
		c.known[name] = capacity
		delete(c.failures, name)
	}
}

// Fail records that a type could not be looked up.
func (c *Catalog) Fail(name string, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.failures[name] = "machine type " + name + ": " + err.Error()
}

// Failure says why any of the types could not be looked up, or "".
func (c *Catalog) Failure(names ...string) string {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, name := range names {
		if cause := c.failures[name]; cause != "" {
			return cause
		}
	}
	return ""
}

// Learn calls fetch with the wanted names that nobody has asked about lately, and waits for
// those that somebody else is asking about.
func (c *Catalog) Learn(ctx context.Context, wanted map[string]string, fetch func(names []string)) {
	const askAgainAfter = 10 * time.Minute
	ours := &lookup{time.Now(), make(chan struct{})}
	var names []string
	var others []*lookup
	c.mu.Lock()
	for name := range wanted {
		switch earlier := c.asked[name]; {
		case c.known[name] != Capacity{}:
		case earlier != nil && time.Since(earlier.started) < askAgainAfter:
			others = append(others, earlier)
		default:
			c.asked[name], names = ours, append(names, name)
		}
	}
	c.mu.Unlock()
	if len(names) > 0 {
		fetch(names)
	}
	close(ours.done)
	for _, other := range others {
		select {
		case <-other.done:
		case <-ctx.Done():
		}
	}
}
