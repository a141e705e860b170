package cli

import (
	"strings"

	"pooldeck/ui/glyph"
)

// converterFor returns nil where the terminal takes UTF-8.
// What the operator typed is their own data, so it is printed back exactly.
func converterFor(args []string) *glyph.Converter {
	if !glyph.NeedASCII() {
		return nil
	}
	var typed []string
	for _, arg := range args {
		key, value, _ := strings.Cut(arg, "=")
		typed = append(typed, key, value)
	}
	return glyph.NewConverter(typed)
}
