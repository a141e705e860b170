// Package sandbox serves stateful stand-ins for the ACK, GKE, GKE on AWS and GKE on VMware APIs on
// one loopback port, and their clusters' Kubernetes APIs on another, for the demo, tests and benchmarks.
//
// It shares no types or tables with the providers, so that it cannot repeat their mistakes.
package sandbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"slices"
	"sync"
	"time"

	"pooldeck/internal/sandbox/ack"
	"pooldeck/internal/sandbox/anthos"
	"pooldeck/internal/sandbox/cloud"
	"pooldeck/internal/sandbox/fleet"
	"pooldeck/internal/sandbox/gke"
	"pooldeck/internal/sandbox/google"
	"pooldeck/internal/sandbox/kube"
	"pooldeck/internal/sandbox/rest"
)

// The credentials that every sandbox accepts.
const (
	AccessToken     = "sandbox"
	AccessKeyID     = "sandbox-key-id"
	AccessKeySecret = "sandbox-key-secret"
)

const (
	// Project holds every Google pool of the demo fleet.
	Project = fleet.Project
	// IdleProject is found by a project search, but has none of the APIs enabled.
	IdleProject = fleet.IdleProject
	// Secret is part of every password, script and key that the fleet's pools hold.
	Secret = fleet.Secret

	defaultOperationTime = 4 * time.Second
)

// UserData is the script of prod-hz/batch, in which base64 hides Secret from a search.
func UserData() string { return fleet.UserData }

// Options shape a sandbox. The zero value gives the demo.
type Options struct {
	// Pools is the exact number of pools, or 0 for the demo fleet of 50.
	Pools int
	// Latency is added to every reply.
	Latency time.Duration
	// OperationTime is the length of an ordinary operation: 4s if zero, and no time at all if negative.
	OperationTime time.Duration
	// Quiet leaves out the seeded rollouts.
	Quiet bool
	// Record keeps the request log.
	Record bool
}

// Server is a running sandbox. Its methods are safe for concurrent use.
type Server struct {
	options Options
	url     string
	routes  []rest.Route
	http    *http.Server
	stop    context.CancelFunc
	serving sync.WaitGroup

	mu        sync.Mutex
	world     *cloud.World
	tokens    map[string]bool
	secrets   map[string]string
	intercept func(method, path string)
	kubeHook  KubeHook
	kube      kube.APIs
	faults    []*Fault
	healed    chan struct{} // closed by Heal
	arrivals  int
	overtaken map[int]chan struct{} // replies held back, by arrival
	log       requestLog
}

// Start seeds a fleet and serves it on a free port of 127.0.0.1.
func Start(options Options) (*Server, error) {
	if options.Pools < 0 {
		return nil, fmt.Errorf("a sandbox cannot have %d pools", options.Pools)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("start the sandbox: %w", err)
	}
	kubeListener, kubernetes, err := listenForKubernetes()
	if err != nil {
		return nil, errors.Join(fmt.Errorf("start the sandbox: %w", err), listener.Close())
	}
	ctx, stop := context.WithCancel(context.Background())
	s := &Server{
		options: options, url: "http://" + listener.Addr().String(), stop: stop,
		routes: slices.Concat(gke.Routes(), ack.Routes(), anthos.Routes(), google.ProjectRoutes()),
		world:  cloud.NewWorld(time.Now(), cmp.Or(options.OperationTime, defaultOperationTime)),
		tokens: map[string]bool{AccessToken: true}, secrets: map[string]string{AccessKeyID: AccessKeySecret},
		healed: make(chan struct{}), overtaken: map[int]chan struct{}{},
	}
	s.world.Kubernetes = kubernetes
	fleet.Seed(s.world, options.Pools, options.Quiet)
	s.http = &http.Server{
		Handler: http.HandlerFunc(s.serve), BaseContext: func(net.Listener) context.Context { return ctx },
		ErrorLog: log.New(io.Discard, "", 0), // in the demo, standard error is the dashboard's screen
	}
	for _, each := range []net.Listener{listener, kubeListener} {
		s.serving.Go(func() { _ = s.http.Serve(each) }) // returns once closed
	}
	return s, nil
}

// URL is http://127.0.0.1:PORT, without a final slash.
func (s *Server) URL() string { return s.url }

// Close stops the server and drops its connections.
func (s *Server) Close() {
	s.stop()
	_ = s.http.Close() // nothing can be done about a listener that fails to close
	s.serving.Wait()
}

// Env returns KEY=value pairs that point pooldeck and gcloud at the sandbox, with fake credentials.
func (s *Server) Env() []string {
	const override = "CLOUDSDK_API_ENDPOINT_OVERRIDES_"
	return []string{
		"ALIBABA_CLOUD_ACCESS_KEY_ID=" + AccessKeyID,
		"ALIBABA_CLOUD_ACCESS_KEY_SECRET=" + AccessKeySecret,
		"POOLDECK_ACK_ENDPOINT=" + s.url,
		"CLOUDSDK_CORE_PROJECT=" + Project,
		"CLOUDSDK_AUTH_ACCESS_TOKEN=" + AccessToken,
		override + "CONTAINER=" + s.url + "/",
		override + "COMPUTE=" + s.url + "/compute/v1/",
		override + "GKEMULTICLOUD=" + s.url + "/",
		override + "GKEONPREM=" + s.url + "/",
		override + "CLOUDRESOURCEMANAGER=" + s.url + "/",
		override + "CONNECTGATEWAY=" + s.url + "/",
	}
}

// Projects returns the Google projects that have pools.
func (s *Server) Projects() []string {
	defer s.lock()()
	var ids []string
	for _, project := range s.world.Projects {
		if len(project.Uses) > 0 {
			ids = append(ids, project.ID)
		}
	}
	return ids
}

// Allow makes another Google access token valid.
func (s *Server) Allow(token string) {
	defer s.lock()()
	s.tokens[token] = true
}

// AllowKey makes another Alibaba Cloud access key valid.
func (s *Server) AllowKey(id, secret string) {
	defer s.lock()()
	s.secrets[id] = secret
}

// Intercept has hook called before each request is handled; nil clears it. The hook may use the server.
func (s *Server) Intercept(hook func(method, path string)) {
	defer s.lock()()
	s.intercept = hook
}

// lock takes the state and brings it up to the present. Time passes in no other way.
func (s *Server) lock() (unlock func()) {
	s.mu.Lock()
	s.world.Advance(time.Now())
	s.kube.ForgetRemovedNodes()
	return s.mu.Unlock
}
