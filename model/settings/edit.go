package settings

import (
	"fmt"
	"strings"
)

// Edit sets or unsets one key, as the operator typed it.
type Edit struct {
	Key   string `json:"key"`
	Value Value  `json:"value"`
}

// ParseEdit reads KEY=VALUE, or kubectl's spelling of a taint without a value.
func ParseEdit(text string) (Edit, error) {
	key, value, found := strings.Cut(text, "=")
	key = strings.TrimSpace(key)
	if !found {
		name, effect, hasEffect := strings.Cut(key, ":")
		if hasEffect && strings.HasPrefix(strings.ToLower(name), KeyTaints+".") {
			return Edit{name, Is(":" + effect)}, nil
		}
		return Edit{}, fmt.Errorf("%q is not KEY=VALUE; to remove a key use --unset KEY", text)
	}
	if key == "" {
		return Edit{}, fmt.Errorf("%q has no key; write KEY=VALUE", text)
	}
	return Edit{key, Is(value)}, nil
}

// Args is the edit as arguments of `pooldeck set`.
func (e Edit) Args() []string {
	if !e.Value.Set {
		return []string{"--unset", e.Key}
	}
	return []string{e.Key + "=" + e.Value.Text}
}

// Assign returns the edits that give a key exactly this value. Setting a taint adds to the
// effects that its key has, so those are cleared first.
func Assign(key string, value Value) []Edit {
	if value.Set && strings.HasPrefix(key, KeyTaints+".") {
		return []Edit{{Key: key}, {key, value}}
	}
	return []Edit{{key, value}}
}

// Diff is one key's change.
type Diff struct {
	Key string `json:"key"`
	Old Value  `json:"old"`
	New Value  `json:"new"`
	// Note says why a change that the operator did not type is there.
	Note string `json:"note,omitempty"`
}
