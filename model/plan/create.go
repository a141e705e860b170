package plan

import (
	"pooldeck/model/settings"
	"pooldeck/model/words"
)

// Create adds the one step of a create. Its diff shows all that the body holds, listed or not.
func (d *Draft) Create(pool string, request Request, trial *Request) {
	for _, entry := range d.Values {
		d.Diff = append(d.Diff, settings.Diff{Key: entry.Key, New: settings.Is(entry.Text), Note: d.notes[entry.Key]})
	}
	for _, entry := range d.Pool.Schema.Unlisted(pool) {
		d.Diff = append(d.Diff, settings.Diff{Key: entry.Key, New: settings.Is(entry.Text)})
	}
	d.SizeAfter = d.Values.Count(settings.KeySize)
	impact := "Adds " + d.Nodes() + "."
	if !d.SizeAfter.Known {
		impact = "Adds " + words.Plural(d.Values.Count(settings.KeyMin).N, "node") + ", and more as the autoscaler sees fit."
	}
	d.Steps = append(d.Steps, Step{ID: "create", Title: "create", Effect: settings.Resized, Impact: impact, Request: request, Trial: trial, Diff: d.Diff})
}

// NewPoolID stands for the pool's ID in the path of a step that follows a create, until the provider has given one.
const NewPoolID = "NEW_POOL_ID"

// Need refuses a create that lacks any of the keys.
func (d *Draft) Need(keys ...string) {
	for _, key := range keys {
		if !d.Values.Get(key).Set {
			d.Refuse(key, "a new pool on %s needs %s; add %s=VALUE", d.Pool.Schema.Title, key, key)
		}
	}
}
