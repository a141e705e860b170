package plan

import (
	"pooldeck/model/settings"
	"pooldeck/model/words"
)

// Create adds the one step of a create. Its diff shows all that the body holds, listed or not.
func (draft *Draft) Create(pool string, request Request, trial *Request) {
	for _, entry := range draft.Values {
		draft.Diff = append(draft.Diff, settings.Diff{
			Key:  entry.Key,
			New:  settings.Is(entry.Text),
			Note: draft.notes[entry.Key],
		})
	}
	for _, entry := range draft.Pool.Schema.Unlisted(pool) {
		draft.Diff = append(draft.Diff, settings.Diff{Key: entry.Key, New: settings.Is(entry.Text)})
	}
	draft.SizeAfter = draft.Values.Count(settings.KeySize)
	impact := "Adds " + draft.Nodes() + "."
	if !draft.SizeAfter.Known {
		minimum := draft.Values.Count(settings.KeyMin)
		impact = "Adds " + words.Plural(minimum.N, "node") + ", and more as the autoscaler sees fit."
	}
	draft.Steps = append(draft.Steps, Step{
		ID:      "create",
		Title:   "create",
		Effect:  settings.Resized,
		Impact:  impact,
		Request: request,
		Trial:   trial,
		Diff:    draft.Diff,
	})
}

// NewPoolID stands for the pool's ID in the path of a step that follows a create, until the provider has given one.
const NewPoolID = "NEW_POOL_ID"

// Need refuses a create that lacks any of the keys.
func (draft *Draft) Need(keys ...string) {
	for _, key := range keys {
		if !draft.Values.Get(key).Set {
			draft.Refuse(key, "a new pool on %s needs %s; add %s=VALUE", draft.Pool.Schema.Title, key, key)
		}
	}
}
