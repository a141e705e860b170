package settings

import (
	"strings"
	"sync"

	"github.com/klauspost/compress/s2"
)

// Packed is a pool's JSON, compressed against another pool's. Raw JSON is over half of a large
// fleet's memory, and is read only when a pool is opened or edited.
type Packed struct {
	data       string
	dictionary *s2.Dict
}

// packer takes the first whole pool that it sees as the dictionary for the rest.
type packer struct {
	once       sync.Once
	dictionary *s2.Dict
}

// Pack keeps JSON without keeping the reply that it lay in.
func (t *Table) Pack(raw string) Packed {
	const worthPacking = 512
	if len(raw) < worthPacking {
		return Packed{data: strings.Clone(raw)}
	}
	t.packer.once.Do(func() { t.packer.dictionary = s2.MakeDict([]byte(raw), nil) })
	space := packingSpaces.Get().(*packingSpace)
	defer packingSpaces.Put(space)
	space.raw = append(space.raw[:0], raw...)
	//nolint:staticcheck // the newer format is of no use to data that never leaves the process
	space.packed = t.packer.dictionary.Encode(space.packed[:cap(space.packed)], space.raw)
	return Packed{string(space.packed), t.packer.dictionary}
}

type packingSpace struct{ raw, packed []byte }

var packingSpaces = sync.Pool{New: func() any { return new(packingSpace) }}

// Empty reports whether there is no JSON.
func (p Packed) Empty() bool { return p.data == "" }

// JSON is the text as the API sent it, secrets included.
func (p Packed) JSON() string {
	if p.dictionary == nil {
		return p.data
	}
	raw, err := p.dictionary.Decode(nil, []byte(p.data))
	if err != nil {
		panic("a pool's JSON was damaged in memory: " + err.Error()) // an edit built on part of it would lose the rest
	}
	return string(raw)
}
