package cli_test

import (
	"strings"
	"testing"

	"pooldeck/internal/sandbox"
)

func TestAFaultCostsOnlyItsOwnSource(t *testing.T) {
	for _, provider := range []string{"ack", "gke", "gke-aws", "gke-vmware"} {
		for kind, says := range map[sandbox.FaultKind]string{
			sandbox.ExpiredToken: "expired", sandbox.Forbidden: "", sandbox.NotJSON: "not JSON", sandbox.WrongTypes: " is not ",
			sandbox.EndlessPaging: "does not end", sandbox.Oversized: "over the limit",
		} {
			if kind == sandbox.EndlessPaging && provider == "gke" || kind == sandbox.Oversized && provider == "gke-aws" {
				continue // GKE's list has no pages, and twenty regions' worth of the other proves no more
			}
			t.Run(provider+" "+string(kind), func(t *testing.T) {
				c := newCloud(t)
				others := c.ids("provider!=" + provider)
				c.Inject(sandbox.Fault{Kind: kind, Provider: provider})
				if kind == sandbox.EndlessPaging && provider == "ack" {
					c.run("list").exits(3, "fewer than it counted") // its pages are numbered, and it stops at one with nothing new
					return
				}
				result := c.run("list", "-o", "json").exits(3, provider+"/", says)
				equal(t, "pools", shortIDs(result.json()), others)
			})
		}
	}
}

func TestAPassingFaultIsRetried(t *testing.T) {
	for _, kind := range []sandbox.FaultKind{sandbox.Throttle, sandbox.ServerError, sandbox.Reset, sandbox.CutOff} {
		t.Run(string(kind), func(t *testing.T) {
			c := newCloud(t)
			for _, provider := range []string{"ack", "gke", "compute", "gke-aws", "gke-vmware"} {
				c.Inject(sandbox.Fault{Kind: kind, Provider: provider, Times: 1})
			}
			equal(t, "pools", len(c.ids()), len(c.Addresses()))
			requests := c.Requests()
			for i, failed := range requests {
				for _, next := range requests[i+1:] {
					if failed.Fault == sandbox.Throttle && next.Path == failed.Path && next.Time.Sub(failed.Time).Seconds() < 1 {
						t.Errorf("%s was asked again before its Retry-After", failed.Path)
					}
				}
			}
		})
	}
}

func TestAPartialListingIsIncompleteAndRemovesNothing(t *testing.T) {
	for _, provider := range []string{"gke", "gke-vmware"} {
		t.Run(provider, func(t *testing.T) {
			c := newCloud(t)
			snapshot := writeFile(t, c.run("list", "-o", "json").out)
			c.Inject(sandbox.Fault{Kind: sandbox.Partial, Provider: provider, PathContains: "/-/"})
			if listed := c.run("list", "--provider", provider).exits(3, "could not reach").out; strings.Count(listed, "\n") < 3 {
				t.Errorf("the rest of the source is missing:\n%s", listed)
			}
			c.run("diff", "--since", snapshot).exits(3).omits("removed")
			c.run("audit").exits(3, "not audited")
			c.run("get", "no-such-pool").exits(3)
		})
	}
}
