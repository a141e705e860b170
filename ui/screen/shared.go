package screen

import (
	"time"

	"pooldeck/keymap"
	"pooldeck/model"
	"pooldeck/model/journal"
	"pooldeck/model/problem"
)

// State is what all screens show some of. The root owns it, and screens see it through Shared.
type State struct {
	Keys  *keymap.Map
	Fleet *model.Fleet
	// Now is when the latest message arrived.
	Now   time.Time
	Marks map[model.Key]bool
	// Batches are those that run, in whichever process, and then the latest that have ended.
	Batches []journal.Status
	// Sightings say since when the fleet's problems have been seen.
	Sightings problem.Sightings
}

// Shared is the state for reading only. To change it, a screen makes a request.
type Shared struct{ state *State }

// Shared follows the state as it changes.
func (s *State) Shared() Shared { return Shared{s} }

// Fleet is the latest snapshot.
func (s Shared) Fleet() *model.Fleet { return s.state.Fleet }

// Now is when the latest message arrived.
func (s Shared) Now() time.Time { return s.state.Now }

// Sightings say since when the fleet's problems have been seen.
func (s Shared) Sightings() problem.Sightings { return s.state.Sightings }

// Batches are those that run, and then the latest that have ended. The caller must not change them.
func (s Shared) Batches() []journal.Status { return s.state.Batches }

// IsMarked reports whether the operator has marked a pool.
func (s Shared) IsMarked(pool *model.Pool) bool { return s.state.Marks[pool.Key] }

// MarkCount counts the marked pools.
func (s Shared) MarkCount() int { return len(s.state.Marks) }

// Key names an action's key, for use in a sentence.
func (s Shared) Key(action keymap.Action) string { return s.state.Keys.Key(action) }

// Action is what a key does in a scope, or "".
func (s Shared) Action(key KeyMsg, scope keymap.Scope) keymap.Action {
	return s.state.Keys.Lookup(key.Name, scope)
}
