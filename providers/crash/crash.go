// Package crash lets the terminal be restored before a panic in a background goroutine ends the process.
// Bubble Tea does that only for the goroutines that it starts itself.
package crash

import (
	"sync"
	"sync/atomic"
)

var cleanup atomic.Pointer[func()]

// Before sets what runs before a panic is printed.
func Before(restore func()) { cleanup.Store(new(sync.OnceFunc(restore))) }

// Guarded runs work. It does not recover, so that a panic keeps its own stack.
func Guarded(work func()) {
	returned := false
	defer func() {
		if restore := cleanup.Load(); !returned && restore != nil {
			(*restore)()
		}
	}()
	work()
	returned = true
}

// Group is a sync.WaitGroup whose goroutines are guarded.
type Group struct{ sync.WaitGroup }

// Go runs work in a new goroutine.
func (g *Group) Go(work func()) { g.WaitGroup.Go(func() { Guarded(work) }) }
