package settings

import (
	"slices"
	"strings"
	"unique"

	"github.com/tidwall/gjson"

	"pooldeck/model/rawjson"
)

// reader turns pools' JSON into values. Pools mostly agree, so it remembers what each row made of each text:
// that spares the work, and stores the entries once, apart from the reply that they came in.
type reader struct {
	known map[*Setting]*rowReadings
	found []rankedEntries
}

type rowReadings struct {
	byJSON map[string]Values
	// last spares the map, since neighbours agree most.
	lastJSON string
	last     Values
}

type rankedEntries struct {
	rank    int
	entries Values
}

// Read takes a pool's settings from its JSON. Secrets are replaced by a placeholder.
func (t *Table) Read(raw string) Values { return t.ReadNode(rawjson.Parse(raw)) }

// ReadNode is Read for JSON that has been outlined. The values are the caller's own, with room to Put a few more.
func (t *Table) ReadNode(pool rawjson.Node) Values { return t.read(pool, t.paths.implied) }

// ReadStated is Read for a part of a pool's JSON, in which an absent field implies nothing.
func (t *Table) ReadStated(part string) Values { return t.read(rawjson.Parse(part), nil) }

func (t *Table) read(pool rawjson.Node, implied []*pathNode) Values {
	const room = 5
	r := t.readers.Get().(*reader)
	defer t.readers.Put(r)
	r.found = r.found[:0]
	r.walk(t.paths, pool)
	for _, node := range implied {
		r.add(node.rank, node.impliedEntries)
	}
	count := 0
	for _, row := range r.found {
		count += len(row.entries)
	}
	entries := make(Values, 0, count+room)
	for _, row := range r.found {
		entries = append(entries, row.entries...)
	}
	return NewValues(entries)
}

func (r *reader) walk(node *pathNode, value rawjson.Node) {
	for name, child := range value.Children() {
		switch next := node.children[name]; {
		case next == nil:
		case next.row == nil:
			r.walk(next, child)
		default:
			r.add(next.rank, r.entriesOf(next.row, child))
		}
	}
}

// add keeps the rows in the order of their keys, which leaves next to nothing to sort.
func (r *reader) add(rank int, entries Values) {
	if len(entries) == 0 {
		return
	}
	at := len(r.found)
	for at > 0 && r.found[at-1].rank > rank {
		at--
	}
	r.found = slices.Insert(r.found, at, rankedEntries{rank, entries})
}

func (r *reader) entriesOf(row *Setting, value rawjson.Node) Values {
	const mostRemembered = 512
	known := r.known[row]
	if known == nil {
		known = &rowReadings{byJSON: map[string]Values{}}
		r.known[row] = known
	}
	raw := value.View()
	if raw == known.lastJSON {
		return known.last
	}
	entries, isKnown := known.byJSON[raw]
	if isKnown {
		return entries
	}
	raw = strings.Clone(raw)
	entries = NewValues(row.read(gjson.Parse(raw), nil))
	for _, entry := range entries {
		entry.Text = unique.Make(entry.Text).Value() // nothing shares it yet
	}
	if len(known.byJSON) >= mostRemembered {
		clear(known.byJSON)
	}
	known.byJSON[raw] = entries
	known.lastJSON = raw
	known.last = entries
	return entries
}
