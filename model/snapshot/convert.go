package snapshot

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"

	"pooldeck/model/rawjson"
)

const (
	maxDepth = 64
	// maxAliasBytes bounds what aliases add to a file. A few nested ones can stand for gigabytes.
	maxAliasBytes = 1 << 20
)

// Document is one YAML document as JSON.
type Document struct {
	Line int
	JSON string
}

// ParseYAML reads every document that is not empty.
func ParseYAML(text string) ([]Document, error) {
	var documents []Document
	var converter converter
	decoder := yaml.NewDecoder(strings.NewReader(text))
	for {
		var parsed yaml.Node
		err := decoder.Decode(&parsed)
		if errors.Is(err, io.EOF) {
			return documents, nil
		}
		if err != nil {
			return nil, syntaxError(err)
		}
		root := parsed.Content[0]
		if root.Tag == "!!null" {
			continue
		}
		converted, err := converter.convert(root)
		if err != nil {
			return nil, err
		}
		documents = append(documents, Document{Line: root.Line, JSON: converted})
	}
}

// syntaxError adds the number of the first line, which the library leaves out, when that line is not YAML.
func syntaxError(err error) error {
	message := strings.TrimPrefix(err.Error(), "yaml: ")
	if strings.HasPrefix(message, "found character") {
		message = "line 1: " + message
	}
	return errors.New(message)
}

var jsonString = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)

// withYAMLEscapes respells the strings of JSON,
// since the YAML parser refuses the escapes that JSON has for emoji and /.
func withYAMLEscapes(text string) string {
	if !json.Valid([]byte(text)) {
		return text
	}
	return jsonString.ReplaceAllStringFunc(text, func(quoted string) string {
		return strconv.Quote(gjson.Parse(quoted).Str)
	})
}

// converter writes YAML as JSON. Decoding into Go values would lose the spelling of 1.30 and 010.
type converter struct {
	out strings.Builder
	// aliasDepth is how many aliases are being followed, and aliasBytes what aliases have added so far.
	aliasDepth, aliasBytes int
}

func (c *converter) convert(node *yaml.Node) (string, error) {
	c.out.Reset()
	err := c.value(node, 0)
	return c.out.String(), err
}

func (c *converter) write(text string) {
	c.out.WriteString(text)
	if c.aliasDepth > 0 {
		c.aliasBytes += len(text)
	}
}

func (c *converter) value(node *yaml.Node, depth int) error {
	if depth > maxDepth {
		return fmt.Errorf("line %d: it is nested more than %d levels deep", node.Line, maxDepth)
	}
	if c.aliasBytes > maxAliasBytes {
		return fmt.Errorf("line %d: its aliases stand for more than %d MiB; write the values out",
			node.Line, maxAliasBytes>>20)
	}
	switch node.Kind {
	case yaml.AliasNode:
		c.aliasDepth++
		err := c.value(node.Alias, depth+1)
		c.aliasDepth--
		return err
	case yaml.MappingNode:
		return c.mapping(node, depth)
	case yaml.SequenceNode:
		return c.sequence(node, depth)
	}
	c.write(scalarJSON(node))
	return nil
}

func (c *converter) sequence(node *yaml.Node, depth int) error {
	c.write("[")
	for i, item := range node.Content {
		if i > 0 {
			c.write(",")
		}
		if err := c.value(item, depth+1); err != nil {
			return err
		}
	}
	c.write("]")
	return nil
}

func (c *converter) mapping(node *yaml.Node, depth int) error {
	seen := map[string]bool{}
	c.write("{")
	for i := 0; i < len(node.Content); i += 2 {
		key := node.Content[i]
		switch {
		case key.Kind != yaml.ScalarNode:
			return fmt.Errorf("line %d: a key is not text", key.Line)
		case key.Tag == "!!merge":
			return fmt.Errorf("line %d: << is not supported; write the values out", key.Line)
		case seen[key.Value]:
			return fmt.Errorf("line %d: %s is given twice; keep one, or put a line of --- between two pools",
				key.Line, key.Value)
		}
		seen[key.Value] = true
		if i > 0 {
			c.write(",")
		}
		c.write(rawjson.Quote(key.Value) + ":")
		if err := c.value(node.Content[i+1], depth+1); err != nil {
			return err
		}
	}
	c.write("}")
	return nil
}

func scalarJSON(node *yaml.Node) string {
	switch node.Tag {
	case "!!null":
		return "null"
	case "!!bool", "!!int", "!!float":
		if literal := strings.ToLower(node.Value); json.Valid([]byte(literal)) && !losesDigit(literal) {
			return literal
		}
	}
	return rawjson.Quote(node.Value)
}

// losesDigit is true of 1.30, which is a version, and not of 12.0, which is a count.
func losesDigit(number string) bool {
	_, fraction, _ := strings.Cut(number, ".")
	return strings.HasSuffix(fraction, "0") && strings.Trim(fraction, "0") != ""
}
