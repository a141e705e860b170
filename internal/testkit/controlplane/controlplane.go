// Package controlplane runs a real etcd, kube-apiserver, kube-scheduler and kube-controller-manager on loopback, for tests.
// There is no kubelet: a test makes the Nodes, and RunKubelet stands in for the rest.
package controlplane

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

// BinVariable names the directory that holds the four programs. Without it they are looked for on PATH.
const BinVariable = "POOLDECK_KUBE_BIN"

// The bearer tokens. Each is also its user's name. The reader has no rights until a test binds some.
const (
	AdminToken  = "admin"
	ReaderToken = "reader"
)

// ControlPlane is a running cluster with no nodes.
type ControlPlane struct {
	URL string
	// CA is in PEM, and CAFile holds it.
	CA     []byte
	CAFile string

	tb       testing.TB
	dir      string
	programs map[string]string
	client   *http.Client
	// exited gets the name of each program that ends.
	exited      chan string
	brokenNodes atomic.Pointer[string]
}

var programs = []string{"etcd", "kube-apiserver", "kube-scheduler", "kube-controller-manager"}

// Without the node lifecycle controller, nodes keep the status that they are given.
var controllers = []string{
	"deployment-controller", "replicaset-controller", "daemonset-controller", "statefulset-controller", "disruption-controller",
	"taint-eviction-controller", "garbage-collector-controller",
}

// Start runs a control plane until the test ends, with any further controllers, such as "job-controller".
// It skips the test when the programs are not installed.
func Start(tb testing.TB, moreControllers ...string) *ControlPlane {
	tb.Helper()
	c := &ControlPlane{tb: tb, programs: findPrograms(tb), dir: tb.TempDir(), exited: make(chan string, len(programs))}
	ports := freePorts(tb, 3)
	etcd, peer := "http://127.0.0.1:"+ports[0], "http://127.0.0.1:"+ports[1]
	c.URL = "https://127.0.0.1:" + ports[2]
	key := c.writeCertificate()
	c.run("etcd", "--data-dir", filepath.Join(c.dir, "etcd"), "--unsafe-no-fsync", "--initial-cluster", "default="+peer,
		"--listen-peer-urls", peer, "--initial-advertise-peer-urls", peer,
		"--listen-client-urls", etcd, "--advertise-client-urls", etcd)
	tokens := c.write("tokens.csv", AdminToken+",admin,1,system:masters\n"+ReaderToken+",reader,2\n")
	c.run("kube-apiserver", "--etcd-servers", etcd, "--bind-address", "127.0.0.1", "--advertise-address", "127.0.0.1",
		"--secure-port", ports[2], "--endpoint-reconciler-type", "none", "--tls-cert-file", c.CAFile, "--tls-private-key-file", key,
		"--token-auth-file", tokens, "--authorization-mode", "RBAC", "--enable-priority-and-fairness=false",
		"--service-account-key-file", key, "--service-account-signing-key-file", key, "--service-account-issuer", "test",
		"--service-cluster-ip-range", "10.0.0.0/24", "--allow-privileged", "--kubelet-preferred-address-types", "InternalIP",
		// These add a taint, finalizers and a need for accounts, which only absent controllers would see to.
		"--disable-admission-plugins", "TaintNodesByCondition,StorageObjectInUseProtection,ServiceAccount")

	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(c.CA)
	c.client = &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}, ForceAttemptHTTP2: true}}
	tb.Cleanup(c.client.CloseIdleConnections)
	c.Await("the API server", func() bool { return c.Do(http.MethodGet, "/readyz", nil, nil) == nil })

	kubeconfig := c.Kubeconfig(AdminToken)
	c.run("kube-scheduler", "--secure-port", "0", "--config", c.write("scheduler.yaml", fmt.Sprintf(schedulerConfig, kubeconfig)))
	c.run("kube-controller-manager", "--kubeconfig", kubeconfig, "--secure-port", "0", "--leader-elect=false",
		"--kube-api-qps", "2000", "--kube-api-burst", "4000",
		"--controllers", strings.Join(slices.Concat(controllers, moreControllers), ","))
	return c
}

const schedulerConfig = `apiVersion: kubescheduler.config.k8s.io/v1
kind: KubeSchedulerConfiguration
leaderElection: {leaderElect: false}
podInitialBackoffSeconds: 1
podMaxBackoffSeconds: 1
parallelism: 2
clientConnection: {kubeconfig: %q, qps: 2000, burst: 4000}`

// Kubeconfig writes a file whose one context uses a token, and returns its path.
func (c *ControlPlane) Kubeconfig(token string) string {
	const text = `apiVersion: v1
kind: Config
current-context: test
clusters: [{name: test, cluster: {server: %q, certificate-authority: %q}}]
users: [{name: test, user: {token: %q}}]
contexts: [{name: test, context: {cluster: test, user: test}}]`
	return c.write("kubeconfig-"+token, fmt.Sprintf(text, c.URL, c.CAFile, token))
}

func findPrograms(tb testing.TB) map[string]string {
	tb.Helper()
	dir, found := os.Getenv(BinVariable), map[string]string{}
	for _, name := range programs {
		path, err := exec.LookPath(filepath.Join(dir, name))
		switch {
		case err != nil && dir != "":
			tb.Fatalf("%s is set, but: %v", BinVariable, err)
		case err != nil:
			tb.Skipf("needs a real control plane: %s is not on PATH, and %s is not set", name, BinVariable)
		}
		found[name] = path
	}
	return found
}

// Await waits for a condition. It fails the test if that takes minutes, or if a program ends.
func (c *ControlPlane) Await(what string, holds func() bool) {
	c.tb.Helper()
	const limit, interval = 4 * time.Minute, 100 * time.Millisecond
	deadline := time.After(limit)
	for !holds() {
		select {
		case name := <-c.exited:
			c.tb.Fatalf("%s ended while waiting for %s:\n%s", name, what, c.logTail(name))
		case <-deadline:
			c.tb.Fatalf("gave up waiting for %s", what)
		case <-time.After(interval):
		}
	}
}
