package text

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"pooldeck/model/safetext"
)

// Cut keeps the cells from start up to end.
func (l Line) Cut(start, end int) Line {
	var kept Line
	at := 0
	for _, span := range l {
		from := max(start-at, 0)
		to := min(end-at, span.width)
		at += span.width
		switch {
		case to-from == span.width:
			kept = append(kept, span)
		case from < to:
			kept = append(kept, span.cut(from, to))
		}
	}
	return kept
}

// cut keeps some of a span's cells. Half of a wide character becomes a blank.
func (s Span) cut(from, to int) Span {
	head := ansi.Truncate(s.plain(), to, "")
	skipped := ansi.Truncate(head, from, "")
	splitsWideCharacter := Width(skipped) < from
	if splitsWideCharacter {
		skipped = ansi.Truncate(head, from+1, "")
	}
	kept := strings.Repeat(" ", max(Width(skipped)-from, 0)) + strings.TrimPrefix(head, skipped)
	kept += strings.Repeat(" ", max(to-from-Width(kept), 0))
	return Span{Role: s.Role, Selected: s.Selected, text: kept, width: to - from}
}

// Clip shortens a line that is too long, and marks the cut.
func (l Line) Clip(width int) Line {
	if l.Width() <= width {
		return l
	}
	if width <= 0 {
		return nil
	}
	return l.Cut(0, width-1).Add(Dim, "…")
}

// Fit clips or pads to a width.
func (l Line) Fit(width int) Line {
	l = l.Clip(width)
	return l.Join(Space(width - l.Width()))
}

// Spread puts right at the end of the width, if there is room for both.
func (l Line) Spread(right Line, width int) Line {
	gap := width - l.Width() - right.Width()
	if gap < 2 {
		return l.Clip(width)
	}
	return l.Join(Space(gap), right)
}

// Wrap breaks text into lines of a width, after a prefix on the first and as much indent on the rest.
func Wrap(prefix Line, role Role, text string, width int) []Line {
	const longest = 4000 // a 256 KiB annotation would take longer to wrap than a frame lasts
	if len(text) > longest {
		text = strings.ToValidUTF8(text[:longest], "") + "…"
	}
	text = safetext.Clean(text)
	room := max(width-prefix.Width(), 8)
	if Width(text) <= room {
		return []Line{prefix.Add(role, text)}
	}
	var lines []Line
	for text != "" {
		part := firstLine(text, room)
		// A word that fits only without the indent gets a line of its own, further left.
		word := firstWord(text)
		if Width(word) > room && Width(word) <= width {
			if strings.TrimSpace(prefix.String()) != "" {
				lines = append(lines, prefix)
			}
			part = word
			lines = append(lines, Space(width-Width(word)).Add(role, word))
		} else {
			lines = append(lines, prefix.Add(role, part))
		}
		prefix = Space(prefix.Width())
		text = strings.TrimLeft(text[len(part):], " ")
	}
	return lines
}

// firstWord ends before a blank or after a comma.
func firstWord(text string) string {
	end := strings.IndexAny(text, " ,")
	if end < 0 {
		return text
	}
	return strings.TrimSuffix(text[:end+1], " ")
}

// firstLine is as much of the text as fits. Unlike Lip Gloss it never breaks at a hyphen, which is usually
// inside a name. A path or a URL that is longer than the line breaks after a slash.
func firstLine(text string, room int) string {
	part := ansi.Truncate(text, room, "")
	splitsWord := len(part) < len(text) && text[len(part)] != ' '
	lastBreak := strings.LastIndexAny(part, " ,")
	if lastBreak <= 0 {
		lastBreak = strings.LastIndexByte(part, '/')
	}
	if splitsWord && lastBreak > 0 {
		part = strings.TrimRight(part[:lastBreak+1], " ")
	}
	if part == "" || !strings.HasPrefix(text, part) {
		return text
	}
	return part
}

// Indent moves lines to the right.
func Indent(cells int, lines []Line) []Line {
	indented := make([]Line, len(lines))
	for i, line := range lines {
		indented[i] = Space(cells).Join(line)
	}
	return indented
}
