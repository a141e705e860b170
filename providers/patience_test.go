package providers_test

import (
	"testing"
	"testing/synctest"
	"time"

	"pooldeck/providers"
)

func TestPatienceLastsWhileRepliesComeAndEndsAfterSilence(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := providers.WithPatience(t.Context(), 15*time.Second)
		defer cancel()
		request, cancelRequest := providers.WithPatience(ctx, 20*time.Second)
		defer cancelRequest()
		for range 100 {
			time.Sleep(14 * time.Second)
			providers.Heard(request, 10)
		}
		mayQueue := providers.MayQueue(ctx, time.Minute)
		if bytes, isQueued := providers.Progress(ctx); bytes != 1000 || !isQueued || !mayQueue {
			t.Errorf("got %d bytes, queued %v, may queue %v", bytes, isQueued, mayQueue)
		}
		start := time.Now()
		<-ctx.Done()
		if got := time.Since(start); got != time.Minute+15*time.Second {
			t.Errorf("it ended %v after a wait of a minute began", got)
		}
	})
}

func TestAGlanceEndsFirstAndDoesNotQueueForLong(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := providers.WithPatience(t.Context(), 15*time.Second)
		defer cancel()
		glance, cancelGlance := providers.WithGlance(ctx, 15*time.Second)
		defer cancelGlance()
		if providers.MayQueue(glance, time.Minute) {
			t.Error("a glance would wait for a minute")
		}
		<-glance.Done()
		if ctx.Err() != nil {
			t.Error("a silent detail ended the whole reading")
		}
	})
}
