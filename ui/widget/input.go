package widget

import (
	"slices"
	"strings"

	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"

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
	return &Input{editor, initial != ""}
}

// Value is what has been typed.
func (i *Input) Value() string { return i.editor.Value() }

// Set replaces the text and leaves the cursor at its end.
func (i *Input) Set(value string) {
	i.editor.SetValue(value)
	i.editor.CursorEnd()
	i.replacing = false
}

// Printable reports whether a message is text rather than a command.
func Printable(msg tea.Msg) bool {
	key, isKey := msg.(tea.KeyPressMsg)
	return !isKey || key.Text != "" && key.Mod&(tea.ModCtrl|tea.ModAlt) == 0
}

// EditsWords reports whether a key is one of the alt combinations that an input takes.
func EditsWords(key string) bool {
	return slices.Contains([]string{"alt+b", "alt+f", "alt+d", "alt+left", "alt+right", "alt+backspace", "alt+delete"}, key)
}

// KeyName is a key press's name, or "" for a paste.
func KeyName(msg tea.Msg) string {
	if key, ok := msg.(tea.KeyPressMsg); ok {
		return key.String()
	}
	return ""
}

// Update takes a key or a paste, and reports whether the text changed.
func (i *Input) Update(msg tea.Msg) bool {
	before := i.Value()
	if paste, ok := msg.(tea.PasteMsg); ok {
		msg = tea.PasteMsg{Content: strings.TrimSpace(paste.Content)}
	}
	if i.replacing && Printable(msg) {
		i.editor.SetValue("")
	}
	replaced := i.replacing && Printable(msg)
	i.replacing = false
	i.editor, _ = i.editor.Update(msg)
	return replaced || i.Value() != before
}

// Draw returns the part around the cursor that fits, and the cursor's place in it.
func (i *Input) Draw(width int) (text.Line, int) {
	role, letters := text.Strong, []rune(i.Value())
	if i.replacing {
		role = text.Inverse
	}
	// Only what is near the cursor is measured, or a long paste would cost its length for every key.
	position := min(i.editor.Position(), len(letters))
	reach := 2 * max(width, 1)
	from, to := max(position-reach, 0), min(position+reach, len(letters))
	line := text.Of(role, string(letters[from:to]))
	x := text.Of(role, string(letters[from:position])).Width()
	start := max(x-width+1, 0)
	return line.Cut(start, start+width), x - start
}
