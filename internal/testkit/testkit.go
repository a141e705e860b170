// Package testkit wires the real providers to a sandbox for tests, without touching the environment.
package testkit

import (
	"log/slog"
	"testing"
	"time"

	"pooldeck/internal/app"
	"pooldeck/internal/apply"
	"pooldeck/internal/inventory"
	"pooldeck/internal/sandbox"
	"pooldeck/internal/store"
	"pooldeck/model"
	"pooldeck/providers"
	"pooldeck/providers/poll"
)

// Rig is a sandbox and a connection to it.
type Rig struct {
	*sandbox.Server
	tb testing.TB
}

// New starts a sandbox that ends with the test.
func New(tb testing.TB, options sandbox.Options) *Rig {
	tb.Helper()
	server, err := sandbox.Start(options)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(server.Close)
	return &Rig{server, tb}
}

// Hub is the named providers, or all, as a new process would have them.
func (r *Rig) Hub(names ...string) *providers.Hub {
	r.tb.Helper()
	var all []providers.Provider
	for _, cloud := range app.BuiltIn {
		account, err := cloud.Vendor.SignInToSandbox(providers.Access{Log: slog.New(slog.DiscardHandler)}, app.SandboxAccess(r.Server))
		if err != nil {
			r.tb.Fatal(err)
		}
		r.tb.Cleanup(account.Close)
		all = append(all, cloud.Provider(account))
	}
	return providers.NewHub(all, names)
}

// noKubernetes keeps tests that are about the clouds from reading clusters too.
var noKubernetes = inventory.Kubernetes{Off: "this test reads no cluster"}

// Poller polls a hub, hiding nothing.
func Poller(hub *providers.Hub, intervals poll.Intervals) *poll.Poller {
	reader := &inventory.Inventory{Hub: hub, Kubernetes: noKubernetes}
	return poll.New(hub, intervals, func() map[model.Key]bool { return nil }, reader.Usage)
}

// Fleet reads everything once.
func (r *Rig) Fleet() *model.Fleet {
	r.tb.Helper()
	fleet := Poller(r.Hub(), poll.DefaultIntervals).Load(r.tb.Context())
	if !fleet.Complete() {
		r.tb.Fatalf("the sandbox cannot be read: %+v", fleet.Unread())
	}
	return fleet
}

// Service is a quick write path with a journal of its own.
func (r *Rig) Service() *apply.Service {
	reader := &inventory.Inventory{Hub: r.Hub(), Journal: store.At(r.tb.TempDir()), Kubernetes: noKubernetes}
	return &apply.Service{Hub: reader.Hub, Inventory: reader, Journal: reader.Journal, User: "test", Interval: 8 * time.Millisecond}
}

// Eventually waits for a condition.
func Eventually(tb testing.TB, what string, holds func() bool) {
	tb.Helper()
	ticker := time.NewTicker(5 * time.Millisecond)
	defer ticker.Stop()
	for deadline := time.Now().Add(30 * time.Second); !holds(); <-ticker.C {
		if time.Now().After(deadline) {
			tb.Fatalf("timed out waiting until %s", what)
		}
	}
}
