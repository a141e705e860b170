// Package rest joins HTTP requests to the handlers of the sandbox's APIs.
package rest

import (
	"errors"
	"net/http"
	"net/url"
	"strings"

	"pooldeck/internal/sandbox/cloud"
)

// Handler answers a call with JSON, or with a *Refusal. It has the world to itself while it runs.
type Handler func(*Call) (string, error)

// Route is one method of an API.
type Route struct {
	// API is a provider's name, "compute" or "projects".
	API string
	// Pattern is a method and a path in which each * stands for a name: "POST /v1/pools/*:setSize".
	Pattern string
	Handle  Handler
	// When narrows a pattern that several APIs share.
	When func(*Call) bool
	// Params are the query parameters that a Google method takes besides the standard ones.
	Params []string
	// Read marks a POST that changes nothing.
	Read bool
	// Paged and Partial tell which faults the handler can act out.
	Paged, Partial bool
	// Selects marks a handler that honours the fields parameter by itself.
	Selects bool
}

// Call is one request, and what it turned out to touch.
type Call struct {
	World              *cloud.World
	Method, Path, Body string
	Query              url.Values
	Header             http.Header
	// Args are the names that stood for the pattern's stars.
	Args []string
	// Endless asks for a next page after every page; Partial for a listing with a location missing.
	Endless, Partial bool

	Pool   *cloud.Pool
	Effect Effect
}

// Effect is what an accepted write does to its pool.
type Effect struct {
	Before, After           string
	NodesBefore, NodesAfter int
}

// Flag reads a boolean query parameter in any letter case: gcloud writes True.
func (c *Call) Flag(name string) bool { return strings.EqualFold(c.Query.Get(name), "true") }

// ValidateOnly reports whether the caller only wants a verdict.
func (c *Call) ValidateOnly() bool { return c.Flag("validateOnly") }

// Begin accepts a write to the pool.
func (c *Call) Begin(pool *cloud.Pool, work cloud.Work) *cloud.Operation {
	expected := work
	if pool.Next != nil && pool.Next.IgnoreWrite {
		expected = cloud.Work{}
	}
	c.Pool = pool
	c.Effect = Effect{pool.JSON, cloud.Outlook(pool, expected), pool.Nodes, pool.Nodes + expected.Grow}
	return c.World.Begin(pool, work)
}

// Create accepts a new pool that is to have so many nodes.
func (c *Call) Create(cluster *cloud.Cluster, name, settings string, nodes int) *cloud.Operation {
	pool := &cloud.Pool{Cluster: cluster, Name: name, JSON: settings}
	c.World.AddPool(pool)
	op := c.Begin(pool, cloud.Work{Kind: cloud.Create, Grow: nodes})
	c.Effect.Before = ""
	return op
}

// Steer accepts a write that acts on an operation and leaves the pool's settings alone.
func (c *Call) Steer(op *cloud.Operation) {
	if c.Pool = op.Pool; c.Pool != nil {
		c.Effect = Effect{c.Pool.JSON, c.Pool.JSON, c.Pool.Nodes, c.Pool.Nodes}
	}
}

// Refusal is an error reply.
type Refusal struct {
	Status int
	Body   string
}

func (r *Refusal) Error() string { return r.Body }

// Reply turns a handler's result into a status and a body.
func Reply(body string, err error) (int, string) {
	if refusal, ok := errors.AsType[*Refusal](err); ok {
		return refusal.Status, refusal.Body
	}
	if err != nil {
		return http.StatusInternalServerError, err.Error()
	}
	return http.StatusOK, body
}

// Match returns the first route that serves the call, and fills in the call's Args. It returns nil if none does.
func Match(routes []Route, call *Call) *Route {
	line := call.Method + " " + call.Path
	for i := range routes {
		route := &routes[i]
		if args, ok := capture(route.Pattern, line); ok {
			if call.Args = args; route.When == nil || route.When(call) {
				return route
			}
		}
	}
	return nil
}

func capture(pattern, line string) ([]string, bool) {
	var args []string
	for {
		literal, after, starred := strings.Cut(pattern, "*")
		if !starred {
			return args, line == literal
		}
		remainder, ok := strings.CutPrefix(line, literal)
		end := strings.IndexAny(remainder, "/:")
		if end < 0 {
			end = len(remainder)
		}
		if !ok || end == 0 {
			return nil, false
		}
		args, pattern, line = append(args, remainder[:end]), after, remainder[end:]
	}
}
