package wire

import (
	"errors"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"pooldeck/model/rawjson"
	"pooldeck/providers"
)

// The ways in which text fails to be a JSON document.
var (
	ErrTooDeep  = rawjson.ErrTooDeep
	ErrCutShort = rawjson.ErrCutShort
	ErrNotJSON  = rawjson.ErrNotJSON
)

// Split returns the JSON object or array that text starts with, and the rest.
func Split(text string) (document gjson.Result, rest string, err error) {
	scanner := rawjson.Scan(text)
	if first := scanner.Peek(); first != '{' && first != '[' {
		return gjson.Result{}, "", ErrNotJSON
	}
	raw := scanner.Raw()
	return gjson.Parse(raw), scanner.Rest(), scanner.Err()
}

func malformed(cause error) error {
	return providers.Errorf(providers.Malformed, "the reply %v", cause)
}

func notObjects(name string) error {
	return providers.Errorf(providers.Malformed, "%q is not a list of objects", name)
}

var outlines = sync.Pool{New: func() any { return new(rawjson.Outline) }}

// Outlined validates a body, which must be one object, for a reader that wants much of it.
// The nodes are good until read returns.
func Outlined(body string, read func(root rawjson.Node) error) error {
	outline := outlines.Get().(*rawjson.Outline)
	defer outlines.Put(outline)
	root, end, _ := outline.Read(body)
	if root.IsObject() && strings.TrimSpace(body[end:]) == "" {
		return read(root)
	}
	_, err := Reply{Body: body}.JSON()
	return err
}

// FieldsOf splits an object that has been outlined.
func FieldsOf(object rawjson.Node) Fields {
	fields := Fields{}
	for name, member := range object.Children() {
		if !fields[name].Exists() {
			fields[strings.Clone(name)] = member.Result()
		}
	}
	return fields
}

// Nodes is Items for a list that has been outlined.
func Nodes(list rawjson.Node, name string) ([]rawjson.Node, error) {
	if parsed := gjson.Parse(list.View()); parsed.Type != gjson.Null && !parsed.IsArray() {
		return nil, notObjects(name)
	}
	var items []rawjson.Node
	for _, item := range list.Children() {
		if !item.IsObject() {
			return nil, notObjects(name)
		}
		items = append(items, item)
	}
	return items, nil
}

// JSON is the reply's body, which must be one object.
func (r Reply) JSON() (gjson.Result, error) {
	document, rest, err := Split(r.Body)
	if err == nil && (!document.IsObject() || strings.TrimSpace(rest) != "") {
		err = errors.New("is not one JSON object")
	}
	if err != nil {
		return gjson.Result{}, malformed(err)
	}
	return document, nil
}

// Fields splits an object in one pass; each Get on it would scan it again.
type Fields map[string]gjson.Result

// Items returns a list of objects. A list of another type must not pass for an empty one.
func Items(list gjson.Result, name string) ([]gjson.Result, error) {
	if list.Type == gjson.Null {
		return nil, nil
	}
	items := list.Array()
	ok := list.IsArray()
	for _, item := range items {
		ok = ok && item.IsObject()
	}
	if !ok {
		return nil, notObjects(name)
	}
	return items, nil
}

// Name returns a string that identifies something, and so cannot be missing.
func Name(value gjson.Result, name string) (string, error) {
	if value.Type != gjson.String || value.Str == "" {
		return "", providers.Errorf(providers.Malformed, "%q is missing or is not text", name)
	}
	return Text(value), nil
}

// Text copies a string out of a reply, so that keeping it does not keep the reply.
func Text(value gjson.Result) string { return strings.Clone(value.String()) }

// Time reads an RFC 3339 time or a count of epoch seconds or milliseconds. It is zero for anything else.
func Time(value gjson.Result) time.Time {
	if parsed, err := time.Parse(time.RFC3339, value.String()); err == nil {
		return parsed
	}
	const millisecondsFrom = 1e11
	switch epoch := value.Int(); {
	case epoch <= 0:
		return time.Time{}
	case epoch < millisecondsFrom:
		return time.Unix(epoch, 0)
	default:
		return time.UnixMilli(epoch)
	}
}

// Compact is a view of JSON without its white space.
func Compact(value rawjson.Node) string {
	if strings.IndexByte(value.View(), '\n') >= 0 {
		return value.Result().Get("@ugly").Raw
	}
	return value.View()
}
