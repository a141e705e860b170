package settings

import (
	"encoding/json"
	"strconv"
)

// Count is a number of nodes that may be unknown.
type Count struct {
	N     int
	Known bool
}

// Counted is a known count.
func Counted(n int) Count { return Count{n, true} }

// ParseCount reads a count; anything but a whole number of zero or more is unknown.
func ParseCount(text string) Count {
	if text == "" {
		return Count{}
	}
	n, err := strconv.Atoi(text)
	if err != nil || n < 0 {
		return Count{}
	}
	return Counted(n)
}

func (c Count) String() string {
	if !c.Known {
		return "?"
	}
	return strconv.Itoa(c.N)
}

// MarshalJSON writes null for an unknown count.
func (c Count) MarshalJSON() ([]byte, error) {
	if !c.Known {
		return []byte("null"), nil
	}
	return json.Marshal(c.N)
}

// UnmarshalJSON reads null as unknown.
func (c *Count) UnmarshalJSON(data []byte) error {
	c.Known = string(data) != "null"
	return json.Unmarshal(data, &c.N)
}

// Number is a whole number as a value.
func Number(n int) Value { return Is(strconv.Itoa(n)) }
