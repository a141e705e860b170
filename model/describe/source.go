package describe

import (
	"slices"
	"strings"

	"pooldeck/model"
	"pooldeck/model/words"
)

// Sources names the sources, or the first few.
func Sources(t model.Trouble) string {
	var names []string
	for _, id := range t.Sources {
		names = append(names, strings.TrimSuffix(id.String(), "/"+model.EveryScope))
	}
	return words.FirstFew(names, 3)
}

// Health is a source's condition in a word or two.
func Health(s model.SourceStatus) string {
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

// Fact is a name and its value.
type Fact struct {
	Key, Text string
}

// Facts say who the source is read as and, if anything is amiss, what it lacks.
func Facts(s model.SourceStatus, schema *model.Schema) []Fact {
	facts := []Fact{
		{"identity", s.SignIn.Identity},
		{"from", s.SignIn.Origin},
		{"problem", s.Problem},
		{"missing", s.Caveat},
	}
	if s.NotInUse {
		facts = append(facts, Fact{"missing", "the project has not enabled the API"})
	}
	if s.NotInUse || s.Problem != "" || s.Caveat != "" {
		facts = append(facts, Fact{"needs", schema.Needs})
	}
	return slices.DeleteFunc(facts, func(fact Fact) bool { return fact.Text == "" })
}
