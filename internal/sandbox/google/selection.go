package google

import (
	"strings"

	"github.com/tidwall/gjson"

	"pooldeck/internal/sandbox/doc"
)

// Selection is a parsed fields parameter, such as items/*/managers(name,status/isStable).
// The nil Selection keeps everything.
type Selection map[string]Selection

// ParseSelection reads a fields parameter.
func ParseSelection(text string) (Selection, error) {
	if text == "" {
		return nil, nil
	}
	selection := Selection{}
	if unread, ok := selection.parseList(strings.ReplaceAll(text, " ", "")); !ok || unread != "" {
		return nil, Invalid("Invalid field selection %s", text)
	}
	return selection, nil
}

func (s Selection) parseList(text string) (unread string, ok bool) {
	for more := true; more; text, more = strings.CutPrefix(text, ",") {
		if text, ok = s.parsePath(text); !ok {
			return "", false
		}
	}
	return text, true
}

func (s Selection) parsePath(text string) (unread string, ok bool) {
	end := strings.IndexAny(text+",", ",/.()")
	name, unread := text[:end], text[end:]
	if name == "" {
		return "", false
	}
	if unread == "" || unread[0] == ',' || unread[0] == ')' {
		s[name] = nil
		return unread, true
	}
	child, seen := s[name]
	if child == nil {
		child = Selection{}
	}
	if !seen {
		s[name] = child
	}
	if unread[0] != '(' {
		return child.parsePath(unread[1:])
	}
	if unread, ok = child.parseList(unread[1:]); !ok {
		return "", false
	}
	return strings.CutPrefix(unread, ")")
}

// Within returns what is selected inside a member, and whether the member is selected at all.
func (s Selection) Within(key string) (Selection, bool) {
	if s == nil {
		return nil, true
	}
	if child, ok := s[key]; ok {
		return child, true
	}
	child, ok := s["*"]
	return child, ok
}

// Member returns the selected part of a member's value, or nothing.
func (s Selection) Member(key, value string) string {
	child, ok := s.Within(key)
	if !ok || value == "" {
		return ""
	}
	return child.Apply(value)
}

// Apply returns the selected part of a value.
func (s Selection) Apply(value string) string {
	if s == nil {
		return value
	}
	parsed := gjson.Parse(value)
	if parsed.IsArray() {
		return doc.ListOf(parsed.Array(), func(item gjson.Result) string { return s.Apply(item.Raw) })
	}
	if !parsed.IsObject() {
		return value
	}
	var members []string
	for key, member := range parsed.ForEach {
		if child, selected := s.Within(key.Str); selected {
			members = append(members, key.Str, child.Apply(member.Raw))
		}
	}
	return doc.Object(members...)
}
