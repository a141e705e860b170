package journal

import (
	"slices"

	"pooldeck/model/settings"
)

// ChangesAskedFirst lists the changes of all the steps, with those that pooldeck added by itself last.
func (e Entry) ChangesAskedFirst() []settings.Diff {
	var asked, added []settings.Diff
	for _, diff := range e.Changes() {
		if diff.Note == "" {
			asked = append(asked, diff)
		} else {
			added = append(added, diff)
		}
	}
	return slices.Concat(asked, added)
}
