package inventory

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"

	"pooldeck/model"
	"pooldeck/model/query"
	"pooldeck/providers"
	"pooldeck/providers/kube"
)

// rememberFailure is how long a cluster that could not be read is left alone, so that it costs its time limit once.
const rememberFailure = time.Minute

// Kubernetes says how clusters' Kubernetes APIs are reached.
type Kubernetes struct {
	// Off says why none is read, if so.
	Off      string
	Files    kube.Files
	Contexts []NamedContext
	// TemporaryCredentials lets a cloud issue one where no context matches.
	TemporaryCredentials bool
	Log                  *slog.Logger
}

// NamedContext is the kubeconfig context for the clusters that a query matches.
type NamedContext struct {
	Match   query.Query
	Context string
}

// link is what is known of the way to one cluster. Its lock is held while it connects.
type link struct {
	mu         sync.Mutex
	connection *kube.Connection
	failure    error
	failedAt   time.Time
	// canIssue is set when a temporary credential is the way in, and mayIssue once the operator has asked for one.
	canIssue, mayIssue bool
}

func (inv *Inventory) linkTo(pool *model.Pool) *link {
	inv.mu.Lock()
	defer inv.mu.Unlock()
	if inv.links == nil {
		inv.links = map[model.ClusterKey]*link{}
	}
	key := pool.ClusterKey()
	key.ID += "/" + pool.Parent.UID // a cluster made anew under its old name is another cluster
	if inv.links[key] == nil {
		inv.links[key] = &link{}
	}
	return inv.links[key]
}

// connect returns a connection to the cluster of some pools, which should be all of that cluster's.
func (inv *Inventory) connect(ctx context.Context, pools []*model.Pool) (*kube.Connection, error) {
	if inv.Kubernetes.Off != "" {
		return nil, errors.New(inv.Kubernetes.Off)
	}
	link := inv.linkTo(pools[0])
	link.mu.Lock()
	defer link.mu.Unlock()
	switch {
	case time.Since(link.failedAt) < rememberFailure:
		return nil, link.failure
	case link.connection != nil && time.Now().Before(link.connection.Expires):
		return link.connection, nil
	}
	target, err := inv.targetOf(ctx, pools)
	if err == nil {
		target.MayIssue = target.MayIssue || link.mayIssue
		link.canIssue = target.Location.IssueKubeconfig != nil && !target.MayIssue && target.Context == ""
		link.connection, err = kube.Connect(ctx, target)
	}
	link.noteFailure(ctx, err)
	return link.connection, err
}

// current is nil unless the connection is still good.
func (l *link) current() *kube.Connection {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.connection == nil || !time.Now().Before(l.connection.Expires) {
		return nil
	}
	return l.connection
}

// noteFailure does not blame the cluster for a caller who stopped waiting.
func (l *link) noteFailure(ctx context.Context, err error) {
	if err == nil || ctx.Err() != nil {
		return
	}
	l.connection = nil
	l.failure = err
	l.failedAt = time.Now()
}

func (inv *Inventory) targetOf(ctx context.Context, pools []*model.Pool) (kube.Target, error) {
	const locateLimit = 2500 * time.Millisecond
	source, err := inv.Hub.Source(ctx, pools[0].Source())
	if err != nil {
		return kube.Target{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, locateLimit)
	defer cancel()
	location, err := source.LocateKube(ctx, pools)
	if err != nil {
		return kube.Target{}, fmt.Errorf("the cloud does not say where the cluster's API is: %w", err)
	}
	settings := inv.Kubernetes
	target := kube.Target{Location: location, Files: settings.Files, MayIssue: settings.TemporaryCredentials, Log: settings.Log}
	i := slices.IndexFunc(settings.Contexts, func(named NamedContext) bool { return slices.ContainsFunc(pools, named.Match.Matches) })
	if i >= 0 {
		target.Context = settings.Contexts[i].Context
	}
	return target, nil
}

// forget drops a connection that has failed. Only a credential that has run out is worth a new one at once.
func (inv *Inventory) forget(ctx context.Context, pool *model.Pool, err error) {
	link := inv.linkTo(pool)
	link.mu.Lock()
	defer link.mu.Unlock()
	if providers.KindOf(err) == providers.SignedOut {
		link.connection = nil
		return
	}
	link.noteFailure(ctx, err)
}

// RetryKubernetes forgets every failure, because the operator may have mended its cause.
func (inv *Inventory) RetryKubernetes() {
	inv.mu.Lock()
	links := slices.Collect(maps.Values(inv.links))
	inv.mu.Unlock()
	for _, link := range links {
		// One that is connecting has no failure to forget, and the caller may be the screen.
		if link.mu.TryLock() {
			link.failedAt = time.Time{}
			link.mu.Unlock()
		}
	}
}

// AllowTemporaryCredential lets the cloud issue credentials for the pool's cluster until pooldeck ends.
func (inv *Inventory) AllowTemporaryCredential(pool *model.Pool) {
	link := inv.linkTo(pool)
	link.mu.Lock()
	defer link.mu.Unlock()
	link.mayIssue = true
	link.failedAt = time.Time{}
}

// MayIssueCredential reports whether AllowTemporaryCredential has been called for the pool's cluster.
func (inv *Inventory) MayIssueCredential(pool *model.Pool) bool {
	link := inv.linkTo(pool)
	link.mu.Lock()
	defer link.mu.Unlock()
	return link.mayIssue
}

// CanIssueCredential reports whether AllowTemporaryCredential could open a way to a cluster that has none.
func (inv *Inventory) CanIssueCredential(pool *model.Pool) bool {
	link := inv.linkTo(pool)
	link.mu.Lock()
	defer link.mu.Unlock()
	return link.connection == nil && link.canIssue
}

// KubeRoute says how the cluster of some pools is reached.
func (inv *Inventory) KubeRoute(ctx context.Context, pools []*model.Pool) (string, error) {
	connection, err := inv.connect(ctx, pools)
	if err != nil {
		return "", err
	}
	return connection.Route, nil
}
