package ack

import (
	"net/http"

	"pooldeck/model"
	"pooldeck/model/describe"
	"pooldeck/model/diagnostic"
	"pooldeck/model/plan"
	"pooldeck/model/settings"
	"pooldeck/providers/internal/wire"
)

// PlanSteer pauses, resumes or cancels a task.
func (*Provider) PlanSteer(draft *plan.Draft, latest model.Operation) {
	verb := draft.Verb
	resumesTooEarly := latest.Obeying == model.Pause && verb == model.Resume
	steersTooLate := latest.Obeying == model.Cancel && verb != model.Cancel
	if resumesTooEarly || steersTooLate {
		draft.Refuse("", "task %s is still %s; try again once that has ended", latest.ID, latest.Stage)
		return
	}
	paused := latest.Status == model.Paused
	isAlreadySo := paused && verb == model.Pause || !paused && verb == model.Resume
	if isAlreadySo {
		draft.Add(diagnostic.Note, "", "task %s is %s", latest.ID, latest.Status)
		return
	}
	draft.Steps = append(draft.Steps, plan.Step{
		ID:     string(verb),
		Title:  string(verb) + " " + latest.ID,
		Effect: settings.NoEffect,
		Impact: steeringImpact(verb),
		Awaits: &latest,
		Request: plan.Request{
			Action: describe.Verb(verb) + "Task",
			Method: http.MethodPost,
			Path:   wire.Path("tasks", latest.ID, string(verb)),
		},
	})
}

func steeringImpact(verb model.Verb) string {
	switch verb {
	case model.Pause:
		return "The batch of nodes under way finishes, then the task waits. ACK cancels a task that stays paused for 7 days."
	case model.Resume:
		return "The task goes on with its next batch of nodes."
	}
	return "Nothing is rolled back: nodes already changed stay so and the rest keep their old settings, " +
		"while new nodes get the pool's new ones."
}
