package keymap

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// Map is the table with the operator's own bindings in it.
type Map struct {
	Bindings []Binding
	// rebound are the actions that the operator gave keys to.
	rebound []Action
}

// Default is the table as shipped.
func Default() *Map { return &Map{Bindings: slices.Clone(defaults)} }

// WithVendorCLIs returns a copy whose help names the vendors' commands.
func (m *Map) WithVendorCLIs(names []string) *Map {
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	named := &Map{Bindings: slices.Clone(m.Bindings)}
	for i := range named.Bindings {
		if named.Bindings[i].Action == CopyVendor && len(names) > 0 {
			named.Bindings[i].Help = copyVendorHelp(strings.Join(names, " or "))
		}
	}
	return named
}

// Actions lists every action's name.
func Actions() []string {
	var names []string
	for _, binding := range defaults {
		names = append(names, string(binding.Action))
	}
	return names
}

var keyName = regexp.MustCompile(`^((?:ctrl\+)?(?:alt\+)?(?:shift\+)?)` +
	`(\S|f[1-9]|f1[0-2]|enter|esc|tab|space|backspace|delete|insert|home|end|pgup|pgdown|up|down|left|right)$`)

var otherSpellings = strings.NewReplacer(
	"ctrl-", "ctrl+", "alt-", "alt+", "shift-", "shift+", "escape", "esc", "pagedown", "pgdown", "pageup", "pgup",
)

// normalise accepts ctrl-r as well as ctrl+r, and shift+a for A.
func normalise(key string) (string, error) {
	name := key
	if utf8.RuneCountInString(key) > 1 {
		name = otherSpellings.Replace(strings.ToLower(key))
	} else if key == " " {
		name = "space"
	}
	match := keyName.FindStringSubmatch(name)
	switch {
	case match == nil:
		return "", fmt.Errorf("%q is not a key; write it like x, X, ctrl+x, f2 or pgdown", key)
	case match[1] == "shift+" && utf8.RuneCountInString(match[2]) == 1:
		return strings.ToUpper(match[2]), nil
	}
	return name, nil
}

// Rebind replaces an action's keys. None unbinds it. Call Check once all are done.
func (m *Map) Rebind(action Action, names []string) error {
	i := slices.IndexFunc(m.Bindings, func(b Binding) bool { return b.Action == action })
	if i < 0 {
		return fmt.Errorf("there is no action %q", action)
	}
	binding := &m.Bindings[i]
	binding.Keys = nil
	m.rebound = append(m.rebound, action)
	for _, name := range names {
		key, err := normalise(name)
		if err != nil {
			return err
		}
		worksWhileTyping := binding.Scope == Form || binding.Scope == Typing || binding.Scope == Anywhere
		isText := utf8.RuneCountInString(key) == 1 || key == "space"
		if worksWhileTyping && isText {
			return fmt.Errorf("%s works while you type, so it cannot take the key %q; add ctrl+ or alt+", action, name)
		}
		binding.Keys = append(binding.Keys, key)
		m.takeFromLaterActions(key, *binding)
	}
	return nil
}

// screens are the sets of scopes that apply together.
var screens = [][]Scope{
	{Global, Move, Pool, List, Detail}, {Global, Move, Pool, Audit}, {Global, Move, History},
	{Global, Move, Compare, Detail}, {Global, Move, Sources}, {Global, Move, Batch, History}, {Typing}, {Form}, {Confirm},
}

// Conflict is two actions on one key on some screen.
type Conflict struct {
	Key           string
	First, Second Action
}

func (c *Conflict) Error() string {
	return fmt.Sprintf("%q is bound to both %s and %s; rebind one, or unbind it with []", c.Key, c.First, c.Second)
}

// Check returns the first conflict, or nil.
func (m *Map) Check() *Conflict {
	for _, scopes := range screens {
		taken := map[string]Action{}
		for _, binding := range m.In(append(slices.Clone(scopes), Anywhere)...) {
			for _, key := range binding.Keys {
				if other, ok := taken[key]; ok && other != binding.Action {
					return &Conflict{key, other, binding.Action}
				}
				taken[key] = binding.Action
			}
		}
	}
	return nil
}

// In lists the bindings of some scopes.
func (m *Map) In(scopes ...Scope) []Binding {
	return slices.DeleteFunc(slices.Clone(m.Bindings), func(b Binding) bool { return !slices.Contains(scopes, b.Scope) })
}

// Lookup is the action that a key has in some scopes, or "".
func (m *Map) Lookup(key string, scopes ...Scope) Action {
	for i := range m.Bindings {
		binding := &m.Bindings[i]
		if slices.Contains(binding.Keys, key) && slices.Contains(scopes, binding.Scope) {
			return binding.Action
		}
	}
	return ""
}

// Of is an action's row.
func (m *Map) Of(action Action) Binding {
	for i := range m.Bindings {
		if m.Bindings[i].Action == action {
			return m.Bindings[i]
		}
	}
	return Binding{}
}

// Key names an action's first key in a sentence, or the palette's way to it when it has none.
func (m *Map) Key(action Action) string {
	if keys := m.Of(action).Keys; len(keys) > 0 {
		return keys[0]
	}
	return ":" + string(action)
}

// Scopes lists the scopes in the table's order.
func (m *Map) Scopes() []Scope {
	var scopes []Scope
	for _, binding := range m.Bindings {
		scopes = append(scopes, binding.Scope)
	}
	return slices.Compact(scopes)
}
