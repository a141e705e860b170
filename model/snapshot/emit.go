package snapshot

import (
	"bytes"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"

	"pooldeck/model/rawjson"
	"pooldeck/model/safetext"
	"pooldeck/model/settings"
)

// YAML rewrites JSON as YAML with the same keys in the same order.
// It lays out the blocks itself, since the library allocates some 200 KB for a pool. The library spells the scalars.
func YAML(jsonText string) string {
	e := emitter{json: rawjson.Scan(jsonText)}
	e.out.Grow(len(jsonText))
	e.value(0, "")
	if e.json.Err() != nil || e.hasOddKey {
		return encode(node(gjson.Parse(jsonText)))
	}
	return e.out.String()
}

func encode(root *yaml.Node) string {
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	// Only a writer can make this fail, and a buffer does not.
	_ = encoder.Encode(root)
	return out.String()
}

type emitter struct {
	json rawjson.Scanner
	out  strings.Builder
	// hasOddKey is set by a key that YAML may write in another form: a long or empty one, or one of several lines.
	hasOddKey bool
}

// value writes the next value with its last line break. The gap is what separates it from a key, if it follows one.
func (e *emitter) value(indent int, gap string) {
	const longestPlainKey = 120
	isEmpty := true
	startItem := func() {
		if isEmpty && gap != "" {
			e.out.WriteByte('\n')
		}
		if !isEmpty || gap != "" {
			e.out.WriteString(strings.Repeat(" ", indent))
		}
		isEmpty = false
	}
	var scalar string
	switch e.json.Peek() {
	case '{':
		scalar = "{}"
		for key := range e.json.Members() {
			startItem()
			e.hasOddKey = e.hasOddKey || len(key) > longestPlainKey || key == "" || strings.ContainsFunc(key, safetext.Unsafe)
			e.out.WriteString(spell(key))
			e.out.WriteByte(':')
			e.value(indent+2, " ")
		}
	case '[':
		scalar = "[]"
		for range e.json.Elements() {
			startItem()
			e.out.WriteString("- ")
			e.value(indent+2, "")
		}
	case '"':
		scalar = spell(e.json.Text())
	default:
		scalar = e.json.Raw()
	}
	if isEmpty {
		e.out.WriteString(gap)
		e.out.WriteString(scalar)
		e.out.WriteByte('\n')
	}
}

// spellings remembers the library's answers, because pools mostly repeat each other's values.
var spellings struct {
	sync.Mutex
	known map[string]string
}

func spell(text string) string {
	const mostRemembered = 4096
	if isPlainWord(text) {
		return text
	}
	spellings.Lock()
	defer spellings.Unlock()
	spelling, isKnown := spellings.known[text]
	if isKnown {
		return spelling
	}
	if spellings.known == nil || len(spellings.known) >= mostRemembered {
		spellings.known = map[string]string{}
	}
	spelling = strings.TrimSuffix(encode(textNode(text)), "\n")
	spellings.known[strings.Clone(text)] = spelling
	return spelling
}

// isPlainWord reports whether text is a name that no reader of YAML can take for anything else.
func isPlainWord(text string) bool {
	if len(text) <= len("false") {
		return false
	}
	for i := range len(text) {
		c := text[i]
		isLetter := 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
		mayFollow := '0' <= c && c <= '9' || c == '-' || c == '.' || c == '/' || c == '_' || c == '@'
		if !isLetter && (i == 0 || !mayFollow) {
			return false
		}
	}
	return true
}

func node(value gjson.Result) *yaml.Node {
	switch value.Type {
	case gjson.String:
		return textNode(value.Str)
	case gjson.JSON:
		parent := &yaml.Node{Kind: yaml.SequenceNode}
		for key, child := range value.ForEach {
			if value.IsObject() {
				parent.Content = append(parent.Content, textNode(key.Str))
			}
			parent.Content = append(parent.Content, node(child))
		}
		if value.IsObject() {
			parent.Kind = yaml.MappingNode
		}
		return parent
	}
	return &yaml.Node{Kind: yaml.ScalarNode, Value: value.Raw}
}

func textNode(text string) *yaml.Node {
	text = strings.ToValidUTF8(text, "\uFFFD")
	scalar := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}
	// Double quotes escape what a terminal would act on, and keep YAML 1.1 readers from seeing a boolean.
	_, err := settings.ParseBool(text)
	looksBoolean := err == nil || len(text) == 1 && strings.ContainsAny(text, "yYnN")
	if looksBoolean || strings.ContainsFunc(text, safetext.Unsafe) {
		scalar.Style = yaml.DoubleQuotedStyle
	}
	return scalar
}
