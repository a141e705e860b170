package kubelet

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Far beyond any real configuration, and small enough to fail at once.
const (
	mostBytes  = 1 << 20
	mostValues = 20000
	mostDepth  = 32
)

// shape is the JSON type that a value has once the kubelet has converted its YAML.
type shape string

const (
	nullShape   shape = "null"
	boolShape   shape = "a boolean"
	numberShape shape = "a number"
	stringShape shape = "a string"
	listShape   shape = "a list"
	mapShape    shape = "a map"
)

// value is a node of a document with aliases and merges resolved.
type value struct {
	shape shape
	line  int
	// key is its name in the enclosing map.
	key  string
	text string
	// literal marks a "|" block, whose lines are the file's own.
	literal  bool
	children []value
}

func (v value) member(key string) (value, bool) {
	at := slices.IndexFunc(v.children, func(child value) bool { return child.key == key })
	if v.shape != mapShape || at < 0 {
		return value{shape: nullShape}, false
	}
	return v.children[at], true
}

// textOf gives the text of a member, or "".
func (v value) textOf(key string) string {
	member, _ := v.member(key)
	return member.text
}

// reader counts what it builds, because aliases can multiply a small file without end.
type reader struct{ values int }

func (r *reader) admit(line, depth int) error {
	r.values++
	if depth > mostDepth {
		return fmt.Errorf(
			"line %d: nested over %d deep, which no KubeletConfiguration is; check for an alias that contains itself",
			line, mostDepth)
	}
	if r.values > mostValues {
		return fmt.Errorf(
			"line %d: expands to over %d values, which no KubeletConfiguration does; check the file and its aliases",
			line, mostValues)
	}
	return nil
}

func duplicateKey(child value, firstLine int) error {
	return fmt.Errorf("line %d: %s is already set on line %d; keep one of them", child.line, plain(child.key), firstLine)
}

// readDocuments gives the documents that are not empty.
func readDocuments(text []byte) ([]value, error) {
	if len(text) > mostBytes {
		return nil, fmt.Errorf("over %s, which no KubeletConfiguration is; check that this is the right file",
			formatBytes(mostBytes))
	}
	text = bytes.TrimPrefix(text, []byte("\uFEFF"))
	if json.Valid(text) {
		decoder := json.NewDecoder(bytes.NewReader(text))
		decoder.UseNumber()
		document, err := (&jsonReader{decoder: decoder, text: text, line: 1}).read(0)
		return []value{document}, err
	}

	var documents []value
	var r reader
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var node yaml.Node
		if err := decoder.Decode(&node); errors.Is(err, io.EOF) {
			return documents, nil
		} else if err != nil {
			return nil, fmt.Errorf("not YAML or JSON: %w; %s", err, syntaxAdvice(text))
		}
		for _, root := range node.Content {
			document, err := r.fromYAML(root, 0)
			if err != nil {
				return nil, err
			}
			if document.shape != nullShape {
				documents = append(documents, document)
			}
		}
	}
}

// syntaxAdvice names what pasting usually leaves behind, which YAML's own errors do not.
func syntaxAdvice(text []byte) string {
	switch {
	case bytes.Contains(text, []byte("```")):
		return "remove the ``` lines"
	case bytes.ContainsRune(text, '\u00a0'):
		return "replace its no-break spaces (U+00A0) with plain ones"
	case bytes.Contains(text, []byte("\n\t")):
		return "correct the syntax, and indent YAML with spaces, not tabs"
	}
	return "correct the syntax"
}

func (r *reader) fromYAML(node *yaml.Node, depth int) (value, error) {
	if err := r.admit(node.Line, depth); err != nil {
		return value{}, err
	}
	switch node.Kind {
	case yaml.AliasNode:
		return r.fromYAML(node.Alias, depth+1)
	case yaml.MappingNode:
		return r.fromYAMLMap(node, depth)
	case yaml.ScalarNode:
		return fromYAMLScalar(node), nil
	default:
		list := value{shape: listShape, line: node.Line}
		for _, item := range node.Content {
			child, err := r.fromYAML(item, depth+1)
			if err != nil {
				return value{}, err
			}
			list.children = append(list.children, child)
		}
		return list, nil
	}
}

