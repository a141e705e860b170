package journal

import (
	"encoding/json"
	"errors"
	"fmt"

	"pooldeck/model"
	"pooldeck/model/rawjson"
	"pooldeck/model/settings"
)

// FormatVersion changes only when a field changes its meaning or goes.
const FormatVersion = 1

// MostOnScreen is how many entries the dashboard loads. `pooldeck history` prints them all.
const MostOnScreen = 5000

// ErrUnreadable is the failure to read a line that is torn, or is no entry. Such a line loses only itself.
var ErrUnreadable = errors.New("the line is not an entry")

// ParseLine reads one line of a journal. The entry's strings may be parts of the line.
func ParseLine(line string) (Entry, error) {
	var entry Entry
	var err error
	if !parseUsual(line, &entry) {
		entry, err = parseAny(line)
	}
	switch {
	case entry.FormatVersion > FormatVersion:
		return Entry{}, fmt.Errorf("it has an entry in format %d, and this pooldeck reads up to %d; upgrade pooldeck",
			entry.FormatVersion, FormatVersion)
	case err != nil || entry.ID == "":
		return Entry{}, ErrUnreadable
	}
	entry.UndoneBy = ""
	entry.Pools = nil
	return entry, nil
}

// IDOf reads a line only as far as its ID. It is "" if there is none.
func IDOf(line string) string {
	s := rawjson.Scan(line)
	for name := range s.Members() {
		if name == "id" {
			return s.Text()
		}
		s.Raw()
	}
	return ""
}

func parseAny(line string) (Entry, error) {
	var entry Entry
	err := json.Unmarshal([]byte(line), &entry)
	return entry, err
}

// parseUsual is a shortcut, some eight times quicker than parseAny, for the lines that make up most of a journal.
// It reports false for any other field, so a new field of Entry needs nothing here.
func parseUsual(line string, entry *Entry) bool {
	s := rawjson.Scan(line)
	for name := range s.Members() {
		isUsual := true
		switch name {
		case "formatVersion":
			entry.FormatVersion = FormatVersion
			isUsual = s.Raw() == "1"
		case "id":
			entry.ID = s.Text()
		case "time":
			isUsual = entry.Time.UnmarshalJSON([]byte(s.Raw())) == nil
		case "user":
			entry.User = s.Text()
		case "kind":
			entry.Kind = model.WriteKind(s.Text())
		case "target":
			entry.Target = s.Text()
		case "targetById":
			entry.TargetByID = s.Text()
		case "key":
			entry.Key = model.Key(s.Text())
		case "groups":
			entry.Groups = make([]string, 0, 3)
			for range s.Elements() {
				entry.Groups = append(entry.Groups, s.Text())
			}
		case "steps":
			entry.Steps = []StepRecord{}
			for range s.Elements() {
				entry.Steps = append(entry.Steps, StepRecord{})
				isUsual = isUsual && parseStep(&s, &entry.Steps[len(entry.Steps)-1])
			}
		case "outcome":
			entry.Result = Result(s.Text())
		case "message":
			entry.Message = s.Text()
		case "undoes":
			entry.Undoes = s.Text()
		case "batch":
			entry.Batch = s.Text()
		default:
			isUsual = false
		}
		if !isUsual {
			return false
		}
	}
	s.Peek()
	return s.Err() == nil && s.Rest() == ""
}

func parseStep(s *rawjson.Scanner, step *StepRecord) bool {
	isUsual := true
	for name := range s.Members() {
		switch name {
		case "title":
			step.Title = s.Text()
		case "result":
			step.Result = Result(s.Text())
		case "operation":
			step.Operation = s.Text()
		case "changes":
			step.Changes = make([]settings.Diff, 0, 2)
			for range s.Elements() {
				step.Changes = append(step.Changes, settings.Diff{})
				isUsual = isUsual && parseDiff(s, &step.Changes[len(step.Changes)-1])
			}
		case "reverse":
			step.Reverse = []settings.Edit{}
			for range s.Elements() {
				step.Reverse = append(step.Reverse, settings.Edit{})
				isUsual = isUsual && parseEdit(s, &step.Reverse[len(step.Reverse)-1])
			}
		default:
			return false
		}
	}
	return isUsual
}

func parseDiff(s *rawjson.Scanner, diff *settings.Diff) bool {
	for name := range s.Members() {
		switch name {
		case "key":
			diff.Key = s.Text()
		case "old":
			diff.Old = parseValue(s)
		case "new":
			diff.New = parseValue(s)
		case "note":
			diff.Note = s.Text()
		default:
			return false
		}
	}
	return true
}

func parseEdit(s *rawjson.Scanner, edit *settings.Edit) bool {
	for name := range s.Members() {
		switch name {
		case "key":
			edit.Key = s.Text()
		case "value":
			edit.Value = parseValue(s)
		default:
			return false
		}
	}
	return true
}

func parseValue(s *rawjson.Scanner) settings.Value {
	if s.Skip("null") {
		return settings.Value{}
	}
	return settings.Is(s.Text())
}
