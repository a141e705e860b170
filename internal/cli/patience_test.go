package cli_test

import (
	"context"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"pooldeck/internal/app"
	"pooldeck/internal/apply"
	"pooldeck/internal/testkit"
	"pooldeck/model"
	"pooldeck/model/journal"
	"pooldeck/model/plan"
)

// open is for what no command can do: shorten a limit, or keep a Review waiting for its consent.
func (c *cloud) open() *app.App {
	a, err := app.New(app.BuiltIn, app.Options{})
	must(c.t, err)
	c.t.Cleanup(a.Close)
	return a
}

func (c *cloud) find(a *app.App, text string) *model.Pool {
	address, _ := model.ParseAddress(text)
	pool, err := a.Inventory.Find(c.t.Context(), address)
	must(c.t, err)
	return pool
}

func (c *cloud) consentTo(a *app.App, intent plan.Intent, options plan.Options) plan.Consent {
	review, err := a.Writes.Review(c.t.Context(), intent, options)
	must(c.t, err)
	consent, err := review.ConfirmWithoutTyping()
	must(c.t, err)
	return consent
}

func (c *cloud) consentToDrain(a *app.App, pool, node string) plan.Consent {
	target := plan.NodeTarget{Pool: c.find(a, pool), Names: []string{node}}
	return c.consentTo(a, plan.NodeIntent{Kind: model.DrainKind, Targets: []plan.NodeTarget{target}}, plan.Options{})
}

func requireEnding(t *testing.T, entry journal.Entry, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if report := entry.Report()[0]; !strings.Contains(report, phrase) {
			t.Errorf("the write does not say %q: %s", phrase, report)
		}
	}
}

func TestADrainGivesUpSoonerOnABudgetThatCanNeverGiveWay(t *testing.T) {
	c := newCloud(t)
	a := c.open()
	a.Writes.StallLimit = 40 * time.Second
	consent := c.consentToDrain(a, gkeLedger, c.nodeWith(gkeLedger, "postgres"))
	start := time.Now()
	warnings := 0
	entry := a.Writes.Run(t.Context(), consent, apply.RunOptions{Progress: func(news plan.Progress) {
		if strings.Contains(news.Text, "it gives up after 4s") {
			warnings++
		}
	}})
	requireEnding(t, entry, "gave up after", "disruption budget postgres", "Left cordoned")
	equal(t, "warned before its last look", warnings > 1, true)
	equal(t, "before the full limit", time.Since(start) < a.Writes.StallLimit, true)
}

func TestADrainThatMakesNoProgressGivesUpAtTheLimitOrAtItsTimeout(t *testing.T) {
	c := newCloud(t)
	a := c.open()
	a.Writes.StallLimit = time.Second
	node := c.nodeNames(gkeStaging)[0]
	c.refuseEvictions()
	start := time.Now()
	entry := a.Writes.Run(t.Context(), c.consentToDrain(a, gkeStaging, node), apply.RunOptions{})
	requireEnding(t, entry, "gave up after", "to be let go")
	equal(t, "after the full limit", time.Since(start) > a.Writes.StallLimit, true)

	a.Writes.StallLimit = time.Millisecond
	consent := c.consentToDrain(a, gkeStaging, node)
	ctx, cancel := context.WithTimeout(t.Context(), time.Second)
	defer cancel()
	requireEnding(t, a.Writes.Run(ctx, consent, apply.RunOptions{}), "timed out while waiting")
}

// A credential can expire in a pause, and then the first read after it fails.
func TestADrainOutlastsAFailedReadAfterALongPauseButNotALostCluster(t *testing.T) {
	c := newCloud(t)
	a := c.open()
	a.Writes.Interval = 10 * time.Millisecond
	nodes := c.nodeNames(gkeStaging)
	var evictions, readsToFail atomic.Int32
	var isBlocked atomic.Bool
	c.InterceptKube(func(w http.ResponseWriter, r *http.Request) bool {
		switch {
		case r.Method == http.MethodGet && readsToFail.Load() > 0:
			readsToFail.Add(-1)
			w.WriteHeader(http.StatusUnauthorized)
		case r.Method == http.MethodPost && isBlocked.Load():
			evictions.Add(1)
			w.WriteHeader(http.StatusTooManyRequests)
		default:
			return false
		}
		return true
	})
	ended := make(chan journal.Entry)
	begin := func(node string) {
		isBlocked.Store(true)
		evictions.Store(0)
		consent := c.consentToDrain(a, gkeStaging, node)
		go func() { ended <- a.Writes.Run(t.Context(), consent, apply.RunOptions{}) }()
		testkit.Eventually(t, "an eviction is refused", func() bool { return evictions.Load() > 0 })
	}

	begin(nodes[0])
	id := c.liveBatch()
	must(t, a.Writes.Order(id, journal.Pause))
	testkit.Eventually(t, "the pause outlasts the patience with failed reads", func() bool {
		status, _ := a.Journal.Status(id)
		return status.State == journal.Paused && time.Since(status.PausedAt) > 100*a.Writes.Interval
	})
	readsToFail.Store(1)
	isBlocked.Store(false)
	must(t, a.Writes.Order(id, journal.Resume))
	requireEnding(t, <-ended, ": done")

	begin(nodes[1])
	readsToFail.Store(1 << 30)
	requireEnding(t, <-ended, "lost sight of it", "Left cordoned: "+nodes[1])
}

func TestAMigrationThatWasRunOrUndoneSinceItsReviewIsNotStarted(t *testing.T) {
	c := newCloud(t)
	a := c.open()
	intent := plan.MigrateIntent{Pool: c.find(a, gkeStaging), To: "workers"}
	noSoak := plan.Options{Soak: new(time.Duration)}
	beforeFirstRun := c.consentTo(a, intent, noSoak)
	id := c.stopInSoak("migrate", gkeStaging, "--to", "workers", "--yes")
	beforeUndo := c.consentTo(a, intent, noSoak)
	requireEnding(t, a.Writes.Run(t.Context(), beforeFirstRun, apply.RunOptions{}), "since the plan was shown")
	c.run("undo", id, "--yes").exits(0)
	requireEnding(t, a.Writes.Run(t.Context(), beforeUndo, apply.RunOptions{}), "since the plan was shown")
	equal(t, "cordoned", c.cordoned(gkeStaging), nil)
	c.nothingSent()
}
