package widget

import (
	"pooldeck/keymap"
	"pooldeck/ui/screen"
)

// FilterHints are the footer's hints while a filter is being typed.
func FilterHints() []keymap.Action { return []keymap.Action{keymap.EarlierFilter, keymap.LaterFilter} }

// FilterInput is an Input that can bring back earlier filters.
type FilterInput struct {
	*Input
	// draft is the text before any was brought back, and stepsBack how far from it the operator has gone.
	draft     string
	stepsBack int
	// isTyped is set once the text has been edited. From then on the arrows move the list's cursor.
	isTyped bool
}

// NewFilterInput starts with the filter that is in force.
func NewFilterInput(present string) *FilterInput {
	return &FilterInput{Input: NewInput(present), draft: present}
}

// Takes every key but those that move the list's cursor.
func (f *FilterInput) Takes(key screen.KeyMsg) bool {
	if !MovesInList(key) {
		return true
	}
	goesBack := key.Action == keymap.EarlierFilter && len(key.History.Except(f.draft)) > 0
	comesForward := key.Action == keymap.LaterFilter && f.stepsBack > 0
	return !f.isTyped && (goesBack || comesForward)
}

// Update takes a key or a paste, and reports whether it changed the text.
func (f *FilterInput) Update(key screen.KeyMsg) bool {
	switch key.Action {
	case keymap.EarlierFilter:
		return f.recall(key.History, f.stepsBack+1)
	case keymap.LaterFilter:
		return f.recall(key.History, f.stepsBack-1)
	}
	edited := f.Input.Update(key)
	f.isTyped = f.isTyped || edited
	return edited
}

func (f *FilterInput) recall(history *screen.History, stepsBack int) bool {
	if f.stepsBack == 0 {
		f.draft = f.Value()
	}
	filters := append([]string{f.draft}, history.Except(f.draft)...)
	if stepsBack < 0 || stepsBack >= len(filters) {
		return false
	}
	f.stepsBack = stepsBack
	f.isTyped = false
	f.Set(filters[stepsBack])
	return true
}