func (r *reader) fromYAMLMap(node *yaml.Node, depth int) (value, error) {
	result := value{shape: mapShape, line: node.Line}
	lines := map[string]int{}
	var merged []value
	for pair := range slices.Chunk(node.Content, 2) {
		key, err := r.fromYAML(pair[0], depth+1)
		if err != nil {
			return value{}, err
		}
		child, err := r.fromYAML(pair[1], depth+1)
		if err != nil {
			return value{}, err
		}
		child.key = key.text
		child.line = pair[0].Line
		switch first, repeated := lines[child.key]; {
		case key.shape == mapShape || key.shape == listShape:
			return value{}, fmt.Errorf("line %d: a key is %s; if this is a template, render it first", child.line, key.shape)
		case pair[0].ShortTag() == "!!merge" && child.shape == listShape:
			merged = append(merged, child.children...)
		case pair[0].ShortTag() == "!!merge":
			merged = append(merged, child)
		case repeated:
			return value{}, duplicateKey(child, first)
		default:
			lines[child.key] = child.line
			result.children = append(result.children, child)
		}
	}
	for _, source := range merged {
		if source.shape != mapShape {
			return value{}, fmt.Errorf("line %d: << merges %s; give it a map", source.line, source.shape)
		}
		for _, child := range source.children {
			if _, ok := lines[child.key]; !ok {
				lines[child.key] = child.line
				result.children = append(result.children, child)
			}
		}
	}
	return result, nil
}

// The kubelet reads YAML 1.1, where all of these are booleans unless quoted.
var (
	yamlTrue  = []string{"y", "Y", "yes", "Yes", "YES", "on", "On", "ON", "true", "True", "TRUE"}
	yamlFalse = []string{"n", "N", "no", "No", "NO", "off", "Off", "OFF", "false", "False", "FALSE"}
)

func fromYAMLScalar(node *yaml.Node) value {
	result := value{shape: stringShape, line: node.Line, text: node.Value, literal: node.Style&yaml.LiteralStyle != 0}
	tag := node.ShortTag()
	isTrue := slices.Contains(yamlTrue, node.Value)
	switch {
	case tag == "!!null":
		result.shape = nullShape
		result.text = ""
	case (node.Style == 0 || tag == "!!bool") && (isTrue || slices.Contains(yamlFalse, node.Value)):
		result.shape = boolShape
		result.text = strconv.FormatBool(isTrue)
	case tag == "!!int" || tag == "!!float":
		result.shape = numberShape
		// The conversion to JSON writes 0x10, 1_000 and 110.0 as plain integers.
		var float float64
		if whole, err := strconv.ParseInt(strings.ReplaceAll(node.Value, "_", ""), 0, 64); err == nil {
			result.text = formatInt(whole)
		} else if node.Decode(&float) == nil && math.Abs(float) < 1e21 {
			result.text = strconv.FormatFloat(float, 'f', -1, 64)
		}
	}
	return result
}

// jsonReader exists because JSON is not quite YAML: escapes differ, and 110.0 is no integer.
type jsonReader struct {
	reader
	decoder *json.Decoder
	text    []byte
	offset  int64
	line    int
}

func (r *jsonReader) read(depth int) (value, error) {
	token, err := r.decoder.Token()
	if err != nil {
		return value{}, fmt.Errorf("line %d: %w; correct the syntax", r.line, err)
	}
	r.line += bytes.Count(r.text[r.offset:r.decoder.InputOffset()], []byte("\n"))
	r.offset = r.decoder.InputOffset()
	result := value{shape: nullShape, line: r.line}
	if err := r.admit(r.line, depth); err != nil {
		return value{}, err
	}
	switch token := token.(type) {
	case bool:
		result.shape = boolShape
		result.text = strconv.FormatBool(token)
	case json.Number:
		result.shape = numberShape
		result.text = token.String()
	case string:
		result.shape = stringShape
		result.text = token
	case json.Delim:
		result.shape = listShape
		if token == '{' {
			result.shape = mapShape
		}
		return r.readChildren(result, depth+1)
	}
	return result, nil
}

func (r *jsonReader) readChildren(parent value, depth int) (value, error) {
	lines := map[string]int{}
	for r.decoder.More() {
		child, err := r.read(depth)
		if err == nil && parent.shape == mapShape {
			key := child
			child, err = r.read(depth)
			child.key = key.text
			child.line = key.line
			if first, repeated := lines[child.key]; repeated {
				err = duplicateKey(child, first)
			}
			lines[child.key] = child.line
		}
		if err != nil {
			return value{}, err
		}
		parent.children = append(parent.children, child)
	}
	if _, err := r.decoder.Token(); err != nil {
		return value{}, fmt.Errorf("line %d: %w; correct the syntax", r.line, err)
	}
	return parent, nil
}
