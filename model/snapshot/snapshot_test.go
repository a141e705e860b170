package snapshot_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"pooldeck/model"
	"pooldeck/model/modeltest"
	"pooldeck/model/settings"
	"pooldeck/model/snapshot"
)

var schemas = []*model.Schema{modeltest.Schema}

func TestARecordKeepsTypesAndOpensAsThePool(t *testing.T) {
	pool := modeltest.Pool("c/web", `{"size":3,"version":"1.30","repair":false,"labels":{"n":"7"},"future":{"a":1}}`)
	encoded, err := json.Marshal(snapshot.Of(pool))
	if err != nil {
		t.Fatal(err)
	}
	record := gjson.ParseBytes(encoded)
	for path, want := range map[string]string{
		"id":       `"acme/shop/north/c/web"`,
		"nodes":    "null",
		"messages": "[]",
		"settings": `{"labels.n":"7","management.autoRepair":false,"size":3,"version":"1.30"}`,
		"unlisted": `{"future":{"a":1}}`,
	} {
		if got := record.Get(path).Raw; got != want {
			t.Errorf("%s is %s, want %s", path, got, want)
		}
	}
	opened, err := snapshot.Open(record, schemas)
	if err != nil {
		t.Fatal(err)
	}
	sameIdentity := opened.Address == pool.Address && opened.Key == pool.Key && opened.Place == pool.Place
	sameSettings := opened.Settings.Equal(pool.Settings) && opened.UnlistedJSON() == pool.UnlistedJSON()
	if !sameIdentity || !sameSettings || opened.Nodes.Known || opened.State != model.Running {
		t.Errorf("opened %+v", *opened)
	}
}

func TestOpenTakesWhatItKnowsOfAnotherReleasesRecord(t *testing.T) {
	const record = `{"formatVersion":1,"provider":"acme","name":"web","state":"ASLEEP",
		"settings":{"size":2,"later":true},"unlisted":{"pids":4096}}`
	pool, err := snapshot.Open(gjson.Parse(record), schemas)
	if err != nil {
		t.Fatal(err)
	}
	want := settings.Values{{Key: "kubelet.podPidsLimit", Text: "4096"}, {Key: "size", Text: "2"}}
	if pool.State != model.Unknown || pool.Cluster != model.Unnamed || !pool.Settings.Equal(want) {
		t.Errorf("%s is %s with %v", pool, pool.State, pool.Settings)
	}
}

func TestOpenRefusesWhatItCannotRead(t *testing.T) {
	for record, says := range map[string]string{
		`{"formatVersion":2}`: "upgrade pooldeck",
		`{"formatVersion":1,"provider":"other","name":"web"}`: "known provider",
		`{"formatVersion":1,"settings":[]}`:                   "not a pooldeck snapshot",
	} {
		if _, err := snapshot.Open(gjson.Parse(record), schemas); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%s: got %v, want %q", record, err, says)
		}
	}
}

func TestYAMLKeepsTheSpellingOfText(t *testing.T) {
	if got := snapshot.YAML(`{"b":"no","a":"1.30","c":2}`); got != "b: \"no\"\na: \"1.30\"\nc: 2\n" {
		t.Errorf("wrote %q", got)
	}
	documents, err := snapshot.ParseYAML("a: 1.30\nb: 010\n---\n---\nc: [12, true]")
	want := []snapshot.Document{{Line: 1, JSON: `{"a":"1.30","b":"010"}`}, {Line: 5, JSON: `{"c":[12,true]}`}}
	if err != nil || !slices.Equal(documents, want) {
		t.Errorf("read %v, %v", documents, err)
	}
}

func TestDescribeReadsAFileForCreate(t *testing.T) {
	description, err := snapshot.Describe("provider: acme\nversion: 1.30\nsettings:\n  labels: {team: data}")
	want := []settings.Edit{{Key: "labels.team", Value: settings.Is("data")}, {Key: "version", Value: settings.Is("1.30")}}
	if err != nil || description.Provider != "acme" || !slices.Equal(description.Settings, want) {
		t.Errorf("got %+v, %v", description, err)
	}
	for text, says := range map[string]string{
		"size: 2\nsettings: {size: 3}": "size is 2 at the top and 3 under settings",
		"setings: {size: 3}":           "did you mean settings?",
		"provider: acme":               "has no settings",
	} {
		if _, err := snapshot.Describe(text); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%q: got %v, want %q", text, err, says)
		}
	}
}
