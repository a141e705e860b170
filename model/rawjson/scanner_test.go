package rawjson_test

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"pooldeck/model/rawjson"
)

func FuzzScannerAgreesWithTheStandardLibrary(f *testing.F) {
	for _, seed := range []string{
		`{"a":[1,-0.5e+3,true,false,null,{}],"b":[]}`, ` "plain text of some length" `, `"é \u00e9 \ud83d \n \\"`,
		"\"\xff long enough for a word\"", "\"a tab\tin a long string\"", `"\x"`, `"\u12g4"`, `01`, `1.`, `-`, `1e`,
		`[1,]`, `[,1]`, `{"a":1,}`, `{"a" 1}`, `{1:1}`, `[1}`, `{"a":1]`, `tru`, `nulls`, "[\x00]", ``, `[1 2]`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		s := rawjson.Scan(text)
		raw := s.Raw()
		root, _, err := new(rawjson.Outline).Read(text)
		if root.Raw() != raw || !errors.Is(err, s.Err()) {
			t.Fatalf("%q is outlined as %q, %v", text, root.Raw(), err)
		}
		if errors.Is(s.Err(), rawjson.ErrTooDeep) {
			return
		}
		isValid := s.Err() == nil && strings.Trim(s.Rest(), " \t\r\n") == ""
		if isValid != json.Valid([]byte(text)) {
			t.Fatalf("%q: valid is %v", text, isValid)
		}
		var want string
		if isValid && raw[0] == '"' && json.Unmarshal([]byte(text), &want) == nil {
			s = rawjson.Scan(text)
			if got := s.Text(); got != want {
				t.Errorf("%q reads as %q, want %q", text, got, want)
			}
		}
	})
}

func TestAnOutlineFindsMembersHoweverTheyAreSpelt(t *testing.T) {
	root := rawjson.Parse(` { "a" : [ {"b":1} , 2 ] , "\u00e9" : {"b":"x"}, "b" : null } `)
	if got := root.Member("é").Member("b").Raw() + root.Member("b").Raw() + root.Member("c").Raw(); got != `"x"null` {
		t.Errorf("got %s", got)
	}
}

func TestScannerSaysWhyItFailed(t *testing.T) {
	const whole = `{"a":[1.5e3,true,"x\u00e9"]}`
	for end := range len(whole) {
		s := rawjson.Scan(whole[:end])
		s.Raw()
		if !errors.Is(s.Err(), rawjson.ErrCutShort) {
			t.Errorf("%q: %v", whole[:end], s.Err())
		}
	}
	s := rawjson.Scan(strings.Repeat("[", 1_000_000))
	s.Raw()
	if !errors.Is(s.Err(), rawjson.ErrTooDeep) {
		t.Errorf("got %v", s.Err())
	}
}
