package query

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"pooldeck/model/settings"
)

// MaxLength bounds a query, far above anything typed by hand.
const MaxLength = 4096

const syntaxAdvice = "terms must all hold, commas give choices (cluster=a,b), and ! negates"

// Parse reads a query. What could be read in two ways is an error.
func (c *Catalog) Parse(text string) (Query, error) {
	if len(text) > MaxLength {
		return Query{}, fmt.Errorf("the query is over %d characters; shorten it", MaxLength)
	}
	tokens, err := scan(text)
	if err != nil {
		return Query{}, err
	}
	query := Query{Text: strings.TrimSpace(text)}
	if len(tokens) == 0 {
		return query, nil
	}
	words := splitAt(tokens, spaceToken)
	for i, word := range words {
		if isForeignKeyword(spell(word), i == len(words)-1) {
			return Query{}, fmt.Errorf("%s is not needed: %s", spell(word), syntaxAdvice)
		}
		term, err := c.parseTerm(word)
		if err != nil {
			return Query{}, err
		}
		query.terms = append(query.terms, term)
	}
	return query, nil
}

// isForeignKeyword catches other query languages, whose keywords would be sought in addresses.
// A last word in lower case may be the start of a name that is being typed.
func isForeignKeyword(word string, isLast bool) bool {
	if !isLast {
		word = strings.ToUpper(word)
	}
	return slices.Contains([]string{"AND", "OR", "NOT", "IN", "NOTIN", "&&", "&"}, word)
}

func (c *Catalog) parseTerm(tokens []token) (term, error) {
	negated := tokens[0].kind == notToken
	if negated {
		tokens = tokens[1:]
	}
	if len(tokens) == 0 {
		return term{}, errors.New("! needs a term right after it, as in !staging")
	}
	if strings.Contains(spell(tokens), "||") {
		return term{}, errors.New("|| is not needed: " + syntaxAdvice)
	}
	parse := c.parseWords
	switch sign := slices.IndexFunc(tokens, func(t token) bool { return t.kind == signToken }); sign {
	case 0:
		return term{}, fmt.Errorf("%s needs a field before it, as in state%sRUNNING", tokens[0].text, tokens[0].text)
	case 1:
		parse = c.parseComparison
	}
	parsed, err := parse(tokens)
	parsed.negated = negated
	return parsed, err
}

// parseWords reads a term such as web or prod-eu,prod-us.
func (c *Catalog) parseWords(tokens []token) (term, error) {
	words, err := listedValues(tokens, nil)
	if err != nil {
		return term{}, err
	}
	parsed := term{field: anyPart, isWord: true}
	for _, word := range words {
		name, value, hasColon := strings.Cut(word.text, ":")
		_, unknownField := c.Field(name)
		if hasColon && unknownField == nil {
			return term{}, fmt.Errorf("write %s=%s, not %s", name, value, word.text)
		}
		err := checkAddressPart(word.text)
		if err != nil {
			return term{}, err
		}
		parsed.choices = append(parsed.choices, choice{text: word.text, test: addressContains(word.text)})
	}
	return parsed, nil
}

// parseComparison reads FIELD, a sign and its values.
func (c *Catalog) parseComparison(tokens []token) (term, error) {
	name := tokens[0].text
	sign := tokens[1].text
	field, err := c.Field(name)
	if err != nil {
		return term{}, err
	}
	if len(tokens) == 2 {
		return term{}, fmt.Errorf("%s%s needs a value; %s=* matches any and !%s=* none", name, sign, name, name)
	}
	values, err := listedValues(tokens[2:], tokens[:2])
	if err != nil {
		return term{}, err
	}
	parsed := term{field: field, excludes: sign == "!="}
	if sign != "=" && sign != "!=" {
		if len(values) > 1 {
			return term{}, fmt.Errorf("%s%s takes one value", name, sign)
		}
		test, err := field.ordered(sign, values[0].text)
		parsed.choices = []choice{{text: values[0].text, test: test}}
		return parsed, err
	}
	for _, value := range field.unquoteLists(values) {
		test, err := field.equals(value)
		if err != nil {
			return term{}, err
		}
		parsed.choices = append(parsed.choices,
			choice{text: value, test: test, anyValue: value == "*", needsUsage: parsed.field.onlyKubernetesKnows(value)})
	}
	return parsed, nil
}

// listedValues reads a,b or a|b. A value may repeat the term's head, as in cluster=a | cluster=b.
func listedValues(tokens, head []token) ([]token, error) {
	var values []token
	for i, item := range splitAt(tokens, orToken) {
		if i > 0 && len(item) > len(head) && slices.Equal(item[:len(head)], head) {
			item = item[len(head):]
		}
		switch {
		case len(item) == 0:
		case len(item) == 1 && item[0].kind == textToken:
			values = append(values, item[0])
		default:
			return nil, fmt.Errorf("cannot tell what %q means in %q: separate terms with spaces alone, "+
				"and quote a value that holds a sign such as = or !=", spell(item), spell(head)+spell(tokens))
		}
	}
	if len(values) == 0 {
		return nil, fmt.Errorf("%q needs a value", spell(head)+spell(tokens))
	}
	return values, nil
}

// unquoteLists reads cluster="a, b" as two values. Only free text can hold a comma of its own.
func (f Field) unquoteLists(values []token) []string {
	isFreeText := f.Kind == settings.JSON || f.Kind == settings.ReservedMemory ||
		f.Kind == settings.Text && !f.InAddress && len(f.Choices) == 0 && !f.isList()
	var texts []string
	for _, value := range values {
		items := strings.FieldsFunc(value.text, func(r rune) bool { return r == ',' || r == '|' })
		if isFreeText || len(items) == 0 {
			texts = append(texts, value.text)
			continue
		}
		for _, item := range items {
			texts = append(texts, strings.TrimSpace(item))
		}
	}
	return texts
}

// checkAddressPart refuses what no address holds. It would match nothing, and so void a policy or a "!=".
func checkAddressPart(text string) error {
	if text == "" || strings.Contains(text, ".*") {
		return fmt.Errorf("%q is not part of an address; write a name, with * as the only wildcard", text)
	}
	for _, r := range text {
		if !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) && !strings.ContainsRune("-_./:@*", r) {
			return fmt.Errorf(
				"no address holds %q, so %q would match nothing; write choices as a,b, with * as the only wildcard", r, text)
		}
	}
	return nil
}
