package ui

import (
	"cmp"
	"reflect"
	"strings"
	"unicode"

	tea "charm.land/bubbletea/v2"

	"pooldeck/keymap"
	"pooldeck/ui/screen"
	"pooldeck/ui/widget"
)

// keyOf gives key presses and pastes one form.
func keyOf(msg tea.Msg) (key screen.KeyMsg, ok bool) {
	switch msg := msg.(type) {
	case tea.PasteMsg:
		return screen.KeyMsg{Text: strings.TrimSpace(msg.Content)}, true
	case tea.KeyPressMsg:
		key = screen.KeyMsg{Name: msg.String(), Press: msg}
		if msg.Mod&(tea.ModCtrl|tea.ModAlt) == 0 {
			key.Text = msg.Text
		}
		return key, true
	}
	return key, false
}

func (r *Root) keyFor(action keymap.Action) string { return r.state.Keys.Key(action) }

// key offers a key to the actions that always work, the type-ahead guard, and then the top screen.
func (r *Root) key(key screen.KeyMsg) {
	if r.isEscAndKey(key) {
		r.splitEsc(key.Press)
		return
	}
	if action := r.state.Keys.Lookup(key.Name, keymap.Anywhere); action != "" {
		r.dispatch(action)
		r.justForced = action == keymap.ForceQuit
		return
	}
	r.justForced = false
	dropped := r.dropTypeAhead(key)
	if dropped {
		return
	}
	r.flash = flash{}
	top := r.Top()
	key.Action = r.state.Keys.Lookup(key.Name, keymap.Typing)
	key.History = r.filtersOf(top)
	isTaken := screen.Takes(top, key)
	r.burst.count(key, isTaken)
	if isTaken {
		r.send(top, key)
		return
	}
	action := r.state.Keys.Lookup(key.Name, top.Scopes()...)
	if action == "" {
		r.unboundKey(key)
		return
	}
	r.dispatch(action)
}

func (r *Root) filtersOf(open screen.Screen) *screen.History {
	kind := reflect.TypeOf(open)
	if r.filters[kind] == nil {
		r.filters[kind] = &screen.History{}
	}
	return r.filters[kind]
}

// isEscAndKey is for a slow link, which delivers esc and the next key together. That reads as alt and the key.
func (r *Root) isEscAndKey(key screen.KeyMsg) bool {
	keys := r.state.Keys
	hasAlt := key.Press.Mod&tea.ModAlt != 0
	return hasAlt && !widget.EditsWords(key.Name) && keys.Lookup(key.Name, keys.Scopes()...) == ""
}

func (r *Root) splitEsc(press tea.KeyPressMsg) {
	press.Mod &^= tea.ModAlt
	if press.Mod&tea.ModCtrl == 0 && unicode.IsPrint(press.Code) {
		press.Text = string(cmp.Or(press.ShiftedCode, press.Code))
	}
	for _, each := range []tea.KeyPressMsg{{Code: tea.KeyEscape}, press} {
		key, _ := keyOf(each)
		r.key(key)
		r.layout()
	}
}
