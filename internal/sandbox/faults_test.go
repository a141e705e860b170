package sandbox_test

import (
	"io"
	"slices"
	"testing"
	"time"

	"pooldeck/internal/sandbox"
)

func TestBearerTokenIsChecked(t *testing.T) {
	c := instant(t)
	for _, want := range []int{401, 200} {
		if r, err := c.try("fresh", "GET", gkeWeb, ""); err != nil || r.status != want {
			t.Errorf("got %d, %v; want %d", r.status, err, want)
		}
		c.Allow("fresh")
	}
}

func TestErrorFaultsSpeakEachAPIsLanguage(t *testing.T) {
	c := instant(t)
	for _, f := range []struct {
		kind                    sandbox.FaultKind
		googleStatus, ackStatus int
		google, ack             string
	}{
		{sandbox.Throttle, 429, 429, "RESOURCE_EXHAUSTED", "Throttling"},
		{sandbox.ServerError, 503, 503, "UNAVAILABLE", "ServiceUnavailable"},
		{sandbox.ExpiredToken, 401, 400, "UNAUTHENTICATED", "InvalidSecurityToken.Expired"},
		{sandbox.Forbidden, 403, 403, "PERMISSION_DENIED", "Forbidden.RAM"},
	} {
		c.Inject(sandbox.Fault{Kind: f.kind, Times: 2})
		c.google("GET", gkeWeb, "").refused(f.googleStatus, f.google)
		c.ack("GET", "/api/v1/clusters", "").refused(f.ackStatus, f.ack)
		c.get(gkeWeb)
	}
}

func TestFaultsMeetOnlyWhatTheyMatch(t *testing.T) {
	c := instant(t)
	c.Inject(sandbox.Fault{Kind: sandbox.ServerError, Provider: "gke-aws", Method: "GET", PathContains: "legacy"})
	c.get(gkeWeb)
	c.get(awsPools + "/fixed")
	c.google("PATCH", awsPools+"/legacy?updateMask=annotations", "{}").ok()
	for range 3 {
		c.google("GET", awsPools+"/legacy", "").refused(503, "UNAVAILABLE")
	}
	c.Heal()
	c.get(awsPools + "/legacy")
}

func TestBrokenRepliesAndWhetherTheWriteHappened(t *testing.T) {
	for kind, applied := range map[sandbox.FaultKind]bool{
		sandbox.Reset: false, sandbox.NotJSON: false, sandbox.CutOff: true, sandbox.WrongTypes: true, sandbox.LostReply: true,
	} {
		t.Run(string(kind), func(t *testing.T) {
			c := instant(t)
			c.Inject(sandbox.Fault{Kind: kind, Times: 1})
			if r, err := c.try(sandbox.AccessToken, "POST", gkeWeb+":setSize", `{"nodeCount":1}`); err == nil && r.Get("name").Str != "" {
				t.Errorf("the reply arrived intact: %s", r.Raw)
			}
			if got := c.Nodes("prod-eu/web") == 3; got != applied || c.Writes()[0].Fault != kind || (c.Writes()[0].Status == 200) != applied {
				t.Errorf("applied: %v, logged as %+v", got, c.Writes())
			}
		})
	}
}

func TestHangAndOversizedLastUntilHealed(t *testing.T) {
	c := instant(t)
	c.Inject(sandbox.Fault{Kind: sandbox.Oversized, Times: 1})
	response, err := c.send(sandbox.AccessToken, "GET", gkeWeb, "")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = response.Body.Close() }()
	if _, err := io.CopyN(io.Discard, response.Body, 16<<20); err != nil {
		t.Errorf("the stream ended: %v", err)
	}

	c.Inject(sandbox.Fault{Kind: sandbox.Hang, Times: 1})
	hung := make(chan error, 1)
	go func() {
		_, err := c.try(sandbox.AccessToken, "GET", gkeWeb, "")
		hung <- err
	}()
	c.await("the request to arrive", func() bool { return len(c.Requests()) == 2 })
	if c.get(gkeWeb); len(hung) > 0 {
		t.Error("the request did not hang")
	}
	c.Heal()
	if <-hung == nil {
		t.Error("the hung request was answered")
	}
	if _, err := io.Copy(io.Discard, response.Body); err != nil {
		t.Error(err)
	}
}

func TestOutOfOrderReplyIsStaleOnArrival(t *testing.T) {
	c := instant(t)
	c.Inject(sandbox.Fault{Kind: sandbox.OutOfOrder, Times: 1})
	late := make(chan reply, 1)
	go func() {
		r, _ := c.try(sandbox.AccessToken, "GET", vmPools+"/line", "")
		late <- r
	}()
	c.await("the request to arrive", func() bool { return len(c.Requests()) == 1 })
	c.Intercept(func(string, string) {
		c.Resize("line", 9)
		if len(late) > 0 && time.Since(c.Requests()[0].Time) < time.Second {
			t.Error("the first reply was not held back")
		}
	})
	c.get(vmPools+"/line").has("config.replicas", `"9"`)
	(<-late).has("config.replicas", `"3"`)
}

func TestEndlessPaging(t *testing.T) {
	c := instant(t)
	c.Inject(sandbox.Fault{Kind: sandbox.EndlessPaging})
	tokens := []string{""}
	for range 5 {
		token := c.get(awsPools + "?pageSize=1000&pageToken=" + tokens[len(tokens)-1]).Get("nextPageToken").Str
		if slices.Contains(tokens, token) {
			t.Fatalf("paging ended or went round: %q", token)
		}
		tokens = append(tokens, token)
	}
	c.ack("GET", "/api/v1/clusters?page_number=900&page_size=50", "").has("clusters.#", "50")
}

func TestPartialListingsNameWhatIsMissing(t *testing.T) {
	c := instant(t)
	c.Inject(sandbox.Fault{Kind: sandbox.Partial})
	c.get(locations+"-/clusters").has("missingZones.0", `"europe-west4-a"`, `clusters.#(name=="prod-eu")`, "", "clusters.0.name", `"prod-us"`)
	c.get(locations+"-/vmwareClusters").has("unreachable", `["us-east1"]`, "vmwareClusters.#", "1")
	const aggregated = compute + "/aggregated/instanceGroupManagers?maxResults=500"
	c.google("GET", aggregated, "").refused(503, "unreachable")
	c.get(aggregated+"&returnPartialSuccess=true").has("unreachables", `["zones/europe-west4-a"]`, "items.zones/europe-west4-a", "")
}

func TestLatencyIsAddedToReplies(t *testing.T) {
	const latency = 40 * time.Millisecond
	c := start(t, sandbox.Options{Latency: latency})
	began := time.Now()
	if c.get(gkeWeb); time.Since(began) < latency {
		t.Errorf("answered in %v", time.Since(began))
	}
}
