package keymap

import (
	"slices"
	"strings"
)

// firstActions are those of the first release. The list never changes.
var firstActions = strings.Fields(`
	force-quit suspend help palette back quit refresh rollouts audit history sources down up top bottom page-down
	page-up open filter edit edit-yaml scale upgrade clone delete steer yaml copy mark pane mark-all problems
	sort-next sort-previous sort-reverse sort-name sort-state group columns compare toggle-pane next-tab
	previous-tab next-match previous-match running-kubelet temporary-credential fix undo show-all retry
	next-field previous-field next-group previous-group review unset revert add-item cycle find-field close-form
	next-button choose dismiss scroll-down scroll-up scroll-page-down scroll-page-up requests copy-command
	copy-gcloud more-at-once fewer-at-once new-nodes-only check-pods`)

// takeFromLaterActions takes a key that the operator has bound away from the actions that came after the first
// release and have it only by default. A configuration that was valid must not be refused for a new default.
func (m *Map) takeFromLaterActions(key string, taker Binding) {
	for i := range m.Bindings {
		other := &m.Bindings[i]
		isLater := !slices.Contains(firstActions, string(other.Action))
		hasDefaultKeys := !slices.Contains(m.rebound, other.Action)
		if isLater && hasDefaultKeys && canMeet(other.Scope, taker.Scope) {
			other.Keys = slices.DeleteFunc(slices.Clone(other.Keys), func(name string) bool { return name == key })
		}
	}
}

// canMeet reports whether two scopes apply together on some screen.
func canMeet(a, b Scope) bool {
	hasBoth := func(scopes []Scope) bool { return slices.Contains(scopes, a) && slices.Contains(scopes, b) }
	return a == Anywhere || b == Anywhere || slices.ContainsFunc(screens, hasBoth)
}
