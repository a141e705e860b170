// Package kube finds a cluster's Kubernetes API, makes sure that it is the right one, and reads it.
// Its only writes are cordons and evictions.
package kube

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"time"

	"pooldeck/model"
	"pooldeck/model/safetext"
	"pooldeck/model/workload"
	"pooldeck/providers"
)

// longestUse is how long a connection is good for. It is less than the life of a temporary credential.
const longestUse = 14 * time.Minute

var errWrongCluster = errors.New("nothing shows that it leads to this cluster")

// Target is a cluster to connect to.
type Target struct {
	Location providers.KubeLocation
	Files    Files
	// Context is the one that the configuration names for the cluster, if any.
	Context string
	// MayIssue allows the cloud to issue a temporary credential.
	MayIssue bool
	Log      *slog.Logger
}

// Connection is a way to one cluster. It is safe for concurrent use.
type Connection struct {
	// Route says which way, as in "context prod".
	Route string
	// Expires is when to connect again.
	Expires time.Time

	client   *client
	route    route
	location providers.KubeLocation
}

// Connect tries each route until one leads to the cluster. If none does, the error is the first one's.
// All routes together get one time limit, besides the time that a credential takes.
func Connect(ctx context.Context, target Target) (*Connection, error) {
	routes, err := target.routes()
	if err != nil {
		return nil, err
	}
	var firstErr error
	timeLeft := silenceLimit
	for _, route := range routes {
		connection := &Connection{Route: safetext.Clean(route.name), route: route, location: target.Location}
		err := connection.open(ctx, target.Log)
		if err == nil {
			start := time.Now()
			err = connection.probe(ctx, timeLeft)
			timeLeft -= time.Since(start)
		}
		if err == nil {
			return connection, nil
		}
		firstErr = cmp.Or(firstErr, connection.explain(err))
		if timeLeft <= 0 || !isWorthAnotherRoute(err) {
			break
		}
	}
	return nil, firstErr
}

// isWorthAnotherRoute is false for a refusal, which another identity should not get round, and for a plugin that failed.
func isWorthAnotherRoute(err error) bool {
	kind := providers.KindOf(err)
	return errors.Is(err, errWrongCluster) || errors.Is(err, errPluginMissing) || kind == providers.Unreachable || kind == providers.SignedOut
}

// open gets the credential and makes the client.
func (c *Connection) open(ctx context.Context, log *slog.Logger) error {
	c.Expires = time.Now().Add(longestUse)
	config, err := c.route.config(ctx)
	if err != nil {
		return err
	}
	if config.ExecProvider != nil {
		expires, err := runPlugin(ctx, config)
		if err != nil {
			return err
		}
		if !expires.IsZero() && expires.Before(c.Expires) {
			c.Expires = expires
		}
	}
	c.client, err = newClient(config, log)
	if err != nil {
		return err
	}
	c.client.token = c.route.token
	return nil
}

// probe lists a few nodes, to learn whether the route works and where it leads.
func (c *Connection) probe(ctx context.Context, limit time.Duration) error {
	listing, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	sample := workload.NewCluster()
	first, err := c.client.getPage(listing, nodesPath, url.Values{"limit": {"50"}})
	if err == nil {
		err = decodeItems(first, sample.AddNode)
	}
	if err != nil {
		return listFailure("nodes", err)
	}
	if !c.isRightCluster(ctx, sample.Nodes) {
		return errWrongCluster
	}
	return nil
}

func (c *Connection) isRightCluster(ctx context.Context, nodes []*workload.Node) bool {
	return c.route.isProven || c.location.Recognises != nil && c.location.Recognises(ctx, nodes)
}

// Context is how another program reaches the same cluster. Only a route through a kubeconfig has one.
func (c *Connection) Context() (model.KubeContext, error) {
	if c.route.context == "" {
		return model.KubeContext{}, fmt.Errorf("pooldeck reaches it by %s, and no kubeconfig context; %s", c.Route, c.location.Advice)
	}
	return model.KubeContext{Name: c.route.context, File: c.route.file}, nil
}

// explain names the route that failed, and the next step.
func (c *Connection) explain(err error) error {
	if err == nil {
		return nil
	}
	kind := providers.KindOf(err)
	nextStep := c.location.Advice
	switch {
	case kind == providers.Forbidden:
		nextStep = "docs/pods.md has the RBAC to grant"
	case kind == providers.Unreachable || kind == providers.Timeout:
		nextStep = "if the cluster is private, reach it by a VPN or a tunnel and name that context under kubernetes.contexts"
	case c.route.context != "" && !errors.Is(err, errWrongCluster):
		nextStep = fmt.Sprintf("see whether `%s` works", safetext.ShellCommand("kubectl", "--context", c.route.context, "get", "nodes"))
	}
	return providers.Errorf(kind, "%s", safetext.Clean(fmt.Sprintf("%s: %v; %s", c.Route, err, nextStep)))
}
