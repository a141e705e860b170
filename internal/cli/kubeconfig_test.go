package cli_test

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"pooldeck/internal/sandbox"
)

const (
	ackStaging = "ack/default/cn-shanghai/staging-sh/web"
	tokenUser  = `{"token":"` + sandbox.AccessToken + `"}`
)

// configureKubernetes replaces the sandbox's own section, which lets ACK issue credentials.
func (c *cloud) configureKubernetes(section string) {
	c.base = strings.Replace(c.base, "kubernetes:\n  temporaryCredentials: true\n", "", 1)
	c.configure("kubernetes: {" + section + "}\n")
}

// kubeconfig writes a file for the cluster of a pool. Like ACK's, all such files share their cluster's and user's names.
func (c *cloud) kubeconfig(pool, context, user string) string {
	server, authority := c.KubeServer(pool)
	return writeFile(c.t, fmt.Sprintf(`{"apiVersion":"v1","kind":"Config","current-context":%[1]q,
		"clusters":[{"name":"kubernetes","cluster":{"server":%[2]q,"certificate-authority-data":%[3]q}}],
		"users":[{"name":"kubernetes-admin","user":%[4]s}],
		"contexts":[{"name":%[1]q,"context":{"cluster":"kubernetes","user":"kubernetes-admin"}}]}`,
		context, server, base64.StdEncoding.EncodeToString([]byte(authority)), user))
}

// pluginUser signs in by running a shell script.
func pluginUser(t *testing.T, script string) string {
	path := filepath.Join(t.TempDir(), "plugin")
	must(t, os.WriteFile(path, []byte("#!/bin/sh\n"+script+"\n"), 0o700))
	return fmt.Sprintf(`{"exec":{"apiVersion":"client.authentication.k8s.io/v1beta1","command":%q}}`, path)
}

func (c *cloud) issuedCredentials() []sandbox.Request {
	var issued []sandbox.Request
	for _, request := range c.Requests() {
		if strings.HasSuffix(request.Path, "/user_config") {
			issued = append(issued, request)
		}
	}
	return issued
}

func TestACKIssuesACredentialOnlyWhenAskedAndForFifteenMinutes(t *testing.T) {
	c := newCloud(t)
	c.configureKubernetes("")
	c.run("delete", ackWeb, "--dry-run").exits(0, "pods not checked", "kubernetes.temporaryCredentials: true")
	equal(t, "credentials by default", len(c.issuedCredentials()), 0)

	c.configureKubernetes("temporaryCredentials: true")
	c.set(ackBatch, "size=11").exits(0).omits("pods not checked")
	issued := c.issuedCredentials()
	equal(t, "credentials", len(issued), 1)
	equal(t, "asked for", issued[0].Query, "PrivateIpAddress=true&TemporaryDurationMinutes=15")
	if _, err := os.Stat(os.Getenv("KUBECONFIG")); err == nil {
		t.Error("the credential was written to the kubeconfig")
	}
}

func TestTwoMergedACKKubeconfigsEachLeadToTheirOwnCluster(t *testing.T) {
	c := newCloud(t)
	c.configureKubernetes("")
	t.Setenv("KUBECONFIG", c.kubeconfig(ackWeb, "prod", tokenUser)+":"+c.kubeconfig(ackStaging, "staging", tokenUser))
	equal(t, "pods in prod", c.podsOf("delete "+ackWeb).Get(`workloads.#(name=="web").pods`).Int(), 12)
	equal(t, "pods in staging", c.podsOf("delete "+ackStaging).Get(`workloads.#(name=="web").pods`).Int(), 4)
	c.run("doctor", "--provider", "ack").exits(0, "context prod\n", "context staging\n", "no kubeconfig context is known to lead")
}

func TestAnotherClustersPodsAreNeverListed(t *testing.T) {
	c := newCloud(t)
	c.InterceptKube(func(_ http.ResponseWriter, r *http.Request) bool {
		if strings.HasSuffix(r.URL.Path, "/pods") {
			t.Errorf("pods were listed at %s", r.URL.Path)
		}
		return false
	})
	// The file is staging's, whatever its context is called.
	t.Setenv("KUBECONFIG", c.kubeconfig(ackStaging, "prod-hz", tokenUser))
	c.configureKubernetes("")
	c.run("delete", ackWeb, "--dry-run").exits(0, "no kubeconfig context is known to lead")

	c.configureKubernetes("contexts: [{match: cluster=prod-hz, context: prod-hz}]")
	c.run("delete", ackWeb, "--dry-run").exits(0, "context prod-hz: nothing shows that it leads to this cluster")

	// Two clusters have the same private address.
	c.configureKubernetes("")
	server, _ := c.KubeServer(ackStaging)
	c.MutateCluster(ackWeb, func(raw string) string {
		moved, err := sjson.Set(raw, "master_url", `{"intranet_api_server_endpoint":"`+server+`"}`)
		must(t, err)
		return moved
	})
	c.run("delete", ackWeb, "--dry-run").exits(0, "nothing shows that it leads to this cluster")
}

