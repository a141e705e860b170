package widget

import (
	"slices"

	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"

	"pooldeck/ui/screen"
	"pooldeck/ui/text"
)

// Input is one line being typed.
type Input struct {
	editor textinput.Model
	// replacing is set while the first thing typed would replace all that is there.
	replacing bool
}

// NewInput starts with text that typing replaces, and that arrows or backspace begin to edit.
func NewInput(initial string) *Input {
	editor := textinput.New()
	editor.SetVirtualCursor(false)
	editor.KeyMap.Paste.SetEnabled(false) // over SSH it would read the remote host's clipboard
	editor.Focus()
	editor.SetValue(initial)
	return &Input{editor: editor, replacing: initial != ""}
}

// Value is what has been typed.
func (i *Input) Value() string { return i.editor.Value() }

// Set replaces the text and leaves the cursor at its end.
func (i *Input) Set(value string) {
	i.editor.SetValue(value)
	i.editor.CursorEnd()
	i.replacing = false
}

// EditsWords reports whether a key is one of the alt combinations that an input takes.
func EditsWords(key string) bool {
	keys := []string{"alt+b", "alt+f", "alt+d", "alt+left", "alt+right", "alt+backspace", "alt+delete"}
	return slices.Contains(keys, key)
}

// MovesInList reports whether a key should move a list's cursor even while its filter is being typed.
func MovesInList(key screen.KeyMsg) bool {
	return slices.Contains([]string{"up", "down", "pgup", "pgdown"}, key.Name)
}

// Update takes a key or a paste, and reports whether it edited the text.
func (i *Input) Update(key screen.KeyMsg) bool {
	before := i.Value()
	replaces := i.replacing && key.IsText()
	i.replacing = false
	if replaces {
		i.editor.SetValue("")
	}
	var msg tea.Msg = key.Press
	if key.IsPaste() {
		msg = tea.PasteMsg{Content: key.Text}
	}
	i.editor, _ = i.editor.Update(msg) // it has no commands without its own cursor and clipboard
	return replaces || i.Value() != before
}

// View returns the part around the cursor that fits, and the cursor's place in it.
// textinput's own View is not used: it would show a cloud's value without cleaning it.
func (i *Input) View(width int) (line text.Line, x int) {
	role := text.Strong
	if i.replacing {
		role = text.Inverse
	}
	// Only what is near the cursor is measured, since a value can be very long.
	letters := []rune(i.Value())
	position := min(i.editor.Position(), len(letters))
	reach := 2 * max(width, 1)
	from := max(position-reach, 0)
	to := min(position+reach, len(letters))

	x = text.Of(role, string(letters[from:position])).Width()
	start := max(x-width+1, 0)
	return text.Of(role, string(letters[from:to])).Cut(start, start+width), x - start
}

// Prompted is the input as a row of its own, with a prompt before it and, if there is room, a remark after it.
func (i *Input) Prompted(prompt, remark text.Line, width int) text.Block {
	const gap = 2
	room := width - prompt.Width()
	if remark != nil {
		room -= remark.Width() + gap
	}
	typed, x := i.View(max(room, 1))
	var block text.Block
	block.AddWithCursor(prompt.Join(typed).Spread(remark, width), prompt.Width()+x)
	return block
}
