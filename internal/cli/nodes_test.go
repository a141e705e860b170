package cli_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

func TestNodesAreListedOnEveryProviderAndFindTheirPool(t *testing.T) {
	c := newCloud(t)
	for _, pool := range []string{gkeWeb, ackWeb, awsLegacy, vmwareLine} {
		nodes := c.run("nodes", pool, "-o", "json").exits(0).json().Array()
		equal(t, pool+" nodes", len(nodes), int(c.run("get", pool, "-o", "json").json().Get("nodes").Int()))
		for _, node := range nodes {
			equal(t, "pool", node.Get("pool").Str, pool)
			equal(t, "ready", node.Get("ready").Type, gjson.True)
			equal(t, "cordoned", node.Get("cordoned").Type, gjson.False)
			equal(t, "has a version", strings.HasPrefix(node.Get("version").Str, "v1."), true)
		}
		name := nodes[0].Get("name").Str
		equalJSON(t, "by node=", c.run("list", "node="+name, "-o", "json").exits(0).json().Get("#.id").Raw, `["`+pool+`"]`)
		equalJSON(t, "by name", c.run("nodes", name, "-o", "json").exits(0).json().Get("#.name").Raw, `["`+name+`"]`)
		others := c.run("nodes", pool, "node!="+name, "-o", "json").exits(0).omits(name + `"`).json()
		equal(t, "the other nodes", len(others.Array()), len(nodes)-1)
	}
}

func TestWhatOnlyKubernetesKnowsOfANodeIsUnknownWithoutIt(t *testing.T) {
	c := newCloud(t)
	vm := c.run("nodes", gkeWeb, "--no-kubernetes", "-o", "json").exits(0).json().Get("0")
	equalJSON(t, "a running VM", vm.Get("[ready,cordoned,version]").Raw, "[null,null,null]")
	equal(t, "its zone", strings.HasPrefix(vm.Get("zone").Str, "europe-west4-"), true)
	equal(t, "ACK's word", c.run("nodes", ackWeb, "--no-kubernetes", "-o", "json").exits(0).json().Get("0.ready").Type, gjson.True)
	c.run("nodes", awsLegacy, "--no-kubernetes").exits(3, "nodes unknown", "--no-kubernetes")

	byName := "node=" + vm.Get("name").Str
	c.run("list", "cluster=prod-eu", byName, "--no-kubernetes").exits(0, "web").omits("workers")
	c.run("list", byName, "--no-kubernetes").exits(3, "node could not be read")
}

func TestNodesAreListedWhenKubernetesRefuses(t *testing.T) {
	c := newCloud(t)
	c.refuseKube("nodes", http.StatusForbidden)
	c.run("nodes", gkeWeb).exits(0, "RUNNING", "pods not checked").omits("Ready")
}
