package query

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"pooldeck/model"
)

// MaxLength bounds a query, far above anything typed by hand.
const MaxLength = 4096

// Query is a list of terms that must all hold. The zero value matches everything.
type Query struct {
	Text  string
	terms []term
}

type term struct {
	negated, inAddress bool
	holds              func(*model.Pool) bool
	// pins is the field that the term requires a value of.
	pins string
}

// Matches reports whether every term holds for the pool.
func (q Query) Matches(pool *model.Pool) bool {
	for _, term := range q.terms {
		if term.holds(pool) == term.negated {
			return false
		}
	}
	return true
}

// Filter returns the pools that match, in a new slice.
func (q Query) Filter(pools []*model.Pool) []*model.Pool {
	return slices.DeleteFunc(slices.Clone(pools), func(pool *model.Pool) bool { return !q.Matches(pool) })
}

// Empty reports whether the query has no terms.
func (q Query) Empty() bool { return len(q.terms) == 0 }

// OnAddress reports whether the query tests only what no edit can change.
func (q Query) OnAddress() bool {
	return !slices.ContainsFunc(q.terms, func(t term) bool { return !t.inAddress })
}

var (
	comparison = regexp.MustCompile(`(?s)^([^!=<>]*)(!=|==|<=|>=|=|<|>)(.*)$`)
	loneSign   = regexp.MustCompile(`^(!=|==|<=|>=|=|<|>)`)
)

// Parse reads a query.
func (c *Catalog) Parse(text string) (Query, error) {
	if len(text) > MaxLength {
		return Query{}, fmt.Errorf("the query is over %d characters; shorten it", MaxLength)
	}
	words, err := split(text)
	query := Query{Text: strings.TrimSpace(text)}
	for _, word := range words {
		var next term
		if !strings.HasPrefix(word, "!=") {
			word, next.negated = strings.CutPrefix(word, "!")
		}
		if match := comparison.FindStringSubmatch(word); match != nil {
			if next.holds, next.inAddress, err = c.compare(match[1], match[2], match[3]); err != nil {
				break
			}
			if match[2][0] == '=' && !next.negated {
				field, _ := c.Field(match[1])
				next.pins = field.Key
			}
		} else if err = c.checkWord(word); err != nil {
			break
		} else {
			next.holds, next.inAddress = inAddress(word), true
		}
		query.terms = append(query.terms, next)
	}
	return query, err
}

// checkWord catches other query languages' spellings, which would match nothing without a word of warning.
func (c *Catalog) checkWord(word string) error {
	name, value, hasColon := strings.Cut(word, ":")
	switch {
	case word == "":
		return errors.New("! needs a term right after it, as in !staging")
	case slices.Contains([]string{"AND", "OR", "NOT", "&&", "||"}, word):
		return fmt.Errorf("%s is not needed: terms must all hold, commas give choices (cluster=a,b), and ! negates", word)
	case hasColon:
		if _, err := c.Field(name); err == nil {
			return fmt.Errorf("write %s=%s, not %s", name, value, word)
		}
	}
	return nil
}

// Repeated is a field that two terms each require a value of, or "".
func (q Query) Repeated() string {
	for i, term := range q.terms {
		for _, earlier := range q.terms[:i] {
			if term.pins != "" && term.pins == earlier.pins {
				return term.pins
			}
		}
	}
	return ""
}

// split cuts at white space outside quotes, and joins "size > 3" into one term.
func split(text string) ([]string, error) {
	var words []string
	var word strings.Builder
	var quote rune
	awaitsValue := false
	flush := func() {
		switch next := word.String(); {
		case next == "":
			return
		case len(words) > 0 && (awaitsValue || loneSign.MatchString(next)):
			words[len(words)-1] += next
			awaitsValue = loneSign.FindString(next) == next
		default:
			words = append(words, next)
		}
		word.Reset()
	}
	for _, r := range text {
		switch {
		case r == quote:
			quote = 0
		case quote == 0 && (r == '"' || r == '\''):
			quote = r
		case quote == 0 && unicode.IsSpace(r):
			flush()
		default:
			word.WriteRune(r)
		}
	}
	flush()
	if quote != 0 {
		return nil, fmt.Errorf("a quote is not closed; add %c", quote)
	}
	return words, nil
}

func inAddress(word string) func(*model.Pool) bool {
	word = strings.ToLower(word)
	if strings.Contains(word, "*") {
		pattern := glob("*" + word + "*")
		return func(pool *model.Pool) bool { return pattern.MatchString(pool.String()) }
	}
	has := func(part string) bool { return strings.Contains(strings.ToLower(part), word) }
	if strings.Contains(word, "/") {
		return func(pool *model.Pool) bool { return has(pool.String()) }
	}
	return func(pool *model.Pool) bool {
		return has(pool.Name) || has(pool.Cluster) || has(pool.Location) || has(pool.Scope) || has(pool.Provider) ||
			pool.Place.Pool == word || pool.Place.Cluster == word
	}
}

