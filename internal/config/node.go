package config

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"pooldeck/model/settings"
	"pooldeck/model/words"
)

// node is a YAML node that reports errors by line.
type node yaml.Node

// reader takes one node into the configuration.
type reader func(*node) error

func (n *node) errorf(format string, args ...any) error {
	return fmt.Errorf("line %d: %s", n.Line, fmt.Sprintf(format, args...))
}

func (n *node) null() bool { return n.Tag == "!!null" }

func resolved(n *yaml.Node) *node {
	if n.Kind == yaml.AliasNode {
		n = n.Alias
	}
	return (*node)(n)
}

// document returns nil for a file that holds only comments.
func document(text string) (*node, error) {
	var root *node
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var next yaml.Node
		switch err := decoder.Decode(&next); {
		case errors.Is(err, io.EOF):
			return root, nil
		case err != nil:
			return nil, fmt.Errorf("%s; check the indentation (spaces, not tabs) and the quotes",
				strings.TrimPrefix(err.Error(), "yaml: "))
		case resolved(next.Content[0]).null():
		case root != nil:
			return nil, resolved(next.Content[0]).errorf("a second document would be ignored; remove the --- above it")
		default:
			root = resolved(next.Content[0])
		}
	}
}

func (n *node) entries(read func(key, value *node) error) error {
	if n.Kind != yaml.MappingNode && !n.null() {
		return n.errorf("expected KEY: VALUE lines here")
	}
	seen := map[string]bool{}
	for i := 0; i < len(n.Content); i += 2 {
		key := resolved(n.Content[i])
		if seen[key.Value] {
			return key.errorf("%s is given twice; merge the two", key.Value)
		}
		seen[key.Value] = true
		if err := read(key, resolved(n.Content[i+1])); err != nil {
			return err
		}
	}
	return nil
}

func (n *node) fields(readers map[string]reader) error {
	return n.entries(func(key, value *node) error {
		if read := readers[key.Value]; read != nil {
			return read(value)
		}
		known := slices.Sorted(maps.Keys(readers))
		return key.errorf("unknown key %q%s", key.Value, words.Suggest(key.Value, known, "use "+words.Either(known)))
	})
}

// each reads a list. A lone item needs no dash.
func each(read reader) reader {
	return func(n *node) error {
		if n.Kind != yaml.SequenceNode && !n.null() {
			return read(n)
		}
		for _, item := range n.Content {
			if err := read(resolved(item)); err != nil {
				return err
			}
		}
		return nil
	}
}

func scalar(target *string) reader {
	return func(n *node) error {
		switch {
		case n.Kind != yaml.ScalarNode:
			return n.errorf("expected one value here")
		case !strings.HasPrefix(n.Tag, "!!"):
			// YAML would take "!staging" for a tag and drop it, turning a query into its opposite.
			return n.errorf("a value that starts with ! needs quotes")
		case !n.null():
			*target = n.Value
		}
		return nil
	}
}

func list(target *[]string) reader {
	return each(func(n *node) error {
		var text string
		err := scalar(&text)(n)
		for item := range strings.SplitSeq(text, ",") {
			item = strings.TrimSpace(item)
			if item != "" {
				*target = append(*target, item)
			}
		}
		return err
	})
}

func boolean(target *bool) reader {
	return func(n *node) error {
		text, err := settings.ParseBool(strings.TrimSpace(n.Value))
		if err != nil {
			return n.errorf("%v", err)
		}
		*target = text == "true"
		return nil
	}
}

func choice[S ~string](target *S, choices []S) reader {
	return func(n *node) error {
		var names []string
		for _, candidate := range choices {
			names = append(names, string(candidate))
			if strings.EqualFold(string(candidate), strings.TrimSpace(n.Value)) {
				*target = candidate
				return nil
			}
		}
		return n.errorf("%q is not allowed%s", n.Value, words.Suggest(n.Value, names, "use "+words.Either(names)))
	}
}
