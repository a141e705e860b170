package cli_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pooldeck/internal/sandbox"
)

func (c *cloud) prevent(match string) {
	c.configure("policies:\n  - deletion: PREVENT\n    match: |-\n      " + match + "\n")
}

func TestAPolicyHoldsHoweverItsListIsSpelt(t *testing.T) {
	c := newCloud(t)
	for _, match := range []string{
		"cluster=prod-eu,prod-us", "cluster=prod-eu, prod-us", "cluster=prod-us , prod-eu", "cluster = prod-us, prod-eu",
		"prod-eu,prod-us", "prod-us, prod-eu", "cluster=prod-eu|prod-us", "cluster=prod-us | prod-eu", "cluster=prod-us，prod-eu",
		"cluster=“prod-eu”,“prod-us”", "cluster=‘prod-us’, ‘prod-eu’", "“cluster=prod-eu,prod-us”", `cluster="prod-us","prod-eu"`,
	} {
		c.prevent(match)
		c.run("delete", "prod-eu/gpu", "--yes").exits(2, "PREVENT")
		c.run("delete", "prod-us/web", "--yes").exits(2, "PREVENT")
		c.run("delete", gkeStaging, "--dry-run").exits(0).omits("matches no pool")
	}
	c.nothingSent()
}

func TestAPolicyThatCouldNeverMatchDoesNotLoad(t *testing.T) {
	c := newCloud(t)
	for _, match := range []string{
		"cluster=prod-eu cluster=prod-us", "cluster=prod-eu or cluster=prod-us", "cluster=prod-eu;prod-us",
		"cluster=[prod-eu, prod-us]", "cluster=prod-.+", "cluster:prod-eu", "cluster=prod-eu || cluster=prod-us",
	} {
		c.prevent(match)
		c.run("delete", "prod-eu/gpu", "--yes").exits(2, "config.yaml")
	}
	c.nothingSent()
}

func TestAPolicyHoldsHoweverThePoolIsAddressed(t *testing.T) {
	c := newCloud(t)
	number := c.ProjectNumber(sandbox.Project)
	for _, pool := range []string{gkeWeb, awsFixed, vmwareLine} {
		byNumber := strings.Replace(pool, sandbox.Project, number, 1)
		c.prevent("scope=" + sandbox.Project)
		c.run("delete", byNumber, "--yes").exits(2, "PREVENT")
		c.prevent("scope=" + number)
		c.run("delete", pool, "--yes").exits(2, "PREVENT")
	}

	record := c.run("get", ackBatch, "-o", "json").exits(0).json()
	c.prevent("cluster=prod-hz name=batch")
	c.run("delete", "ack/default/cn-hangzhou/"+record.Get("clusterId").Str+"/"+record.Get("poolId").Str, "--yes").exits(2, "PREVENT")

	profile := `","mode":"AK","access_key_id":"` + sandbox.AccessKeyID + `","access_key_secret":"` + sandbox.AccessKeySecret + `"}`
	t.Setenv("ALIBABA_CLOUD_CONFIG_FILE", writeFile(t, `{"profiles":[{"name":"admin`+profile+`,{"name":"prod`+profile+`]}`))
	c.prevent("scope=prod")
	const throughAdmin = "ack/admin/cn-hangzhou/prod-hz/batch"
	c.run("delete", throughAdmin, "--yes").exits(2, "PREVENT")
	c.run("set", throughAdmin, "size=0", "--yes", "--profile", "admin").exits(2, "PREVENT")
	c.configure("policies: [{match: scope=prod, readOnly: true}]")
	c.run("set", throughAdmin, "labels.a=b", "--yes").exits(2, "read-only")
	c.nothingSent()
}

func TestAPolicyThatMatchesNothingIsSaidWhereItWouldMatter(t *testing.T) {
	c := newCloud(t)
	for _, match := range []string{"cluster=prod-ue", "cluster=prod-us,prod-ue"} {
		c.prevent(match)
		c.run("delete", gkeGPU, "--dry-run").exits(0, "warning: ", "prod-ue", "did you mean prod-")
		c.run("set", gkeGPU, "size=0", "--dry-run").exits(0, "prod-ue")
		c.run("set", gkeGPU, "size=6", "--dry-run").exits(0).omits("prod-ue")
		c.run("doctor").exits(0, "prod-ue")
	}
}

func TestAMisnamedConfigurationIsAnError(t *testing.T) {
	c := newCloud(t)
	path := os.Getenv("POOLDECK_CONFIG")
	t.Setenv("POOLDECK_CONFIG", "")
	must(t, os.Rename(path, filepath.Join(filepath.Dir(path), "config.yml")))
	c.run("delete", gkeGPU, "--yes").exits(2, "config.yml", "config.yaml")
	c.nothingSent()
}

func TestAnAbandonedPoolIsHiddenAndNotGone(t *testing.T) {
	c := newCloud(t)
	before := writeFile(t, c.run("list", "-o", "json").exits(0).out)
	c.configure("policies: [{match: cluster=prod-eu, deletion: ABANDON}]")
	c.run("delete", gkeWeb, "--yes").exits(0, "abandoned")
	undo := "pooldeck undo " + c.lastEntry().Get("id").Str
	c.run("diff", "--since", before).exits(0, "1 pool hidden").omits("removed")
	c.run("doctor").exits(0, "hidden", "prod-eu/web")
	c.run("list", "cluster=prod-eu").exits(0, "1 pool hidden")
	c.run("get", gkeWeb).exits(2, undo)
	c.run("get", "prod-eu/web").exits(2, undo)
}
