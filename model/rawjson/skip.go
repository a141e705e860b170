package rawjson

import (
	"math/bits"
	"strings"
)

func (s *Scanner) skipValue() {
	switch s.Peek() {
	case '"':
		s.skipString()
	case '{':
		for more := s.enter('{', '}'); more; more = s.more('}') {
			s.Peek()
			s.skipString()
			s.expect(':')
			s.skipValue()
		}
	case '[':
		for more := s.enter('[', ']'); more; more = s.more(']') {
			s.skipValue()
		}
	case 't':
		s.skipWord("true")
	case 'f':
		s.skipWord("false")
	case 'n':
		s.skipWord("null")
	default:
		s.skipNumber()
	}
}

func (s *Scanner) skipWord(word string) {
	for i := range len(word) {
		if s.at == len(s.text) || s.text[s.at] != word[i] {
			s.fail()
			return
		}
		s.at++
	}
}

// skipOneOf passes the next byte if it is one of these.
func (s *Scanner) skipOneOf(wanted string) bool {
	isNext := s.at < len(s.text) && strings.IndexByte(wanted, s.text[s.at]) >= 0
	if isNext {
		s.at++
	}
	return isNext
}

func (s *Scanner) skipDigits() {
	start := s.at
	for s.at < len(s.text) && '0' <= s.text[s.at] && s.text[s.at] <= '9' {
		s.at++
	}
	if s.at == start {
		s.fail()
	}
}

func (s *Scanner) skipNumber() {
	s.skipOneOf("-")
	if !s.skipOneOf("0") {
		s.skipDigits()
	}
	if s.skipOneOf(".") {
		s.skipDigits()
	}
	if s.skipOneOf("eE") {
		s.skipOneOf("+-")
		s.skipDigits()
	}
}

func (s *Scanner) skipString() (hasEscapes, isASCII bool) {
	if s.at == len(s.text) || s.text[s.at] != '"' {
		s.fail()
		return false, false
	}
	s.at++
	isASCII = true
	for {
		s.at = endOfPlainText(s.text, s.at)
		switch {
		case s.at == len(s.text) || s.text[s.at] < ' ':
			s.fail()
			return false, false
		case s.text[s.at] == '"':
			s.at++
			return hasEscapes, isASCII
		case s.text[s.at] == '\\':
			hasEscapes = true
			s.at++
			s.skipEscape()
		default:
			isASCII = false
			s.at++
		}
	}
}

func (s *Scanner) skipEscape() {
	allowed := `"\/bfnrt`
	length := 1
	if s.skipOneOf("u") {
		allowed = "0123456789abcdefABCDEF"
		length = 4
	}
	for range length {
		if !s.skipOneOf(allowed) {
			s.fail()
		}
	}
}

// endOfPlainText finds the next quote, backslash, control character or byte beyond ASCII.
// Most of any reply is such text, so it is tested eight bytes at a time.
func endOfPlainText(text string, at int) int {
	const ones, highBits = 0x0101010101010101, 0x8080808080808080
	for ; at+8 <= len(text); at += 8 {
		b := text[at : at+8]
		word := uint64(b[0]) | uint64(b[1])<<8 | uint64(b[2])<<16 | uint64(b[3])<<24 |
			uint64(b[4])<<32 | uint64(b[5])<<40 | uint64(b[6])<<48 | uint64(b[7])<<56
		// Subtracting n from each byte sets the high bit of the first one that is less than n.
		quotes := (word ^ ones*'"') - ones
		backslashes := (word ^ ones*'\\') - ones
		controls := word - ones*' '
		if found := (quotes | backslashes | controls | word) & highBits; found != 0 {
			return at + bits.TrailingZeros64(found)/8
		}
	}
	for at < len(text) && text[at] >= ' ' && text[at] < 0x80 && text[at] != '"' && text[at] != '\\' {
		at++
	}
	return at
}
