package wire

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"pooldeck/providers"
)

// MaxDepth is some five times the nesting of a real cluster.
const MaxDepth = 64

// The ways in which text fails to be a JSON document.
var (
	ErrTooDeep  = fmt.Errorf("is nested more than %d levels deep", MaxDepth)
	ErrCutShort = errors.New("is cut short")
	ErrNotJSON  = errors.New("is not JSON")
)

// Split returns the JSON object or array that text starts with, and the rest.
func Split(text string) (document gjson.Result, rest string, err error) {
	text = strings.TrimLeft(text, " \t\r\n")
	if text == "" || text[0] != '{' && text[0] != '[' {
		return gjson.Result{}, "", ErrNotJSON
	}
	// The depth is measured first because the validator recurses.
	depth := 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '"':
			i = endOfString(text, i)
		case '{', '[':
			depth++
			if depth > MaxDepth {
				return gjson.Result{}, "", ErrTooDeep
			}
		case '}', ']':
			depth--
			if depth > 0 {
				continue
			}
			if !gjson.Valid(text[:i+1]) {
				return gjson.Result{}, "", ErrNotJSON
			}
			return gjson.Parse(text[:i+1]), text[i+1:], nil
		}
	}
	return gjson.Result{}, "", ErrCutShort
}

// endOfString is the index of the quote that closes the one at start, or past the text's end.
func endOfString(text string, start int) int {
	for i := start; ; {
		next := strings.IndexByte(text[i+1:], '"')
		if next < 0 {
			return len(text)
		}
		i += next + 1
		escapes := 0
		for text[i-escapes-1] == '\\' {
			escapes++
		}
		if escapes%2 == 0 {
			return i
		}
	}
}

// JSON is the reply's body, which must be one object.
func (r Reply) JSON() (gjson.Result, error) {
	document, rest, err := Split(r.Body)
	if err == nil && (!document.IsObject() || strings.TrimSpace(rest) != "") {
		err = errors.New("is not one JSON object")
	}
	if err != nil {
		return gjson.Result{}, providers.Errorf(providers.Malformed, "the reply %v", err)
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
		return nil, providers.Errorf(providers.Malformed, "%q is not a list of objects", name)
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

// Compact is JSON without its white space.
func Compact(value gjson.Result) string {
	if strings.IndexByte(value.Raw, '\n') >= 0 {
		return value.Get("@ugly").Raw
	}
	return value.Raw
}
