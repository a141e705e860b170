package picker

import (
	"slices"
	"strings"
)

// Rank is how well an item matches what was typed.
type Rank int

// The ranks, best first.
const (
	wholeName Rank = iota
	startOfName
	endOfName // all of it after some dot or slash
	partOfName
	wordsOfName
	wordsAnywhere
	NoMatch
)

// Entry is what an item can be found by, in lower case.
type Entry struct{ name, rest string }

// NewEntry takes an item's name, and its other words.
func NewEntry(name, rest string) Entry { return Entry{strings.ToLower(name), strings.ToLower(rest)} }

// Words is what was typed, in lower case.
type Words struct {
	whole string
	each  []string
}

func newWords(typed string) Words {
	whole := strings.ToLower(typed)
	each := strings.Fields(whole)
	slices.Sort(each)
	return Words{whole: whole, each: slices.Compact(each)}
}

// Rank needs every word to occur, in any order.
func (w Words) Rank(entry Entry) Rank {
	before, isEnd := strings.CutSuffix(entry.name, w.whole)
	switch {
	case w.whole == "", entry.name == w.whole:
		return wholeName
	case strings.HasPrefix(entry.name, w.whole):
		return startOfName
	case isEnd && (strings.HasSuffix(before, ".") || strings.HasSuffix(before, "/")):
		return endOfName
	case strings.Contains(entry.name, w.whole):
		return partOfName
	}
	rank := wordsOfName
	for _, word := range w.each {
		switch {
		case strings.Contains(entry.name, word):
		case strings.Contains(entry.rest, word):
			rank = wordsAnywhere
		default:
			return NoMatch
		}
	}
	return rank
}
