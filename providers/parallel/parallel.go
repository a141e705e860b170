// Package parallel runs work in goroutines. If one of them panics, the terminal is restored before the
// process ends: Bubble Tea does that only for the goroutines that it starts itself.
package parallel

import (
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

var cleanup atomic.Pointer[func()]

// BeforePanic sets what runs before a panic is printed.
func BeforePanic(restore func()) {
	once := sync.OnceFunc(restore)
	cleanup.Store(&once)
}

// Guarded runs work. It does not recover, so that a panic keeps its own stack.
func Guarded(work func()) {
	returned := false
	defer func() {
		restore := cleanup.Load()
		if !returned && restore != nil {
			(*restore)()
		}
	}()
	work()
	returned = true
}

// Group waits for guarded goroutines.
type Group struct{ group errgroup.Group }

// Go runs work in a new goroutine.
func (g *Group) Go(work func()) {
	g.group.Go(func() error {
		Guarded(work)
		return nil
	})
}

// Wait returns once all the work is done.
func (g *Group) Wait() {
	_ = g.group.Wait() // the work returns no errors
}

// Each runs work for every item side by side, and returns when all are done.
func Each[T any](items []T, work func(i int, item T)) {
	const most = 128 // enough that a listing costs one round trip, not several
	var all Group
	all.group.SetLimit(most)
	for i, item := range items {
		all.Go(func() { work(i, item) })
	}
	all.Wait()
}
