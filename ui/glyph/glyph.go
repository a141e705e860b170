// Package glyph spells pooldeck's own symbols in ASCII, for terminals that cannot show them.
package glyph

import (
	"cmp"
	"os"
	"strings"
)

// spelling is a symbol's ASCII form.
type spelling struct {
	// cell is one character, so that a screen that is already laid out keeps its columns.
	cell string
	// text reads better where the width is free. If it is empty, cell is used.
	text string
}

// table holds every symbol that the dashboard or the command line prints.
var table = map[rune]spelling{
	'→': {">", "->"}, '←': {"<", "<-"}, '↑': {"^", ""}, '↓': {"v", ""},
	'…': {"~", "..."}, '×': {"x", ""}, '±': {"~", "+/-"}, '≥': {">", ">="}, '≤': {"<", "<="},
	'–': {"-", ""}, '—': {"-", "--"}, '•': {"*", ""}, '·': {".", ""},

	'●': {"*", ""}, '○': {"o", ""}, '◐': {"%", ""}, '◌': {"o", ""}, '✖': {"x", ""},
	'▲': {"!", ""}, '✔': {"v", ""}, '◆': {"+", ""}, '▸': {">", ""},

	'─': {"-", ""}, '│': {"|", ""}, '╭': {"+", ""}, '╮': {"+", ""}, '╰': {"+", ""}, '╯': {"+", ""},

	'█': {"#", ""}, '▓': {"%", ""}, '▒': {"=", ""}, '░': {".", ""},
	'▁': {"_", ""}, '▂': {".", ""}, '▃': {"-", ""}, '▄': {"=", ""}, '▅': {"+", ""}, '▆': {"*", ""}, '▇': {"%", ""},

	// safetext.Clean puts this in place of a control character.
	'\uFFFD': {"?", ""},
}

// Known reports whether the table has an ASCII form of a symbol.
func Known(symbol rune) bool {
	_, known := table[symbol]
	return known
}

// DumbTerminal reports whether the terminal can do no more than print lines.
func DumbTerminal() bool { return os.Getenv("TERM") == "dumb" }

// NeedASCII reports whether the environment rules out UTF-8.
// No locale at all is usual in containers and says nothing about the terminal, so it keeps UTF-8.
func NeedASCII() bool {
	if DumbTerminal() {
		return true
	}
	locale := strings.ToLower(cmp.Or(os.Getenv("LC_ALL"), os.Getenv("LC_CTYPE"), os.Getenv("LANG")))
	isUTF8 := strings.Contains(locale, "utf-8") || strings.Contains(locale, "utf8")
	return locale != "" && !isUTF8
}
