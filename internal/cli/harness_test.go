package cli_test

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"

	"pooldeck/internal/app"
	"pooldeck/internal/cli"
	"pooldeck/internal/sandbox"
	"pooldeck/internal/testkit"
	"pooldeck/internal/testkit/apischema"
)

// Full addresses of the demo fleet's fixtures.
const (
	ackBatch   = "ack/default/cn-hangzhou/prod-hz/batch"
	ackWeb     = "ack/default/cn-hangzhou/prod-hz/web"
	ackPlain   = "ack/default/cn-hangzhou/prod-hz/default-nodepool"
	gkeWeb     = "gke/acme-platform/europe-west4/prod-eu/web"
	gkePerZone = "gke/acme-platform/europe-west4/prod-eu/default-pool"
	gkeTotal   = "gke/acme-platform/europe-west4/prod-eu/workers"
	gkeGPU     = "gke/acme-platform/europe-west4/prod-eu/gpu"
	gkeStaging = "gke/acme-platform/europe-west4/staging-eu/web"
	gkeSpot    = "gke/acme-platform/us-central1-a/ml-us/spot"
	awsFixed   = "gke-aws/acme-platform/us-west1/aws-west/fixed"
	awsLegacy  = "gke-aws/acme-platform/us-west1/aws-west/legacy"
	vmwareLine = "gke-vmware/acme-platform/us-east1/plant-02/line"
	vmwareAuto = "gke-vmware/acme-platform/us-east1/plant-02/burst"
)

var onePerProvider = []string{ackBatch, gkeWeb, awsFixed, vmwareLine}

// cloud is a sandbox and an environment that leads nowhere else.
type cloud struct {
	*sandbox.Server
	t      *testing.T
	folder string
	// base is the configuration that every test has; configure adds to it.
	base string
	// unjudged skips holding the exchanges to the vendors' schemas, for a test that plants odd JSON.
	unjudged bool
}

// isolate leaves the process no credentials, no home and no programs.
func isolate(t *testing.T) string {
	t.Helper()
	folder := t.TempDir()
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		if slices.ContainsFunc([]string{"ALIBABA", "ALICLOUD_", "CLOUDSDK_", "GOOGLE_", "POOLDECK_", "XDG_", "KUBECONFIG"}, func(prefix string) bool { return strings.HasPrefix(name, prefix) }) {
			t.Setenv(name, "")
			_ = os.Unsetenv(name)
		}
	}
	t.Setenv("HOME", folder)
	t.Setenv("PATH", filepath.Join(folder, "bin"))
	return folder
}

// outerEnvironment is the test run's own, for the programs that judge ours.
var outerEnvironment = os.Environ()

