package sandbox_test

import (
	"io"
	"net/http"
	"net/url"
	"testing"

	"github.com/tidwall/gjson"

	"pooldeck/internal/sandbox"
)

func startLarge(b *testing.B) *sandbox.Server {
	server, err := sandbox.Start(sandbox.Options{Pools: 10_000})
	if err != nil {
		b.Fatal(err)
	}
	return server
}

func BenchmarkStartLargeFleet(b *testing.B) {
	for b.Loop() {
		startLarge(b).Close()
	}
}

// BenchmarkFirstGKEListing is the sandbox's share of a client's start-up: 8,000 pools and their managers, with nothing cached.
func BenchmarkFirstGKEListing(b *testing.B) {
	fields := url.QueryEscape("nextPageToken,items/*/instanceGroupManagers(name,targetSize,currentActions,status/isStable)")
	for b.Loop() {
		b.StopTimer()
		server := startLarge(b)
		b.StartTimer()
		for _, project := range server.Projects() {
			fetch(b, server.URL()+"/v1/projects/"+project+"/locations/-/clusters?prettyPrint=false")
			managers := server.URL() + "/compute/v1/projects/" + project + "/aggregated/instanceGroupManagers?prettyPrint=false&fields=" + fields
			for token, more := "", true; more; more = token != "" {
				token = gjson.GetBytes(fetch(b, managers+"&pageToken="+token), "nextPageToken").Str
			}
		}
		server.Close()
	}
}

func fetch(b *testing.B, address string) []byte {
	request, err := http.NewRequestWithContext(b.Context(), http.MethodGet, address, nil)
	if err != nil {
		b.Fatal(err)
	}
	request.Header.Set("Authorization", "Bearer "+sandbox.AccessToken)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		b.Fatal(err)
	}
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode != http.StatusOK {
		b.Fatal(response.Status, err)
	}
	return body
}
