package model

import (
	"slices"
	"strings"

	"pooldeck/model/words"
)

// Names names the sources, or the first few.
func (t Trouble) Names() string {
	var names []string
	for _, id := range t.Sources {
		names = append(names, strings.TrimSuffix(id.String(), "/"+EveryScope))
	}
	return words.FirstFew(names, 3)
}

// Health is a source's condition in a word or two.
func (s SourceStatus) Health() string {
	switch {
	case s.NotInUse:
		return "not in use"
	case s.Loading():
		return "loading"
	case s.Problem != "" && s.Pools > s.Stale:
		return "partly read"
	case s.Problem != "":
		return "cannot be read"
	}
	return "ok"
}

// Facts say who the source is read as and, if anything is amiss, what it lacks.
func (s SourceStatus) Facts(schema *Schema) []Entry {
	facts := []Entry{{"identity", s.SignIn.Identity}, {"from", s.SignIn.Origin}, {"problem", s.Problem}, {"missing", s.Caveat}}
	if s.NotInUse {
		facts = append(facts, Entry{"missing", "the project has not enabled the API"})
	}
	if s.NotInUse || s.Problem != "" || s.Caveat != "" {
		facts = append(facts, Entry{"needs", schema.Needs})
	}
	return slices.DeleteFunc(facts, func(fact Entry) bool { return fact.Text == "" })
}
