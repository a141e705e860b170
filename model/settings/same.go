package settings

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// Number is the value's magnitude: a quantity in its base unit, a duration in seconds,
// or a percentage as written.
func (k Kind) Number(text string) (float64, bool) {
	switch k {
	case Duration:
		duration, err := time.ParseDuration(text)
		return duration.Seconds(), err == nil
	case Threshold:
		if percent, ok := strings.CutSuffix(text, "%"); ok {
			n, err := strconv.ParseFloat(percent, 64)
			return n, err == nil && !math.IsNaN(n) && !math.IsInf(n, 0)
		}
		return Quantity.Number(text)
	case Int, Quantity:
		if n, err := strconv.ParseInt(text, 10, 64); err == nil {
			return float64(n), true
		}
		quantity, err := ParseQuantity(text)
		return quantity.AsApproximateFloat64(), err == nil
	}
	return 0, false
}

// Same reports whether two values of the kind mean the same.
func (k Kind) Same(a, b string) bool {
	if a == b {
		return true
	}
	switch k {
	case Threshold:
		// The kubelet reads exactly "0%" and "100%" as off, and "100.0%" as a threshold.
		if slices.ContainsFunc([]string{a, b}, func(s string) bool { return s == "0%" || s == "100%" }) {
			return false
		}
		if strings.HasSuffix(a, "%") != strings.HasSuffix(b, "%") {
			return false
		}
		if !strings.HasSuffix(a, "%") {
			return Quantity.Same(a, b)
		}
	case Quantity:
		x, errX := ParseQuantity(a)
		y, errY := ParseQuantity(b)
		return errX == nil && errY == nil && x.Cmp(y) == 0
	case Version:
		return strings.TrimPrefix(a, "v") == strings.TrimPrefix(b, "v")
	case List, JSON:
		return sameJSON(gjson.Parse(a), gjson.Parse(b), Text)
	case ReservedMemory:
		return sameJSON(gjson.Parse(a), gjson.Parse(b), Quantity)
	}
	x, okX := k.Number(a)
	y, okY := k.Number(b)
	return okX && okY && x == y
}

func sameJSON(a, b gjson.Result, leaves Kind) bool {
	switch {
	case a.IsArray() && b.IsArray():
		return slices.EqualFunc(a.Array(), b.Array(), func(x, y gjson.Result) bool { return sameJSON(x, y, leaves) })
	case a.IsObject() && b.IsObject():
		ours, theirs := a.Map(), b.Map()
		for key, value := range ours {
			if other, ok := theirs[key]; !ok || !sameJSON(value, other, leaves) {
				return false
			}
		}
		return len(ours) == len(theirs)
	}
	return leaves.Same(a.String(), b.String())
}

// Show is a value as people read and type it.
func (k Kind) Show(text string) string {
	switch k {
	case List:
		return strings.Join(SplitList(text), ",")
	case ReservedMemory:
		return strings.Join(SplitReservedMemory(text), ";")
	}
	return text
}

// Show is a key's value as people read it.
func (t *Table) Show(key string, value Value) string {
	if row := t.Row(key); row != nil && value.Text != "" {
		return row.Kind.Show(value.Text)
	}
	return value.String()
}

// ShowDiff is a change in a few words.
func (t *Table) ShowDiff(diff Diff) string {
	return diff.Key + " " + t.Show(diff.Key, diff.Old) + " → " + t.Show(diff.Key, diff.New)
}
