package query

import (
	"slices"
	"strings"

	"pooldeck/model"
	"pooldeck/model/problem"
)

const keyProblem = "problem"

// problemField shows a pool's worst problem. A query tests any of its problems by kind, or the cause by a wildcard.
var problemField = Field{Key: keyProblem, Title: "PROBLEM", Choices: problemKinds(), NeedsUsage: true, Of: problemCell}

// onlyKubernetesKnows reports whether a field's value is a problem that no cloud tells of.
func (f Field) onlyKubernetesKnows(value string) bool {
	isValue := func(kind problem.Kind) bool { return strings.EqualFold(value, string(kind)) }
	return f.Key == keyProblem && (isValue(problem.Pressure) || isValue(problem.Cordoned))
}

func problemKinds() []string {
	var kinds []string
	for _, kind := range problem.Kinds {
		kinds = append(kinds, string(kind))
	}
	return kinds
}

func problemCell(pool *model.Pool) Cell {
	problems := problem.Of(pool)
	switch {
	case len(problems) > 0:
		worst := problems[0]
		cell := text(string(worst.Kind) + ": " + worst.Cause)
		cell.Number = float64(worst.Kind.Rank())
		cell.Numeric = true
		return cell
	case pool.Unread.Size != "": // its nodes may be missing
		return Cell{Shown: "?", Applies: true, Unknown: true, Unread: pool.Unread.Size}
	}
	return Cell{Applies: true}
}

func (f Field) hasProblem(value string) (test, error) {
	var err error
	if !strings.Contains(value, "*") {
		err = f.checkChoice(value)
	}
	pattern := glob(value)
	matches := func(p problem.Problem) bool {
		return pattern.MatchString(string(p.Kind)) || pattern.MatchString(p.Cause)
	}
	return func(pool *model.Pool, _ Cell) Answer { return answer(slices.ContainsFunc(problem.Of(pool), matches)) }, err
}

// NeedsOperations reports whether the query can be answered only once the clusters' operations have been read.
func (q Query) NeedsOperations() bool {
	return slices.ContainsFunc(q.terms, func(t term) bool { return t.field.Key == keyProblem })
}

// NeedsOperations reports whether the view's query, columns or order need the clusters' operations.
func (v View) NeedsOperations() bool {
	inColumns := slices.ContainsFunc(v.Columns, func(column Field) bool { return column.Key == keyProblem })
	return inColumns || v.Query.NeedsOperations() || v.Sort != nil && v.Sort.Key == keyProblem
}
