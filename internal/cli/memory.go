package cli

import (
	"math"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

const (
	// While a fleet loads, nearly all that is allocated stays in use, so the collector would run a dozen times
	// for little. For the first moments it runs only at loadingLimit, until the heap outgrows that.
	loadingTime  = time.Second
	loadingLimit = 60 << 20
	// The default would let a large fleet take twice the memory that it needs, on bastions that have little.
	collectorPercent = 75
)

// tuneCollector leaves the operator's own settings alone.
func tuneCollector() {
	if os.Getenv("GOGC") != "" {
		return
	}
	if os.Getenv("GOMEMLIMIT") != "" {
		debug.SetGCPercent(collectorPercent)
		return
	}
	debug.SetMemoryLimit(loadingLimit)
	debug.SetGCPercent(-1)
	go func() {
		for start := time.Now(); time.Since(start) < loadingTime && liveHeap() < loadingLimit/2; {
			time.Sleep(loadingTime / 50)
		}
		debug.SetGCPercent(collectorPercent)
		debug.SetMemoryLimit(math.MaxInt64)
	}()
}

func liveHeap() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}
