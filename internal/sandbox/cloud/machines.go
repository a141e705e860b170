package cloud

import (
	"slices"
	"time"
)

// Machines is what calls on single machines have done to a pool. Its keys are zones, or "" where a pool has none.
type Machines struct {
	// removed are the serial numbers that no machine has any more, in order.
	removed map[string][]int
	// Short is how many machines a zone lacks of its even share.
	Short map[string]int
	// Leaving and Recreating hold the names of the machines that are on their way.
	Leaving, Recreating map[string]bool
}

// Serial is the number from which the machine at a place in a zone's list gets its name.
func (m *Machines) Serial(zone string, index int) int {
	for _, removed := range m.removed[zone] {
		if removed <= index {
			index++
		}
	}
	return index
}

// Mark puts a machine on its way out, or on its way to being made anew.
func Mark(set *map[string]bool, name string) {
	if *set == nil {
		*set = map[string]bool{}
	}
	(*set)[name] = true
}

// RemoveMachine takes one machine out of the pool for good.
func (p *Pool) RemoveMachine(zone string, serial int, wasUnready bool) {
	if p.removed == nil {
		p.removed = map[string][]int{}
	}
	if p.Short == nil {
		p.Short = map[string]int{}
	}
	p.removed[zone] = append(p.removed[zone], serial)
	slices.Sort(p.removed[zone])
	p.Short[zone]++
	p.Nodes = max(p.Nodes-1, 0)
	if wasUnready {
		p.MendMachine()
	}
}

// MendMachine counts one unready machine fewer. The last one takes the pool's fault with it.
func (p *Pool) MendMachine() {
	p.Unready = max(p.Unready-1, 0)
	if p.Unready == 0 {
		p.Condition = Condition{}
	}
}

// timer is something that happens by itself, outside any operation.
type timer struct {
	due  time.Time
	pool *Pool
	do   func()
}

// Later changes a pool after the length of an ordinary operation. What the caller has changed shows at once.
func (w *World) Later(pool *Pool, do func()) {
	pool.render()
	w.timers = append(w.timers, timer{w.Now.Add(max(w.OperationTime, 0)), pool, do})
}

func (w *World) fireTimers() {
	for len(w.timers) > 0 && !w.timers[0].due.After(w.Now) {
		next := w.timers[0]
		w.timers = w.timers[1:]
		next.do()
		next.pool.render()
	}
}
