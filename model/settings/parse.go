package settings

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/tidwall/gjson"
	"github.com/tidwall/pretty"
	"k8s.io/apimachinery/pkg/api/resource"

	"pooldeck/model/rawjson"
	"pooldeck/model/words"
)

// Parse checks a value as someone typed it and returns the form in which pools hold it.
func (s *Setting) Parse(key, text string) (string, error) {
	text = strings.TrimSpace(text)
	if text == "" && (s.Kind != Text || !s.IsMap()) {
		if s.Required {
			return "", errors.New("needs a value")
		}
		return "", errors.New("needs a value; unset it to return to the default")
	}
	if text == Redacted {
		return "", errors.New("is a placeholder for a hidden value, and is never sent")
	}
	err := s.checkSign(text)
	if err != nil {
		return "", err
	}
	text, err = s.parseKind(text)
	if err != nil {
		return "", err
	}
	if i := slices.IndexFunc(s.Choices, func(c string) bool { return s.AnyCase && strings.EqualFold(c, text) }); i >= 0 {
		text = s.Choices[i]
	}
	if len(s.Choices) > 0 && !slices.Contains(s.Choices, text) {
		return "", fmt.Errorf("%q is not allowed; use %s", text, words.Either(s.Choices))
	}
	if s.Check != nil {
		err = s.Check(s.SubKey(key), text)
	}
	return text, err
}

func (s *Setting) parseKind(text string) (string, error) {
	switch s.Kind {
	case Int:
		return s.parseInt(text)
	case Bool:
		return ParseBool(text)
	case Quantity:
		_, err := ParseQuantity(text)
		return text, err
	case Threshold:
		if _, ok := Threshold.Number(text); !ok {
			return "", fmt.Errorf("%q is neither a quantity nor a percentage; write it like 500Mi or 10%%", text)
		}
	case Duration:
		if _, err := time.ParseDuration(text); err != nil {
			return "", fmt.Errorf("%q is not a duration; give it a unit, as in 100ms, 90s or 2m", text)
		}
	case Version:
		return strings.TrimPrefix(text, "v"), nil
	case List:
		return parseList(text)
	case JSON:
		if !json.Valid([]byte(text)) || !strings.ContainsAny(text[:1], "[{") {
			return "", errors.New("needs a JSON list or object")
		}
		return string(pretty.Ugly([]byte(text))), nil
	case ReservedMemory:
		return parseReservedMemory(text)
	case Taint:
		return parseTaints(text)
	}
	return text, nil
}

var fullVersion = regexp.MustCompile(`^v?\d+\.\d+\.\d+(-[0-9A-Za-z.+-]+)?$`)

// FullVersion is the check for an API that reads "-", "latest" and "1.33" as orders to pick a version itself.
func FullVersion(example string) func(key, text string) error {
	return func(_, text string) error {
		if !fullVersion.MatchString(text) {
			return fmt.Errorf("%q is not a full version; write it like %s", text, example)
		}
		return nil
	}
}

func (s *Setting) parseInt(text string) (string, error) {
	limit := Range{math.MinInt32, math.MaxInt32}
	if s.Range != nil {
		limit = *s.Range
	}
	n, err := strconv.ParseInt(text, 10, 64)
	if err != nil && !errors.Is(err, strconv.ErrRange) {
		return "", fmt.Errorf("%q is not a whole number; write digits only", text)
	}
	if err != nil || n < limit.Min || n > limit.Max {
		return "", fmt.Errorf("%s is out of range; use %s", text, limit)
	}
	return strconv.FormatInt(n, 10), nil
}

func (r Range) String() string {
	if r.Min < 0 {
		return fmt.Sprintf("%d to %d", r.Min, r.Max)
	}
	return fmt.Sprintf("%d-%d", r.Min, r.Max)
}

// ParseBool returns "true" or "false".
func ParseBool(text string) (string, error) {
	switch strings.ToLower(text) {
	case "true", "yes", "on":
		return "true", nil
	case "false", "no", "off":
		return "false", nil
	}
	return "", fmt.Errorf("%q is not a boolean; use true or false", text)
}

// quantityShape keeps out bare suffixes, which parse as zero, and exponents that take minutes.
var quantityShape = regexp.MustCompile(`^[+-]?(\d{1,24}(\.\d{0,24})?|\.\d{1,24})([eE][+-]?\d{1,2}|[a-zA-Z]{0,2})$`)

// ParseQuantity reads a Kubernetes quantity.
func ParseQuantity(text string) (resource.Quantity, error) {
	if quantityShape.MatchString(text) {
		if quantity, err := resource.ParseQuantity(text); err == nil {
			return quantity, nil
		}
	}
	return resource.Quantity{}, fmt.Errorf("%q is not a quantity; "+
		"write it like 500Mi, 2Gi or 250m, with no space and no B", text)
}

func parseList(text string) (string, error) {
	var items []string
	if strings.HasPrefix(text, "[") {
		err := json.Unmarshal([]byte(text), &items)
		if err != nil {
			return "", errors.New(`needs a list of strings; write a,b or ["a","b"]`)
		}
	} else {
		// No item of any list holds a space or a quote, so those are only the way that it was typed.
		items = strings.FieldsFunc(text, func(r rune) bool {
			return unicode.IsSpace(r) || strings.ContainsRune(`,;，、"'“”‘’`, r)
		})
	}
	return JoinList(items), nil
}

// JoinList makes a list value of the items that are not blank.
func JoinList(items []string) string {
	var quoted []string
	for _, item := range items {
		item = strings.TrimSpace(item)
		if item != "" {
			quoted = append(quoted, rawjson.Quote(item))
		}
	}
	return "[" + strings.Join(quoted, ",") + "]"
}

// SplitList returns the items of a list value.
func SplitList(text string) []string {
	var items []string
	for _, item := range gjson.Parse(text).Array() {
		items = append(items, item.String())
	}
	return items
}
