package plan

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"pooldeck/model"
	"pooldeck/model/settings"
)

// resolve parses one edit and applies it to the draft's values.
func (draft *Draft) resolve(ref settings.Ref, value settings.Value) error {
	switch {
	case ref.Whole():
		return draft.replace(ref, value)
	case !value.Set:
		return draft.unset(ref)
	}
	row, old := ref.Row, draft.Values.Get(ref.Key)
	text, err := ref.Convert(strings.TrimSpace(value.Text))
	if err == nil && row.IsRelative(text) {
		text, err = settings.Absolute(draft.Pool.Settings.Count(ref.Key), text)
	}
	if isClusterVersion(ref.Key, text) {
		text, err = draft.assumedClusterVersion()
	}
	if err != nil {
		return err
	}
	next := settings.Is(text)
	switch {
	case row.Kind == settings.Text && row.Key == settings.KeyAnnotations:
		next, err = value, row.Check(row.SubKey(ref.Key), text) // free text, kept to the byte
	case next != draft.Pool.Settings.Get(ref.Key) || row.Secret:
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
	return draft.assign(ref, next, asked)
}

func (draft *Draft) unset(ref settings.Ref) error {
	key, effect, namesEffect := strings.Cut(ref.Key, ":")
	if namesEffect && ref.Row.Kind == settings.Taint {
		return draft.unsetTaintEffect(ref, key, effect)
	}
	needsValue := ref.Row.Required || ref.Row.Implied != ""
	if needsValue && !draft.Change.Exact && draft.Kind != model.CreateKind {
		return errors.New("cannot be unset; give it a value")
	}
	if ref.Row.IsMap() && !draft.Pool.Settings.Get(ref.Key).Set {
		err := ref.Row.CheckSubKey(ref.Key)
		if err != nil {
			return err // a misspelt key would pass for "no change"
		}
	}
	return draft.assign(ref, settings.Value{}, settings.Value{})
}

// unsetTaintEffect takes one effect off a taint's key, and leaves its others.
func (draft *Draft) unsetTaintEffect(ref settings.Ref, key, typedEffect string) error {
	effect, err := settings.ParseTaintEffect(typedEffect)
	if err != nil {
		return err
	}
	left := settings.WithoutEffect(draft.Values.Get(key).Text, effect)
	err = draft.store(ref.Row, key, settings.Value{Text: left, Set: left != ""})
	if err != nil {
		return err
	}
	draft.Edits = append(draft.Edits, settings.Edit{Key: ref.Key})
	return nil
}

// assign stores next, and records the edit as asked. The two differ for a taint, which joins those of its key.
func (draft *Draft) assign(ref settings.Ref, next, asked settings.Value) error {
	err := draft.store(ref.Row, ref.Key, next)
	if err != nil {
		return err
	}
	draft.Edits = append(draft.Edits, settings.Edit{Key: ref.Key, Value: asked})
	return nil
}

// store changes the draft's own copy of the values, so it is only for NewDraft.
func (draft *Draft) store(row *settings.Setting, key string, next settings.Value) error {
	if original := draft.Pool.Settings.Get(key); draft.Pool.Schema.Same(key, original, next) {
		draft.Values = draft.Values.Put(key, original)
		return nil
	}
	switch {
	case row.Access == settings.ReadOnly:
		return errors.New("is read-only")
	case row.Access == settings.CreateOnly && draft.Kind != model.CreateKind:
		return fmt.Errorf("is create-only on %s; make a new pool with `pooldeck create ADDRESS --like POOL`",
			draft.Pool.Schema.Title)
	}
	draft.Values = draft.Values.Put(key, next)
	return nil
}

// replace swaps a whole map or record for a JSON object, or unsets all of it.
func (draft *Draft) replace(ref settings.Ref, value settings.Value) error {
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
		child, ok := draft.Pool.Schema.Lookup(ref.Key + "." + name.Str)
		if !ok || child.Whole() {
			return draft.Pool.Schema.UnknownKey(ref.Key + "." + name.Str)
		}
		if item.Type == gjson.JSON {
			return fmt.Errorf("%s needs a single value, not a list or an object", name.Str)
		}
		wanted[child.Key] = true
		edits = append(edits, settings.Assign(ref.Key+"."+name.Str, settings.Is(item.String()))...)
	}
	for _, entry := range draft.Values.Under(ref.Key + ".") {
		if !wanted[entry.Key] {
			edits = append(edits, settings.Edit{Key: entry.Key})
		}
	}
	for _, edit := range edits {
		child, _ := draft.Pool.Schema.Lookup(edit.Key)
		err := draft.resolve(child, edit.Value)
		if err != nil {
			draft.Refuse(child.Key, "%s: %v", child.Key, err)
		}
	}
	return nil
}
