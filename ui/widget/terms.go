package widget

import (
	"fmt"
	"regexp"
	"strings"

	"pooldeck/model"
	"pooldeck/model/query"
)

// filterTerm tests a row, which is given in lower case, and its pool, which may be nil.
type filterTerm func(row string, pool *model.Pool) bool

// termPattern cuts at white space, except inside quotes and around a sign or a comma, as in "size > 3".
var termPattern = regexp.MustCompile(`(?:"[^"]*"|'[^']*'|\s*(?:[!=<>]=|[=<>,])\s*|\S)+`)

// parseFilter reads words and, given a catalog, fleet query terms.
func parseFilter(typed string, catalog *query.Catalog) ([]filterTerm, error) {
	if len(typed) > query.MaxLength {
		return nil, fmt.Errorf("the filter is over %d characters; shorten it", query.MaxLength)
	}
	var terms []filterTerm
	for _, word := range termPattern.FindAllString(typed, -1) {
		word = strings.TrimSpace(word)
		isComparison := strings.ContainsAny(word, "=<>") && !strings.HasPrefix(word, `"`)
		if catalog == nil || !isComparison {
			terms = append(terms, wordTerm(word))
			continue
		}
		parsed, err := catalog.Parse(word)
		if err != nil {
			return nil, err
		}
		terms = append(terms, func(_ string, pool *model.Pool) bool { return pool != nil && parsed.Matches(pool) })
	}
	return terms, nil
}

// wordTerm follows the fleet query: any letter case, * for any text, and ! to negate.
func wordTerm(word string) filterTerm {
	negated := false
	// A lone ! or * is looked for as it is: both are keys in the help.
	if len(word) > 1 {
		word, negated = strings.CutPrefix(word, "!")
	}
	word = strings.ToLower(strings.Trim(word, `"'`))
	parts := []string{word}
	if len(word) > 1 {
		parts = strings.Split(word, "*")
	}
	return func(row string, _ *model.Pool) bool { return containsInOrder(row, parts) != negated }
}

func containsInOrder(row string, parts []string) bool {
	for _, part := range parts {
		_, rest, found := strings.Cut(row, part)
		if !found {
			return false
		}
		row = rest
	}
	return true
}

func matchesAll(terms []filterTerm, row string, pool *model.Pool) bool {
	if len(terms) == 0 {
		return true
	}
	row = strings.ToLower(row)
	for _, holds := range terms {
		if !holds(row, pool) {
			return false
		}
	}
	return true
}
