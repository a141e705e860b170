package providers

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"pooldeck/model"
	"pooldeck/model/plan"
	"pooldeck/model/rawjson"
	"pooldeck/model/settings"
)

// Describe makes a template of what was read from a file. The plan holds the refusals.
func Describe(schema *model.Schema, values []settings.Edit, saved model.Saved) (*model.Pool, *plan.Plan) {
	raw := orEmptyObject(saved.Unlisted)
	// A field that had no key when the file was printed may have one now.
	statedAsUnlisted := schema.ReadStated(raw)
	var edits []settings.Edit
	var hidden []string
	for _, edit := range values {
		ref, _ := schema.Lookup(edit.Key)
		text := edit.Value.Text
		switch {
		case ref.Row == nil:
			edits = append(edits, edit)
		case ref.Row.Secret && text == settings.Redacted:
			hidden = append(hidden, ref.Key)
		case ref.Row.Secret, slices.Contains(ref.Row.FileChoices, strings.ToUpper(text)):
			// No edit may give these values, but a pool can be made with them.
			raw = rawjson.Put(raw, ref.Row.Path, rawjson.Quote(text))
		case ref.Row.Kind == settings.JSON && gjson.Valid(text) && strings.Contains(text, settings.Redacted):
			raw = rawjson.Put(raw, ref.Row.Path, text) // PlanCreate takes the placeholders out and names them
		case text == "0" && (ref.Row.Implied == "0" || ref.Row.ZeroIsUnset):
			// Replies say 0 for a limit that was never set, and a request may not.
		case ref.Row.Access != settings.ReadOnly:
			edits = append(edits, edit)
		}
	}
	blank := &model.Pool{
		Schema:   schema,
		Parent:   &model.Cluster{},
		Raw:      schema.Pack(raw),
		Settings: schema.ReadStated(raw),
	}
	draft := plan.NewDraft(model.CreateKind, blank, plan.Change{Edits: edits})
	for _, entry := range statedAsUnlisted {
		if draft.Changed(entry.Key) {
			draft.Refuse(entry.Key, "%s has one value under settings and another under unlisted; keep one", entry.Key)
		}
	}
	template := draft.Outcome()
	template.Raw = schema.Pack(draft.Patched())
	template.Saved = &saved
	for _, key := range hidden {
		template.Settings = template.Settings.With(key, settings.Is(settings.Redacted))
	}
	return template, draft.Plan
}
