package settings

import (
	"encoding/json"
	"slices"
	"strings"
)

// The keys that mean the same on every provider and that shared code reads.
const (
	KeyName        = "name"
	KeySize        = "size"
	KeyAutoscaling = "autoscaling.enabled"
	KeyMin         = "autoscaling.min"
	KeyMax         = "autoscaling.max"
	KeyVersion     = "version"
	KeyLabels      = "labels"
	KeyAnnotations = "annotations"
	KeyTaints      = "taints"
	KeyMachineType = "machine.type"
	KeyDiskSize    = "machine.diskSizeGb"
	KeyDiskType    = "machine.diskType"
	KeyAutoRepair  = "management.autoRepair"
	KeyManaged     = "management.enabled"
	KubeletPrefix  = "kubelet."
)

// Value is a setting's value as text. Unset differs from "", "0" and "false".
type Value struct {
	Text string
	Set  bool
}

// Is makes a set value.
func Is(text string) Value { return Value{text, true} }

func (v Value) String() string {
	switch {
	case !v.Set:
		return "unset"
	case v.Text == "":
		return `""`
	}
	return v.Text
}

// MarshalJSON writes null for an unset value.
func (v Value) MarshalJSON() ([]byte, error) {
	if !v.Set {
		return []byte("null"), nil
	}
	return json.Marshal(v.Text)
}

// UnmarshalJSON reads null as unset.
func (v *Value) UnmarshalJSON(data []byte) error {
	v.Set = string(data) != "null"
	return json.Unmarshal(data, &v.Text)
}

// Entry is one set key. It is never changed, since the pools of a fleet share those on which they agree.
type Entry struct {
	Key, Text string
}

// Values are the keys that are set, flat and sorted. Once shared, they are never changed in place.
type Values []*Entry

// Equal reports whether both have the same keys and texts.
func (v Values) Equal(other Values) bool {
	return slices.EqualFunc(v, other, func(a, b *Entry) bool { return a == b || *a == *b })
}

// NewValues sorts entries in place. Of two with one key, the first stays.
func NewValues(entries Values) Values {
	slices.SortStableFunc(entries, func(a, b *Entry) int { return strings.Compare(a.Key, b.Key) })
	return slices.CompactFunc(entries, func(a, b *Entry) bool { return a.Key == b.Key })
}

// search is spelt out because every cell, filter and sort comes here, and the generic one takes twice as long.
func (v Values) search(key string) (int, bool) {
	low, high := 0, len(v)
	for low < high {
		middle := (low + high) / 2
		if v[middle].Key < key {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low, low < len(v) && v[low].Key == key
}

// Get returns the value of a key.
func (v Values) Get(key string) Value {
	if i, found := v.search(key); found {
		return Is(v[i].Text)
	}
	return Value{}
}

// Count reads a key as a number.
func (v Values) Count(key string) Count { return ParseCount(v.Get(key).Text) }

// Is reports whether a key is set to true.
func (v Values) Is(key string) bool { return v.Get(key).Text == "true" }

// Under returns the entries whose keys start with prefix.
func (v Values) Under(prefix string) Values {
	start, _ := v.search(prefix)
	end := start
	for end < len(v) && strings.HasPrefix(v[end].Key, prefix) {
		end++
	}
	return v[start:end:end]
}

// With sets or unsets a key.
func (v Values) With(key string, value Value) Values {
	i, found := v.search(key)
	if found == value.Set && (!found || v[i].Text == value.Text) {
		return v
	}
	rest := v[i:]
	if found {
		rest = rest[1:]
	}
	if !value.Set {
		return slices.Concat(v[:i], rest)
	}
	return slices.Concat(v[:i], Values{{key, value.Text}}, rest)
}

// Put is With in place, for values that nothing else refers to yet. It spares many edits a copy each.
func (v Values) Put(key string, value Value) Values {
	i, found := v.search(key)
	switch {
	case found && value.Set:
		v[i] = &Entry{key, value.Text}
	case found:
		return slices.Delete(v, i, i+1)
	case value.Set:
		return slices.Insert(v, i, &Entry{key, value.Text})
	}
	return v
}

// Keys lists every key that is set in any of the values, in order.
func Keys(all ...Values) []string {
	var keys []string
	for _, values := range all {
		for _, entry := range values {
			keys = append(keys, entry.Key)
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// Merge adds entries for keys that are not set yet.
func (v Values) Merge(entries Values) Values {
	return append(make(Values, 0, len(v)+len(entries)), v...).Add(entries)
}

// Add is Merge in place, for values that nothing else refers to yet.
func (v Values) Add(entries Values) Values {
	for _, entry := range entries {
		if i, found := v.search(entry.Key); !found {
			v = slices.Insert(v, i, entry)
		}
	}
	return v
}
