package plan

import (
	"pooldeck/model/settings"
)

// Delete adds the one step of a delete. How says in what way the provider removes the nodes.
func (draft *Draft) Delete(how string, request Request, trial *Request) {
	draft.AddDanger(DangerDelete, "this deletes the pool")
	draft.Empties = true
	draft.Steps = append(draft.Steps, Step{
		ID:      "delete",
		Title:   "delete",
		Effect:  settings.Resized,
		Impact:  "Removes " + draft.Nodes() + ". " + how,
		Request: request,
		Trial:   trial,
	})
	draft.SizeAfter = settings.Counted(0)
}
