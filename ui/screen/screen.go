// Package screen says what a screen is, and names the messages that pass between screens and the root.
// docs/screens.md explains how they fit together.
package screen

import (
	tea "charm.land/bubbletea/v2"

	"pooldeck/keymap"
	"pooldeck/model"
	"pooldeck/model/query"
	"pooldeck/ui/layout"
)

// Screen is one layer of the dashboard. Only the top one gets keys.
type Screen interface {
	// Update is the only method that changes the screen, apart from its boxes' mouse handlers. It does no I/O.
	Update(msg tea.Msg) Reply
	// View draws the screen in the area of the latest LayoutMsg.
	View() layout.Box
	// Scopes are those whose actions the screen takes.
	Scopes() []keymap.Scope
	// Hints are the actions to name in the footer.
	Hints() []keymap.Action
}

// TextInput is a screen that sometimes takes keys as text.
type TextInput interface {
	// Takes reports whether the key should now come as a KeyMsg, rather than as its action.
	Takes(key KeyMsg) bool
}

// PoolSelector is a screen on which a pool's actions work.
type PoolSelector interface {
	// Selected is the pool under the cursor, or nil.
	Selected() *model.Pool
}

// NodeSelector is a screen that may have a node under its cursor.
type NodeSelector interface {
	// SelectedNode is a name, or "".
	SelectedNode() string
}

// PoolViewer is a screen that shows a pool in detail, so that the pool is polled more often.
type PoolViewer interface {
	// Viewed may be nil.
	Viewed() *model.Pool
}

// GroupViewer is a screen that shows some of a pool's settings, so that the form can open on them.
type GroupViewer interface {
	// GroupsInView are the groups of the settings table, the one that is being looked at first.
	GroupsInView() []string
}

// PodsReader is a screen that may show what only the clusters' Kubernetes APIs can tell, of more than one pool.
type PodsReader interface {
	NeedsPods() PodsNeed
}

// PodsNeed says whose pods a screen needs. The zero value is nobody's.
type PodsNeed struct {
	// Name changes when Of does.
	Name string
	// Of is called off the event loop.
	Of func(*model.Pool) bool
}

// NeedPodsOf is the need of a screen that shows the pools which a query may match.
func NeedPodsOf(match query.Query) PodsNeed {
	return PodsNeed{Name: "query " + match.Text, Of: match.MayMatch}
}

// Dialog is a screen that floats over the one below.
type Dialog interface {
	// DialogWidth is that of its content, or zero if it wants the whole screen.
	DialogWidth(available int) int
}

// HintLabeller is a screen that has better words for some of its hints than the key map has.
type HintLabeller interface {
	// HintLabel is "" for the key map's own.
	HintLabel(action keymap.Action) string
}

// Explainer is a screen that can say why one of its actions would do nothing now, for the palette and the help.
type Explainer interface {
	// Unavailable is "" for an action that can be done.
	Unavailable(action keymap.Action) string
}

// Takes reports whether a screen would now take a key as text.
func Takes(s Screen, key KeyMsg) bool {
	input, ok := s.(TextInput)
	return ok && input.Takes(key)
}
