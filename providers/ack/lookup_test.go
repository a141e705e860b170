package ack

import (
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"testing"

	"pooldeck/providers"
	"pooldeck/providers/ack/signin"
	"pooldeck/providers/internal/wire"
)

// sourceWith answers each action with its reply, and any other with 404.
func sourceWith(t *testing.T, replies map[string]string) *source {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		reply, served := replies[r.FormValue("Action")]
		if !served {
			http.NotFound(w, r)
			return
		}
		_, _ = io.WriteString(w, reply)
	}))
	t.Cleanup(server.Close)
	chosen := options{Account: signin.Static("id", "secret"), Endpoint: server.URL, ECSEndpoint: server.URL}
	provider := newProvider(chosen, wire.NewClient(slog.New(slog.DiscardHandler)))
	t.Cleanup(provider.Close)
	opened, err := provider.open("default")
	if err != nil {
		t.Fatal(err)
	}
	return opened
}

func TestOnlyECSsOwnAnswerMakesATypeNotFound(t *testing.T) {
	const (
		none   = `{"InstanceTypes":{"InstanceType":[]}}`
		exists = `{"InstanceTypes":{"InstanceType":[{"InstanceTypeId":"ecs.odd.large","CpuCoreCount":2,"MemorySize":8}]}}`
		zone   = `{"VSwitches":{"VSwitch":[{"VSwitchId":"vsw-a","ZoneId":"z"}]}}`
	)
	pool := poolOf(t, plainPool)
	pool.Location = "cn-hangzhou"
	for name, test := range map[string]struct {
		replies  map[string]string
		notFound bool
	}{
		"no such type":    {map[string]string{"DescribeInstanceTypes": none}, true},
		"no such call":    {nil, false},
		"an empty reply":  {map[string]string{"DescribeInstanceTypes": "{}"}, false},
		"no zones":        {map[string]string{"DescribeInstanceTypes": exists}, false},
		"no offers named": {map[string]string{"DescribeInstanceTypes": exists, describeVSwitches: zone, "DescribeAvailableResource": "{}"}, false},
	} {
		_, err := sourceWith(t, test.replies).MachineType(t.Context(), pool, "ecs.odd.large")
		if err == nil || (providers.KindOf(err) == providers.NotFound) != test.notFound {
			t.Errorf("%s: %v", name, err)
		}
	}
	if cpus := instanceTypes.Get("ecs.odd.large").CPUs; cpus != 2 {
		t.Errorf("the catalogue holds %d CPUs for a type that ECS described", cpus)
	}
}

func TestEndpointTypeChoosesTheHostsInsideAVPC(t *testing.T) {
	t.Setenv("ALIBABA_CLOUD_CLI_PROFILE_DISABLED", "true")
	t.Setenv("ALIBABA_CLOUD_ACCESS_KEY_ID", "id")
	t.Setenv("ALIBABA_CLOUD_ENDPOINT_TYPE", "vpc")
	accounts, err := signin.Discover(signin.Options{})
	if err != nil {
		t.Fatal(err)
	}
	inside := &source{account: accounts[0]}
	configured := &source{account: accounts[0], options: options{ECSEndpoint: "ecs.{region}.aliyuncs.com"}}
	gateway := &source{account: accounts[0], options: options{ECSEndpoint: "ecs.example"}}
	for _, test := range [][2]string{
		{inside.host(containerService, anyRegion), "cs-vpc.{region}.aliyuncs.com"},
		{inside.host(ecs, "cn-beijing"), "ecs-vpc.{region}.aliyuncs.com"},
		{configured.host(vpc, "cn-beijing"), "vpc.{region}.aliyuncs.com"},
		{gateway.host(vpc, "cn-beijing"), "ecs.example"},
	} {
		if test[0] != test[1] {
			t.Errorf("the host is %s, want %s", test[0], test[1])
		}
	}
}