func TestWithoutItsAuthorityAGKEClusterIsToldByItsVMs(t *testing.T) {
	c := newCloud(t)
	c.MutateCluster(gkeWeb, func(raw string) string {
		without, err := sjson.Delete(raw, "masterAuth")
		must(t, err)
		return without
	})
	c.configureKubernetes("contexts: [{match: cluster=prod-eu, context: tunnel}]")
	right := c.podsOf("delete " + gkeWeb + " --kubeconfig " + c.kubeconfig(gkeWeb, "tunnel", tokenUser))
	equal(t, "through its own server", outcomeOf(right, "checkout"), "stranded")
	// Staging has pools of the same names.
	wrong := c.podsOf("delete " + gkeWeb + " --kubeconfig " + c.kubeconfig(gkeStaging, "tunnel", tokenUser))
	equal(t, "through another's", wrong.Get("checked").Bool(), false)
}

func TestATokenForALocalCloudGoesToNoOtherHost(t *testing.T) {
	c := newCloud(t)
	c.MutateCluster(gkeWeb, func(raw string) string {
		moved, err := sjson.Set(raw, "endpoint", "0.0.0.0:1") // not loopback by name, though it reaches no other machine
		must(t, err)
		return moved
	})
	c.run("delete", gkeWeb, "--dry-run").exits(0, "no kubeconfig context is known to lead", "gcloud container clusters get-credentials prod-eu")
}

func TestAPluginGetsNoTerminalAndOnlyItsOwnClustersIsRun(t *testing.T) {
	c := newCloud(t)
	c.configureKubernetes("")
	seen, other := filepath.Join(t.TempDir(), "seen"), filepath.Join(t.TempDir(), "other")
	good := pluginUser(t, `echo "$KUBERNETES_EXEC_INFO" >`+seen+`; echo noise-from-plugin >&2
		echo '{"kind":"ExecCredential","status":{"token":"`+sandbox.AccessToken+`"}}'`)
	t.Setenv("KUBECONFIG", c.kubeconfig(ackStaging, "staging", pluginUser(t, ": >"+other))+":"+c.kubeconfig(ackWeb, "prod", good))

	c.run("delete", ackWeb, "--dry-run").exits(0, "lose their node").omits("pods not checked", "noise-from-plugin")
	equal(t, "interactive", gjson.Get(readFile(t, seen), "spec.interactive").Raw, "false")
	if _, err := os.Stat(other); err == nil {
		t.Error("another cluster's plugin was run")
	}
}

func TestAHangingPluginIsStopped(t *testing.T) {
	c := newCloud(t)
	pidFile, pipe := filepath.Join(t.TempDir(), "pid"), filepath.Join(t.TempDir(), "pipe")
	must(t, syscall.Mkfifo(pipe, 0o600))
	t.Setenv("KUBECONFIG", c.kubeconfig(gkeWeb, "prod", pluginUser(t, "echo $$ >"+pidFile+"; echo "+sandbox.Secret+"; read never <"+pipe)))
	c.set(gkeWeb, "size=3").exits(0, "did not finish in time", "kubectl --context prod get nodes", ": done").omits(sandbox.Secret)
	if err := syscall.Kill(int(gjson.Parse(readFile(t, pidFile)).Int()), 0); err == nil {
		t.Error("the plugin still runs")
	}
}

func TestAContextWhosePluginIsNotInstalledGivesWayToTheCloudsRoute(t *testing.T) {
	c := newCloud(t)
	missing := `{"exec":{"apiVersion":"client.authentication.k8s.io/v1beta1","command":"gke-gcloud-auth-plugin"}}`
	t.Setenv("KUBECONFIG", c.kubeconfig(gkeWeb, "prod", missing))
	equal(t, "checked", c.podsOf("delete "+gkeWeb).Get("checked").Bool(), true)
}

func TestAKubeconfigThatCannotBeUsedIsNamedAndNotQuoted(t *testing.T) {
	c := newCloud(t)
	broken := writeFile(t, "users: "+sandbox.Secret)
	c.run("get", gkeWeb, "--kubeconfig", broken).exits(0, broken+" is not a kubeconfig").omits(sandbox.Secret)
	c.run("get", gkeWeb, "--kubeconfig", broken+".absent").exits(0, "cannot read the kubeconfig")
	c.run("get", gkeWeb, "--kubeconfig", "/dev/zero").exits(0, "at most 32 MiB")
	c.configureKubernetes("contexts: [{match: cluster=prod-eu, context: tunel}]")
	c.run("get", gkeWeb).exits(0, "names context tunel, which no kubeconfig has")
	c.configureKubernetes("contexts: [{match: cluster=prod-eu}]")
	c.run("get", gkeWeb).exits(2, "names no context")
}
