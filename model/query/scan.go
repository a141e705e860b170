package query

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

type tokenKind int

const (
	textToken tokenKind = iota
	signToken           // = != < <= > >=
	orToken             // , or |
	notToken            // !
	spaceToken
)

type token struct {
	kind tokenKind
	text string
	// quoted is set when any part of the text was in quotes.
	quoted bool
}

// Word processors and chat programs curl quotes, and do not always pair them rightly.
const (
	doubleQuotes = `"“”„«»`
	singleQuotes = `'‘’‚`
)

// quotesLike returns the marks that close a quote which r opens, or "" when r is no quote.
func quotesLike(r rune) string {
	for _, quotes := range []string{doubleQuotes, singleQuotes} {
		if strings.ContainsRune(quotes, r) {
			return quotes
		}
	}
	return ""
}

// plainForm turns the punctuation of a Chinese keyboard into ASCII.
func plainForm(r rune) rune {
	if r == '、' {
		return ','
	}
	properties := width.LookupRune(r)
	if properties.Kind() == width.EastAsianFullwidth && !unicode.IsLetter(r) {
		return properties.Narrow()
	}
	return r
}

type scanner struct {
	rest   []rune
	tokens []token
}

// scan cuts a query into tokens, and drops the spaces that do not end a term.
func scan(text string) ([]token, error) {
	s := &scanner{rest: []rune(text)}
	for len(s.rest) > 0 {
		err := s.next()
		if err != nil {
			return nil, err
		}
	}
	return withoutInnerSpaces(s.tokens), nil
}

func (s *scanner) take() rune {
	r := plainForm(s.rest[0])
	s.rest = s.rest[1:]
	return r
}

func (s *scanner) nextIs(wanted rune) bool { return len(s.rest) > 0 && plainForm(s.rest[0]) == wanted }

func (s *scanner) add(kind tokenKind, text string) {
	s.tokens = append(s.tokens, token{kind: kind, text: text})
}

func (s *scanner) next() error {
	r := s.take()
	switch {
	case quotesLike(r) != "":
		return s.quote(r)
	case unicode.IsSpace(r):
		if !s.after(spaceToken) {
			s.add(spaceToken, " ")
		}
	case r == ',' || r == '|':
		s.add(orToken, string(r))
	case r == '=':
		if s.nextIs('=') {
			s.take()
		}
		s.add(signToken, "=")
	case strings.ContainsRune("!<>", r) && s.nextIs('='):
		s.take()
		s.add(signToken, string(r)+"=")
	case r == '!':
		s.add(notToken, "!")
	case r == '<' || r == '>':
		s.add(signToken, string(r))
	default:
		s.addText(string(r), false)
	}
	return nil
}

func (s *scanner) after(kind tokenKind) bool {
	return len(s.tokens) > 0 && s.tokens[len(s.tokens)-1].kind == kind
}

func (s *scanner) addText(text string, quoted bool) {
	if !s.after(textToken) {
		s.add(textToken, "")
	}
	last := &s.tokens[len(s.tokens)-1]
	last.text += text
	last.quoted = last.quoted || quoted
}

func (s *scanner) quote(opening rune) error {
	closers := quotesLike(opening)
	end := slices.IndexFunc(s.rest, func(r rune) bool { return strings.ContainsRune(closers, r) })
	if end < 0 {
		return fmt.Errorf("a quote is not closed; add %c", closers[0])
	}
	if s.inValue() {
		s.addText(string(s.rest[:end]), true)
		s.rest = s.rest[end+1:]
		return nil
	}
	// Quotes around whole terms were meant for a shell or for YAML, and mean nothing here.
	s.rest = slices.Delete(s.rest, end, end+1)
	return nil
}

// inValue reports whether the term being scanned already has its sign.
func (s *scanner) inValue() bool {
	// The text to come decides whether a space before it ends the term.
	withText := append(slices.Clone(s.tokens), token{kind: textToken})
	for _, token := range slices.Backward(withoutInnerSpaces(withText)) {
		if token.kind == signToken || token.kind == spaceToken {
			return token.kind == signToken
		}
	}
	return false
}

// withoutInnerSpaces makes one term of "size > 3" and of "cluster=a, b".
func withoutInnerSpaces(tokens []token) []token {
	joins := func(i int) bool {
		return i < 0 || i == len(tokens) || tokens[i].kind == signToken || tokens[i].kind == orToken
	}
	var kept []token
	for i, token := range tokens {
		if token.kind != spaceToken || !joins(i-1) && !joins(i+1) {
			kept = append(kept, token)
		}
	}
	return kept
}

// splitAt cuts tokens at those of one kind, which it drops.
func splitAt(tokens []token, kind tokenKind) [][]token {
	var parts [][]token
	start := 0
	for i := range tokens {
		if tokens[i].kind == kind {
			parts = append(parts, tokens[start:i])
			start = i + 1
		}
	}
	return append(parts, tokens[start:])
}

func spell(tokens []token) string {
	var text strings.Builder
	for _, token := range tokens {
		text.WriteString(token.text)
	}
	return text.String()
}
