package words

import (
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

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
	best := ""
	distance := utf8.RuneCountInString(word)/3 + 2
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
			best = candidate
			distance = d
		}
	}
	return best
}

var folder = strings.NewReplacer("_", "", ".", "")

// Fold reduces a key to what all its spellings share.
func Fold(key string) string { return strings.ToLower(folder.Replace(key)) }
