package cli_test

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/tidwall/sjson"
	"go.yaml.in/yaml/v3"
	policyv1 "k8s.io/api/policy/v1"

	"pooldeck/internal/testkit/controlplane"
)

func addRealNode(plane *controlplane.ControlPlane, name, pool string) {
	const room = `{"cpu":"4","memory":"16Gi","pods":"110"}`
	plane.Must(http.MethodPost, "/api/v1/nodes", fmt.Sprintf(`{
		"metadata":{"name":%[1]q,"labels":{"cloud.google.com/gke-nodepool":%[2]q,"tier":%[2]q,"kubernetes.io/hostname":%[1]q}},
		"status":{"capacity":%[3]s,"allocatable":%[3]s,"conditions":[{"type":"Ready","status":"True"}]}}`, name, pool, room), nil)
}

// grantTheManualsRole gives the reader exactly the rights that docs/pods.md asks for.
func grantTheManualsRole(t *testing.T, plane *controlplane.ControlPlane) {
	var role map[string]any
	manifest := regexp.MustCompile("(?s)apiVersion: rbac.*?```").FindString(readFile(t, "../../docs/pods.md"))
	must(t, yaml.Unmarshal([]byte(strings.TrimSuffix(manifest, "```")), &role))
	const rbac = "/apis/rbac.authorization.k8s.io/v1/"
	plane.Must(http.MethodPost, rbac+"clusterroles", role, nil)
	plane.Must(http.MethodPost, rbac+"clusterrolebindings", `{"metadata":{"name":"reader"},
		"roleRef":{"kind":"ClusterRole","name":"pooldeck-reader"},"subjects":[{"kind":"User","name":"reader"}]}`, nil)
}

func TestARealAPIServerIsReadWithTheManualsRole(t *testing.T) {
	plane := controlplane.Start(t)
	plane.RunKubelet()
	addRealNode(plane, "web-1", "web")
	addRealNode(plane, "workers-1", "workers")
	plane.Must(http.MethodPost, "/apis/apps/v1/namespaces/default/deployments", `{"metadata":{"name":"checkout"},"spec":{
		"replicas":3,"selector":{"matchLabels":{"app":"checkout"}},"template":{"metadata":{"labels":{"app":"checkout"}},"spec":{
		"nodeSelector":{"tier":"web"},"containers":[{"name":"c","image":"c","resources":{"requests":{"cpu":"1"}}}]}}}}`, nil)
	const budgets = "/apis/policy/v1/namespaces/default/poddisruptionbudgets"
	plane.Must(http.MethodPost, budgets, `{"metadata":{"name":"checkout"},
		"spec":{"minAvailable":3,"selector":{"matchLabels":{"app":"checkout"}}}}`, nil)
	plane.Await("three healthy pods", func() bool {
		var budget policyv1.PodDisruptionBudget
		plane.Must(http.MethodGet, budgets+"/checkout", nil, &budget)
		return budget.Status.CurrentHealthy == 3
	})

	c := newCloud(t)
	c.MutateCluster(gkeWeb, func(raw string) string {
		raw, err := sjson.Set(raw, "endpoint", strings.TrimPrefix(plane.URL, "https://"))
		must(t, err)
		raw, err = sjson.Set(raw, "masterAuth.clusterCaCertificate", base64.StdEncoding.EncodeToString(plane.CA))
		must(t, err)
		return raw
	})
	c.run("get", gkeWeb).exits(0, "the cloud's route", "401")
	t.Setenv("KUBECONFIG", plane.Kubeconfig(controlplane.ReaderToken))
	c.run("get", gkeWeb).exits(0, "context test: listing nodes is forbidden")

	grantTheManualsRole(t, plane)
	plane.Await("the role to count", func() bool { return c.podsOf("delete " + gkeWeb).Get("checked").Bool() })
	deleted := c.podsOf("delete " + gkeWeb)
	equalJSON(t, "a delete", deleted.Get(`{unchecked,workloads.0.kind,workloads.0.pods,workloads.0.outcome}`).Raw,
		`{"unchecked":[],"kind":"Deployment","pods":3,"outcome":"stranded"}`)
	upgraded := c.podsOf("set " + gkeWeb + " version=1.35.6-gke.1310000")
	equal(t, "in an upgrade", outcomeOf(upgraded, "checkout"), "moves")
	equal(t, "its budget", upgraded.Get("budgets.0.outcome").Str, "blocks")
	c.run("get", gkeWeb).exits(0, "1 ready of 6", "75% (3 of 4)")
}
