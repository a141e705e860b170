package rawjson

import (
	"iter"
	"strings"

	"github.com/tidwall/gjson"
)

// Outline holds where each value of a JSON document lies. Making it validates the text in one pass,
// and after that no lookup scans the text again. The zero value is ready, and can be used again.
type Outline struct {
	text  string
	spans []span
	// IsBorrowed says that the text's bytes will be overwritten, so that nodes hand out copies of them.
	IsBorrowed bool
}

// span is one value. Those inside it follow it, up to the index in after.
type span struct {
	// The name of an object's member lies within its quotes. An element has none.
	nameStart, nameEnd int32
	start, end         int32
	after              int32
	hasPlainName       bool
}

// Node is a value in an Outline. The zero Node is one that does not exist.
type Node struct {
	outline *Outline
	index   int32
}

// Parse outlines a document. One that is not JSON does not exist.
func Parse(text string) Node {
	const usualBytesPerValue = 20
	outline := &Outline{spans: make([]span, 0, len(text)/usualBytesPerValue+1)}
	root, _, _ := outline.Read(text)
	return root
}

// Read outlines the value that text starts with, and returns where it ends. Earlier nodes become void.
func (o *Outline) Read(text string) (root Node, end int, err error) {
	o.text = text
	o.spans = o.spans[:0]
	end = o.add(span{}, 0, 0)
	if end >= 0 {
		return Node{outline: o}, end, nil
	}
	s := Scan(text)
	s.Raw()
	return Node{}, 0, s.Err()
}

func skipSpace(text string, at int) (int, byte) {
	for ; at < len(text); at++ {
		if c := text[at]; c > ' ' || c != ' ' && c != '\n' && c != '\t' && c != '\r' {
			return at, c
		}
	}
	return at, 0
}

// add outlines the next value, and returns where it ends, or -1 if it is not JSON.
func (o *Outline) add(value span, at, depth int) int {
	at, first := skipSpace(o.text, at)
	value.start = int32(at)
	index := len(o.spans)
	o.spans = append(o.spans, value)
	switch first {
	case '{', '[':
		at = o.addChildren(at+1, first == '{', depth+1)
	case '"':
		at, _ = endOfString(o.text, at)
	default:
		at = endOfValue(o.text, at)
	}
	o.spans[index].end = int32(at)
	o.spans[index].after = int32(len(o.spans))
	return at
}

func (o *Outline) addChildren(at int, isObject bool, depth int) int {
	closing := byte(']')
	if isObject {
		closing = '}'
	}
	if depth > MaxDepth {
		return -1
	}
	at, next := skipSpace(o.text, at)
	if next == closing {
		return at + 1
	}
	for {
		var child span
		if isObject {
			child, at = o.name(at)
		}
		if at >= 0 {
			at = o.add(child, at, depth)
		}
		if at < 0 {
			return -1
		}
		at, next = skipSpace(o.text, at)
		if next == closing {
			return at + 1
		}
		if next != ',' {
			return -1
		}
		at++
	}
}

// name reads a member as far as its colon.
func (o *Outline) name(at int) (member span, end int) {
	at, next := skipSpace(o.text, at)
	if next != '"' {
		return member, -1
	}
	end, isPlain := endOfString(o.text, at)
	if end < 0 {
		return member, -1
	}
	member = span{nameStart: int32(at + 1), nameEnd: int32(end - 1), hasPlainName: isPlain}
	end, next = skipSpace(o.text, end)
	if next != ':' {
		return member, -1
	}
	return member, end + 1
}

// endOfString takes the position of an opening quote. A plain string is ASCII without escapes.
func endOfString(text string, at int) (end int, isPlain bool) {
	end = endOfPlainText(text, at+1)
	if end < len(text) && text[end] == '"' {
		return end + 1, true
	}
	return endOfValue(text, at), false
}

func endOfValue(text string, at int) int {
	s := Scanner{text: text, at: at}
	s.skipValue()
	if s.err != nil {
		return -1
	}
	return s.at
}

// Raw is the value as it is written, or "".
func (n Node) Raw() string {
	if n.outline != nil && n.outline.IsBorrowed {
		return strings.Clone(n.View())
	}
	return n.View()
}

// View is Raw for a caller that keeps no part of it.
func (n Node) View() string {
	if n.outline == nil {
		return ""
	}
	value := &n.outline.spans[n.index]
	return n.outline.text[value.start:value.end]
}

// IsObject reports whether the value is one.
func (n Node) IsObject() bool { return strings.HasPrefix(n.View(), "{") }

// Text is a string's value, and "" for any other type.
func (n Node) Text() string {
	s := Scan(n.Raw())
	return s.Text()
}

// Result is the value for gjson's conversions and paths.
func (n Node) Result() gjson.Result { return gjson.Parse(n.Raw()) }

// Children yields an object's members with their names, or an array's elements with "". A name is a view.
func (n Node) Children() iter.Seq2[string, Node] {
	return func(yield func(string, Node) bool) {
		if n.outline == nil {
			return
		}
		spans := n.outline.spans
		for i := n.index + 1; i < spans[n.index].after; i = spans[i].after {
			name := n.outline.text[spans[i].nameStart:spans[i].nameEnd]
			if !spans[i].hasPlainName && name != "" {
				name = unquote(`"` + name + `"`)
			}
			if !yield(name, Node{n.outline, i}) {
				return
			}
		}
	}
}

// Member is an object's first member with a name.
func (n Node) Member(wanted string) Node {
	for name, member := range n.Children() {
		if name == wanted {
			return member
		}
	}
	return Node{}
}
