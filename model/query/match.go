package query

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"pooldeck/model"
	"pooldeck/model/settings"
	"pooldeck/model/words"
)

func glob(pattern string) *regexp.Regexp {
	literal := regexp.QuoteMeta(strings.ToValidUTF8(pattern, "?"))
	return regexp.MustCompile("(?is)^" + strings.ReplaceAll(literal, `\*`, ".*") + "$")
}

// test judges a pool's cell, which has a value.
type test = func(*model.Pool, Cell) Answer

// anyPart stands for the field of a term that names none. Its tests look at the pool's address themselves.
var anyPart = Field{Key: keyID, InAddress: true, Of: func(*model.Pool) Cell { return text("") }}

func addressContains(word string) test {
	word = strings.ToLower(word)
	has := func(part string) bool { return strings.Contains(strings.ToLower(part), word) }
	switch {
	case strings.Contains(word, "*"):
		pattern := glob("*" + word + "*")
		return func(pool *model.Pool, _ Cell) Answer { return answer(pattern.MatchString(pool.String())) }
	case strings.Contains(word, "/"):
		return func(pool *model.Pool, _ Cell) Answer { return answer(has(pool.String()) || pool.MatchesAddress(word)) }
	}
	return func(pool *model.Pool, _ Cell) Answer {
		isID := pool.Place.Pool == word || pool.Place.Cluster == word
		return answer(isID || has(pool.Name) || has(pool.Cluster) ||
			has(pool.Location) || has(pool.Scope) || has(pool.Provider))
	}
}

func (f Field) isList() bool {
	return f.Kind == settings.List || f.Kind == settings.Taint || f.Key == settings.KeyMachineType || f.Key == keyMachine
}

func (f Field) equals(value string) (test, error) {
	if f.Key == keyProblem {
		return f.hasProblem(value)
	}
	if f.InAddress {
		return f.addressEquals(value)
	}
	if strings.Contains(value, "*") {
		return f.like(value), nil
	}
	switch f.Kind {
	case settings.Int, settings.Quantity, settings.Threshold, settings.Duration, settings.Version:
		order, err := f.order(value)
		return func(_ *model.Pool, cell Cell) Answer {
			found, comparable := order(cell)
			return answer(comparable && found == 0)
		}, err
	case settings.Bool:
		var err error
		value, err = settings.ParseBool(value)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", f.Key, err)
		}
	}
	same := func(item string) bool {
		return strings.EqualFold(item, value) || f.Kind == settings.Taint && strings.HasPrefix(item, value+":")
	}
	return func(_ *model.Pool, cell Cell) Answer { return answer(f.anyItem(cell, same)) }, f.checkChoice(value)
}

func (f Field) like(value string) test {
	pattern := glob(value)
	return func(_ *model.Pool, cell Cell) Answer { return answer(f.anyItem(cell, pattern.MatchString)) }
}

// anyItem tries a cell's text and, for a list, each of its items.
func (f Field) anyItem(cell Cell, matches func(string) bool) bool {
	return matches(cell.Text) || f.isList() && slices.ContainsFunc(strings.Split(cell.Text, ","), matches)
}

func (f Field) checkChoice(value string) error {
	isValue := func(choice string) bool { return strings.EqualFold(choice, value) }
	if len(f.Choices) == 0 || slices.ContainsFunc(f.Choices, isValue) {
		return nil
	}
	return fmt.Errorf("%s is never %q%s", f.Key, value, words.Suggest(value, f.Choices, "use "+words.Either(f.Choices)))
}

// addressEquals takes a part of the address by any of its spellings: a region for a zone, an ID for a name.
func (f Field) addressEquals(value string) (test, error) {
	err := checkAddressPart(value)
	if err != nil {
		return nil, err
	}
	if strings.Contains(value, "*") {
		return f.like(value), nil
	}
	lower := strings.ToLower(value)
	return func(pool *model.Pool, cell Cell) Answer {
		switch {
		case strings.EqualFold(cell.Text, value):
			return Yes
		case cell.Text == model.Unnamed:
			return Unknown
		case f.Key == keyLocation:
			return answer(model.InRegion(cell.Text, lower))
		case f.Key == keyCluster:
			return answer(pool.MatchesAddress(lower + "/" + pool.Name))
		case f.Key == keyName || f.Key == keyID:
			return answer(pool.MatchesAddress(lower))
		}
		return No
	}, f.checkChoice(value)
}

// ordered makes the test for <, <=, > or >=.
func (f Field) ordered(sign, value string) (test, error) {
	order, err := f.order(value)
	return func(_ *model.Pool, cell Cell) Answer {
		found, comparable := order(cell)
		switch {
		case !comparable && f.Kind == settings.Text:
			return No // a label that is no number
		case !comparable:
			return Unknown // such as a percentage against a quantity
		case found == 0:
			return answer(strings.HasSuffix(sign, "="))
		case found < 0:
			return answer(strings.HasPrefix(sign, "<"))
		}
		return answer(strings.HasPrefix(sign, ">"))
	}, err
}

// order returns how a cell compares with a value, and whether it can be compared at all.
func (f Field) order(value string) (func(Cell) (int, bool), error) {
	if f.convert != nil {
		var err error
		value, err = f.convert(value)
		if err != nil {
			return nil, err
		}
	}
	switch f.Kind {
	case settings.Version:
		return f.orderVersions(value)
	case settings.Int, settings.Quantity, settings.Threshold, settings.Duration:
		return f.orderNumbers(f.Kind, value)
	}
	if f.Kind != settings.Text || f.InAddress || len(f.Choices) > 0 {
		return nil, fmt.Errorf("%s has no order; use = or !=", f.Key)
	}
	return f.orderNumbers(settings.Quantity, value) // a label may hold a number
}

// orderVersions lets 1.33 stand for all its patches.
func (f Field) orderVersions(value string) (func(Cell) (int, bool), error) {
	want := model.VersionNumbers(value)
	if len(want) == 0 {
		return nil, fmt.Errorf("%s: %q is not a version; write it like 1.33", f.Key, value)
	}
	return func(cell Cell) (int, bool) {
		numbers := model.VersionNumbers(cell.Text)
		return slices.Compare(numbers[:min(len(numbers), len(want))], want), cell.Numeric
	}, nil
}

func (f Field) orderNumbers(kind settings.Kind, value string) (func(Cell) (int, bool), error) {
	want, ok := kind.Number(value)
	if !ok {
		return nil, fmt.Errorf("%s: %q is not a valid %s", f.Key, value, kind)
	}
	percent := strings.HasSuffix(value, "%")
	return func(cell Cell) (int, bool) {
		if !cell.Numeric {
			cell.Number, cell.Numeric = kind.Number(cell.Text)
		}
		comparable := cell.Numeric && percent == strings.HasSuffix(cell.Text, "%")
		if math.Abs(cell.Number-want) <= math.Abs(want)*1e-13 {
			return 0, comparable // 0.1 and 100m differ as floats
		}
		return cmp.Compare(cell.Number, want), comparable
	}, nil
}
