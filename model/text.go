package model

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// Unsafe reports whether a terminal would act on a rune rather than show it.
func Unsafe(r rune) bool {
	if r < 0x7f {
		return r < ' '
	}
	return unicode.IsControl(r) || unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// Clean makes text from a user or a cloud safe to show on one line of a terminal.
func Clean(text string) string {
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

// Suggest ends an error about a misspelt word with the nearest candidate, or with other advice.
func Suggest(word string, candidates []string, otherwise string) string {
	nearest := Nearest(word, candidates)
	if nearest == "" {
		return "; " + otherwise
	}
	return "; did you mean " + nearest + "?"
}

// Nearest is the candidate that a word is most likely a misspelling of, or "".
func Nearest(word string, candidates []string) string {
	const longest = 200
	word = Fold(word)
	best, distance := "", utf8.RuneCountInString(word)/3+2
	for _, candidate := range candidates {
		if len(word) > longest {
			break
		}
		folded := Fold(candidate)
		d := levenshtein.ComputeDistance(word, folded)
		if len(word) > 3 && strings.HasSuffix(folded, word) {
			d = min(d, 1)
		}
		if d < distance {
			best, distance = candidate, d
		}
	}
	return best
}

// Either joins words with commas and a last "or".
func Either[S ~string](words []S) string {
	var text strings.Builder
	for i, word := range words {
		switch {
		case i == 0:
		case i == len(words)-1:
			text.WriteString(" or ")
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

// Bytes writes a size as Kubernetes does, to about three figures.
func Bytes(n int64) string {
	value, unit := float64(n), ""
	for _, larger := range []string{"Ki", "Mi", "Gi", "Ti", "Pi"} {
		if math.Abs(value) < 1024 {
			break
		}
		value, unit = value/1024, larger
	}
	if math.Abs(value) >= 100 {
		return fmt.Sprintf("%.0f%s", value, unit)
	}
	return strings.TrimSuffix(fmt.Sprintf("%.1f", value), ".0") + unit
}

// Millis writes an amount of CPU as Kubernetes does.
func Millis(n int64) string {
	if n > -1000 && n < 1000 && n != 0 {
		return strconv.FormatInt(n, 10) + "m"
	}
	return strconv.FormatFloat(float64(n)/1000, 'f', -1, 64)
}

// Age writes a duration in its largest units.
func Age(d time.Duration) string {
	seconds := int(max(d, 0).Seconds())
	switch {
	case seconds < 60:
		return fmt.Sprintf("%ds", seconds)
	case seconds < 3600:
		return fmt.Sprintf("%dm", seconds/60)
	case seconds < 48*3600:
		return fmt.Sprintf("%dh%02dm", seconds/3600, seconds%3600/60)
	}
	return fmt.Sprintf("%dd", seconds/86400)
}

// Span writes a duration exactly, without the zero seconds of whole minutes.
func Span(length time.Duration) string { return strings.Replace(length.String(), "m0s", "m", 1) }

// FirstFew joins items with commas, and counts those beyond the first so many.
func FirstFew(items []string, most int) string {
	if len(items) <= most {
		return strings.Join(items, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(items[:most], ", "), len(items)-most)
}
