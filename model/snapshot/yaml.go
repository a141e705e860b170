package snapshot

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"pooldeck/model"
	"pooldeck/model/settings"
	"pooldeck/model/words"
)

// Editable is the text in which an operator edits settings.
func Editable(schema *model.Schema, values settings.Values) string {
	encoded, _ := json.Marshal(Settings(schema, values)) // each value is valid JSON
	if len(values) == 0 {
		return ""
	}
	return YAML(string(encoded))
}

// Description is a pool as a file describes it.
type Description struct {
	Provider string
	Settings []settings.Edit
	Saved    model.Saved
}

var recordFields = []string{
	"formatVersion", "id", "provider", "scope", "location", "cluster", "name", "state", "providerState", "reconciling",
	"size", "nodes", "version", "messages", "settings", "unlisted", "key", "clusterId", "poolId", "clusterVersion",
	"failedNodes", "readOnly", "machine", "allocatable", "details",
}

// Describe reads what `get -o yaml` or `get -o json` printed.
func Describe(text string) (Description, error) {
	root, err := document(text)
	if err != nil {
		return Description{}, err
	}
	var description Description
	var repeated []settings.Edit
	printed := false
	for i := 0; i < len(root.Content); i += 2 {
		key := root.Content[i]
		value := root.Content[i+1]
		switch key.Value {
		case "provider":
			description.Provider = value.Value
		case "scope":
			description.Saved.Origin.Scope = value.Value
		case "location":
			description.Saved.Origin.Location = value.Value
		case "cluster":
			description.Saved.Origin.Cluster = value.Value
		case "unlisted":
			description.Saved.Unlisted, err = unlistedJSON(value)
			if err != nil {
				return Description{}, err
			}
		case settings.KeySize, settings.KeyVersion:
			if value.Tag != "!!null" {
				repeated = append(repeated, settings.Edit{Key: key.Value, Value: settings.Is(value.Value)})
			}
		case "settings":
			description.Settings, err = edits(value)
			if err != nil {
				return Description{}, err
			}
		case "formatVersion":
			printed = true
			if settings.ParseCount(value.Value).N > FormatVersion {
				return Description{}, fmt.Errorf("line %d: format %s is newer than this pooldeck reads; upgrade pooldeck",
					key.Line, value.Value)
			}
		default:
			if !slices.Contains(recordFields, key.Value) {
				return Description{}, fmt.Errorf("line %d: unknown key %q%s",
					key.Line, key.Value, words.Suggest(key.Value, recordFields, "settings go under `settings:`"))
			}
		}
	}
	if len(description.Settings) == 0 {
		return Description{}, errors.New("has no settings; start from `pooldeck get POOL -o yaml`")
	}
	// A file written by hand says all that its author wants. Only a printed one can have lost something.
	if !printed && description.Saved.Unlisted == "" {
		description.Saved.Unlisted = "{}"
	}
	description.Settings, err = withRepeated(description.Settings, repeated)
	if err != nil {
		return Description{}, err
	}
	return description, nil
}

// withRepeated adds the values that a record also gives at its top. Where both are given, they must agree.
func withRepeated(all, repeated []settings.Edit) ([]settings.Edit, error) {
	for _, edit := range repeated {
		i := slices.IndexFunc(all, func(e settings.Edit) bool { return e.Key == edit.Key })
		if i < 0 {
			all = append(all, edit)
		} else if all[i].Value != edit.Value {
			return nil, fmt.Errorf("%s is %s at the top and %s under settings; remove the one that you did not mean",
				edit.Key, edit.Value, all[i].Value)
		}
	}
	return all, nil
}

func unlistedJSON(value *yaml.Node) (string, error) {
	if value.Tag == "!!null" {
		return "{}", nil
	}
	if value.Kind != yaml.MappingNode {
		return "", fmt.Errorf("line %d: expected the API's fields under unlisted, as KEY: VALUE lines", value.Line)
	}
	return new(converter).convert(value)
}

// ParseEditable reads back what Editable wrote.
func ParseEditable(text string) ([]settings.Edit, error) {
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
	decoder := yaml.NewDecoder(strings.NewReader(withYAMLEscapes(text)))
	switch err := decoder.Decode(&first); {
	case errors.Is(err, io.EOF) || err == nil && first.Content[0].Tag == "!!null":
		return nil, ErrEmpty
	case err != nil:
		return nil, syntaxError(err)
	}
	err := decoder.Decode(&second)
	isAlone := errors.Is(err, io.EOF) || err == nil && second.Content[0].Tag == "!!null"
	if !isAlone {
		return nil, errors.New("holds more than one document; keep one")
	}
	root := first.Content[0]
	if root.Kind == yaml.SequenceNode && len(root.Content) == 1 {
		root = root.Content[0]
	}
	if root.Kind != yaml.MappingNode {
		return nil, fmt.Errorf("line %d: expected KEY: VALUE lines for one pool", root.Line)
	}
	// Converting finds repeated keys, and what is too deep or too large to follow.
	if _, err := new(converter).convert(root); err != nil {
		return nil, err
	}
	return root, nil
}

// edits takes flat keys, or nested ones as people tend to write them. Scalars keep their spelling,
// so that 1.30 and 010 are not read as numbers.
func edits(mapping *yaml.Node) ([]settings.Edit, error) {
	var all []settings.Edit
	given := map[string]bool{}
	var walk func(prefix string, mapping *yaml.Node) error
	walk = func(prefix string, mapping *yaml.Node) error {
		if mapping.Kind != yaml.MappingNode {
			return fmt.Errorf("line %d: expected KEY: VALUE lines", mapping.Line)
		}
		for i := 0; i < len(mapping.Content); i += 2 {
			key := prefix + mapping.Content[i].Value
			value := mapping.Content[i+1]
			if given[key] {
				return fmt.Errorf("line %d: %s is given twice; keep one", mapping.Content[i].Line, key)
			}
			given[key] = value.Kind != yaml.MappingNode && value.Tag != "!!null"
			if value.Kind == yaml.AliasNode && value.Alias.Kind == yaml.ScalarNode {
				value = value.Alias
			}
			switch {
			case value.Kind == yaml.ScalarNode:
				if value.Tag != "!!null" {
					all = append(all, settings.Edit{Key: key, Value: settings.Is(value.Value)})
				}
			case value.Kind == yaml.MappingNode && (prefix != "" || !strings.Contains(key, ".")):
				if err := walk(key+".", value); err != nil {
					return err
				}
			default:
				encoded, err := new(converter).convert(value)
				if err != nil {
					return err
				}
				all = append(all, settings.Edit{Key: key, Value: settings.Is(encoded)})
			}
		}
		return nil
	}
	err := walk("", mapping)
	return all, err
}
