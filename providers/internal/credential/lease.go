package credential

import "time"

const (
	// renewalMargin is below the five minutes that gcloud is asked to guarantee,
	// so renewing always yields a newer token.
	renewalMargin = 4 * time.Minute
	recheckEvery  = 10 * time.Second
	// recheckGrace is below the three minutes that Alibaba's library guarantees.
	recheckGrace = 2 * time.Minute
)

// Lease is a credential and how long it may be used. Its times are wall-clock
// times, since the monotonic clock stands still while a laptop sleeps.
type Lease[T any] struct {
	Value   T
	renewAt time.Time
	expiry  time.Time
}

// Until leases a value whose expiry is known. One that seems to have expired
// already is still used briefly: our clock may be wrong, and the API will judge.
func Until[T any](value T, expiry time.Time) Lease[T] {
	now := time.Now().Round(0)
	life := expiry.Sub(now)
	if life <= 0 {
		life = recheckEvery
	}
	expiry = now.Add(life)
	return Lease[T]{Value: value, renewAt: expiry.Add(-min(renewalMargin, life/2)), expiry: expiry}
}

// Recheck leases a value whose expiry is unknown and whose source is cheap to
// ask again, such as a file or a library with a cache of its own.
func Recheck[T any](value T) Lease[T] {
	now := time.Now().Round(0)
	return Lease[T]{Value: value, renewAt: now.Add(recheckEvery), expiry: now.Add(recheckGrace)}
}
