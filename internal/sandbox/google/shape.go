package google

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/pretty"

	"pooldeck/internal/sandbox/doc"
	"pooldeck/internal/sandbox/rest"
)

// Shape is the type of a field in a request.
type Shape interface {
	// read checks a value and returns it as the API would write it back, with zeros dropped.
	read(at place, value gjson.Result) (string, error)
}

type place struct {
	path    string
	newKeys map[string]bool
}

func (p place) child(name string) place {
	return place{strings.TrimPrefix(p.path+"."+name, "."), p.newKeys}
}

func (p place) invalid(kind string, value gjson.Result) error {
	return Invalid("Invalid value at '%s' (%s), %s", p.path, kind, value.Raw)
}

// Scalar is a field without parts.
type Scalar string

// The scalars. Opaque stands for a message that the sandbox stores without looking inside.
const (
	String   Scalar = "TYPE_STRING"
	Bool     Scalar = "TYPE_BOOL"
	Int32    Scalar = "TYPE_INT32"
	Int64    Scalar = "TYPE_INT64"
	Float    Scalar = "TYPE_FLOAT"
	Duration Scalar = "type.googleapis.com/google.protobuf.Duration"
	Opaque   Scalar = "TYPE_MESSAGE"
)

type (
	// Optional is a scalar whose zero differs from its absence.
	Optional Scalar
	// Enum lists the names of an enumeration, the unspecified one first.
	Enum []string
	// Message maps field names to their shapes.
	Message map[string]Shape

	list    struct{ item Shape }
	textMap struct{}
)

// ListOf is a repeated field.
func ListOf(item Shape) Shape { return list{item} }

// Shapes that all three APIs use.
var (
	TextMap Shape = textMap{}
	Texts         = ListOf(String)
	// TaintList spells effects as Google does, not as Kubernetes does.
	TaintList = ListOf(Message{"key": String, "value": String, "effect": Enum{"EFFECT_UNSPECIFIED", "NO_SCHEDULE", "PREFER_NO_SCHEDULE", "NO_EXECUTE"}})
)

// Read parses a call's body as this message.
func (m Message) Read(call *rest.Call) (gjson.Result, error) {
	body := cmp.Or(strings.TrimSpace(call.Body), "{}")
	if !gjson.Valid(body) {
		return gjson.Result{}, Invalid("Invalid JSON payload received. Unexpected token.")
	}
	text, err := m.read(place{newKeys: call.World.NewKeys}, gjson.ParseBytes(pretty.Ugly([]byte(body))))
	return gjson.Parse(text), err
}

func (m Message) read(at place, value gjson.Result) (string, error) {
	if !value.IsObject() {
		return "", at.invalid("TYPE_MESSAGE", value)
	}
	var members []string
	for key, member := range value.ForEach {
		name := CamelCase(key.Str)
		shape, known := m[name]
		switch {
		case !known && at.newKeys[key.Str]:
			members = append(members, key.Str, member.Raw)
		case !known:
			return "", Invalid("Invalid JSON payload received. Unknown name %q at '%s': Cannot find field.", key.Str, at.path)
		case member.Type != gjson.Null:
			text, err := shape.read(at.child(name), member)
			if err != nil {
				return "", err
			}
			members = append(members, name, text)
		}
	}
	return doc.Object(members...), nil
}

func (l list) read(at place, value gjson.Result) (string, error) {
	if !value.IsArray() {
		return "", at.invalid("repeated field", value)
	}
	var items []string
	for _, item := range value.Array() {
		text, err := l.item.read(at, item)
		if err != nil {
			return "", err
		}
		items = append(items, cmp.Or(text, item.Raw))
	}
	return doc.NonZero(doc.List(items...)), nil
}

func (textMap) read(at place, value gjson.Result) (string, error) {
	if !value.IsObject() {
		return "", at.invalid("map", value)
	}
	entries := map[string]string{}
	for key, entry := range value.ForEach {
		if entry.Type != gjson.String {
			return "", at.child(key.Str).invalid(string(String), entry)
		}
		entries[key.Str] = entry.Str
	}
	return doc.NonZero(doc.Map(entries)), nil
}

func (e Enum) read(at place, value gjson.Result) (string, error) {
	index := slices.Index(e, value.Str)
	if index < 0 {
		return "", at.invalid("TYPE_ENUM", value)
	}
	return doc.If(index > 0, value.Raw), nil
}

func (s Scalar) read(at place, value gjson.Result) (string, error) {
	text, err := Optional(s).read(at, value)
	if s == Opaque || s == String && text == `"0"` {
		return text, err
	}
	return doc.NonZero(text), err
}

var seconds = regexp.MustCompile(`^\d+(\.\d+)?s$`)

func (o Optional) read(at place, value gjson.Result) (string, error) {
	var ok bool
	text := value.Raw
	switch Scalar(o) {
	case String:
		ok = value.Type == gjson.String
	case Bool:
		ok = value.IsBool()
	case Float:
		ok = value.Type == gjson.Number
	case Duration:
		ok = seconds.MatchString(value.Str)
	case Opaque:
		ok = value.IsObject()
	case Int32:
		n, err := strconv.ParseInt(strings.Trim(text, `"`), 10, 32)
		text, ok = doc.Int(int(n)), err == nil
	case Int64:
		n, err := strconv.ParseInt(strings.Trim(text, `"`), 10, 64)
		text, ok = doc.Int64(int(n)), err == nil
	}
	if !ok {
		return "", at.invalid(string(o), value)
	}
	return text, nil
}

// CamelCase turns a proto name or path into its JSON spelling. Google accepts both.
func CamelCase(name string) string {
	words := strings.Split(name, "_")
	for i, word := range words {
		if i > 0 && word != "" {
			words[i] = strings.ToUpper(word[:1]) + word[1:]
		}
	}
	return strings.Join(words, "")
}

var poolName = regexp.MustCompile(`^[a-z]([-a-z0-9]*[a-z0-9])?$`)

// CheckPoolName refuses a name that no pool may have.
func CheckPoolName(name string) error {
	if len(name) > 40 || !poolName.MatchString(name) {
		return Invalid("Node pool name %q must be at most 40 lower-case letters, digits or hyphens, and start with a letter.", name)
	}
	return nil
}

// CheckTaints refuses a taint without a key or an effect, and one given twice.
func CheckTaints(taints gjson.Result) error {
	seen := map[string]bool{}
	for _, taint := range taints.Array() {
		key, effect := taint.Get("key").Str, taint.Get("effect").Str
		if key == "" || effect == "" {
			return Invalid("A taint needs a key and an effect: %s.", taint.Raw)
		}
		if seen[key+":"+effect] {
			return Invalid("Found more than one taint with key %s and effect %s.", key, effect)
		}
		seen[key+":"+effect] = true
	}
	return nil
}
