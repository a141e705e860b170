// Package credentialtest gives sign-in tests an operator's machine of their own:
// an empty home, an empty PATH and a network that ends on loopback.
package credentialtest

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
)

// Secret is part of every secret that a test plants, so that one search finds any leak.
const Secret = "hunter2"

// Machine is the surroundings of one test. Any request that the test has not
// provided for fails it.
type Machine struct {
	Home     string
	t        *testing.T
	routes   *http.ServeMux
	requests atomic.Int64
}

// NewMachine replaces the environment until the test ends. It needs Main.
func NewMachine(t *testing.T) *Machine {
	t.Helper()
	if proxyAddress == "" {
		t.Fatal("TestMain must call credentialtest.Main")
	}
	for _, entry := range os.Environ() {
		name, _, _ := strings.Cut(entry, "=")
		if strings.HasPrefix(name, "CLOUDSDK_") || strings.HasPrefix(name, "GOOGLE_") || strings.HasPrefix(name, "ALIBABA") ||
			strings.HasPrefix(name, "ALICLOUD_") {
			t.Setenv(name, "") // arranges for it to be restored
			_ = os.Unsetenv(name)
		}
	}
	m := &Machine{Home: t.TempDir(), t: t, routes: http.NewServeMux()}
	t.Setenv("HOME", m.Home)
	t.Setenv("PATH", filepath.Join(m.Home, "bin"))
	// Google's metadata client bypasses proxies.
	t.Setenv("GCE_METADATA_HOST", proxyAddress)
	active.Store(m)
	return m
}

// Serve answers the requests that match an http.ServeMux pattern with JSON.
func (m *Machine) Serve(pattern string, reply func(*http.Request) (status int, body string)) {
	m.routes.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		status, body := reply(r)
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		_, _ = w.Write([]byte(body))
	})
}

// Requests counts the requests so far.
func (m *Machine) Requests() int { return int(m.requests.Load()) }

func (m *Machine) answer(w http.ResponseWriter, r *http.Request) {
	m.requests.Add(1)
	if _, pattern := m.routes.Handler(r); pattern == "" {
		m.t.Errorf("unexpected request: %s %s%s", r.Method, r.Host, r.URL.Path)
	}
	m.routes.ServeHTTP(w, r)
}

// Write puts a file in the home directory and returns its path.
func (m *Machine) Write(name, content string) string {
	m.t.Helper()
	path := filepath.Join(m.Home, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		m.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		m.t.Fatal(err)
	}
	return path
}

// Read returns a file in the home directory, or "" if it is not there.
func (m *Machine) Read(name string) string {
	content, _ := os.ReadFile(filepath.Join(m.Home, name))
	return string(content)
}

// Install puts a shell script on the PATH, where it is the only kind of program.
func (m *Machine) Install(name, script string) {
	m.t.Helper()
	if err := os.Chmod(m.Write(filepath.Join("bin", name), "#!/bin/sh\n"+script+"\n"), 0o700); err != nil {
		m.t.Fatal(err)
	}
}

// WantFailure checks that err is one line with all the phrases and no planted secret.
func WantFailure(t *testing.T, err error, phrases ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error; want one with %q", phrases)
	}
	if strings.Contains(err.Error(), Secret) || strings.Contains(err.Error(), "\n") {
		t.Errorf("error is not fit to print: %q", err)
	}
	for _, phrase := range phrases {
		if !strings.Contains(err.Error(), phrase) {
			t.Errorf("error %q lacks %q", err, phrase)
		}
	}
}
