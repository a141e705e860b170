package model

import (
	"fmt"
	"slices"
	"strings"

	"pooldeck/model/kubelet"
	"pooldeck/model/words"
)

// Schema is a provider's settings table and the other facts about it that need no network.
type Schema struct {
	Provider string // as in addresses
	Title    string
	Settings []Setting
	Kubelet  *kubelet.Platform
	// KubeletNote explains why kubelet settings cannot be edited, where they cannot.
	KubeletNote string
	// Secrets are the paths to redact. "*" stands for any key or index.
	Secrets []string
	// Verbs are the ways in which a rollout can be steered.
	Verbs      []Verb
	ListsNodes bool
	// Needs says what an account must have to read the pools.
	Needs string
	// EndOfService is the day the provider switches the service off, as YYYY-MM-DD.
	EndOfService string

	names  map[string]name
	paths  *pathNode
	packer *packer
}

// name is what one spelling of a key stands for: a row, or the parent of several.
type name struct {
	row     *Setting
	convert func(string) (string, error)
	parent  string
}

// NewSchema indexes a table.
func NewSchema(s Schema) *Schema {
	s.names = map[string]name{}
	s.paths, s.packer = &pathNode{}, &packer{}
	for i := range s.Settings {
		row := &s.Settings[i]
		if row.Access == Detail {
			continue
		}
		s.names[words.Fold(row.Key)] = name{row: row}
		for _, alias := range row.Aliases {
			s.names[words.Fold(alias.Key)] = name{row: row, convert: alias.Convert}
		}
		if parts := strings.SplitN(row.Key, ".", 3); len(parts) == 3 {
			parent := parts[0] + "." + parts[1]
			s.names[words.Fold(parent)] = name{parent: parent}
		}
		if row.Path != "" {
			s.paths.add(strings.Split(row.Path, "."), row)
		}
	}
	return &s
}

// Ref is a key as someone typed it, resolved against a table.
type Ref struct {
	// Key is the canonical spelling.
	Key string
	// Row is nil when the key is the parent of several rows, such as kubelet.tracing.
	Row     *Setting
	convert func(string) (string, error)
}

// Whole reports whether the key names a whole map or record rather than one value.
func (r Ref) Whole() bool { return r.Row == nil || r.Row.IsMap() && r.Key == r.Row.Key }

// Convert turns a value typed for the key into the form of the row that it stands for.
func (r Ref) Convert(text string) (string, error) {
	if r.convert == nil {
		return text, nil
	}
	return r.convert(text)
}

// Lookup resolves a key in any accepted spelling.
func (s *Schema) Lookup(key string) (Ref, bool) {
	// The shortest prefix goes first, because a map's own keys may hold dots.
	for i, r := range key {
		if r != '.' || i == len(key)-1 {
			continue
		}
		if row := s.names[words.Fold(key[:i])].row; row != nil && row.IsMap() {
			sub := key[i+1:]
			if known := slices.IndexFunc(row.Keys, func(k string) bool { return words.Fold(k) == words.Fold(sub) }); known >= 0 {
				sub = row.Keys[known]
			}
			return Ref{Key: row.Key + "." + sub, Row: row}, true
		}
	}
	found, ok := s.names[words.Fold(key)]
	switch {
	case !ok || strings.HasSuffix(key, "."):
		return Ref{}, false
	case found.row == nil:
		return Ref{Key: found.parent}, true
	}
	return Ref{Key: found.row.Key, Row: found.row, convert: found.convert}, true
}

// Row returns the row that owns a canonical key, or nil.
func (s *Schema) Row(key string) *Setting {
	ref, _ := s.Lookup(key)
	return ref.Row
}

// Keys lists the keys to offer for completion. A map's open-ended key ends in a dot.
func (s *Schema) Keys() []string {
	var keys []string
	for i := range s.Settings {
		switch row := &s.Settings[i]; {
		case row.Access == Detail:
		case !row.IsMap():
			keys = append(keys, row.Key)
		case len(row.Keys) == 0:
			keys = append(keys, row.Key+".")
		default:
			for _, sub := range row.Keys {
				keys = append(keys, row.Key+"."+sub)
			}
		}
	}
	return keys
}

func (s *Schema) unknownKey(key string) error {
	if s.KubeletNote != "" && strings.HasPrefix(strings.ToLower(key), KubeletPrefix) {
		return fmt.Errorf("%s cannot be set: %s", key, s.KubeletNote)
	}
	return fmt.Errorf("%s has no setting %q%s", s.Title, key, words.Suggest(key, s.Keys(), "docs/settings.md lists them all"))
}

// Same reports whether two values of a key mean the same, as 1Gi and 1024Mi do.
func (s *Schema) Same(key string, a, b Value) bool {
	if a == b {
		return true
	}
	row := s.Row(key)
	return row != nil && a.Set && b.Set && row.Kind.Same(a.Text, b.Text)
}

// Holds reports whether a value read back from the provider is the one that was sent.
// Providers drop values that equal their default, and fill in some that were left out.
func (s *Schema) Holds(key string, sent, read Value) bool {
	if s.Same(key, sent, read) {
		return true
	}
	row := s.Row(key)
	switch {
	case row == nil || sent.Set && read.Set:
		return false
	case !sent.Set && row.ServerFills:
		return true
	case row.Default == "" && !strings.HasPrefix(key, KubeletPrefix) && (row.Kind == Bool || row.Kind == Int):
		return slices.Contains([]string{"false", "0"}, sent.Text+read.Text)
	}
	return row.Default != "" && row.Kind.Same(row.Default, sent.Text+read.Text)
}

// Diff lists the keys whose values differ.
func (s *Schema) Diff(before, after Values) []Diff {
	var diffs []Diff
	for _, key := range Keys(before, after) {
		if old, next := before.Get(key), after.Get(key); !s.Same(key, old, next) {
			diffs = append(diffs, Diff{Key: key, Old: old, New: next})
		}
	}
	return diffs
}

// CannotSteer says why the provider does not offer a verb, or "" when it does.
func (s *Schema) CannotSteer(verb Verb) string {
	if slices.Contains(s.Verbs, verb) {
		return ""
	}
	return fmt.Sprintf("%s has no %s for a rollout; it offers %s", s.Title, verb, words.Either(s.Verbs))
}
