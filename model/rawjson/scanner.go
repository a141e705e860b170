package rawjson

import (
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"strings"
	"unicode/utf8"
)

// MaxDepth is some five times the nesting of a real cluster.
const MaxDepth = 64

// The ways in which text fails to be the JSON that was expected.
var (
	ErrTooDeep  = fmt.Errorf("is nested more than %d levels deep", MaxDepth)
	ErrCutShort = errors.New("is cut short")
	ErrNotJSON  = errors.New("is not JSON")
)

// Scanner reads and validates JSON in one pass, without copying it. It is for listings and the journal,
// where encoding/json costs several times as much. After its first failure it reads nothing more.
type Scanner struct {
	text  string
	at    int
	depth int
	err   error
}

// Scan starts at the beginning of text.
func Scan(text string) Scanner { return Scanner{text: text} }

// Err is the first failure. A value of another type than the one asked for is ErrNotJSON.
func (s *Scanner) Err() error { return s.err }

// Rest is the text that has not been read.
func (s *Scanner) Rest() string { return s.text[s.at:] }

func (s *Scanner) fail() {
	switch {
	case s.err != nil:
	case s.at >= len(s.text):
		s.err = ErrCutShort
	default:
		s.err = ErrNotJSON
	}
	s.at = len(s.text)
}

// Peek is the first byte of what comes next, or zero at the end.
func (s *Scanner) Peek() byte {
	for ; s.at < len(s.text); s.at++ {
		next := s.text[s.at]
		if next > ' ' || next != ' ' && next != '\n' && next != '\t' && next != '\r' {
			return next
		}
	}
	return 0
}

func (s *Scanner) expect(mark byte) {
	if s.Peek() == mark {
		s.at++
	} else {
		s.fail()
	}
}

// enter opens an object or an array, and reports whether it holds anything.
func (s *Scanner) enter(opening, closing byte) bool {
	s.expect(opening)
	s.depth++
	if s.depth > MaxDepth && s.err == nil {
		s.err = ErrTooDeep
		s.fail()
	}
	if s.Peek() == closing {
		return s.more(closing)
	}
	return s.err == nil
}

// more passes what follows a member or an element, and reports whether another comes.
func (s *Scanner) more(closing byte) bool {
	if s.Peek() == ',' {
		s.at++
		return true
	}
	s.expect(closing)
	s.depth--
	return false
}

// Members reads an object, and yields each name. The loop's body must read the member's value.
func (s *Scanner) Members() iter.Seq[string] {
	return func(yield func(string) bool) {
		for more := s.enter('{', '}'); more; more = s.more('}') {
			name := s.Text()
			s.expect(':')
			if s.err != nil || !yield(name) {
				return
			}
		}
	}
}

// Elements reads an array. The loop's body must read each element.
func (s *Scanner) Elements() func(yield func() bool) {
	return func(yield func() bool) {
		for more := s.enter('[', ']'); more; more = s.more(']') {
			if !yield() {
				return
			}
		}
	}
}

// Text reads a string.
func (s *Scanner) Text() string {
	isString := s.Peek() == '"'
	start := s.at
	if isString {
		end := endOfPlainText(s.text, start+1)
		if end < len(s.text) && s.text[end] == '"' {
			s.at = end + 1
			return s.text[start+1 : end]
		}
	}
	hasEscapes, isASCII := s.skipString()
	if s.err != nil {
		return ""
	}
	text := s.text[start+1 : s.at-1]
	if hasEscapes || !isASCII && !utf8.ValidString(text) {
		return unquote(s.text[start:s.at])
	}
	return text
}

func unquote(quoted string) string {
	var text string
	_ = json.Unmarshal([]byte(quoted), &text) // the scanner has validated it
	return text
}

// Raw reads a value of any type, and returns it as it is written.
func (s *Scanner) Raw() string {
	s.Peek()
	start := s.at
	s.skipValue()
	if s.err != nil {
		return ""
	}
	return s.text[start:s.at]
}

// Skip passes over a value that the caller knows to be valid, if that very text comes next.
func (s *Scanner) Skip(value string) bool {
	s.Peek()
	isNext := strings.HasPrefix(s.Rest(), value)
	if isNext {
		s.at += len(value)
	}
	return isNext
}
