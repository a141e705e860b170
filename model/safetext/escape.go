package safetext

import (
	"fmt"
	"strings"
)

// EscapeControls rewrites the controls and direction overrides that the JSON and YAML encoders leave
// as they are. Those are always inside double quotes, where \uXXXX reads back as the same character.
func EscapeControls(encoded string) string {
	mayNeedEscapes := false
	for i := 0; i < len(encoded) && !mayNeedEscapes; i++ {
		mayNeedEscapes = encoded[i] > '~' || encoded[i] < ' ' && encoded[i] != '\n'
	}
	if !mayNeedEscapes {
		return encoded
	}
	var escaped strings.Builder
	escaped.Grow(len(encoded))
	for _, r := range encoded {
		if r != '\n' && Unsafe(r) {
			fmt.Fprintf(&escaped, `\u%04x`, r)
		} else {
			escaped.WriteRune(r)
		}
	}
	return escaped.String()
}
