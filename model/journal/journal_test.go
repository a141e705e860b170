package journal_test

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pooldeck/model"
	"pooldeck/model/journal"
	"pooldeck/model/settings"
)

func FuzzParseLineAgreesWithTheStandardLibrary(f *testing.F) {
	const steps = `"steps":[{"title":"t","result":"done","operation":"o",` +
		`"changes":[{"key":"k","old":null,"new":"\u00e9","note":"n"}],"reverse":[{"key":"k","value":null}]}]`
	for _, seed := range []string{
		`{"formatVersion":1,"id":"a","time":"2026-01-02T03:04:05.6Z","user":"u","kind":"edit","target":"t",` +
			`"targetById":"i","key":"k","groups":["g"],` + steps + `,"outcome":"done","message":"m","undoes":"u","batch":"b"}`,
		`{"id":"a","steps":[{"extra":1},{"title":"t"}],"user":"u"}`, `{"id":"a","steps":[{"changes":[{"old":1}]}]}`,
		`{ "id" : "a", "soak" : "1s", "groups" : null }`, `{"id":"a","time":"noon"}`, `{"id":"a"} x`, `{"id":"a","outc`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, line string) {
		var want journal.Entry
		isEntry := json.Unmarshal([]byte(line), &want) == nil && want.ID != "" && want.FormatVersion <= 1
		want.UndoneBy = ""
		want.Pools = nil
		got, err := journal.ParseLine(line)
		if isEntry != (err == nil) || isEntry && !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, %v; want %+v", got, err, want)
		}
	})
}

func TestANewerFormatIsRefused(t *testing.T) {
	_, err := journal.ParseLine(`{"formatVersion":2,"id":"a"}`)
	if err == nil || !strings.Contains(err.Error(), "upgrade pooldeck") {
		t.Errorf("got %v", err)
	}
}

func TestARerunIsTheSameChangeToTheSameSelection(t *testing.T) {
	a := settings.Edit{Key: "labels.a", Value: settings.Is("1")}
	b := settings.Edit{Key: "labels.b"}
	batch := journal.Entry{Kind: model.BatchKind, Target: "name=web prod", Edits: []settings.Edit{a, b}}
	if !batch.Repeats(" name=web  prod", []settings.Edit{b, a}, false) {
		t.Error("spacing and order made it another batch")
	}
	if batch.Repeats("name=web", batch.Edits, false) ||
		batch.Repeats(batch.Target, batch.Edits[:1], false) || batch.Repeats(batch.Target, batch.Edits, true) {
		t.Error("another batch passed for a rerun")
	}
}

func TestAReportSaysWhichStepsWereApplied(t *testing.T) {
	entry := journal.Entry{Target: "c/web", Result: journal.Partial, Message: "quota", Steps: []journal.StepRecord{
		{Title: "labels", Result: journal.Done},
		{Title: "size", Result: journal.Rejected},
		{Title: "version", Result: journal.NotSent},
	}}
	want := []string{
		"c/web: partly applied: quota", "  step 1, labels: applied",
		"  step 2, size: refused", "  step 3, version: not applied",
	}
	if got := entry.Report(); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
