package apischema

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

func (d *document) resolve(s *schema) *schema {
	if s != nil && s.Ref != "" {
		return d.Schemas[s.Ref]
	}
	return s
}

// member returns the schema of an object's member, looking through lists, or nil.
func (d *document) member(s *schema, name string) *schema {
	for s = d.resolve(s); s != nil && s.Items != nil; {
		s = d.resolve(s.Items)
	}
	if s == nil {
		return nil
	}
	if property, ok := s.Properties[name]; ok {
		return property
	}
	return s.AdditionalProperties
}

func (d *document) checkValue(at string, s *schema, value gjson.Result) error {
	s = d.resolve(s)
	var problems []error
	switch {
	case s.Type == "any" || value.Type == gjson.Null:
	case s.Type == "object" && value.IsObject():
		return d.checkObject(at, s, value)
	case s.Type == "array" && value.IsArray():
		for i, item := range value.Array() {
			problems = append(problems, d.checkValue(at+"."+strconv.Itoa(i), s.Items, item))
		}
	case !fitsScalar(s, value):
		return fmt.Errorf("%s: %.60s is not a valid %s", at, value.Raw, strings.Join(strings.Fields(s.Format+" "+s.Type+" "+strings.Join(s.Enum, "|")), " "))
	}
	return errors.Join(problems...)
}

func (d *document) checkObject(at string, s *schema, value gjson.Result) error {
	packed := s.AdditionalProperties != nil && s.AdditionalProperties.Type == "any"
	if packed {
		// A protobuf Any names its own type.
		url := value.Get(`\@type`).Str
		name, ours := strings.CutPrefix(url, "type.googleapis.com/google.cloud."+d.Name+".v1.")
		switch {
		case ours && d.Schemas[name] != nil:
			s = d.Schemas[name]
		case url != "" && !strings.HasPrefix(url, "type.googleapis.com/google.rpc.") && !strings.HasPrefix(url, "type.googleapis.com/google.protobuf."):
			return fmt.Errorf("%s: unknown type %s", at, url)
		}
	}
	var problems []error
	seen := map[string]bool{}
	for key, member := range value.ForEach {
		field := d.member(s, key.Str)
		switch {
		case seen[key.Str]:
			problems = append(problems, fmt.Errorf("%s.%s: given twice", at, key.Str))
		case packed && key.Str == "@type":
		case field == nil:
			problems = append(problems, fmt.Errorf("%s.%s: unknown field", at, key.Str))
		default:
			problems = append(problems, d.checkValue(at+"."+key.Str, field, member))
		}
		seen[key.Str] = true
	}
	return errors.Join(problems...)
}

var duration = regexp.MustCompile(`^-?\d+(\.\d{1,9})?s$`)

func fitsScalar(s *schema, value gjson.Result) bool {
	switch s.Type {
	case "boolean":
		return value.IsBool()
	case "number":
		return value.Type == gjson.Number
	case "integer":
		_, err := strconv.ParseInt(value.Raw, 10, 33) // wide enough for int32 and uint32
		return err == nil
	case "string":
		return value.Type == gjson.String && fitsFormat(s.Format, value.Str) && (s.Enum == nil || slices.Contains(s.Enum, value.Str))
	}
	return false
}

func fitsFormat(format, text string) bool {
	var err error
	switch format {
	case "int64":
		_, err = strconv.ParseInt(text, 10, 64)
	case "uint64":
		_, err = strconv.ParseUint(text, 10, 64)
	case "google-datetime":
		_, err = time.Parse(time.RFC3339, text)
	case "google-duration":
		return duration.MatchString(text)
	}
	return err == nil
}

func (d *document) checkMask(resource *schema, mask string) error {
	for path := range strings.SplitSeq(mask, ",") {
		s := resource
		for name := range strings.SplitSeq(path, ".") {
			if s = d.member(s, camelCase(name)); s == nil {
				return fmt.Errorf("%q names no field", path)
			}
		}
	}
	return nil
}

var selectionToken = regexp.MustCompile(`[^,/.()\s]+|[,()]`)

// checkSelection judges a fields parameter, such as items/*/managers(name,status/isStable).
func (d *document) checkSelection(reply *schema, selection string) error {
	enclosing, current := []*schema{reply}, reply
	for _, token := range selectionToken.FindAllString(selection, -1) {
		switch token {
		case "(":
			enclosing = append(enclosing, current)
		case ")":
			if enclosing = enclosing[:len(enclosing)-1]; len(enclosing) == 0 {
				return errors.New("unbalanced parentheses")
			}
		case ",":
			current = enclosing[len(enclosing)-1]
		default:
			if current = d.member(current, token); current == nil && token != "*" {
				return fmt.Errorf("%q names no field", token)
			}
		}
	}
	if len(enclosing) > 1 {
		return errors.New("unbalanced parentheses")
	}
	return nil
}
