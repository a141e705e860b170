package wire

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"pooldeck/model/rawjson"
)

// takeAll reads a body a byte at a time, and returns the items, their fingerprints and the validated rest.
func takeAll(body string, earlier []Fingerprint) (items []string, prints []Fingerprint, rest string, err error) {
	list := &List{Name: "items", Earlier: earlier, Begin: func() {}}
	list.Take = func(item Fingerprint, read func() rawjson.Node) error {
		prints = append(prints, item)
		items = append(items, read().Raw())
		return nil
	}
	rest, _, err = list.read(iotest.OneByteReader(strings.NewReader(body)))
	if err == nil {
		_, err = Reply{Body: rest}.JSON()
	}
	return items, prints, rest, err
}

func TestAListIsHandedOverWholeWhateverCameLastTime(t *testing.T) {
	a, b, c := `{"a":"]"}`, `{"b":[{}]}`, `{"c":"`+strings.Repeat("x", 600_000)+`"}`
	var earlier []Fingerprint
	for _, want := range [][]string{{a, b, c}, {a, b, c}, {b, c, a}, {a, a}, {}, {c}} {
		body := fmt.Sprintf(`{"before":["items"], "items" : [ %s ],"after":1}`, strings.Join(want, " ,\n"))
		got, prints, rest, err := takeAll(body, earlier)
		if err != nil || !slices.Equal(got, want) || rest != `{"before":["items"], "items" : [],"after":1}` {
			t.Errorf("got %d items of %d, the rest %q, and %v", len(got), len(want), rest, err)
		}
		earlier = prints
	}
}

func TestADamagedListNeverPassesForAShorterOne(t *testing.T) {
	const whole = `{"items":[{"a":1},{"b":2}],"after":1}`
	_, earlier, _, _ := takeAll(whole, nil)
	damaged := []string{`{"items":[{"a":1},]}`, `{"items":[{"a":1}{"b":2}]}`, `{"items":[{"a":1},2]}`, `{"items":[{a}]}`}
	for end := range len(whole) {
		damaged = append(damaged, whole[:end])
	}
	for _, body := range damaged {
		for _, known := range [][]Fingerprint{nil, earlier} {
			if items, _, _, err := takeAll(body, known); err == nil {
				t.Errorf("%s gave %q", body, items)
			}
		}
	}
}