func glob(pattern string) *regexp.Regexp {
	return regexp.MustCompile("(?is)^" + strings.ReplaceAll(regexp.QuoteMeta(strings.ToValidUTF8(pattern, "?")), `\*`, ".*") + "$")
}

func (c *Catalog) compare(name, sign, operand string) (holds func(*model.Pool) bool, inAddress bool, err error) {
	if name == "" {
		return nil, false, fmt.Errorf("%s needs a field before it, as in state%sRUNNING", sign, sign)
	}
	field, err := c.Field(name)
	if err != nil {
		return nil, false, err
	}
	if operand == "" {
		return nil, false, fmt.Errorf("%s%s needs a value; %s=* matches any and !%s=* none", name, sign, name, name)
	}
	if sign[0] == '<' || sign[0] == '>' {
		order, err := field.order(operand)
		return func(pool *model.Pool) bool {
			found, comparable := order(field.Of(pool))
			return comparable && (found < 0 && sign[0] == '<' || found > 0 && sign[0] == '>' || found == 0 && len(sign) == 2)
		}, false, err
	}
	var tests []func(*model.Pool, Cell) bool
	for value := range strings.SplitSeq(operand, ",") {
		test, err := field.equals(value)
		if err != nil {
			return nil, false, err
		}
		tests = append(tests, test)
	}
	return func(pool *model.Pool) bool {
		cell := field.Of(pool)
		equal := cell.Set && slices.ContainsFunc(tests, func(test func(*model.Pool, Cell) bool) bool { return test(pool, cell) })
		// An unknown number is not known to differ.
		return cell.Applies && (cell.Set || cell.Shown == "") && equal != (sign == "!=")
	}, field.InAddress, nil
}

func (f Field) equals(value string) (func(*model.Pool, Cell) bool, error) {
	if strings.Contains(value, "*") {
		pattern := glob(value)
		return func(_ *model.Pool, cell Cell) bool { return pattern.MatchString(cell.Text) }, nil
	}
	if len(f.Choices) > 0 && !slices.ContainsFunc(f.Choices, func(choice string) bool { return strings.EqualFold(choice, value) }) {
		return nil, fmt.Errorf("%s is never %q%s", f.Key, value, model.Suggest(value, f.Choices, "use "+model.Either(f.Choices)))
	}
	switch f.Kind {
	case model.Int, model.Quantity, model.Threshold, model.Duration, model.Version:
		order, err := f.order(value)
		return func(_ *model.Pool, cell Cell) bool {
			found, comparable := order(cell)
			return comparable && found == 0
		}, err
	case model.Bool:
		var err error
		if value, err = model.ParseBool(value); err != nil {
			return nil, fmt.Errorf("%s: %w", f.Key, err)
		}
	}
	listed := f.Kind == model.List || f.Kind == model.Taint || f.Key == model.KeyMachineType || f.Key == "machine"
	return func(pool *model.Pool, cell Cell) bool {
		if listed {
			return slices.ContainsFunc(strings.Split(cell.Text, ","), func(item string) bool {
				return strings.EqualFold(item, value) || f.Kind == model.Taint && strings.HasPrefix(item, value+":")
			})
		}
		return strings.EqualFold(cell.Text, value) || f.Key == "location" && model.InRegion(cell.Text, value) ||
			f.Key == "cluster" && pool.Place.Cluster == value || f.Key == "name" && pool.Place.Pool == value
	}, nil
}

// order returns how a cell compares with a value, and whether it can be compared at all.
func (f Field) order(value string) (func(Cell) (int, bool), error) {
	if f.convert != nil {
		var err error
		if value, err = f.convert(value); err != nil {
			return nil, err
		}
	}
	switch f.Kind {
	case model.Version:
		// 1.33 stands for all its patches.
		want := model.VersionNumbers(value)
		if len(want) == 0 {
			return nil, fmt.Errorf("%s: %q is not a version; write it like 1.33", f.Key, value)
		}
		return func(cell Cell) (int, bool) {
			numbers := model.VersionNumbers(cell.Text)
			return slices.Compare(numbers[:min(len(numbers), len(want))], want), cell.Numeric
		}, nil
	case model.Text, model.Bool, model.List, model.JSON, model.ReservedMemory, model.Taint:
		if f.InAddress || len(f.Choices) > 0 || f.Kind != model.Text {
			return nil, fmt.Errorf("%s has no order; use = or !=", f.Key)
		}
		f.Kind = model.Quantity // a label may hold a number
	}
	want, ok := f.Kind.Number(value)
	if !ok {
		return nil, fmt.Errorf("%s: %q is not a valid %s", f.Key, value, f.Kind)
	}
	percent := strings.HasSuffix(value, "%")
	return func(cell Cell) (int, bool) {
		if !cell.Numeric && cell.Set {
			cell.Number, cell.Numeric = f.Kind.Number(cell.Text)
		}
		comparable := cell.Numeric && percent == strings.HasSuffix(cell.Text, "%")
		if math.Abs(cell.Number-want) <= math.Abs(want)*1e-13 {
			return 0, comparable // 0.1 and 100m differ as floats
		}
		return cmp.Compare(cell.Number, want), comparable
	}, nil
}
