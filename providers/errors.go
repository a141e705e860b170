package providers

import (
	"errors"
	"fmt"
	"time"
)

// Kind is the sort of a failure, the same on every provider.
type Kind int

// The kinds of failure. Their order matters: from Unavailable on, a write may have taken effect.
const (
	Invalid Kind = iota + 1 // the provider refused the request
	NotFound
	Busy
	Conflict
	Throttled
	SignedOut
	Forbidden
	Disabled    // the project has not enabled the API
	Unreachable // the request never left
	Unavailable // the request may have arrived, and no usable answer came
	Timeout
	Malformed
)

// Error is a failure that is safe to show.
type Error struct {
	Kind       Kind
	Message    string
	RetryAfter time.Duration
}

func (e *Error) Error() string { return e.Message }

// Errorf makes an Error.
func Errorf(kind Kind, format string, args ...any) *Error {
	return &Error{Kind: kind, Message: fmt.Sprintf(format, args...)}
}

// KindOf is zero for an error that no provider made.
func KindOf(err error) Kind {
	if failure, ok := errors.AsType[*Error](err); ok {
		return failure.Kind
	}
	return 0
}

// RetryAfter is how long the provider asked us to stay away.
func RetryAfter(err error) time.Duration {
	if failure, ok := errors.AsType[*Error](err); ok {
		return failure.RetryAfter
	}
	return 0
}

// MayHaveApplied reports whether a write that failed with err may have taken effect all the same.
func MayHaveApplied(err error) bool {
	kind := KindOf(err)
	isUnclassified := kind == 0
	return isUnclassified || kind >= Unavailable
}
