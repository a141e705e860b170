package uitest

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"slices"
	"time"

	"pooldeck/keymap"
	"pooldeck/model"
	"pooldeck/model/activity"
	"pooldeck/model/journal"
	"pooldeck/model/plan"
	"pooldeck/model/query"
	"pooldeck/ui"
)

// Cloud stands in for all that the screens talk to. A write runs until the test ends it.
type Cloud struct {
	// Snapshots holds the fleets that the dashboard has yet to take.
	Snapshots chan *model.Fleet
	Entries   []journal.Entry
	// ReviewTime, if set, says how long each review takes.
	ReviewTime func(plan.Options) time.Duration
	// Pods, if set, are what each review finds after PodsTime. Wanted is whose pods the dashboard last asked for.
	Pods   *plan.Pods
	Wanted func(*model.Pool) bool
	// Offers come with the pods.
	Offers []plan.Offer
	// Applied gets the work of each write. Progress and Results feed the one under way.
	Applied  chan *plan.Work
	Progress chan plan.Progress
	Results  chan journal.Entry
	// Batches holds the statuses that the dashboard has yet to take, and Orders are those that it has given.
	Batches chan []journal.Status
	Orders  []journal.Order
	// Context is the one that leads to every cluster.
	Context model.KubeContext
}

// NewCloud has no fleet yet.
func NewCloud() *Cloud {
	const room = 100
	return &Cloud{
		Snapshots: make(chan *model.Fleet, 1),
		Applied:   make(chan *plan.Work, room),
		Progress:  make(chan plan.Progress),
		Results:   make(chan journal.Entry),
		Batches:   make(chan []journal.Status),
	}
}

// Options are those of a dashboard on the cloud.
func (c *Cloud) Options() ui.Options {
	catalog := query.NewCatalog([]*model.Schema{North, South})
	view, _ := catalog.View(query.ViewSpec{}) // it names nothing that could be unknown
	return ui.Options{
		Poller: c, Recoverer: c, Locks: c, Details: c, Previewer: c, Steering: c, Reviewer: c, Applier: c,
		Journal: c, Versions: c, Machines: c, Templates: c, Drafts: c, Batches: c, Contexts: c,
		Keys: keymap.Default(), Catalog: catalog, View: view, Theme: "dark", Mouse: true, Log: slog.New(slog.DiscardHandler),
	}
}

func (*Cloud) Poll(context.Context)             {}
func (*Cloud) Refresh(model.SourceID)           {}
func (*Cloud) Open(*model.Pool)                 {}
func (*Cloud) Track(model.Operation)            {}
func (*Cloud) Touch(*model.Pool)                {}
func (*Cloud) Recover(context.Context) []string { return nil }
func (*Cloud) Locked(pool *model.Pool) string   { return pool.ReadOnly }

func (c *Cloud) History() ([]journal.Entry, error) { return c.Entries, nil }

func (c *Cloud) Next(ctx context.Context) *model.Fleet {
	select {
	case fleet := <-c.Snapshots:
		return fleet
	case <-ctx.Done():
		return nil
	}
}

// Nodes takes a second, so that a test can move on meanwhile.
func (*Cloud) Nodes(_ context.Context, pool *model.Pool) ([]model.Instance, error) {
	time.Sleep(time.Second)
	return []model.Instance{
		{Name: pool.Name + "-a1", Status: "Ready", Healthy: true, Readiness: model.Ready, Address: "10.0.0.4"},
		{Name: pool.Name + "-b2", Status: "NotReady", Readiness: model.NotReady, Problem: "The kubelet stopped posting.", Address: "10.0.0.5"},
	}, nil
}

func (*Cloud) Events(context.Context, *model.Pool) ([]model.Event, error) {
	return []model.Event{{Time: time.Now().Add(-48 * time.Hour), Text: "the pool was created", FromProvider: true}}, nil
}

// Past has a rollout that failed yesterday, and the journal's entries for the pool.
func (c *Cloud) Past(_ context.Context, pool *model.Pool) (activity.Past, error) {
	failed := Operation("op-2", pool, model.Failed)
	failed.Started = time.Now().Truncate(time.Hour).Add(-5 * time.Hour)
	failed.Ended = failed.Started.Add(9 * time.Minute)
	failed.Message = "A node did not start."
	isOthers := func(entry journal.Entry) bool { return entry.Key != pool.Key }
	entries := slices.DeleteFunc(slices.Clone(c.Entries), isOthers)
	return activity.Past{Operations: []model.Operation{failed}, Entries: entries}, nil
}

func (*Cloud) Timeline(*model.Pool) model.Timeline {
	resized := model.Event{Time: time.Now().Truncate(time.Hour).Add(-time.Hour), Text: "size 3 → 6"}
	return model.Timeline{Events: []model.Event{resized}, Sizes: []int{3, 3, 4, 6}}
}

func (*Cloud) Versions(context.Context, *model.Pool) ([]string, error) {
	return []string{newVersion, oldVersion, "1.32.9"}, nil
}

// Template knows only pool.yaml.
func (*Cloud) Template(path string, schema *model.Schema) (*model.Pool, error) {
	if path != "pool.yaml" {
		return nil, errors.New("cannot read " + path + ": no such file or directory; check the path")
	}
	return Pool(schema, "", "", 3), nil
}

func (*Cloud) ReadText(path string) (string, error) {
	content, err := os.ReadFile(path)
	return string(content), err
}

// AwaitIdle waits for good.
func (*Cloud) AwaitIdle(ctx context.Context, _ *model.Pool, progress func(plan.Progress)) error {
	progress(plan.Progress{Text: "waiting for op-17: upgrade nodes, 1/4 nodes"})
	<-ctx.Done()
	return ctx.Err()
}

func (c *Cloud) Apply(ctx context.Context, consent plan.Consent, progress func(plan.Progress)) journal.Entry {
	work, err := consent.Take()
	if err != nil {
		return journal.Entry{Result: journal.Rejected, Message: err.Error()}
	}
	c.Applied <- work
	for {
		select {
		case news := <-c.Progress:
			progress(news)
		case result := <-c.Results:
			return result
		case <-ctx.Done():
			return journal.Entry{Result: journal.Accepted}
		}
	}
}
