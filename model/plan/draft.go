package plan

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"pooldeck/model"
	"pooldeck/model/kubelet"
	"pooldeck/model/settings"
	"pooldeck/model/words"
)

// Draft is a plan in the making. It resolves the operator's edits against the table;
// the provider then adjusts the values and adds its steps, and Finish judges the result.
type Draft struct {
	*Plan
	// Values are the pool's settings as they will be.
	Values settings.Values
	// Machine is one node's capacity as it will be.
	Machine kubelet.Machine

	notes map[string]string
}

// NewDraft applies a change to a pool's values, refusing what the table does not allow.
func NewDraft(kind model.WriteKind, pool *model.Pool, change Change) *Draft {
	d := &Draft{
		Plan:   &Plan{Kind: kind, Pool: pool, Change: change, SizeAfter: pool.Size()},
		Values: pool.Settings, Machine: pool.Machine, notes: map[string]string{},
	}
	given := map[string]settings.Value{}
	for _, edit := range change.Edits {
		ref, ok := pool.Schema.Lookup(strings.TrimSpace(edit.Key))
		if !ok {
			d.Refuse(edit.Key, "%v", pool.Schema.UnknownKey(edit.Key))
			continue
		}
		if err := d.resolve(ref, edit.Value); err != nil {
			d.Refuse(ref.Key, "%s: %v", ref.Key, err)
			continue
		}
		now := d.Values.Get(ref.Key)
		if earlier := given[ref.Key]; earlier.Set && ref.Row.Kind != settings.Taint && !pool.Schema.Same(ref.Key, earlier, now) {
			d.Refuse(ref.Key, "%s is given twice, as %s and %s; keep one", ref.Key, earlier, now)
		}
		given[ref.Key] = now
	}
	return d
}

func (d *Draft) resolve(ref settings.Ref, value settings.Value) error {
	switch {
	case ref.Whole():
		return d.replace(ref, value)
	case !value.Set:
		return d.unset(ref)
	}
	row, old := ref.Row, d.Values.Get(ref.Key)
	text, err := ref.Convert(strings.TrimSpace(value.Text))
	if err == nil && row.IsRelative(text) {
		text, err = settings.Absolute(d.Pool.Settings.Count(ref.Key), text)
	}
	if err != nil {
		return err
	}
	next := settings.Is(text)
	switch {
	case row.Kind == settings.Text && row.Key == settings.KeyAnnotations:
		next, err = value, row.Check(row.SubKey(ref.Key), text) // free text, kept to the byte
	case next != d.Pool.Settings.Get(ref.Key) || row.Secret:
		// What the pool already holds passes, so that its faults block no other edit.
		next.Text, err = row.Parse(ref.Key, text)
	}
	if err != nil {
		return err
	}
	asked := next
	switch {
	case row.Kind == settings.Taint:
		next.Text = old.Text
		for _, taint := range settings.SplitTaints(asked.Text) {
			next.Text = settings.WithTaint(next.Text, taint)
		}
	case next.Text == "[]" && row.Kind != settings.Text, row.ZeroIsUnset && next.Text == "0":
		if row.Required {
			return errors.New("needs at least one item")
		}
		next = settings.Value{}
	}
	return d.assign(ref, next, asked)
}

func (d *Draft) unset(ref settings.Ref) error {
	if name, word, oneEffect := strings.Cut(ref.Key, ":"); oneEffect && ref.Row.Kind == settings.Taint {
		effect, err := settings.ParseTaintEffect(word)
		if err != nil {
			return err
		}
		left := settings.WithoutEffect(d.Values.Get(name).Text, effect)
		if err := d.store(ref.Row, name, settings.Value{Text: left, Set: left != ""}); err != nil {
			return err
		}
		d.Edits = append(d.Edits, settings.Edit{Key: ref.Key})
		return nil
	}
	if (ref.Row.Required || ref.Row.Implied != "") && !d.Change.Exact && d.Kind != model.CreateKind {
		return errors.New("cannot be unset; give it a value")
	}
	if ref.Row.IsMap() && !d.Pool.Settings.Get(ref.Key).Set {
		err := ref.Row.CheckSubKey(ref.Key)
		if err != nil {
			return err // a slip would pass for "no change"
		}
	}
	return d.assign(ref, settings.Value{}, settings.Value{})
}

func (d *Draft) assign(ref settings.Ref, next, asked settings.Value) error {
	if err := d.store(ref.Row, ref.Key, next); err != nil {
		return err
	}
	d.Edits = append(d.Edits, settings.Edit{Key: ref.Key, Value: asked})
	return nil
}

func (d *Draft) store(row *settings.Setting, key string, next settings.Value) error {
	if original := d.Pool.Settings.Get(key); d.Pool.Schema.Same(key, original, next) {
		d.Values = d.Values.With(key, original)
		return nil
	}
	switch {
	case row.Access == settings.ReadOnly:
		return errors.New("is read-only")
	case row.Access == settings.CreateOnly && d.Kind != model.CreateKind:
		return fmt.Errorf("is create-only on %s; make a new pool with `pooldeck create ADDRESS --like POOL`", d.Pool.Schema.Title)
	}
	d.Values = d.Values.With(key, next)
	return nil
}

