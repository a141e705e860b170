package settings

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// UnitNodes is the unit of the settings that take +N and -N.
const UnitNodes = "nodes"

// IsRelative reports whether text moves a count of nodes rather than sets it.
func (s *Setting) IsRelative(text string) bool {
	return s.Unit == UnitNodes && (strings.HasPrefix(text, "+") || strings.HasPrefix(text, "-"))
}

// Absolute turns +N or -N into the count that it leads to.
func Absolute(present Count, text string) (string, error) {
	step, err := strconv.ParseInt(strings.Replace(text, " ", "", 1), 10, 32)
	switch {
	case err != nil:
		return "", fmt.Errorf("%q is not a change in nodes; write it like +3 or -3", text)
	case !present.Known:
		return "", errors.New("has no known value to add to or take from; give the number itself")
	case present.N+int(step) < 0:
		return "", fmt.Errorf("is %d, so %s would leave fewer than none; take at most %d", present.N, text, present.N)
	}
	return strconv.Itoa(present.N + int(step)), nil
}

// checkSign refuses "+50" for other numbers: it would set the value to 50, where 50 more may be meant.
func (s *Setting) checkSign(text string) error {
	isNumber := s.Kind == Int || s.Kind == Quantity || s.Kind == Threshold || s.Kind == Duration
	if isNumber && strings.HasPrefix(text, "+") {
		return fmt.Errorf("%q is ambiguous: only counts of nodes can be changed by an amount; "+
			"give the new value itself, without +", text)
	}
	return nil
}

// IsRelative reports whether an edit's result depends on the pool's present value, so that repeating it adds again.
func (t *Table) IsRelative(edit Edit) bool {
	row := t.Row(strings.TrimSpace(edit.Key))
	return row != nil && row.IsRelative(strings.TrimSpace(edit.Value.Text))
}
