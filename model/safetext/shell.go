package safetext

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"al.essio.dev/pkg/shellescape"
)

// ShellCommand writes arguments for a POSIX shell, on one line that is safe to paste and gives them back exactly.
func ShellCommand(args ...string) string {
	words := make([]string, len(args))
	for i, arg := range args {
		words[i] = shellWord(arg)
	}
	return strings.Join(words, " ")
}

// shellWord has printf make the control characters, since in quotes they would still act on the terminal.
func shellWord(text string) string {
	if utf8.ValidString(text) && !strings.ContainsFunc(text, Unsafe) {
		return shellescape.Quote(text)
	}
	body := strings.TrimRight(text, "\n")
	var escaped strings.Builder
	for _, b := range []byte(body) {
		if b < ' ' || b > '~' || strings.IndexByte(`\'"!`, b) >= 0 {
			fmt.Fprintf(&escaped, `\0%03o`, b)
		} else {
			escaped.WriteByte(b)
		}
	}
	// A substitution drops the newlines at its end.
	return `"$(printf %b '` + escaped.String() + `')"` + strings.Repeat(`$'\n'`, len(text)-len(body))
}
