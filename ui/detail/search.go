package detail

import (
	"strings"

	"pooldeck/model/words"
	"pooldeck/ui/screen"
	"pooldeck/ui/text"
	"pooldeck/ui/widget"
)

// search looks for text in a tab's lines.
type search struct {
	// input is nil unless the text is being typed.
	input *widget.FilterInput
	// needle is in lower case, and empty when there is no search.
	needle string
}

// edit takes a key, and reports whether it went into the text.
func (s *search) edit(key screen.KeyMsg) bool {
	switch key.Name {
	case "enter":
		key.History.Add(s.needle)
		s.input = nil
		return false
	case "esc":
		*s = search{}
		return false
	}
	s.input.Update(key)
	s.needle = strings.ToLower(s.input.Value())
	return true
}

func (s *search) matches(line text.Line) bool {
	return s.needle != "" && strings.Contains(strings.ToLower(line.String()), s.needle)
}

// find returns the first matching line from one on, going up or down and wrapping round.
func (s *search) find(lines []text.Line, from, direction int) (index int, found bool) {
	count := len(lines)
	for step := range count {
		index = (from + step*direction + count) % count
		if s.matches(lines[index]) {
			return index, true
		}
	}
	return 0, false
}

// highlight returns the lines with the matching ones marked.
func (s *search) highlight(lines []text.Line) []text.Line {
	marked := make([]text.Line, len(lines))
	for i, line := range lines {
		if s.matches(line) {
			line = line.As(text.Alarm)
		}
		marked[i] = line
	}
	return marked
}

// bar shows the text and counts its matches. It is empty when there is no search.
func (s *search) bar(lines []text.Line, width int) text.Block {
	if s.input == nil && s.needle == "" {
		return text.Block{}
	}
	found := 0
	for _, line := range lines {
		if s.matches(line) {
			found++
		}
	}
	prompt := text.Of(text.Heading, " / ")
	count := text.Of(text.Dim, words.Plural(found, "matching line")+" ")
	if s.input != nil {
		return s.input.Prompted(prompt, count, width)
	}
	return text.Block{Lines: []text.Line{prompt.Add(text.Strong, s.needle).Spread(count, width)}}
}