// replace swaps a whole map or record for a JSON object, or unsets all of it.
func (d *Draft) replace(ref settings.Ref, value settings.Value) error {
	object := gjson.Parse(value.Text)
	if value.Set && (!json.Valid([]byte(value.Text)) || !object.IsObject()) {
		return fmt.Errorf("takes a JSON object, or one key at a time as %s.KEY=VALUE", ref.Key)
	}
	var edits []settings.Edit
	wanted := map[string]bool{}
	for name, item := range object.ForEach {
		if !value.Set || item.Type == gjson.Null {
			continue
		}
		child, ok := d.Pool.Schema.Lookup(ref.Key + "." + name.Str)
		if !ok || child.Whole() {
			return d.Pool.Schema.UnknownKey(ref.Key + "." + name.Str)
		}
		if item.Type == gjson.JSON {
			return fmt.Errorf("%s needs a single value, not a list or an object", name.Str)
		}
		wanted[child.Key] = true
		edits = append(edits, settings.Assign(ref.Key+"."+name.Str, settings.Is(item.String()))...)
	}
	for _, entry := range d.Values.Under(ref.Key + ".") {
		if !wanted[entry.Key] {
			edits = append(edits, settings.Edit{Key: entry.Key})
		}
	}
	for _, edit := range edits {
		child, _ := d.Pool.Schema.Lookup(edit.Key)
		if err := d.resolve(child, edit.Value); err != nil {
			d.Refuse(child.Key, "%s: %v", child.Key, err)
		}
	}
	return nil
}

// Asked reports whether the operator gave a key a value.
func (d *Draft) Asked(key string) bool {
	return slices.ContainsFunc(d.Edits, func(edit settings.Edit) bool { return edit.Key == key && edit.Value.Set })
}

// Changed reports whether any of the keys will differ.
func (d *Draft) Changed(keys ...string) bool {
	return slices.ContainsFunc(keys, func(key string) bool {
		return d.Resends(key) || !d.Pool.Schema.Same(key, d.Pool.Settings.Get(key), d.Values.Get(key))
	})
}

// Resends reports whether a key is sent whether or not the pool already shows its value.
func (d *Draft) Resends(key string) bool { return d.Change.Resend[key] != "" }

// ChangedUnder reports whether any key with the prefix will differ.
func (d *Draft) ChangedUnder(prefix string) bool {
	for key := range d.Change.Resend {
		if strings.HasPrefix(key, prefix) {
			return true
		}
	}
	return d.Changed(settings.Keys(d.Pool.Settings.Under(prefix), d.Values.Under(prefix))...)
}

// Derive changes a key as a consequence of the operator's edits. The note says why.
func (d *Draft) Derive(key string, value settings.Value, note string) {
	d.Values = d.Values.With(key, value)
	d.notes[key] = note
}

// Diffs lists what will differ in the settings that one API call changes, or in all for "".
func (d *Draft) Diffs(call string) []settings.Diff {
	diffs := d.Pool.Schema.Diff(d.Pool.Settings, d.Values)
	for i := range diffs {
		diffs[i].Note = d.notes[diffs[i].Key]
	}
	for key, reason := range d.Change.Resend {
		shown := d.Pool.Settings.Get(key)
		if d.Pool.Schema.Same(key, shown, d.Values.Get(key)) {
			diffs = append(diffs, settings.Diff{Key: key, Old: shown, New: shown, Note: reason})
		}
	}
	slices.SortFunc(diffs, func(a, b settings.Diff) int { return strings.Compare(a.Key, b.Key) })
	return slices.DeleteFunc(diffs, func(diff settings.Diff) bool { return call != "" && d.Pool.Schema.Row(diff.Key).Call != call })
}

// Patched is the pool's JSON with every change written in.
func (d *Draft) Patched() string { return d.Pool.Schema.Patch(d.Pool.Raw.JSON(), d.Diffs("")) }

// Outcome is the pool as it will be.
func (d *Draft) Outcome() *model.Pool {
	pool := *d.Pool
	pool.Settings, pool.Machine = d.Values, d.Machine
	return &pool
}

// Step starts the step for one API call. It reports false when the call has nothing to change.
func (d *Draft) Step(call string) (Step, bool) {
	step := Step{ID: call, Title: call, Diff: d.Diffs(call)}
	for _, edit := range d.Edits {
		if d.Pool.Schema.Row(edit.Key).Call == call {
			step.Edits = append(step.Edits, edit)
		}
	}
	for _, diff := range step.Diff {
		row := d.Pool.Schema.Row(diff.Key)
		if step.Effect = max(step.Effect, row.Effect); diff.Old.Set || !row.Required || row.Group == settings.GroupSize {
			step.Reverse = append(step.Reverse, settings.Assign(diff.Key, diff.Old)...)
		}
		// The autoscaler will move the size, and taking autoscaling off again would leave it there.
		if size := d.Pool.Settings.Get(settings.KeySize); diff.Key == settings.KeyAutoscaling && !d.Pool.Autoscaled() && size.Set {
			step.Reverse = append(step.Reverse, settings.Edit{Key: settings.KeySize, Value: size})
		}
	}
	return step, len(step.Diff) > 0
}

// Nodes names the pool's nodes in a sentence, with their number when it is known.
func (d *Draft) Nodes() string {
	if d.SizeAfter.Known {
		return words.Plural(d.SizeAfter.N, "node")
	}
	return "every node"
}

// Impact is the plain sentence for an effect. Providers add what is particular to them.
func (d *Draft) Impact(effect settings.Effect) string {
	switch effect {
	case settings.NewNodesOnly:
		return "Reaches new nodes only; existing nodes stay as they are."
	case settings.InPlace:
		return "Changes " + d.Nodes() + " in place; no node is replaced."
	case settings.KubeletRestart:
		return "Restarts the kubelet on " + d.Nodes() + "."
	case settings.Replaced:
		return "Replaces " + d.Nodes() + "."
	}
	return "No effect on nodes; no node is replaced."
}
