// Package safetext keeps text from users and clouds from acting on a terminal or a shell.
package safetext

import (
	"strings"
	"unicode"
)

// Unsafe reports whether a terminal would act on a rune rather than show it.
func Unsafe(r rune) bool {
	if r < 0x7f {
		return r < ' '
	}
	return unicode.IsControl(r) || unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// IsPrintableASCII reports whether each byte of text takes one cell and does nothing else.
func IsPrintableASCII(text string) bool {
	for i := range len(text) {
		if text[i] < ' ' || text[i] > '~' {
			return false
		}
	}
	return true
}

// Clean makes text from a user or a cloud safe to show on one line of a terminal.
func Clean(text string) string {
	if IsPrintableASCII(text) {
		return text
	}
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\t' || r == '\r':
			return ' '
		case Unsafe(r):
			return unicode.ReplacementChar
		}
		return r
	}, text)
}