// The schemas are found through the go command, so they are loaded while it is still on the PATH.
func TestMain(m *testing.M) {
	for _, path := range []string{"/v1/projects/p/locations/-/clusters", "/compute/v1/projects/p/zones/z/machineTypes/t", "/v1/projects/p/locations/-/vmwareClusters"} {
		if err := apischema.Check(http.MethodGet, path, "", "", http.StatusOK, "{}"); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

// skipIfShort keeps a long table out of the race detector's run, where it would take minutes.
func skipIfShort(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("a long table; run without -short")
	}
}

func newCloud(t *testing.T) *cloud { return newCloudWith(t, sandbox.Options{OperationTime: -1}) }

func newCloudWith(t *testing.T, options sandbox.Options) *cloud {
	t.Helper()
	options.Record, options.Quiet = true, true
	server, err := sandbox.Start(options)
	must(t, err)
	c := &cloud{Server: server, t: t, folder: isolate(t)}
	t.Cleanup(func() {
		defer server.Close()
		for _, request := range server.Requests() {
			if c.unjudged || request.Fault != "" || request.Status == 0 {
				continue
			}
			if err := apischema.Check(request.Method, request.Path, request.Query, request.Body, request.Status, request.Reply); err != nil {
				t.Errorf("%s %s is not what Google's schema describes: %v\n%s", request.Method, request.Path, err, request.Body)
				return
			}
		}
	})
	variables, err := server.Confine(c.folder)
	must(t, err)
	for _, variable := range variables {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
	c.base = readFile(t, os.Getenv("POOLDECK_CONFIG")) + "poll: {changing: 100ms, operations: 200ms, fleet: 300ms}\n"
	c.configure("")
	return c
}

func (c *cloud) configure(text string) {
	must(c.t, os.WriteFile(os.Getenv("POOLDECK_CONFIG"), []byte(c.base+text), 0o600))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return string(data)
}

func writeFile(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "input")
	must(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

// result is how a command ended.
type result struct {
	t        *testing.T
	args     []string
	status   int
	out, err string
}

// transcript can be read while a command still writes to it.
type transcript struct {
	mu     sync.Mutex
	buffer bytes.Buffer
}

func (w *transcript) Write(p []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.buffer.Write(p)
}

func (w *transcript) String() string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.buffer.String()
}

// running is a command in the background.
type running struct {
	out       *transcript
	interrupt context.CancelFunc
	wait      func() result
}

func start(t *testing.T, stdin string, args ...string) running {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	out, errOut, done := &transcript{}, &transcript{}, make(chan int, 1)
	go func() {
		done <- cli.Run(ctx, app.BuiltIn, args, cli.Streams{In: strings.NewReader(stdin), Out: out, Err: errOut})
	}()
	return running{out, cancel, func() result {
		defer cancel()
		status := <-done
		return result{t, args, status, out.String(), errOut.String()}
	}}
}

func run(t *testing.T, args ...string) result { return start(t, "", args...).wait() }

// exits requires a status, and that the output holds each phrase.
func (r result) exits(status int, phrases ...string) result {
	r.t.Helper()
	if r.status != status {
		r.t.Fatalf("pooldeck %q: status %d, want %d\n%.1200s\n%s", r.args, r.status, status, r.out, r.err)
	}
	for _, phrase := range phrases {
		if !strings.Contains(r.out+r.err, phrase) {
			r.t.Errorf("pooldeck %q does not say %q:\n%.1200s\n%s", r.args, phrase, r.out, r.err)
		}
	}
	return r
}

func (r result) omits(phrases ...string) result {
	r.t.Helper()
	for _, phrase := range phrases {
		if strings.Contains(r.out+r.err, phrase) {
			r.t.Errorf("pooldeck %q says %q:\n%.1200s\n%s", r.args, phrase, r.out, r.err)
		}
	}
	return r
}

func (r result) json() gjson.Result {
	r.t.Helper()
	if !json.Valid([]byte(r.out)) {
		r.t.Fatalf("pooldeck %q did not print JSON:\n%.1200s\n%s", r.args, r.out, r.err)
	}
	return gjson.Parse(r.out)
}

func (c *cloud) run(args ...string) result { return run(c.t, args...) }

// set confirms an edit and waits for it. Edits are separated by spaces.
func (c *cloud) set(pool, edits string) result {
	return c.run(append([]string{"set", pool, "--yes", "--wait"}, strings.Fields(edits)...)...)
}

func (c *cloud) settings(pool string) map[string]string {
	c.t.Helper()
	settings := map[string]string{}
	for key, value := range c.run("get", pool, "-o", "json").exits(0).json().Get("settings|@ugly").ForEach {
		settings[key.Str] = value.String()
	}
	return settings
}

func (c *cloud) ids(args ...string) []string {
	c.t.Helper()
	return shortIDs(c.run(append([]string{"list", "-o", "json"}, args...)...).exits(0).json())
}

func shortIDs(records gjson.Result) []string {
	var ids []string
	for _, record := range records.Array() {
		ids = append(ids, record.Get("cluster").Str+"/"+record.Get("name").Str)
	}
	return ids
}

func (c *cloud) lastEntry() gjson.Result {
	c.t.Helper()
	return c.run("history", "-o", "json").exits(0).json().Get("@reverse.0")
}

func (c *cloud) nothingSent() {
	c.t.Helper()
	for _, write := range c.Writes() {
		c.t.Errorf("sent %s %s %s", write.Method, write.Path, write.Body)
	}
}

func (c *cloud) onlyWrite() sandbox.Request {
	c.t.Helper()
	writes := c.Writes()
	if len(writes) != 1 {
		c.t.Fatalf("%d writes were sent, want 1: %+v", len(writes), writes)
	}
	return writes[0]
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func equalJSON(t *testing.T, what, got, want string) {
	t.Helper()
	equal(t, what, gjson.Parse(got).Value(), gjson.Parse(want).Value())
}

func (r running) says(t *testing.T, phrase string) {
	t.Helper()
	testkit.Eventually(t, "the command says "+phrase, func() bool { return strings.Contains(r.out.String(), phrase) })
}
