package providers

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"pooldeck/model"
)

// Describe makes a template of what was read from a file. The plan holds the refusals.
func Describe(schema *model.Schema, settings []model.Edit, saved model.Saved) (*model.Pool, *model.Plan) {
	raw := orEmptyObject(saved.Unlisted)
	// A field that had no key when the file was printed may have one now.
	statedAsUnlisted := schema.ReadStated(raw)
	var edits []model.Edit
	var hidden []string
	for _, edit := range settings {
		ref, _ := schema.Lookup(edit.Key)
		text := edit.Value.Text
		switch {
		case ref.Row == nil:
			edits = append(edits, edit)
		case ref.Row.Secret && text == model.Redacted:
			hidden = append(hidden, ref.Key)
		case ref.Row.Secret, slices.Contains(ref.Row.FileChoices, strings.ToUpper(text)):
			// No edit may give these values, but a pool can be made with them.
			raw = model.Put(raw, ref.Row.Path, model.Quote(text))
		case ref.Row.Kind == model.JSON && gjson.Valid(text) && strings.Contains(text, model.Redacted):
			raw = model.Put(raw, ref.Row.Path, text) // PlanCreate takes the placeholders out and names them
		case text == "0" && (ref.Row.Implied == "0" || ref.Row.ZeroIsUnset):
			// Replies say 0 for a limit that was never set, and a request may not.
		case ref.Row.Access != model.ReadOnly:
			edits = append(edits, edit)
		}
	}
	blank := &model.Pool{Schema: schema, Parent: &model.Cluster{}, Raw: schema.Pack(raw), Settings: schema.ReadStated(raw)}
	draft := model.NewDraft(model.CreatePlan, blank, model.Change{Edits: edits})
	for _, entry := range statedAsUnlisted {
		if draft.Changed(entry.Key) {
			draft.Refuse(entry.Key, "%s has one value under settings and another under unlisted; keep one", entry.Key)
		}
	}
	template := draft.Outcome()
	template.Raw, template.Saved = schema.Pack(draft.Patched()), &saved
	for _, key := range hidden {
		template.Settings = template.Settings.With(key, model.Is(model.Redacted))
	}
	return template, draft.Plan
}
