package e2e_test

import (
	"slices"
	"strings"
	"unicode/utf8"

	"pooldeck/keymap"
)

// Inputs, pickers and the shell take these keys as they are. No action stands for them there.
const (
	enter     = "\r"
	esc       = "\x1b"
	tab       = "\t"
	backspace = "\x7f"
	ctrlU     = "\x15"
)

// sequences are what a terminal sends for the named keys that journeys need.
var sequences = map[string]string{"enter": enter, "esc": esc, "tab": tab, "space": " ", "shift+tab": "\x1b[Z"}

// presses sends the keys of some actions together, as a fast typist on a slow link would.
func (term *terminal) presses(actions ...keymap.Action) *terminal {
	term.t.Helper()
	var keys strings.Builder
	for _, action := range actions {
		keys.WriteString(term.sequenceOf(action))
	}
	return term.types(keys.String())
}

func (term *terminal) sequenceOf(action keymap.Action) string {
	term.t.Helper()
	binding := term.keys.Of(action)
	name := binding.Keys[0]
	// A confirmation's letters would go into the name that it may be asking for.
	withCtrl := slices.IndexFunc(binding.Keys, func(key string) bool { return strings.HasPrefix(key, "ctrl+") })
	if binding.Scope == keymap.Confirm && withCtrl >= 0 && term.asksForName() {
		name = binding.Keys[withCtrl]
	}
	letter, hasCtrl := strings.CutPrefix(name, "ctrl+")
	switch {
	case hasCtrl:
		return string(rune(letter[0] - 'a' + 1))
	case utf8.RuneCountInString(name) == 1:
		return name
	case sequences[name] == "":
		term.t.Fatalf("no sequence is known for %s, the key of %s", name, action)
	}
	return sequences[name]
}

func (term *terminal) asksForName() bool {
	screen, _ := term.text()
	return strings.Contains(screen, " to confirm")
}

// pastes sends a bracketed paste.
func (term *terminal) pastes(text string) *terminal {
	term.t.Helper()
	return term.types("\x1b[200~" + text + "\x1b[201~")
}
