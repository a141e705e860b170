package ui

import (
	"fmt"

	"pooldeck/model"
	"pooldeck/model/describe"
	"pooldeck/model/safetext"
	"pooldeck/model/words"
)

// title shows the progress of the rollouts that the operator started or marked, for a window in the background.
func (r *Root) title() string {
	if batches := r.state.Batches; len(batches) > 0 && batches[0].State.IsLive() {
		return safetext.Clean(fmt.Sprintf("pooldeck: %s %s", batches[0].Kind, batches[0].Count()))
	}
	var watched []model.Operation
	var done, total int
	for key, operation := range r.state.Fleet.Active {
		if r.state.Marks[key] || r.writes.IsChanging(key) {
			watched = append(watched, operation)
			done += operation.Done
			total += operation.Total
		}
	}
	title := "pooldeck"
	switch {
	case len(watched) == 1:
		title += ": " + describe.Target(watched[0]) + " " + watched[0].Kind
	case len(watched) > 1:
		title += ": " + words.Plural(len(watched), "rollout")
	}
	if total > 0 {
		title += fmt.Sprintf(" %d/%d", done, total)
	}
	return safetext.Clean(title)
}
