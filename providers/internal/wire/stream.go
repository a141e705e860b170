package wire

import (
	"errors"
	"hash/maphash"
	"io"
	"runtime"
	"slices"
	"strings"
	"sync"
	"unsafe"

	"pooldeck/model/rawjson"
)

// Fingerprint tells one piece of JSON from any other that this process meets.
type Fingerprint struct {
	sum    uint64
	length int
}

var fingerprintSeed = maphash.MakeSeed()

// FingerprintOf reads text some twenty times faster than validating it would.
func FingerprintOf(text string) Fingerprint {
	return Fingerprint{maphash.String(fingerprintSeed, text), len(text)}
}

// List takes the items of one long list in a reply as they arrive, so that the reply is never in memory whole.
type List struct {
	// Name is that of the reply's member. In the Reply's body it is left as an empty list.
	Name string
	// Earlier are the items of the last such reply, in order. One that comes again is not even validated.
	Earlier []Fingerprint
	// Begin is called before each attempt at the request.
	Begin func()
	// Take may call read for the item's JSON. Its nodes and their views are good until Take returns.
	Take func(item Fingerprint, read func() rawjson.Node) error
}

// workspace is what reading a list needs, and the next can use again.
type workspace struct {
	buffer  []byte
	outline rawjson.Outline
}

var workspaces = sync.Pool{New: func() any { return &workspace{outline: rawjson.Outline{IsBorrowed: true}} }}

// decodeSlots keeps many replies that arrive together from starving the screen of processors.
var decodeSlots = make(chan struct{}, runtime.GOMAXPROCS(0))

// stream is a body of which a part at a time is in memory.
type stream struct {
	*workspace
	body io.Reader
	// start is where in the buffer the unread text begins.
	start    int
	hasEnded bool
	readErr  error
}

// unread is good only until the next fill.
func (s *stream) unread() string { return asText(s.buffer[s.start:]) }

func asText(bytes []byte) string {
	return unsafe.String(unsafe.SliceData(bytes), len(bytes)) //nolint:gosec // each caller says why the bytes stay as they are
}

// fill reads on until so many bytes are unread, or the body ends.
func (s *stream) fill(wanted int) {
	const leastRoom = 192 << 10
	if s.hasEnded || len(s.buffer)-s.start >= wanted {
		return
	}
	s.buffer = s.buffer[:copy(s.buffer, s.buffer[s.start:])]
	s.start = 0
	s.buffer = slices.Grow(s.buffer, max(wanted, leastRoom)-len(s.buffer))
	for len(s.buffer) < wanted && !s.hasEnded {
		n, err := s.body.Read(s.buffer[len(s.buffer):cap(s.buffer)])
		s.buffer = s.buffer[:len(s.buffer)+n]
		s.hasEnded = err != nil
		if !errors.Is(err, io.EOF) {
			s.readErr = err
		}
	}
}

// whole calls parse with twice as much text each time that it was cut short.
func (s *stream) whole(parse func(text string) error) error {
	for {
		err := parse(s.unread())
		if !errors.Is(err, rawjson.ErrCutShort) || s.hasEnded {
			return err
		}
		s.fill(2*len(s.unread()) + 1)
	}
}

// rest returns all that is unread.
func (s *stream) rest() string {
	for !s.hasEnded {
		s.fill(2*len(s.unread()) + 1)
	}
	return strings.Clone(s.unread())
}

// peek passes white space and returns the next byte, or zero at the end.
func (s *stream) peek() byte {
	for {
		s.fill(1)
		text := strings.TrimLeft(s.unread(), " \t\r\n")
		s.start = len(s.buffer) - len(text)
		if text != "" {
			return text[0]
		}
		if s.hasEnded {
			return 0
		}
	}
}

// read hands over the list's items, and returns the rest of the body. A body without the list comes back whole.
func (l *List) read(body io.Reader) (rest string, readErr, listErr error) {
	s := &stream{workspace: workspaces.Get().(*workspace), body: body}
	defer workspaces.Put(s.workspace)
	s.buffer = s.buffer[:0]
	l.Begin()
	head := l.readHead(s)
	if head != "" {
		listErr = l.readItems(s)
	}
	if listErr == nil {
		rest = head + s.rest()
	}
	return rest, s.readErr, listErr
}

// readHead reads up to the list's opening bracket, if the reply has the list.
func (l *List) readHead(s *stream) (head string) {
	_ = s.whole(func(text string) error { // whoever reads the body finds any fault in it
		scanner := rawjson.Scan(text)
		for name := range scanner.Members() {
			if name == l.Name && scanner.Peek() == '[' {
				head = strings.Clone(text[:len(text)-len(scanner.Rest())+1])
				return nil
			}
			scanner.Raw()
		}
		return scanner.Err()
	})
	s.start += len(head)
	return head
}

// readItems reads up to the list's closing bracket.
func (l *List) readItems(s *stream) error {
	if s.peek() == ']' {
		return nil
	}
	positions := make(map[Fingerprint]int, len(l.Earlier))
	for i, item := range l.Earlier {
		positions[item] = i
	}
	for expected := 0; ; expected++ {
		s.peek()
		item, err := l.readItem(s, expected)
		if err != nil {
			return err
		}
		s.start += item.length
		if position, isKnown := positions[item]; isKnown {
			expected = position
		}
		switch s.peek() {
		case ']':
			return nil
		case 0:
			return malformed(ErrCutShort)
		case ',':
			s.start++
		default:
			return malformed(ErrNotJSON)
		}
	}
}

// readItem first tries whether the item is the one that came at this place last time.
func (l *List) readItem(s *stream, expected int) (Fingerprint, error) {
	var root rawjson.Node
	var end int
	outline := func(text string) (err error) {
		root, end, err = s.outline.Read(text)
		return err
	}
	item, isAsBefore := l.recognise(s, expected)
	if !isAsBefore {
		const usualItem = 64 << 10
		s.fill(usualItem)
		err := s.whole(outline)
		if err != nil {
			return item, malformed(err)
		}
		if !root.IsObject() {
			return item, notObjects(l.Name)
		}
		item = FingerprintOf(s.unread()[:end])
	}
	decodeSlots <- struct{}{}
	defer func() { <-decodeSlots }()
	return item, l.Take(item, func() rawjson.Node {
		if isAsBefore {
			_ = outline(s.unread()) // it was valid last time
		}
		return root
	})
}

func (l *List) recognise(s *stream, position int) (item Fingerprint, isAsBefore bool) {
	if position >= len(l.Earlier) {
		return item, false
	}
	item = l.Earlier[position]
	s.fill(item.length)
	text := s.unread()
	return item, len(text) >= item.length && FingerprintOf(text[:item.length]) == item
}
