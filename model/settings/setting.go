package settings

import (
	"fmt"
	"slices"
	"strings"

	"pooldeck/model/words"
)

// Kind is the type of a setting's value, or of each value of a map.
type Kind int

// The kinds of value.
const (
	Text Kind = iota
	Int
	Bool
	Quantity
	Threshold // a quantity or a percentage
	Duration
	Version
	List           // of strings, held as JSON
	JSON           // any other structure
	ReservedMemory // the kubelet's NUMA records, held as JSON
	Taint          // VALUE:Effect, joined by commas when one key has several effects
)

func (k Kind) String() string {
	return [...]string{"text", "integer", "boolean", "quantity", "quantity or percent", "duration", "version",
		"list", "JSON", "NUMA records", "VALUE:Effect"}[k]
}

// Shape is how a setting with one value for each key lies in the API's JSON.
type Shape int

// The shapes.
const (
	Single Shape = iota
	Object       // {"KEY": VALUE}
	Pairs        // [{"key": KEY, "value": VALUE}]
	Taints       // pairs with an effect
)

// Access says when a setting can be given a value.
type Access int

// The levels of access.
const (
	Editable Access = iota
	CreateOnly
	ReadOnly
	Detail // the provider's bookkeeping: shown, but no part of the pool's settings
)

func (a Access) String() string {
	return [...]string{"editable", "create-only", "read-only", "read-only"}[a]
}

// Range is an inclusive limit on a whole number.
type Range struct {
	Min, Max int64
}

// Alias is another name for a setting.
type Alias struct {
	Key string
	// Convert turns a value given under the alias into the setting's own form.
	Convert func(text string) (string, error)
}

// Codec translates a value whose wire form is not its natural JSON.
type Codec struct {
	Read  func(wire string) string
	Write func(text string) (wireJSON string)
}

// Setting is one row of a provider's table.
type Setting struct {
	Key     string
	Aliases []Alias
	// Path is the value's place in the pool's JSON; empty when the provider computes it.
	Path  string
	Kind  Kind
	Shape Shape
	Codec *Codec
	// Keys are the well-known keys of a map, offered in the form.
	Keys []string
	// TaintEffects is how the API spells NoSchedule, PreferNoSchedule and NoExecute, if not as Kubernetes does.
	TaintEffects []string

	Unit    string
	Default string
	// Implied is the value of a field that the API leaves out of its replies.
	Implied string
	// ZeroIsUnset marks a number whose zero the API cannot tell from no value.
	ZeroIsUnset bool
	// ServerFills marks a setting that the provider gives a value when it has none.
	ServerFills bool
	// ServerAddsFields marks JSON that the provider returns with more fields than were sent.
	ServerAddsFields bool
	// Unordered marks a list whose order means nothing, and which the provider may reorder.
	Unordered bool
	// Drifts marks a setting that the provider changes by itself, so that a write is not held to it.
	Drifts   bool
	Required bool // cannot be unset
	Secret   bool

	Range   *Range
	Choices []string
	// FileChoices are further choices that no edit may give, but that a new pool may take from a file.
	FileChoices []string
	// AnyCase marks choices that the provider itself spells in more than one letter case.
	AnyCase bool
	Check   func(key, text string) error

	Group  string // heading in the form and the detail pane
	Help   string
	Access Access
	Effect Effect
	// Call names the API call that changes the setting. Settings that share one travel together.
	Call string
}

// IsMap reports whether the setting has one value for each key.
func (s *Setting) IsMap() bool { return s.Shape != Single }

// Owns reports whether a flat key belongs to the setting.
func (s *Setting) Owns(key string) bool {
	if s.IsMap() {
		return strings.HasPrefix(key, s.Key+".")
	}
	return key == s.Key
}

// SubKey is the part of a flat key that names an entry of the map.
func (s *Setting) SubKey(key string) string { return strings.TrimPrefix(key, s.Key+".") }

// CheckSubKey refuses a flat key whose entry of the map is misspelt, or is several keys run together.
func (s *Setting) CheckSubKey(key string) error {
	name := s.SubKey(key)
	if strings.ContainsAny(name, ",=\"'“”‘’") || s.Check != nil && checkName(strings.ToLower(name)) != nil {
		return fmt.Errorf("%q is not one key; give each key by itself, without a value", name)
	}
	if slices.Contains(s.Keys, name) {
		return nil
	}
	if nearest := words.Nearest(name, s.Keys); nearest != "" {
		return fmt.Errorf("%s has no key %q; did you mean %s?", s.Key, name, nearest)
	}
	return nil
}

// Entries returns the values that belong to the setting.
func (s *Setting) Entries(values Values) Values {
	if s.IsMap() {
		return values.Under(s.Key + ".")
	}
	if value := values.Get(s.Key); value.Set {
		return Values{{s.Key, value.Text}}
	}
	return nil
}

// Rows gives rows the same group, call and effect, where they name none of their own.
func Rows(group, call string, effect Effect, rows ...Setting) []Setting {
	for i := range rows {
		row := &rows[i]
		row.Group = group
		if row.Call == "" {
			row.Call = call
		}
		if row.Effect == Unstated {
			row.Effect = effect
		}
	}
	return rows
}
