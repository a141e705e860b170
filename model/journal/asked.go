package journal

import (
	"slices"

	"pooldeck/model/settings"
)

// ChangesAskedFirst lists the changes of all the steps, with those that pooldeck added by itself last.
func (e Entry) ChangesAskedFirst() []settings.Diff {
	changes := e.Changes()
	slices.SortStableFunc(changes, func(a, b settings.Diff) int { return addedRank(a) - addedRank(b) })
	return changes
}

// addedRank is 1 for a change that pooldeck added, which has a note that says why.
func addedRank(diff settings.Diff) int {
	if diff.Note == "" {
		return 0
	}
	return 1
}
