// Package words builds the phrases that messages share: plurals, lists, amounts and suggestions.
package words

import (
	"fmt"
	"strconv"
	"strings"
)

// Either joins words with commas and a last "or".
func Either[S ~string](words []S) string { return join(words, " or ") }

// All joins words with commas and a last "and".
func All[S ~string](words []S) string { return join(words, " and ") }

func join[S ~string](words []S, last string) string {
	var text strings.Builder
	for i, word := range words {
		switch {
		case i == 0:
		case i == len(words)-1:
			text.WriteString(last)
		default:
			text.WriteString(", ")
		}
		text.WriteString(string(word))
	}
	return text.String()
}

// Plural counts a noun that takes an s.
func Plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return strconv.Itoa(n) + " " + noun + "s"
}

// FirstFew joins items with commas, and counts those beyond the first so many.
func FirstFew(items []string, most int) string {
	if len(items) <= most {
		return strings.Join(items, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(items[:most], ", "), len(items)-most)
}
