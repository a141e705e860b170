package kubelet

import (
	"encoding/json"
	"math"
	"strconv"
	"strings"
	"time"
)

// kind is the JSON type that the kubelet demands of a field.
type kind int

const (
	int32Kind kind = iota
	int64Kind
	// levelKind is a verbosity, which is never negative.
	levelKind
	floatKind
	boolKind
	stringKind
	durationKind
	durationOrNanosKind
	quantityKind
	listKind
	int32ListKind
	numaListKind
	recordListKind
	stringMapKind
	boolMapKind
	listMapKind
	// recordKind has its members in the table under dotted names.
	recordKind
)

var kinds = [...]struct {
	shapes      []shape
	description string
}{
	int32Kind:           {[]shape{numberShape}, "a whole number within ±2147483647"},
	int64Kind:           {[]shape{numberShape}, "a whole number"},
	levelKind:           {[]shape{numberShape}, "a whole number from 0 to 2147483647"},
	floatKind:           {[]shape{numberShape}, "a number"},
	boolKind:            {[]shape{boolShape}, "true or false"},
	stringKind:          {[]shape{stringShape}, "a string"},
	durationKind:        {[]shape{stringShape}, "a duration with a unit of ms, s, m or h, such as 30s"},
	durationOrNanosKind: {[]shape{stringShape, numberShape}, "a duration with a unit, such as 5s"},
	quantityKind:        {[]shape{stringShape, numberShape}, "a quantity such as 64Ki"},
	listKind:            {[]shape{listShape}, "a list of strings"},
	int32ListKind:       {[]shape{listShape}, "a list of whole numbers"},
	numaListKind:        {[]shape{listShape}, `a list such as [{"numaNode":0,"limits":{"memory":"1Gi"}}]`},
	recordListKind:      {[]shape{listShape}, "a list of maps"},
	stringMapKind:       {[]shape{mapShape}, "a map of strings"},
	boolMapKind:         {[]shape{mapShape}, "a map of true or false"},
	listMapKind:         {[]shape{mapShape}, "a map of lists of strings"},
	recordKind:          {[]shape{mapShape}, "a map"},
}

var (
	mapEntryKinds = map[kind]kind{stringMapKind: stringKind, boolMapKind: boolKind, listMapKind: listKind}
	listItemKinds = map[kind]kind{listKind: stringKind, int32ListKind: int32Kind, recordListKind: recordKind}
)

func (k kind) String() string { return kinds[k].description }

// accepts reports whether text is the flat form of a value of this kind.
func (k kind) accepts(text string) bool {
	var err error
	ok := true
	switch k {
	case int32Kind:
		_, err = strconv.ParseInt(text, 10, 32)
	case int64Kind:
		_, err = strconv.ParseInt(text, 10, 64)
	case levelKind:
		_, err = strconv.ParseUint(text, 10, 31)
	case floatKind:
		var number float64
		number, err = strconv.ParseFloat(text, 64)
		ok = !math.IsNaN(number) && !math.IsInf(number, 0)
	case durationKind:
		_, err = time.ParseDuration(text)
	case durationOrNanosKind:
		ok = durationKind.accepts(text) || int64Kind.accepts(text)
	case quantityKind:
		_, ok = parseQuantity(strings.TrimSpace(text))
	case boolKind:
		ok = text == "true" || text == "false"
	case listKind:
		_, ok = parseList(text)
	case int32ListKind:
		err = json.Unmarshal([]byte(text), new([]int32))
	case recordListKind:
		err = json.Unmarshal([]byte(text), new([]struct{}))
	case numaListKind:
		_, ok = parseNUMALimits(text)
	case stringMapKind, boolMapKind, listMapKind, recordKind:
		ok = text == emptyMap
	case stringKind:
	}
	return ok && err == nil
}
