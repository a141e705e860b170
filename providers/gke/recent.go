package gke

import (
	"context"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"

	"pooldeck/providers/internal/wire"
)

const (
	answerLife = 10 * time.Minute
	// failureLife is long enough for one plan, which asks several times.
	failureLife = 10 * time.Second
	lookupTime  = 10 * time.Second
)

// recent remembers Compute's answers for a while. Callers that ask at the same time share one call.
type recent[T any] struct {
	calls   singleflight.Group
	answers sync.Map // of answer[T]
}

type answer[T any] struct {
	value   T
	err     error
	expires time.Time
}

func (r *recent[T]) get(ctx context.Context, key string, fetch func(context.Context) (T, error)) (T, error) {
	outcome, _, _ := r.calls.Do(key, func() (any, error) {
		kept, found := r.answers.Load(key)
		if found && time.Now().Before(kept.(answer[T]).expires) {
			return kept, nil
		}
		limited, cancel := wire.Optional(ctx, lookupTime)
		defer cancel()
		value, err := fetch(limited)
		fresh := answer[T]{value, err, time.Now().Add(answerLife)}
		if err != nil {
			fresh.expires = time.Now().Add(failureLife)
		}
		if ctx.Err() == nil {
			r.answers.Store(key, fresh)
		}
		return fresh, nil
	})
	result := outcome.(answer[T])
	return result.value, result.err
}
