package snapshot

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"

	"pooldeck/model"
)

// YAML rewrites JSON as YAML with the same keys in the same order.
func YAML(jsonText string) string {
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	// Only a writer can make this fail, and a buffer does not.
	_ = encoder.Encode(node(gjson.Parse(jsonText)))
	return out.String()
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
	if _, err := model.ParseBool(text); err == nil || len(text) == 1 && strings.ContainsAny(text, "yYnN") || strings.ContainsFunc(text, model.Unsafe) {
		scalar.Style = yaml.DoubleQuotedStyle
	}
	return scalar
}

// Editable is the text in which an operator edits settings.
func Editable(schema *model.Schema, values model.Values) string {
	encoded, _ := json.Marshal(Settings(schema, values)) // each value is valid JSON
	if len(values) == 0 {
		return ""
	}
	return YAML(string(encoded))
}

// Description is a pool as a file describes it.
type Description struct {
	Provider string
	Settings []model.Edit
}

var recordFields = []string{"formatVersion", "id", "provider", "scope", "location", "cluster", "name", "state", "providerState", "reconciling", "size",
	"nodes", "version", "messages", "settings", "key", "clusterId", "poolId", "clusterVersion", "failedNodes", "readOnly", "machine", "allocatable", "details"}

// Describe reads what `get -o yaml` or `get -o json` printed.
func Describe(text string) (Description, error) {
	root, err := document(text)
	if err != nil {
		return Description{}, err
	}
	var description Description
	var repeated []model.Edit
	for i := 0; i < len(root.Content); i += 2 {
		switch key, value := root.Content[i], root.Content[i+1]; key.Value {
		case "provider":
			description.Provider = value.Value
		case model.KeySize, model.KeyVersion:
			if value.Tag != "!!null" {
				repeated = append(repeated, model.Edit{Key: key.Value, Value: model.Is(value.Value)})
			}
		case "settings":
			if description.Settings, err = edits(value); err != nil {
				return Description{}, err
			}
		case "formatVersion":
			if model.ParseCount(value.Value).N > FormatVersion {
				return Description{}, fmt.Errorf("line %d: format %s is newer than this pooldeck reads; upgrade pooldeck", key.Line, value.Value)
			}
		default:
			if !slices.Contains(recordFields, key.Value) {
				return Description{}, fmt.Errorf("line %d: unknown key %q%s", key.Line, key.Value, model.Suggest(key.Value, recordFields, "settings go under `settings:`"))
			}
		}
	}
	if len(description.Settings) == 0 {
		return Description{}, errors.New("has no settings; start from `pooldeck get POOL -o yaml`")
	}
	for _, edit := range repeated {
		i := slices.IndexFunc(description.Settings, func(e model.Edit) bool { return e.Key == edit.Key })
		if i < 0 {
			description.Settings = append(description.Settings, edit)
		} else if inner := description.Settings[i].Value; inner != edit.Value {
			return Description{}, fmt.Errorf("%s is %s at the top and %s under settings; remove the one that you did not mean", edit.Key, edit.Value, inner)
		}
	}
	return description, nil
}

// ParseEditable reads back what Editable wrote.
func ParseEditable(text string) ([]model.Edit, error) {
	root, err := document(text)
	if err != nil {
		return nil, err
	}
	return edits(root)
}

// ErrEmpty is the failure to read text that holds nothing but comments.
var ErrEmpty = errors.New("is empty")

func document(text string) (*yaml.Node, error) {
	var first, second yaml.Node
	decoder := yaml.NewDecoder(strings.NewReader(text))
	switch err := decoder.Decode(&first); {
	case errors.Is(err, io.EOF) || err == nil && first.Content[0].Tag == "!!null":
		return nil, ErrEmpty
	case err != nil:
		return nil, errors.New(strings.TrimPrefix(err.Error(), "yaml: "))
	}
	if err := decoder.Decode(&second); !errors.Is(err, io.EOF) && (err != nil || second.Content[0].Tag != "!!null") {
		return nil, errors.New("holds more than one document; keep one")
	}
	root := first.Content[0]
	if root.Kind == yaml.SequenceNode && len(root.Content) == 1 {
		root = root.Content[0]
	}
	if root.Kind != yaml.MappingNode {
		return nil, fmt.Errorf("line %d: expected KEY: VALUE lines for one pool", root.Line)
	}
	return root, nil
}

// edits takes flat keys, or nested ones as people tend to write them. Scalars keep their spelling,
// so that 1.30 and 010 are not read as numbers.
func edits(mapping *yaml.Node) ([]model.Edit, error) {
	var all []model.Edit
	var walk func(prefix string, mapping *yaml.Node) error
	walk = func(prefix string, mapping *yaml.Node) error {
		if mapping.Kind != yaml.MappingNode {
			return fmt.Errorf("line %d: expected KEY: VALUE lines", mapping.Line)
		}
		for i := 0; i < len(mapping.Content); i += 2 {
			key, value := prefix+mapping.Content[i].Value, mapping.Content[i+1]
			if slices.ContainsFunc(all, func(e model.Edit) bool { return e.Key == key }) {
				return fmt.Errorf("line %d: %s is given twice; keep one", mapping.Content[i].Line, key)
			}
			if value.Kind == yaml.AliasNode && value.Alias.Kind == yaml.ScalarNode {
				value = value.Alias
			}
			switch {
			case value.Kind == yaml.ScalarNode:
				if value.Tag != "!!null" {
					all = append(all, model.Edit{Key: key, Value: model.Is(value.Value)})
				}
			case value.Kind == yaml.MappingNode && (prefix != "" || !strings.Contains(key, ".")):
				if err := walk(key+".", value); err != nil {
					return err
				}
			default:
				var decoded any
				if err := value.Decode(&decoded); err != nil {
					return fmt.Errorf("line %d: %s: %w", value.Line, key, err)
				}
				encoded, err := json.Marshal(decoded)
				if err != nil {
					return fmt.Errorf("line %d: %s holds keys that are not text", value.Line, key)
				}
				all = append(all, model.Edit{Key: key, Value: model.Is(string(encoded))})
			}
		}
		return nil
	}
	err := walk("", mapping)
	return all, err
}
