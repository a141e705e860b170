package menu

import (
	"slices"

	"pooldeck/model"
	"pooldeck/model/describe"
	"pooldeck/model/plan"
	"pooldeck/ui/picker"
	"pooldeck/ui/screen"
)

// SteerPreviewer plans a verb by the provider's own rules. It does no I/O.
type SteerPreviewer interface {
	PreviewSteer(pool *model.Pool, verb model.Verb, latest model.Operation) *plan.Plan
}

// Steer offers the ways to steer a pool's rollout: those that apply, those that seem not to, and those that its
// provider lacks.
func Steer(previewer SteerPreviewer, pool *model.Pool, latest *model.Fleet) *picker.Picker {
	var offered, doubtful, lacking []picker.Item
	for _, verb := range model.Verbs {
		request := screen.ConfirmMsg{
			Title:  describe.Verb(verb) + " the rollout of " + pool.Short(),
			Intent: plan.SteerIntent{Pool: pool, Verb: verb},
		}
		item := picker.Item{Name: string(verb), Unavailable: pool.Schema.CannotSteer(verb), Request: request}
		doubt := doubtAbout(previewer, verb, pool, latest)
		switch {
		case item.Unavailable != "":
			item.Caution = "not on " + pool.Schema.Title
			lacking = append(lacking, item)
		case doubt != "":
			item.Caution = doubt
			doubtful = append(doubtful, item)
		default:
			offered = append(offered, item)
		}
	}
	return picker.New("Steer "+pool.Short()+": "+rolloutOf(pool, latest), slices.Concat(offered, doubtful, lacking))
}

// doubtAbout says why a verb does not apply to the rollout as it was last read, or "".
// It may be chosen all the same: the confirmation reads again, and a rollout may have just begun.
func doubtAbout(previewer SteerPreviewer, verb model.Verb, pool *model.Pool, latest *model.Fleet) string {
	operation, isActive := latest.Active[pool.Key]
	isPaused := operation.Status == model.Paused
	takesUpUnfinished := pool.Unfinished != nil && (verb == model.Resume || verb == model.Rollback)
	switch {
	case !isActive && takesUpUnfinished:
		return ""
	case !isActive && verb == model.Rollback:
		return "no failed or cancelled rollout has been seen"
	case !isActive:
		return "no rollout has been seen in flight"
	case verb == model.Pause && isPaused:
		return "it is paused already"
	case verb == model.Resume && !isPaused:
		return "it is running, not paused"
	}
	if planned := previewer.PreviewSteer(pool, verb, operation); planned.Refused() {
		return planned.Findings[0].Message // the worst is first
	}
	return ""
}

func rolloutOf(pool *model.Pool, latest *model.Fleet) string {
	if operation, isActive := latest.Active[pool.Key]; isActive {
		return operation.Kind
	}
	if pool.Unfinished != nil {
		return pool.Unfinished.Kind + " " + string(pool.Unfinished.Status)
	}
	return "no rollout seen"
}
