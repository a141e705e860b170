package query

import (
	"slices"

	"pooldeck/model"
)

// Answer is whether a pool matches. What is unknown matches neither a term nor its negation.
type Answer int

// The answers.
const (
	No Answer = iota
	Yes
	Unknown
)

func answer(holds bool) Answer {
	if holds {
		return Yes
	}
	return No
}

func (a Answer) not() Answer {
	if a == Unknown {
		return Unknown
	}
	return answer(a == No)
}

// Query is a list of terms that must all hold. The zero value matches everything.
type Query struct {
	Text  string
	terms []term
}

// term holds when any of its choices does, or when none does if it is negated.
type term struct {
	field Field
	// isWord is set for a term with no field, which looks in the whole address.
	isWord  bool
	negated bool
	// excludes is set for FIELD!=V.
	excludes bool
	choices  []choice
}

// choice is one of the values that a term lists.
type choice struct {
	text string
	test func(*model.Pool, Cell) Answer
	// anyValue is set for "*", which asks only whether there is a value.
	anyValue bool
	// needsUsage is set for a value that cannot be ruled out while the pool's cluster is unread.
	needsUsage bool
}

func (t term) judge(pool *model.Pool) Answer {
	result := t.judgeChoices(pool)
	if t.negated {
		return result.not()
	}
	return result
}

func (t term) judgeChoices(pool *model.Pool) Answer {
	cell := t.field.Of(pool)
	if !cell.Applies {
		return No
	}
	result := No
	for _, choice := range t.choices {
		switch choice.judge(pool, cell) {
		case Yes:
			return answer(!t.excludes)
		case Unknown:
			result = Unknown
		}
	}
	if t.excludes {
		return result.not()
	}
	return result
}

func (c choice) judge(pool *model.Pool, cell Cell) Answer {
	if c.needsUsage {
		if usage, _ := pool.Usage(); usage == nil {
			return Unknown
		}
	}
	switch {
	case cell.Set:
		return c.test(pool, cell)
	case cell.Unknown && (!c.anyValue || cell.Unread != ""):
		return Unknown
	}
	return No
}

// Judge says whether every term holds for the pool.
func (q Query) Judge(pool *model.Pool) Answer {
	result := Yes
	for _, term := range q.terms {
		switch term.judge(pool) {
		case No:
			return No
		case Unknown:
			result = Unknown
		}
	}
	return result
}

// Matches reports whether every term is known to hold for the pool.
func (q Query) Matches(pool *model.Pool) bool { return q.Judge(pool) == Yes }

// MayMatch reports whether the pool's address leaves a match possible.
func (q Query) MayMatch(pool *model.Pool) bool {
	return !slices.ContainsFunc(q.terms, func(t term) bool { return t.field.InAddress && t.judge(pool) == No })
}

// Filter returns the pools that match, in a new slice.
func (q Query) Filter(pools []*model.Pool) []*model.Pool {
	return slices.DeleteFunc(slices.Clone(pools), func(pool *model.Pool) bool { return !q.Matches(pool) })
}

// Undecided is a pool that a query can neither take nor leave.
type Undecided struct {
	Pool *model.Pool
	// Field is the one whose value is unknown.
	Field string
	// Unread is why the value could not be read. It is empty for a value that is never known.
	Unread string
}

// Reason says why the query cannot decide.
func (u Undecided) Reason() string {
	if u.Unread != "" {
		return u.Field + " could not be read: " + u.Unread
	}
	return u.Field + " is unknown or cannot be compared, so the query neither matches it nor rules it out"
}

// Undecided lists the pools whose answer is Unknown.
func (q Query) Undecided(pools []*model.Pool) []Undecided {
	var all []Undecided
	for _, pool := range pools {
		if q.Judge(pool) == Unknown {
			all = append(all, q.Explain(pool))
		}
	}
	return all
}

// Explain names the value that leaves a pool undecided. A failed read comes before a value that is never known.
func (q Query) Explain(pool *model.Pool) Undecided {
	undecided := Undecided{Pool: pool}
	for _, term := range q.terms {
		if term.judge(pool) == Unknown && undecided.Unread == "" {
			undecided.Field = term.field.Key
			undecided.Unread = term.field.Of(pool).Unread
		}
	}
	return undecided
}

// Empty reports whether the query has no terms.
func (q Query) Empty() bool { return len(q.terms) == 0 }

// OnAddress reports whether the query tests only what no edit can change.
func (q Query) OnAddress() bool {
	return !slices.ContainsFunc(q.terms, func(t term) bool { return !t.field.InAddress })
}

func (t term) requiresValue() bool { return !t.isWord && !t.negated && !t.excludes }

// Repeated is a field that two terms each require a value of, or "".
func (q Query) Repeated() string {
	seen := map[string]bool{}
	for _, term := range q.terms {
		if !term.requiresValue() {
			continue
		}
		if seen[term.field.Key] {
			return term.field.Key
		}
		seen[term.field.Key] = true
	}
	return ""
}

// DependsOnScope reports whether the pool's scope could decide the answer.
func (q Query) DependsOnScope(pool *model.Pool) bool {
	depends := false
	for _, term := range q.terms {
		switch {
		case term.field.Key == keyScope || term.field.Key == keyID:
			depends = true
		case term.judge(pool) == No:
			return false
		}
	}
	return depends
}

// UnusedValues lists the values that the query asks for and that none of the pools has: likely misspellings.
func (q Query) UnusedValues(pools []*model.Pool) []string {
	var unused []string
	for _, term := range q.terms {
		if term.negated || term.excludes {
			continue
		}
		for _, choice := range term.choices {
			has := func(pool *model.Pool) bool { return choice.judge(pool, term.field.Of(pool)) == Yes }
			if !slices.ContainsFunc(pools, has) {
				unused = append(unused, choice.text)
			}
		}
	}
	return unused
}
