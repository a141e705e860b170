package glyph

import (
	"cmp"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"pooldeck/model"
	"pooldeck/model/safetext"
)

// Converter replaces pooldeck's symbols in finished text, and leaves those in users' data alone.
// A nil Converter changes nothing.
type Converter struct {
	// data holds the users' strings that contain a symbol, one a line.
	data        string
	cells, text *strings.Replacer
}

// NewConverter takes the users' strings that may turn up in the text, such as names and labels.
func NewConverter(data []string) *Converter {
	var kept []string
	for _, value := range data {
		// A value that is only a symbol cannot be told from pooldeck's own.
		if strings.ContainsFunc(value, Known) && hasWord(value) {
			kept = append(kept, safetext.Clean(value))
		}
	}
	// A replacer prefers its earlier pairs, so the longest value comes first and the symbols last.
	slices.SortFunc(kept, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	kept = slices.Compact(kept)
	var cells, text []string
	for _, value := range kept {
		cells = append(cells, value, Data(value))
		text = append(text, value, Data(value))
	}
	for symbol, ascii := range table {
		cells = append(cells, string(symbol), ascii.cell)
		text = append(text, string(symbol), cmp.Or(ascii.text, ascii.cell))
	}
	return &Converter{
		data:  strings.Join(kept, "\n"),
		cells: strings.NewReplacer(cells...),
		text:  strings.NewReplacer(text...),
	}
}

// PoolData lists those of the pools' names, keys and values that contain a symbol.
func PoolData(pools ...*model.Pool) []string {
	var data []string
	add := func(values ...string) {
		for _, value := range values {
			if strings.ContainsFunc(value, Known) {
				data = append(data, value)
			}
		}
	}
	for _, pool := range pools {
		add(pool.Name, pool.Cluster)
		for _, entry := range pool.Settings {
			// People choose only the last part of a key such as labels.team.
			_, name, _ := strings.Cut(entry.Key, ".")
			add(name, entry.Text)
		}
	}
	return data
}

func hasWord(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
}

// Data converts text that is all a user's. The only symbol of ours in it stands for a control character.
func Data(text string) string {
	return strings.ReplaceAll(text, string(unicode.ReplacementChar), table[unicode.ReplacementChar].cell)
}

// Cells converts a piece of a screen and keeps its width.
func (c *Converter) Cells(text string) string {
	if c == nil || !strings.ContainsFunc(text, Known) {
		return text
	}
	// A value that was wrapped or cut arrives in pieces.
	if hasWord(text) && strings.Contains(c.data, text) {
		return Data(text)
	}
	return c.cells.Replace(text)
}

// foreign matches what pooldeck only passes on: a string in JSON or in a message, a quoted shell
// word, and an arrow that touches a letter, since ours stand between spaces.
var foreign = regexp.MustCompile(`"(?:[^"\\\n]|\\.)*"|\B'[^'\n]*'\B|\pL→|→\pL`)

// Text converts lines whose width is free.
func (c *Converter) Text(text string) string {
	if c == nil || !strings.ContainsFunc(text, Known) {
		return text
	}
	var converted strings.Builder
	done := 0
	for _, match := range foreign.FindAllStringIndex(text, -1) {
		converted.WriteString(c.text.Replace(text[done:match[0]]))
		converted.WriteString(Data(text[match[0]:match[1]]))
		done = match[1]
	}
	converted.WriteString(c.text.Replace(text[done:]))
	return converted.String()
}

// Writer converts all that is written through it. Each write must hold whole characters.
func (c *Converter) Writer(to io.Writer) io.Writer {
	if c == nil {
		return to
	}
	return writer{c, to}
}

type writer struct {
	converter *Converter
	to        io.Writer
}

func (w writer) Write(text []byte) (int, error) {
	_, err := io.WriteString(w.to, w.converter.Text(string(text)))
	if err != nil {
		return 0, err
	}
	return len(text), nil
}
